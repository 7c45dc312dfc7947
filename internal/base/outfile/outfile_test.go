package outfile_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/pkg/scene"
)

// files is the text of each file of a folder, by path.
type files map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// chdirToTemp changes to a new temporary folder that holds some files.
func chdirToTemp(t *testing.T, with files) {
	folder := fstest.MapFS{}
	for name, text := range with {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	t.Chdir(t.TempDir())
	must(t, os.CopyFS(".", folder))
}

func expectFiles(t *testing.T, want files) {
	t.Helper()
	got := files{}
	must(t, filepath.WalkDir(".", func(path string, e fs.DirEntry, err error) error {
		if err != nil || !e.Type().IsRegular() {
			return err
		}
		text, err := os.ReadFile(path)
		got[filepath.ToSlash(path)] = string(text)
		return err
	}))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the folder (-want +got):\n%s", diff)
	}
}

func symlink(t *testing.T, target, name string) {
	if err := os.Symlink(target, name); err != nil {
		t.Skipf("no symbolic links here: %v", err)
	}
}

func TestAFileAppearsWholeOrNotAtAll(t *testing.T) {
	chdirToTemp(t, files{"a": "old", "a.partial": "left"})
	broken := errors.New("broken")
	for _, end := range []struct {
		err  error
		want string
	}{{broken, "old"}, {nil, "new"}} {
		err := outfile.Write("a", func(w io.Writer) error {
			_, err := io.WriteString(w, "new")
			must(t, err)
			expectFiles(t, files{"a": "old", "a.partial": "left", "a.2.partial": "new"})
			return end.err
		})
		if !errors.Is(err, end.err) {
			t.Errorf("Write returns %v, expected %v", err, end.err)
		}
		expectFiles(t, files{"a": end.want, "a.partial": "left"})
	}
}

func TestAFileKeepsThePermissionsOfTheOneItReplaces(t *testing.T) {
	chdirToTemp(t, files{"a": "old"})
	must(t, os.Chmod("a", 0o600))
	before, err := os.Stat("a")
	must(t, err)
	must(t, outfile.Write("a", func(io.Writer) error { return nil }))
	after, err := os.Stat("a")
	must(t, err)
	if after.Mode() != before.Mode() || after.Size() != 0 {
		t.Errorf("got %v and %d bytes, want %v and none", after.Mode(), after.Size(), before.Mode())
	}
}

func TestWritingThroughALinkKeepsTheLink(t *testing.T) {
	chdirToTemp(t, files{"store/a": "old"})
	symlink(t, filepath.Join("store", "a"), "latest")
	must(t, outfile.Write("latest", func(w io.Writer) error {
		_, err := io.WriteString(w, "new")
		return err
	}))
	expectFiles(t, files{"store/a": "new"})
}

func TestAFolderIsWrittenWholeOrNotAtAll(t *testing.T) {
	before := files{"out/a": "old", "out/c/inner": "old"}
	chdirToTemp(t, before)
	write := func(replace bool, names ...string) error {
		var list []scene.File
		for _, name := range names {
			list = append(list, scene.File{Name: name, Data: []byte("new")})
		}
		return outfile.Folder("out", list, replace)
	}
	for why, err := range map[string]error{
		"a file in the way":   write(false, "b", "a"),
		"a folder in the way": write(true, "a", "b", "c"),
		"a name above":        write(true, "a", "../b"),
		"an absolute name":    write(true, "a", "/b"),
	} {
		if err == nil {
			t.Errorf("%s is no error", why)
		}
	}
	expectFiles(t, before)
	must(t, write(true, "a", "d/e"))
	expectFiles(t, files{"out/a": "new", "out/c/inner": "old", "out/d/e": "new"})
}

func TestAnOutputCannotBeAnInputUnderAnyName(t *testing.T) {
	chdirToTemp(t, files{"in": "", "other": "", "parts/k=1/p": ""})
	symlink(t, "in", "soft")
	symlink(t, filepath.Join("parts", "k=1"), "door")
	must(t, os.Link("in", "hard"))
	for output, refused := range map[string]bool{
		"in": true, "./parts/../in": true, "soft": true, "hard": true,
		"parts/new": true, "parts/k=1/p": true, "parts/k=2/deep/new": true, "door/new": true,
		"other": false, "new": false, "parts2/new": false, "parts/../new": false, "": false,
	} {
		if err := outfile.CheckNotInput(output, "missing", "", "in", "parts"); (err != nil) != refused {
			t.Errorf("the output %q gives %v", output, err)
		}
	}
}
