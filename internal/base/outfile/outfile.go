// Package outfile writes output files atomically: a file is written under a temporary
// name, synced, and then renamed. A failed write leaves the previous file as it was.
//
// It also refuses an output that would overwrite an input or escape its folder.
package outfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/lsd/lsd/pkg/fault"
)

const partialSuffix = ".partial"

// File is an output that is being written. Until [File.Commit] its name is NAME.partial,
// or NAME.2.partial and so on if that name is taken.
type File struct {
	file   *os.File
	path   string
	device bool // the path is a pipe or a device, which is written directly
}

// Create opens the temporary file, and creates any missing parent folders. The file gets
// the permissions of the file that it will replace, if there is one.
func Create(path string) (*File, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() || NamesFolder(path) {
		return nil, fault.New(fault.IO, "cannot write: it is a folder").At(path).Hintf("name a file")
	}
	if err == nil && !info.Mode().IsRegular() {
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return nil, fault.File("write", path, err)
		}
		return &File{file: device, path: path, device: true}, nil
	}
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, fault.File("write", path, err)
	}
	for n, name := 2, path+partialSuffix; ; n, name = n+1, path+"."+strconv.Itoa(n)+partialSuffix {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			if old, err := os.Stat(path); err == nil {
				_ = file.Chmod(old.Mode().Perm()) // some file systems have no modes
			}
			return &File{file: file, path: path}, nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, fault.File("write", path, err)
		}
	}
}

// NamesFolder reports whether a path ends in a separator, and so cannot name a file.
func NamesFolder(path string) bool { return path != "" && os.IsPathSeparator(path[len(path)-1]) }

// Write writes p to the file, unbuffered.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, f.fault(err)
}

// Partial returns the name that the file has until it is committed.
func (f *File) Partial() string { return f.file.Name() }

// ClosePartial syncs and closes the file, and leaves it under its partial name.
func (f *File) ClosePartial() error {
	if f.device {
		return f.fault(f.file.Close())
	}
	err := f.file.Sync()
	closeErr := f.file.Close()
	if err == nil {
		err = closeErr
	}
	return f.fault(err)
}

// Commit syncs and closes the file, then renames it over any file with its final name.
func (f *File) Commit() error {
	if err := f.ClosePartial(); err != nil {
		return err
	}
	return f.rename()
}

func (f *File) rename() error {
	if f.device {
		return nil
	}
	return f.fault(os.Rename(f.Partial(), f.path))
}

// Discard closes and removes the partial file. A file under the final name is untouched.
func (f *File) Discard() {
	_ = f.file.Close() // its content is being thrown away
	if !f.device {
		_ = os.Remove(f.Partial()) // at worst a partial file is left
	}
}

func (f *File) fault(err error) error {
	if err == nil {
		return nil
	}
	e := fault.File("write", f.path, err)
	if e.Hint == "" {
		e.Hint = "check the free space; the file that was there is unchanged"
	}
	return e
}

// Write creates a file atomically from what write writes. On an error the file is discarded.
func Write(path string, write func(io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	err = write(f)
	if err == nil {
		err = f.Commit()
	}
	if err != nil {
		f.Discard()
	}
	return err
}
