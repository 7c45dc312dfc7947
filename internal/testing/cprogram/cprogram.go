// Package cprogram compiles C programs that use sdk/c/lsd.h, for tests and benchmarks.
package cprogram

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Checkout returns the folder of the repository.
func Checkout() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Need skips the test if a tool is not on the PATH. In CI, which installs them, it fails instead.
func Need(tb testing.TB, tool string) {
	tb.Helper()
	_, err := exec.LookPath(tool)
	if err != nil {
		lacks(tb, tool)
	}
}

func lacks(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("CI") == "true" {
		tb.Fatalf("it needs %s", what)
	}
	tb.Skipf("it needs %s", what)
}

// Compile runs a compiler with lsd.h on its include path, and returns the path of its output,
// which is in a folder of its own. A warning fails the test.
func Compile(tb testing.TB, compiler, name string, args ...string) string {
	tb.Helper()
	Need(tb, compiler)
	output := filepath.Join(tb.TempDir(), name)
	strict := []string{"-Wall", "-Wextra", "-pedantic", "-Werror", "-I", filepath.Join(Checkout(), "sdk", "c"), "-o", output}
	out, err := exec.CommandContext(tb.Context(), compiler, append(strict, args...)...).CombinedOutput()
	if err != nil {
		tb.Fatalf("%s %v: %v\n%s", compiler, args, err, out)
	}
	return output
}

// Sanitized compiles a C99 program with the address and undefined-behaviour sanitizers, either of
// which ends it at the first fault. The compiler is $CC, or else cc.
func Sanitized(tb testing.TB, name string, args ...string) string {
	tb.Helper()
	compiler := os.Getenv("CC")
	if compiler == "" {
		compiler = "cc"
	}
	Need(tb, compiler)
	flags := []string{"-std=c99", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"}
	empty := filepath.Join(tb.TempDir(), "empty.c")
	if err := os.WriteFile(empty, []byte("int main(void) { return 0; }\n"), 0o600); err != nil {
		tb.Fatal(err)
	}
	err := exec.CommandContext(tb.Context(), compiler, append(flags, "-o", empty+".out", empty)...).Run()
	if err != nil {
		lacks(tb, "the sanitizers of "+compiler)
	}
	return Compile(tb, compiler, name, append(flags, args...)...)
}
