package cli

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/scene"
)

// enterFolderWithForgery changes to a new folder that holds only original.lsdt and forged.lsdt.
func enterFolderWithForgery(t *testing.T, original []byte, forge func(*forger)) {
	f := newForger(t, original)
	forge(f)
	data := f.bytes(t)
	if data == nil {
		t.Fatal("the forgery is no trace")
	}
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("original.lsdt", original, 0o666))
	must(t, os.WriteFile("forged.lsdt", data, 0o666))
}

func expectStatus(t *testing.T, want int, mention string, args ...string) {
	t.Helper()
	if status, printed := lsd(t, args...); status != want || !strings.Contains(printed, mention) {
		t.Errorf("%q exits %d with %q, expected %d with %q", args, status, printed, want, mention)
	}
}

func TestATraceIsPlayedFromItsOwnBytes(t *testing.T) {
	original := workshopTrace(t)
	outside := filepath.Join(t.TempDir(), "wedge.obj")
	must(t, os.WriteFile(outside, []byte(wedgeOBJ), 0o666))
	for _, mesh := range []string{"meshes/wedge.obj", filepath.ToSlash(outside)} {
		enterFolderWithForgery(t, original, func(f *forger) {
			f.Bundle.Files, f.Settings.Scene = nil, "scene.yaml"
			texts := f.Bundle.Members[0].Objects.Column("mesh").Texts
			for i := range texts {
				texts[i] = strings.Replace(texts[i], "meshes/wedge.obj", mesh, 1)
			}
		})
		must(t, os.Mkdir("meshes", 0o777))
		for name, text := range map[string]string{"meshes/wedge.obj": wedgeOBJ, "wedge.obj": wedgeOBJ, "scene.yaml": workshop} {
			must(t, os.WriteFile(name, []byte(text), 0o666))
		}
		for _, args := range [][]string{{"replay"}, {"selftest"}, {"describe", "--strict"}} {
			expectStatus(t, statusError, "the scene has no such mesh", append(args, "forged.lsdt")...)
		}
	}

	// No verb's output depends on what is at the scene path that the trace stores.
	var outputs [2][]string
	for i := range outputs {
		enterFolderWithForgery(t, original, func(f *forger) { f.Settings.Scene = "scene.yaml" })
		if i == 1 {
			must(t, os.WriteFile("scene.yaml", []byte("members: ["), 0o666))
		}
		for _, args := range traceVerbs(".") {
			status, printed := lsd(t, args...)
			outputs[i] = append(outputs[i], strconv.Itoa(status)+printed)
		}
	}
	if !slices.Equal(outputs[0], outputs[1]) {
		t.Errorf("alone: %q\nbeside a broken scene: %q", outputs[0], outputs[1])
	}
}

func TestExportWritesOnlyWhatABuildWould(t *testing.T) {
	original := workshopTrace(t)
	for _, name := range []string{".git/config", ".lsd.yaml", "conftest.py", "golden/a.lsdt", "files/.git/config", "meshes/WEDGE.obj", "meshes/wedge.obj/a", "meshes/a. /b"} {
		enterFolderWithForgery(t, original, func(f *forger) {
			f.Bundle.Files = append(f.Bundle.Files, scene.File{Name: name})
			slices.SortFunc(f.Bundle.Files, func(a, b scene.File) int { return strings.Compare(a.Name, b.Name) })
		})
		expectStatus(t, statusError, "nothing was written", "export", "forged.lsdt", "-o", "out/")
		if left, _ := os.ReadDir("."); len(left) != 2 {
			t.Errorf("%s leaves %v", name, left)
		}
	}
	expectStatus(t, statusOK, "", "export", "original.lsdt", "-o", "out/")

	must(t, os.MkdirAll("linked/elsewhere", 0o777))
	if os.Symlink("elsewhere", "linked/meshes") == nil {
		expectStatus(t, statusError, "it is a link", "export", "original.lsdt", "-o", "linked/")
	}
}

func TestTheGateFollowsOnlyAPathThatLooksLikeAScene(t *testing.T) {
	original := workshopTrace(t)
	for _, path := range []string{".env", strings.Repeat("../", 30) + "dev/null"} {
		enterFolderWithForgery(t, original, func(f *forger) { f.Settings.Scene = path })
		must(t, os.WriteFile(".env", []byte("oid\nprivate\n"), 0o666))
		if _, err := os.Stat(path); err != nil {
			continue
		}
		before, err := os.ReadFile("forged.lsdt")
		must(t, err)
		expectStatus(t, statusError, "is not named like a manifest or a table", "gate", "forged.lsdt", "--update")
		if after, _ := os.ReadFile("forged.lsdt"); !bytes.Equal(before, after) {
			t.Errorf("%s is in the golden", path)
		}
	}
}

