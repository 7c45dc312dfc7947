// Package gltf reads the nodes, meshes, base colours and clips of glTF 2.0 files.
//
// A [Model] is fully validated as it is read: its nodes form a forest, every index
// is in range and every number is finite. It has the same bits on every
// platform. An error is a [fault.Error] at the file and a JSON path.
package gltf

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// Limits of a file. Each is checked before the memory is allocated.
const (
	MaxBytes     = 1 << 30 // of the file, and of its buffers together
	MaxEntries   = 1 << 20 // in any list, such as nodes; far above a crowd of rigged figures
	MaxNumbers   = 1 << 26 // decoded in all, which is 512 MiB; accessors may overlap, so the file's size is no bound
	MaxDepth     = 1 << 15 // ancestors of a node; the same limit as for objects
	MaxBlank     = 1 << 20 // elements of an accessor with no buffer view, which take no space in the file
	MaxMagnitude = 3.5e38  // of a node's numbers: the range of the float32 that glTF is made for
)

// Model is what a file holds.
type Model struct {
	File   string // the name that errors are placed at
	Nodes  []Node
	Order  []int // every node, each after its parent
	Meshes []Mesh
	Clips  []Clip
	// Numbers is how many numbers were decoded. It is at most MaxNumbers.
	Numbers int

	byID map[string]int
}

// Node is one node of the tree.
type Node struct {
	ID             string // unique in the file: its name, unless that is empty or taken
	Name           string
	Parent         int  // or −1
	Mesh           int  // or −1, also for a mesh with no triangles
	InDefaultScene bool // it is in the default scene, or the file has no scenes
	Local          Transform
}

// Mesh is triangles, anticlockwise as seen from outside.
type Mesh struct {
	Vertices  []geom.Vec3
	Triangles [][3]int32
	Color     *[4]float32 // sRGB and opacity of its first material, or nil
}

// reader holds the state of one call to [Read]. It works in two passes. The plan methods
// validate and count what must be decoded, and queue the decoding in pending. That runs
// only if the whole file is within MaxNumbers.
type reader struct {
	source
	document
	buffers  [][]byte
	decoded  map[jsonIndex][]float64 // by accessor; nil until a counted accessor is decoded
	resolved map[string]any          // a cache of decoded entries, by JSON path
	numbers  int                     // counted so far
	pending  []func() error          // the decoding, which waits until all the numbers are counted
}

// Read parses a .gltf or .glb file. folder holds the files beside it, and may be nil. With
// zUp, the model is rotated 90° about x so that y becomes z. That applies to vertices,
// transforms and keyframes.
func Read(name string, data []byte, folder fs.FS, zUp bool) (*Model, error) {
	r := &reader{source: source{name: name, folder: folder}, decoded: map[jsonIndex][]float64{}, resolved: map[string]any{}}
	m := &Model{File: name}
	if err := r.split(data); err != nil {
		return nil, err
	}
	for _, part := range []func(*Model) error{r.readDocument, r.readBuffers, r.readMeshes, r.readClips, r.decodePending, r.readNodes} {
		if err := part(m); err != nil {
			return nil, err
		}
	}
	m.Numbers = r.numbers
	if zUp {
		m.convertToZUp()
	}
	return m, nil
}

func (r *reader) decodePending(*Model) error {
	for _, decode := range r.pending {
		if err := decode(); err != nil {
			return err
		}
	}
	return nil
}

// Find returns the node with the given ID. It is an error if the node has no mesh.
func (m *Model) Find(id string) (*Node, error) {
	i, found := m.byID[id]
	if found && m.Nodes[i].Mesh >= 0 {
		return &m.Nodes[i], nil
	}
	var known []string
	for _, n := range m.Nodes {
		if n.Mesh >= 0 {
			known = append(known, n.ID)
		}
	}
	problem := fault.New(fault.Scene, "there is no node %q", id)
	if found {
		problem = fault.New(fault.Scene, "the node %q has no triangles of its own", id)
	}
	return nil, problem.At(m.File).Suggest(id, known)
}

// isIgnorable reports whether a required extension is safe to ignore, because it only
// affects shading or only allows more accessor types.
func isIgnorable(extension string) bool {
	prefixes := []string{"KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_", "KHR_lights_", "EXT_lights_"}
	return extension == "KHR_mesh_quantization" ||
		slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(extension, prefix) })
}
