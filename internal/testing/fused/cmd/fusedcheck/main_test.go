package main

import (
	"strings"
	"testing"
)

func TestExitCodesAndHints(t *testing.T) {
	t.Chdir("../../testdata")
	for _, c := range []struct {
		args           string
		code           int
		stdout, stderr string
	}{
		{"./clean", 0, "", ""},
		{"./fusing", 1, "float64(x*y) + z", ""},
		{"./inexact", 1, "pkg/geom", ""},
		{"./absent", 2, "", "absent"},
		{"", 2, "", "usage"},
		{"-h", 2, "", "usage"},
	} {
		var stdout, stderr strings.Builder
		code := run(t.Context(), strings.Fields(c.args), &stdout, &stderr)
		if code != c.code || !strings.Contains(stdout.String(), c.stdout) || !strings.Contains(stderr.String(), c.stderr) {
			t.Errorf("fusedcheck %s exited with %d, want %d; it printed %q and %q", c.args, code, c.code, &stdout, &stderr)
		}
	}
}
