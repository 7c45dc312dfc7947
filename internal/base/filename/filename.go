// Package filename tells what kind of file a path names, and converts the relative scene paths that
// traces store. Only [Sniff] opens a file. Everything else works on the name alone.
package filename

import (
	"cmp"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// extensions holds the extension of every kind of input file, in lower case.
var extensions = map[string]struct {
	kind string
	rare bool // a less common spelling of a format
}{
	".yaml":    {kind: "manifest"},
	".yml":     {kind: "manifest"},
	".json":    {kind: "manifest"},
	".urdf":    {kind: "robot"},
	".parquet": {kind: "table"},
	".arrow":   {kind: "table"},
	".arrows":  {kind: "table", rare: true},
	".feather": {kind: "table", rare: true},
	".ipc":     {kind: "table", rare: true},
	".csv":     {kind: "table"},
	".tsv":     {kind: "table"},
	".jsonl":   {kind: "table"},
	".ndjson":  {kind: "table", rare: true},
}

// Kind returns "manifest", "robot" or "table" according to a file's extension, and "" for any other file.
// It ignores case and a compression suffix such as .gz.
func Kind(name string) string {
	name = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".zst"), ".bz2")
	return extensions[path.Ext(name)].kind
}

// IsCommonInput reports whether a name ends in the usual extension of a manifest, a robot or a table.
// Unlike [Kind], it does not recognise the rare spellings or compressed files.
func IsCommonInput(name string) bool {
	ext, known := extensions[path.Ext(strings.ToLower(name))]
	return known && !ext.rare
}

// Sniff reports whether name is a readable regular file whose first bytes are accepted by
// matches. It does not open a pipe or a device, because that could block or consume its data.
func Sniff(name string, matches func(io.Reader) bool) bool {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	return matches(file)
}

// Scene returns a scene's path in the form that a trace at tracePath stores: relative to the
// trace's folder, with forward slashes. It returns "" if there is no relative path, as between two
// drives.
func Scene(tracePath, scenePath string) string {
	from, fromErr := filepath.Abs(filepath.Dir(tracePath))
	to, toErr := filepath.Abs(filepath.FromSlash(scenePath))
	relative, err := filepath.Rel(from, to)
	if cmp.Or(fromErr, toErr, err) != nil {
		return ""
	}
	return filepath.ToSlash(relative)
}

// Moved converts the scene path stored in a trace at from into the one that a trace at to should
// store.
func Moved(scene, from, to string) string {
	if scene == "" {
		return ""
	}
	return Scene(to, filepath.Join(filepath.Dir(from), filepath.FromSlash(scene)))
}
