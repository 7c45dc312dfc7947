package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const lsdPackage = "../cmd/lsd"

// buildProgram compiles a package or a file, and returns the program's path.
func buildProgram(b *testing.B, source string) string {
	b.Helper()
	path := filepath.Join(b.TempDir(), "program.exe") // Windows needs the extension, and no other system minds it
	timeProgram(b, "go", "build", "-o", path, source)
	return path
}

// timeProgram runs a program, and returns the milliseconds from its start to its exit.
func timeProgram(b *testing.B, program string, args ...string) float64 {
	b.Helper()
	return millisEach(1, func() {
		if out, err := exec.CommandContext(b.Context(), program, args...).CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, out)
		}
	})
}

// BenchmarkStart alternates between `lsd version` and a Go program that does nothing.
func BenchmarkStart(b *testing.B) {
	source := filepath.Join(b.TempDir(), "empty.go")
	must(b, os.WriteFile(source, []byte("package main\n\nfunc main() {}\n"), 0o600))
	lsd, empty := buildProgram(b, lsdPackage), buildProgram(b, source)
	var ours, plain []float64
	for b.Loop() {
		ours = append(ours, timeProgram(b, lsd, "version"))
		plain = append(plain, timeProgram(b, empty))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours), "ms")
	b.ReportMetric(median(plain), "ms/empty")
}