// hostileName contains the special characters of a spreadsheet, a terminal, XML and GitHub's
// runner.
const hostileName = "=1+1\x1b[2J\u009b\u202e\r\n::error::a ##[error]<b>]]>&\"\xff"

func TestEveryNameInATraceStaysText(t *testing.T) {
	t.Setenv("GITHUB_ACTIONS", "true")
	t.Setenv("GITHUB_STEP_SUMMARY", "summary.md")
	original := workshopTrace(t)
	cells := func(f *forger, column string) {
		for _, d := range f.tables() {
			if c := d.Column(column); c != nil && c.Texts != nil {
				c.Texts[len(c.Texts)-1] = hostileName
			}
		}
	}
	for name, forge := range map[string]func(*forger){
		"objects and rows": func(f *forger) { cells(f, "oid"); cells(f, "name"); cells(f, "shader"); f.Bundle.Name = hostileName },
		"expressions":      func(f *forger) { cells(f, "to"); cells(f, "objects"); cells(f, "mesh") },
		"settings":         func(f *forger) { f.Settings.Sets, f.Settings.Example = []string{hostileName}, hostileName },
		"the scene's path": func(f *forger) { f.Settings.Scene = hostileName },
		"labels":           func(f *forger) { f.Labels[0].Key, f.Labels[0].Value = hostileName, hostileName },
		"commands": func(f *forger) {
			f.Schema.Commands = []string{strings.ToValidUTF8(hostileName, "")}
			f.edit(10, 0, 0, 0, 0, hostileName)
		},
		"systems": func(f *forger) {
			f.Schema.Systems[0].Name, f.Bundle.Members[1].Role = strings.ToValidUTF8(hostileName, ""), hostileName
		},
		"fields": func(f *forger) {
			f.Schema.Systems[0].Name = "absent" // so that the trace's own schema is described
			i, _ := f.Schema.Index("scene", "scale")
			field := &f.Schema.Fields[i]
			field.Name, field.Info.Unit, field.Layout[0].Name = "scale"+strings.ToValidUTF8(hostileName, ""), hostileName, hostileName
		},
	} {
		t.Run(name, func(t *testing.T) {
			enterFolderWithForgery(t, original, func(f *forger) { f.Settings.Scene = "scene.yaml"; forge(f) })
			must(t, os.WriteFile("scene.yaml", []byte(workshop), 0o666))
			must(t, os.WriteFile("wedge.obj", []byte(wedgeOBJ), 0o666))
			gate, shown := []string{"gate", "forged.lsdt", "--junit", "gate.xml", "--report", "gate.html"}, false
			for _, args := range append(traceVerbs("."), gate, append(gate, "--json"), []string{"run", "--inputs", "forged.lsdt"}) {
				_, printed := lsd(t, args...)
				shown = shown || strings.Contains(printed, "=1+1")
				expectPlain(t, args[0], strings.ReplaceAll("\n"+printed, "\n::error file=forged.lsdt,", "\n"))
			}
			must(t, filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
				data, _ := os.ReadFile(path) // nothing, for a folder
				shown = expectEscaped(t, path, data) || shown
				return err
			}))
			if !shown {
				t.Error("the name was never shown")
			}
		})
	}
}

func expectPlain(t *testing.T, what, printed string) {
	t.Helper()
	commands := slices.ContainsFunc(strings.Split(printed, "\n"), func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "::") })
	if hasControlCharacters(printed) || commands || strings.Contains(printed, "##[") {
		t.Errorf("%s prints %q", what, printed)
	}
}

// expectEscaped checks that a written file is escaped as its format requires. It reports whether
// the file is a table that contains hostileName.
func expectEscaped(t *testing.T, path string, data []byte) bool {
	switch filepath.Ext(path) {
	case ".csv":
		rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
		must(t, err)
		for _, cell := range slices.Concat(rows...) {
			if _, err := strconv.ParseFloat(cell, 64); err != nil && strings.IndexAny(cell, "=+-@\t\r") == 0 {
				t.Errorf("%s has the formula %q", path, cell)
			}
		}
		return bytes.Contains(data, []byte("=1+1"))
	case ".xml":
		must(t, xml.Unmarshal(data, new(struct{})))
		fallthrough
	case ".html":
		if bytes.Contains(data, []byte("<b>]]>")) || bytes.ContainsAny(data, "\x1b\u009b\u202e") {
			t.Errorf("%s has the name as markup", path)
		}
	case ".md":
		if hasControlCharacters(string(data)) {
			t.Errorf("%s has %q", path, data)
		}
	}
	return false
}
