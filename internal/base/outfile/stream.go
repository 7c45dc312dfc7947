package outfile

import (
	"io/fs"
	"os"
	"path/filepath"
)

// IsStream reports whether a path names an open descriptor, a pipe or a device, directly or through
// symbolic links. Such an output is written through, and is never replaced.
func IsStream(path string) bool {
	if _, found := findDescriptor(path); found {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// IsDevice reports whether a path leads to a device that stores nothing, such as /dev/null or a
// terminal. Several writers can share one.
func IsDevice(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&fs.ModeCharDevice != 0
}

// descriptor is an open file of a process, as a path such as /dev/fd/3 names it.
type descriptor struct {
	number int
	own    bool // it belongs to this process
}

// openStream opens a path for which [IsStream] is true.
func openStream(path string) (*os.File, error) {
	switch d, found := findDescriptor(path); {
	case !found:
		return os.OpenFile(path, os.O_WRONLY, 0)
	case d.own: // opening the path again would start at offset 0, and fails for a socket
		return duplicate(d.number, path)
	}
	// Another process's offset cannot be shared, so keep what its file holds.
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
}

// FormatName returns the name whose extension says an output's format. That is its path, except that a
// stream with no extension, such as /dev/stdout, gets the given one.
func FormatName(path, extension string) string {
	if filepath.Ext(path) == "" && IsStream(path) {
		return path + extension
	}
	return path
}

// Location returns where an output will be found, for the relative paths that a trace stores. A stream
// stands for the file behind it, or else for a file in the working folder.
func Location(path string) string {
	if !IsStream(path) {
		return path
	}
	if target, err := filepath.EvalSymlinks(path); err == nil && !IsStream(target) {
		return target
	}
	return filepath.Base(path)
}
