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

// Build writes the files of a built scene into dir. name is the scene's name.
//
// It replaces files that an earlier build of the same scene wrote, if they have not
// changed since, and removes those that the scene no longer has. If any other file or one
// of the command's inputs is in the way, it fails and writes nothing.
func Build(dir, name string, files []scene.File, inputs ...string) error {
	if err := checkNames(dir, files); err != nil {
		return err
	}
	for _, f := range files {
		if err := CheckNotInput(filepath.Join(dir, filepath.FromSlash(f.Name)), inputs...); err != nil {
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

// checkReplaceable refuses to overwrite a file unless the earlier build wrote it, or it
// already has the new content.
func checkReplaceable(dir string, f scene.File, earlier buildlist.List) error {
	fullPath := filepath.Join(dir, filepath.FromSlash(f.Name))
	if _, err := os.Lstat(fullPath); err != nil {
		return nil //nolint:nilerr // the file does not exist, or the write will report the problem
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

// removeStale removes the unchanged files of the earlier build that this build no longer has.
func removeStale(dir string, files []scene.File, earlier buildlist.List, inputs []string) error {
	stale := maps.Clone(earlier.Files)
	var kept []os.FileInfo // on a case-insensitive file system, an old name may refer to a new file
	for _, f := range files {
		delete(stale, f.Name)
		if info, err := os.Lstat(filepath.Join(dir, filepath.FromSlash(f.Name))); err == nil {
			kept = append(kept, info)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(stale)) {
		fullPath := filepath.Join(dir, filepath.FromSlash(name))
		if old, ok := readRegularFile(dir, name); !ok || !earlier.Wrote(old.Name, old.Data) || CheckNotInput(fullPath, inputs...) != nil {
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
				_ = os.Remove(at) // fails unless the folder is empty
			}
		}
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// readRegularFile reads a file inside dir. It reports false if the file or one of its
// parent folders is a symbolic link, since a build never writes those.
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
