package scene

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/base/filename"
	"github.com/lsd/lsd/pkg/fault"
)

// findInFolder returns the folder's manifest, or the folder itself if it holds the part
// files of one table.
func (b *builder) findInFolder(dir string) (string, error) {
	entries, err := fs.ReadDir(b.fs, dir)
	if err != nil {
		return "", fault.File("read", dir, err)
	}
	for _, name := range []string{ManifestName, "scene.yml", "scene.json"} {
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name }) {
			return path.Join(dir, name), nil
		}
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !isPartition(e) && strings.ContainsAny(e.Name()[:1], "._") })
	if len(entries) > 0 && (filename.Kind(dir) == "table" || !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !isPart(e) })) {
		return dir, nil
	}
	e := fault.New(fault.Scene, "the folder holds no %s", ManifestName).At(dir)
	if found := b.scenesAmong(dir, entries); found != nil {
		return "", e.Hintf("did you mean %s?", strings.Join(found[:min(len(found), 3)], " or "))
	}
	return "", e.Hintf("name a manifest or a table, start a project with `lsd init`, or try `lsd run --example yard`")
}

func isPartition(e fs.DirEntry) bool { return !e.Type().IsRegular() && strings.Contains(e.Name(), "=") }

// isPart recognises a part file by the names that common writers use: mesh=box/,
// part-0.csv, data_0.csv, 0.parquet.
func isPart(e fs.DirEntry) bool {
	name := e.Name()
	rest, named := strings.CutPrefix(name, "part")
	named = named && strings.IndexAny(rest, "-_.0123456789") == 0
	rest, byThread := strings.CutPrefix(name, "data_")
	named = named || byThread && strings.IndexAny(rest, "0123456789") == 0
	return isPartition(e) || !e.IsDir() && (named || path.Ext(name) == ".parquet" && strings.ContainsAny(name, "0123456789"))
}

// scenesAmong returns the YAML files of a folder, and its folders that hold a manifest.
func (b *builder) scenesAmong(dir string, entries []fs.DirEntry) (found []string) {
	for _, e := range entries {
		name := path.Join(dir, e.Name())
		if _, err := fs.Stat(b.fs, path.Join(name, ManifestName)); err == nil || path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" {
			found = append(found, name)
		}
	}
	return found
}
