// Package filename works on the names of files, and opens none.
package filename

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"
)

// Kind returns "manifest" or "table" for a file whose extension is that of one, and otherwise "".
func Kind(name string) string {
	name = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".zst"), ".bz2")
	switch path.Ext(name) {
	case ".yaml", ".yml", ".json":
		return "manifest"
	case ".parquet", ".arrow", ".arrows", ".feather", ".ipc", ".csv", ".tsv", ".jsonl", ".ndjson":
		return "table"
	}
	return ""
}

// Scene returns a scene's path as a trace at tracePath stores it: relative,
// with slashes. It is "" where there is no such path, as between two drives.
func Scene(tracePath, scenePath string) string {
	from, fromErr := filepath.Abs(filepath.Dir(tracePath))
	to, toErr := filepath.Abs(filepath.FromSlash(scenePath))
	relative, err := filepath.Rel(from, to)
	if cmp.Or(fromErr, toErr, err) != nil {
		return ""
	}
	return filepath.ToSlash(relative)
}

// Moved returns the scene's path that a trace at from stores, as one at to would.
func Moved(scene, from, to string) string {
	if scene == "" {
		return ""
	}
	return Scene(to, filepath.Join(filepath.Dir(from), filepath.FromSlash(scene)))
}
