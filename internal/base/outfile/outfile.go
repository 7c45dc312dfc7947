// Package outfile writes output files atomically: a file is written under a temporary
// name, synced, and renamed, and then its folder is synced. A failed write leaves the previous
// file as it was. An open descriptor, a pipe or a device is written through instead.
//
// It also refuses an output that would overwrite an input or escape its folder.
package outfile

import (
	"cmp"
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
	stream bool // see [IsStream]

	committed bool
}

// Create opens the temporary file, and creates any missing parent folders. The file gets
// the permissions of the file that it will replace, if there is one.
func Create(path string) (*File, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() || NamesFolder(path) {
		return nil, fault.New(fault.IO, "cannot write: it is a folder").At(path).Hintf("name a file")
	}
	if IsStream(path) {
		stream, err := openStream(path)
		if err != nil {
			return nil, fault.File("write", path, err)
		}
		return &File{file: stream, path: path, stream: true}, nil
	}
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target
		}
	}
	if err := makeParents(path); err != nil {
		return nil, err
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
	if f.stream {
		n, err := writeToStream(f.file, p)
		return n, f.fault(err)
	}
	defer waitForDisk()()
	n, err := f.file.Write(p)
	return n, f.fault(err)
}

// Partial returns the name that the file has until it is committed.
func (f *File) Partial() string { return f.file.Name() }

// Committed reports whether the file has its final name. It may, though [File.Commit] failed to sync its folder.
func (f *File) Committed() bool { return f.committed }

// ClosePartial syncs and closes the file, and leaves it under its partial name.
func (f *File) ClosePartial() error {
	if err := f.close(); err != nil || f.stream {
		return err
	}
	var b Batch
	b.noteName(f.Partial())
	return b.Sync()
}

// Commit syncs and closes the file, then renames it over any file with its final name.
func (f *File) Commit() error {
	if err := f.close(); err != nil {
		return err
	}
	var b Batch
	if err := b.rename(f); err != nil {
		return err
	}
	f.committed = true
	return b.Sync()
}

// close puts the file's content on the disk, and closes it.
func (f *File) close() error {
	defer waitForDisk()()
	var syncErr error
	if !f.stream {
		syncErr = f.file.Sync()
	}
	return f.fault(cmp.Or(syncErr, f.file.Close()))
}

// Discard closes and removes the partial file. A file under the final name is untouched.
func (f *File) Discard() {
	defer waitForDisk()()
	_ = f.file.Close() // its content is being thrown away
	if !f.stream {
		_ = os.Remove(f.Partial()) // at worst a partial file is left
	}
}

func (f *File) fault(err error) error {
	if err == nil {
		return nil
	}
	e := fault.File("write", f.path, err)
	switch {
	case e.Hint != "":
	case f.stream:
		e.Hint = "check the free space, or the command that reads the output"
	default:
		e.Hint = "check the free space; the file that was there is unchanged"
	}
	return e
}

// Write creates a file atomically from what write writes. On an error the file is discarded.
func Write(path string, write func(io.Writer) error) error {
	var b Batch
	if err := b.Write(path, write); err != nil {
		return err
	}
	return b.Sync()
}
