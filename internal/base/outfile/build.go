package outfile

import (
	"bytes"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/lsd/lsd/internal/formats/buildlist"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// Build writes the files of the built scene with a name. It replaces those that
// an earlier build of that scene wrote and that are unchanged since, and removes
// the ones among them that it no longer has. Any other file in the way, or one
// of the command's inputs, is an error and nothing is written.
func Build(dir, name string, files []scene.File, inputs ...string) error {
	if err := checkNames(dir, files); err != nil {
		return err
	}
	for _, f := range files {
		if err := Spare(filepath.Join(dir, filepath.FromSlash(f.Name)), inputs...); err != nil {
			return err
		}
	}
	earlier, found := buildlist.Read(os.DirFS(dir))
	if found && earlier.Scene != name {
		return fault.New(fault.IO, "the folder holds a build of another scene, %q, and nothing was written", earlier.Scene).At(dir).
			Hintf("name a new or empty folder, or remove this one")
	}
	for _, f := range files {
		if err := checkReplaceable(dir, f, earlier); err != nil {
			return err
		}
	}
	if err := Folder(dir, files, true); err != nil {
		return err
	}
	return removeStale(dir, files, earlier, inputs)
}

func checkReplaceable(dir string, f scene.File, earlier buildlist.List) error {
	fullPath := filepath.Join(dir, filepath.FromSlash(f.Name))
	if _, err := os.Lstat(fullPath); err != nil {
		return nil //nolint:nilerr // nothing is in the way, or else writing says what is
	}
	if old, ok := readRegularFile(dir, f.Name); ok && (earlier.Wrote(old.Name, old.Data) || bytes.Equal(old.Data, f.Data)) {
		return nil
	}
	why := "is already there"
	if _, built := earlier.Files[f.Name]; built {
		why = "has been changed since it was built"
	}
	return fault.New(fault.IO, "the file %s, and nothing was written", why).At(fullPath).Hintf("move or remove it, or name a new or empty folder")
}

func removeStale(dir string, files []scene.File, earlier buildlist.List, inputs []string) error {
	stale := maps.Clone(earlier.Files)
	var kept []os.FileInfo // where case is ignored, an old name may be a new file's
	for _, f := range files {
		delete(stale, f.Name)
		if info, err := os.Lstat(filepath.Join(dir, filepath.FromSlash(f.Name))); err == nil {
			kept = append(kept, info)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(stale)) {
		fullPath := filepath.Join(dir, filepath.FromSlash(name))
		if old, ok := readRegularFile(dir, name); !ok || !earlier.Wrote(old.Name, old.Data) || Spare(fullPath, inputs...) != nil {
			continue
		}
		if info, err := os.Lstat(fullPath); err != nil || slices.ContainsFunc(kept, func(k os.FileInfo) bool { return os.SameFile(k, info) }) {
			continue
		}
		if err := os.Remove(fullPath); err != nil {
			return fault.File("remove", fullPath, err)
		}
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if at := filepath.Join(dir, filepath.FromSlash(folder)); isFolder(at) {
				_ = os.Remove(at) // only an empty one goes
			}
		}
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// readRegularFile reads a file that lies inside dir, and neither is a link nor lies behind one, as a build's do.
func readRegularFile(dir, name string) (scene.File, bool) {
	local, err := filepath.Localize(name)
	if err != nil {
		return scene.File{}, false
	}
	if _, linked := nonFolderParent(dir, name); linked {
		return scene.File{}, false
	}
	if info, err := os.Lstat(filepath.Join(dir, local)); err != nil || !info.Mode().IsRegular() {
		return scene.File{}, false
	}
	data, err := os.ReadFile(filepath.Join(dir, local))
	return scene.File{Name: name, Data: data}, err == nil
}
