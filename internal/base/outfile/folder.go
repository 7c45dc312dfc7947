package outfile

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// Folder writes files inside dir. No file name and no symbolic link can make it write elsewhere.
//
// Every file is written before any is renamed, so a full disk leaves the folder as it was.
// Unless replace is set, an existing file is an error and nothing is written.
func Folder(dir string, files []scene.File, replace bool) error {
	if err := checkNames(dir, files); err != nil {
		return err
	}
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = filepath.Join(dir, filepath.FromSlash(f.Name))
		if info, err := os.Lstat(paths[i]); err == nil && (!replace || !info.Mode().IsRegular()) {
			return fault.New(fault.IO, "the file is already there, and nothing was written").At(paths[i]).Hintf("name a new or empty folder")
		}
	}
	var pending []*File
	var made []string
	defer func() {
		for _, f := range pending {
			f.Discard()
		}
		for _, folder := range slices.Backward(made) {
			_ = os.Remove(folder) // fails unless the folder is empty
		}
	}()
	for i, path := range paths {
		made = append(made, missingParents(path)...)
		f, err := Create(path)
		if err != nil {
			return err
		}
		pending = append(pending, f)
		if _, err := f.Write(files[i].Data); err != nil {
			return err
		}
		if err := f.close(); err != nil {
			return err
		}
	}
	var b Batch
	for ; len(pending) > 0; pending = pending[1:] {
		if err := b.rename(pending[0]); err != nil {
			return err
		}
	}
	return b.Sync()
}
