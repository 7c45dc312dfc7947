package outfile

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// checkNames refuses names that would escape dir on some operating system, that would
// collide on a file system which ignores case or Unicode form, or that lead through a
// symbolic link.
func checkNames(dir string, files []scene.File) error {
	const rename = "nothing was written; rename the member or the file that it is named after"
	type owner struct {
		name   string
		folder bool
	}
	taken := map[string]owner{}
	for _, f := range files {
		if !isPortableName(f.Name) {
			return fault.New(fault.IO, "%q is no name for a file inside the folder", f.Name).At(dir).Hintf(rename)
		}
		for name := f.Name; name != "."; name = path.Dir(name) {
			key, mine := norm.NFC.String(cases.Fold().String(name)), owner{name, name != f.Name}
			if other, found := taken[key]; found && (!other.folder || !mine.folder) {
				return fault.New(fault.IO, "%q and %q are one name on some systems", other.name, name).At(dir).Hintf(rename)
			}
			taken[key] = mine
		}
		if symlink, found := nonFolderParent(dir, f.Name); found {
			return fault.New(fault.IO, "it is a link or a file where a folder belongs, and nothing was written").At(symlink).
				Hintf("remove it, or name a new or empty folder")
		}
	}
	return nil
}

// isPortableName reports whether a name stays inside its folder on every system. It also
// refuses trailing dots and spaces, which Windows trims, and the suffix of a partial file.
func isPortableName(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if strings.TrimRight(part, ". ") != part || strings.HasSuffix(strings.ToLower(part), partialSuffix) {
			return false
		}
	}
	_, err := filepath.Localize(name) // on Windows, this refuses device names such as NUL
	return err == nil && !strings.ContainsAny(name, `\:`)
}

// nonFolderParent returns a parent of name, inside dir, that exists and is a link or a file.
func nonFolderParent(dir, name string) (string, bool) {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		fullPath := filepath.Join(dir, filepath.FromSlash(folder))
		if info, err := os.Lstat(fullPath); err == nil && info.Mode().Type() != fs.ModeDir {
			return fullPath, true
		}
	}
	return "", false
}
