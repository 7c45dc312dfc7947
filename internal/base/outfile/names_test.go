package outfile_test

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/pkg/scene"
)

func filesNamed(names ...string) (list []scene.File) {
	for _, name := range names {
		list = append(list, scene.File{Name: name, Data: []byte("new")})
	}
	return list
}

func TestNamesThatEscapeOrCollideAreRefused(t *testing.T) {
	chdirToTemp(t, files{})
	refused := [][]string{
		{""}, {"."}, {".."}, {"../a"}, {"a/../../b"}, {"/a"}, {"a//b"}, {`..\a`}, {`\\server\a`}, {"C:/a"}, {"C:a"}, {"a:stream"}, {"a\x00"},
		{".. /a"}, {"a."}, {"a.partial", "a"},
		{"a", "a"}, {"m/a.obj", "m/A.OBJ"}, {"m/a", "M/a"}, {"\u00e9", "e\u0301"}, {"a", "a/b"}, {"A/b", "a"},
		{"m/" + strings.Repeat("a", 300)},
	}
	if runtime.GOOS == "windows" {
		refused = append(refused, []string{"m/NUL"}, []string{"con/a"})
	}
	for _, names := range refused {
		if err := outfile.Build("out", "scene", filesNamed(append([]string{"first"}, names...)...)); err == nil {
			t.Errorf("%q is written", names)
		}
		if left, _ := os.ReadDir("."); len(left) > 0 {
			t.Fatalf("%q leaves %v behind", names, left)
		}
	}
	must(t, outfile.Build("out", "scene", filesNamed("m/a", "m/b", "m/2/A", "..a", "a b")))
}

func TestNoLinkInTheFolderIsFollowed(t *testing.T) {
	before := files{"elsewhere/a": "old", "out/kept": "old"}
	chdirToTemp(t, before)
	symlink(t, "../elsewhere", "out/folder")
	symlink(t, "../elsewhere/a", "out/file")
	symlink(t, "../elsewhere/b", "out/dangling")
	for _, name := range []string{"folder/b", "folder/deep/b", "file", "dangling", "dangling/c"} {
		if outfile.Folder("out", filesNamed("first", name), true) == nil || outfile.Build("out", "scene", filesNamed("first", name)) == nil {
			t.Errorf("%s is written", name)
		}
		expectFiles(t, before)
	}
	symlink(t, "out", "door") // the folder itself is the user's choice
	must(t, outfile.Folder("door", filesNamed("m/a"), false))
	expectFiles(t, files{"elsewhere/a": "old", "out/kept": "old", "out/m/a": "new"})
}
