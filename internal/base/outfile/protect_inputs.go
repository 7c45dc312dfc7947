package outfile

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lsd/lsd/pkg/fault"
)

// CheckNotInput refuses an output that is the same file as one of the command's inputs, under any
// name, or that lies inside an input folder. An empty output path is accepted.
func CheckNotInput(output string, inputs ...string) error {
	if output == "" {
		return nil
	}
	places := statAncestors(output)
	for _, input := range inputs {
		in, err := os.Stat(input)
		if err != nil {
			continue
		}
		for _, place := range places {
			if os.SameFile(in, place) {
				return fault.New(fault.Usage, "the output would replace or change the input %s", input).At(output).Hintf("write it somewhere else")
			}
		}
	}
	return nil
}

// statAncestors returns the file info of a path and of each parent folder, following
// symbolic links. It skips those that do not exist.
func statAncestors(path string) (found []fs.FileInfo) {
	for last := ""; path != last; last, path = path, filepath.Dir(path) {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target
		}
		if whole, err := filepath.Abs(path); err == nil {
			path = whole
		}
		if info, err := os.Stat(path); err == nil {
			found = append(found, info)
		}
	}
	return found
}
