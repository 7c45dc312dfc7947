package manual

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

func TestEveryPublicPackageHasAnExample(t *testing.T) {
	check(t, fs.WalkDir(os.DirFS(root), "pkg", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "pkg" {
			return err
		}
		if name := path.Base(dir); name == "internal" || name == "testdata" {
			return fs.SkipDir
		}
		tests, err := fs.Glob(os.DirFS(root), dir+"/*_test.go")
		if !slices.ContainsFunc(tests, func(name string) bool {
			text := read(t, name)
			return strings.Contains(text, "\nfunc Example") && strings.Contains(text, "// Output:")
		}) {
			t.Errorf("%s has no example that runs", dir)
		}
		return err
	}))
}
