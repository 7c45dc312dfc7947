package trace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lsd/lsd/internal/base/filename"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

const lfsPointer = "version https://git-lfs"

// errOpen returns the error for a file that cannot be opened. Its hint mentions the recording's
// .partial file if one exists.
func errOpen(path string, err error) error {
	e := fault.File("read", path, err)
	if _, partialErr := os.Stat(path + ".partial"); errors.Is(err, fs.ErrNotExist) && partialErr == nil {
		e = e.Hintf("%s.partial is there: the recording is still going, or was cut short and `lsd recover %[1]s.partial -o %[1]s` saves it", path)
	}
	return e
}

// holdsScene reports whether a path is a folder with a manifest.
func holdsScene(path string) bool {
	_, err := os.Stat(filepath.Join(path, scene.ManifestName))
	return err == nil
}

func errFoundScene(path string) error {
	return fault.New(fault.Usage, "expected a trace, found a scene").At(path).Hintf("record it first, with `lsd run %s -o run.lsdt`", path)
}

// errNotTrace returns the error for a file without the magic number, and says what the file seems
// to be instead.
func (s *source) errNotTrace() error {
	start := make([]byte, len(lfsPointer))
	switch {
	case s.size >= int64(len(start)) && s.readAt(start, 0) == nil && string(start) == lfsPointer:
		return fault.New(fault.Trace, "expected a trace, found a Git LFS pointer to one").At(s.path).Hintf("run git lfs pull")
	case filename.Kind(s.path) == "manifest" || filename.Kind(s.path) == "robot":
		return errFoundScene(s.path)
	case filename.Kind(s.path) == "table":
		return fault.New(fault.Trace, "not a trace, but a table").At(s.path).Hintf("if it is a scene, record it first, with `lsd run %s -o run.lsdt`", s.path)
	}
	return fault.New(fault.Trace, "not a trace: the magic number at byte 0 is missing").At(s.path).
		Hintf("give a .lsdt file that was recorded by lsd and copied as binary")
}
