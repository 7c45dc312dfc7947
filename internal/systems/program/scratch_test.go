package program_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testprogram"
)

// meshes is a program that draws an object, a shape and a table with a file in its scratch folder,
// and never removes it. Its argument is the file's name, in which PID stands for its process id.
func meshes() {
	c, scratch := testprogram.Connect(), os.Getenv("LSD_SCRATCH")
	check(os.Mkdir(scratch, 0o700))
	path := filepath.Join(scratch, strings.ReplaceAll(os.Args[1], "PID", fmt.Sprint(os.Getpid())))
	check(os.WriteFile(path, []byte("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), 0o600))
	c.Declare(json.RawMessage(fmt.Sprintf(`{
		"objects": [{"oid": "a", "mesh": %[1]q}, {"oid": "b", "shapes": [{"mesh": %[1]q}]}],
		"tables": [{"name": "t", "key": "id", "mesh": %[1]q, "columns": [{"name": "id", "type": "uint8"}]}]}`, path)), 0)
	noRows := testprogram.Pack(uint32(0))
	for c.Send('T', noRows); c.Next(); {
		c.Send('T', noRows)
	}
}

func TestARestartedProgramMayMoveItsMeshesButNotRenameThem(t *testing.T) {
	w := load(t, "{id: sim, program: [meshes, part.obj]}")
	start := w.Capture()
	check(w.To(1).Restore(start))
	w.To(2)

	w = load(t, "{id: sim, program: [meshes, partPID.obj]}")
	start = w.Capture()
	wantError(t, w.To(1).Restore(start), "declared something else")
}

func TestTheScratchFolderIsRemoved(t *testing.T) {
	folder, temporary := folderWith(t, "{id: sim, program: [meshes, part.obj]}"), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	for _, command := range [][]string{{"describe", folder}, {"run", folder, "--ticks", "2"}} { // it is killed, and it exits
		_, stderr, status := runLSD(t, command...)
		equal(t, stderr, status, 0)
		equal(t, "files left by "+command[0], len(must(os.ReadDir(temporary))), 0)
	}
}
