package scene

import (
	"bytes"
	"io"
	"io/fs"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/pkg/fault"
)

// Limits of a scene, each far above real use.
const (
	MaxRows     = 1 << 26 // objects in a scene and rows in a table; keeps a row in an int32 and a column in memory
	MaxMembers  = 10_000  // one for each object of a large hand-made scene
	MaxSubsteps = 1000    // beyond this, raise the rate instead
)

// Limits of prefabs. A few words of a manifest ask for this much memory, so they are checked before any is taken.
const (
	maxCopies     = 100_000 // of one prefab
	maxCopiedRows = 1 << 21 // in all of a scene's tables: 40,000 ragdolls
)

// Limits of the files that a scene is built from, in addition to the limits of any table.
const (
	maxManifestBytes = 1 << 25 // 200,000 inline objects; a YAML tree is up to a hundred times its text
	maxManifestNodes = 1 << 24 // keys and values, aliases expanded: as many as the largest manifest can spell out
	maxManifestDepth = 64      // a vector in an inline table is at 7
	maxFileBytes     = 1 << 30 // of a mesh or the file of a path port
	maxInputCells    = 1 << 29 // rows times columns: a day at 60 Hz in a hundred columns
)

func exceeded(what string, limit int) *fault.Error {
	return fault.New(fault.Limit, "more than the limit of %d %s", limit, what)
}

// readAtMost reads a file. fits is false if its reported or actual size is over limit bytes.
func readAtMost(fsys fs.FS, name string, limit int) (data []byte, fits bool, err error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() > int64(limit) {
		return nil, false, err
	}
	buffer := bytes.NewBuffer(make([]byte, 0, max(info.Size(), 0)+bytes.MinRead))
	n, err := buffer.ReadFrom(io.LimitReader(file, int64(limit)+1))
	return buffer.Bytes(), n <= int64(limit), err
}

// treeSize is the size of a YAML tree with its aliases expanded.
type treeSize struct{ nodes, depth int }

// measure refuses a YAML tree that is too deep, or too large once its aliases are
// expanded. It does not expand them: anchors caches the size of each anchored tree. above
// is the depth of n.
func (m *manifest) measure(n *yaml.Node, above int, anchors map[*yaml.Node]treeSize) (treeSize, error) {
	size, known := anchors[unalias(n)]
	if above+size.depth > maxManifestDepth { // this also stops an alias inside its own anchor
		return size, m.tooDeep().At(m.place(n))
	}
	if known {
		return size, nil
	}
	size = treeSize{1, 1}
	for _, child := range unalias(n).Content {
		below, err := m.measure(child, above+1, anchors)
		if err != nil {
			return size, err
		}
		size = treeSize{size.nodes + below.nodes, max(size.depth, below.depth+1)}
		if size.nodes > maxManifestNodes {
			return size, exceeded("keys and values in a manifest, its aliases expanded", maxManifestNodes).At(m.place(child)).
				Hintf("use fewer aliases of aliases, and move large tables to files")
		}
	}
	if n.Anchor != "" {
		anchors[n] = size
	}
	return size, nil
}

func (m *manifest) tooDeep() *fault.Error {
	return exceeded("levels of nesting in a manifest, its aliases expanded", maxManifestDepth).At(m.file).
		Hintf("check the brackets, and that no alias is inside its own anchor")
}
