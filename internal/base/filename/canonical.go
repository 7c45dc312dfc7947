package filename

import (
	"os"
	"path/filepath"
)

// Canonical returns a path that is the same for every spelling of a file's path, as far as it can
// be resolved: absolute, and with no symbolic link.
func Canonical(path string) string {
	if folder, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		path = filepath.Join(Canonical(folder), path) // resolved first, because ".." leaves the real folder and not a link to it
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// IsUnder reports whether a file lies in a folder or below it, wherever symbolic links lead.
func IsUnder(file, folder string) bool {
	relative, err := filepath.Rel(Canonical(folder), Canonical(file))
	return err == nil && filepath.IsLocal(relative)
}
