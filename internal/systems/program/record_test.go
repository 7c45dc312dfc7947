package program_test

import (
	"os/exec"
	"strings"
	"testing"
)

// recordLive runs [testprogram.Main] on its own, with the given arguments for `lsd record`.
func recordLive(t *testing.T, args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	live := exec.CommandContext(t.Context(), "balls", args...)
	live.Stdout, live.Stderr = &out, &errs
	_ = live.Run() // the status says how it ended
	return out.String(), errs.String(), live.ProcessState.ExitCode()
}

func TestAReplayGivesAProgramItsRecordedParametersAsTheyWereWritten(t *testing.T) {
	t.Chdir(folderWith(t, balls("sim", "note: other, gain: 1")))
	for i, note := range []string{"7", "1e-9", "5.0", "-0", "007", "", " a=b ", `"a&b"`, "[1, 2]", "True", "nan", "é\t\x7f\u0085😀", "null"} {
		args := []string{"-o", "run.lsdt", "--rate", "10", "--param", "length=5", "--param", "gain=2.5", "--param", "note=" + note}
		if i%2 == 0 {
			args = append(args, "--scene", ".")
		}
		want := "note " + note + ", dt 0.1\n"
		stdout, stderr, status := recordLive(t, args...)
		equal(t, "the recording", []any{stdout, stderr, status}, []any{want, "", 0})
		stdout, stderr, status = runLSD(t, "replay", "run.lsdt", "--scene", ".")
		equal(t, stdout+stderr, []any{strings.Contains(stderr, want), status}, []any{true, 0})
	}
}

func TestRecordRefusesAParameterThatTheProgramDoesNotRead(t *testing.T) {
	t.Chdir(folderWith(t))
	for param, want := range map[string]string{"gian=1": "gain", "gain": "expected NAME=VALUE", "note=\xff": "UTF-8"} {
		_, stderr, status := recordLive(t, "-o", "run.lsdt", "--param", param)
		equal(t, stderr, []any{strings.Contains(stderr, want), status}, []any{true, 2})
	}
}
