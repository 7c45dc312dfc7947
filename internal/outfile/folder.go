package outfile

import (
	"os"
	"path/filepath"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// Folder writes files, whose names stay inside dir. All are written before any
// takes its name, so a full disk leaves the folder as it was. Unless replace is
// set, a file that is already there is an error and nothing is written.
func Folder(dir string, files []scene.File, replace bool) error {
	paths := make([]string, len(files))
	for i, f := range files {
		local, err := filepath.Localize(f.Name)
		if err != nil {
			return fault.New(fault.IO, "the name %q would leave the folder", f.Name).At(dir)
		}
		paths[i] = filepath.Join(dir, local)
		if _, err := os.Lstat(paths[i]); err == nil && !replace {
			return fault.New(fault.IO, "the file is already there, and nothing was written").At(paths[i]).Hintf("name a new or empty folder")
		}
	}
	var pending []*File
	defer func() {
		for _, f := range pending {
			f.Discard()
		}
	}()
	for i, path := range paths {
		f, err := Create(path)
		if err != nil {
			return err
		}
		pending = append(pending, f)
		if _, err := f.Write(files[i].Data); err != nil {
			return err
		}
		if err := f.Keep(); err != nil {
			return err
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if err := pending[0].rename(); err != nil {
			return err
		}
	}
	return nil
}
