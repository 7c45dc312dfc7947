package outfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/lsd/lsd/pkg/fault"
)

// Batch writes many files, and syncs each of their folders only once. Its zero value is ready for use.
type Batch struct {
	folders []string // those with a name that is not yet on the disk
}

// Write is like the function [Write], but the file's name may not survive a power cut until [Batch.Sync].
func (b *Batch) Write(path string, write func(io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	err = write(f)
	if err == nil {
		err = f.close()
	}
	if err == nil {
		err = b.rename(f)
	}
	if err != nil {
		f.Discard()
	}
	return err
}

// rename gives a closed file its final name.
func (b *Batch) rename(f *File) error {
	if f.stream {
		return nil
	}
	defer waitForDisk()()
	b.noteName(f.path)
	return f.fault(os.Rename(f.Partial(), f.path))
}

// noteName notes that a path is a new entry of its folder.
func (b *Batch) noteName(path string) {
	if folder := filepath.Dir(path); !slices.Contains(b.folders, folder) {
		b.folders = append(b.folders, folder)
	}
}

// Sync puts the names of the files that were written on the disk.
func (b *Batch) Sync() error {
	for _, folder := range b.folders {
		if err := syncFolder(folder); err != nil {
			return fault.File("sync", folder, err).Hintf("the output is written, but may not survive a power cut; check the disk")
		}
	}
	b.folders = nil
	return nil
}

// syncFolder reports only a failure of the disk. Windows and some file systems cannot sync a folder,
// and a folder may allow writing but not opening. Each says so with an error of its own.
func syncFolder(path string) error {
	defer waitForDisk()()
	folder, err := os.Open(path)
	if err == nil {
		err = errors.Join(folder.Sync(), folder.Close())
	}
	if errors.Is(err, syscall.EIO) || errors.Is(err, syscall.ENOSPC) {
		return err
	}
	return nil
}

// makeParents makes the missing folders of a path, and puts their names on the disk.
func makeParents(path string) error {
	var made Batch
	for _, folder := range missingParents(path) {
		made.noteName(folder)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fault.File("write", path, err)
	}
	return made.Sync()
}

// missingParents returns the parent folders of a path that do not exist, outermost first.
func missingParents(path string) []string {
	folder := filepath.Dir(path)
	if _, err := os.Lstat(folder); folder == path || !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return append(missingParents(folder), folder)
}
