package cli

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/lsd/lsd/internal/outputs/export"
	"github.com/lsd/lsd/pkg/systems"
)

// lsd runs a command line, and returns its exit status and all that it printed.
func lsd(t testing.TB, args ...string) (status int, printed string) {
	var out bytes.Buffer
	status = Run(t.Context(), systems.Builtin(), append(args, "--workers", "1"), &out, &out)
	return status, out.String()
}

func hasControlCharacters(text string) bool {
	return !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool {
		return r != '\n' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	})
}

// traceVerbs returns command lines for the verbs that read a trace. dir must hold forged.lsdt and
// original.lsdt.
func traceVerbs(dir string) [][]string {
	in := func(name string) string { return filepath.Join(dir, name) }
	forged := in("forged.lsdt")
	lines := [][]string{
		{"replay", forged}, {"replay", forged, "--seek", "5"}, {"describe", forged, "--at", "4"}, {"describe", forged, "--at", "3", "--object", "ball"},
		{"export", forged, "-o", in("project") + "/"}, {"diff", in("original.lsdt"), forged}, {"selftest", forged},
		{"shrink", forged, "-o", in("shrunk.lsdt")}, {"recover", forged, "-o", in("deeper/recovered.lsdt")},
		{"export", forged, "-o", in("take.glb")}, {"view", forged, "-o", in("page.html")}, {"render", forged, "--at", "4", "--size", "16x16", "-o", in("still.png")},
	}
	for _, table := range export.Tables() {
		lines = append(lines, []string{"export", forged, "--table", table, "--json", "-o", in(table + ".csv")})
	}
	return lines
}

// FuzzForgedTrace changes the scene, state, inputs and schema in a trace and runs the verbs on it.
// The trace gets valid checksums and hashes, so that the change reaches the systems.
func FuzzForgedTrace(f *testing.F) {
	traces := originals(f)
	numbers := []float64{-1, 0, 1, 2, 7, 0.5, 1e-300, 1e6, 1 << 31, 1e18, 1e300, -1e300, math.NaN(), math.Inf(1)}
	texts := []string{
		"", "*", "ball", "hull", "mesh", "static", "dynamic", "kinematic", "slider", "cubic", "orbit", "position", "0/0", "-1", "9", "\n", hostileName,
		"meshes/wedge.obj#a", "{}", `{"object": "ball"}`, `{"object": "ball", "position": [1e300, 0, 0]}`, `{"system": "physics"}`, `{"state": "AAAA"}`,
	}
	for op := range byte(16) {
		f.Add(op/2, op, op, 3+op, op, op, byte(0), op, op, op, op, 7*op)
	}
	// The arguments are single bytes, because with a slice the fuzzer spends nearly all its time
	// minimising it.
	f.Fuzz(func(t *testing.T, which, verb, op, a, b, c, op2, a2, b2, c2, number, text byte) {
		original := *pick(traces, int(which))
		forger := newForger(t, original)
		forger.edit(int(op), int(a), int(b), int(c), *pick(numbers, int(number)), *pick(texts, int(text)))
		if op2 >= 128 {
			forger.edit(int(op2), int(a2), int(b2), int(c2), *pick(numbers, int(number/8)), *pick(texts, int(text/8)))
		}
		data := forger.bytes(t)
		if data == nil {
			return
		}
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, "original.lsdt"), original, 0o666))
		must(t, os.WriteFile(filepath.Join(dir, "forged.lsdt"), data, 0o666))
		verbs := traceVerbs(dir)
		for _, args := range [][]string{verbs[verb%2], *pick(verbs[2:], int(verb/2))} {
			status, printed := lsd(t, args...)
			// A system may panic on corrupted state. That fails its run, and the panic is reported.
			if status > statusError || hasControlCharacters(printed) || forger.corrupt == nil && strings.Contains(printed, "runtime error: ") {
				t.Fatalf("%v exits %d with %q", args, status, printed)
			}
		}
	})
}
