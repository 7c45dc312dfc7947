// Package cprogram compiles C programs that use sdk/c/lsd.h, for tests and benchmarks.
package cprogram

import (
	"cmp"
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

// Compiler returns the C compiler: $CC, or else cc.
func Compiler() string { return cmp.Or(os.Getenv("CC"), "cc") }

// Need calls Lacks if a tool is not on the PATH.
func Need(tb testing.TB, tool string) {
	tb.Helper()
	_, err := exec.LookPath(tool)
	if err != nil {
		Lacks(tb, tool)
	}
}

// Lacks skips a test for want of a tool. In CI, which installs them all, it fails the test instead.
func Lacks(tb testing.TB, what string) {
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
	noteSources(tb, append([]string{filepath.Join(Checkout(), "sdk", "c", "lsd.h")}, args...))
	output := filepath.Join(tb.TempDir(), name)
	strict := []string{"-Wall", "-Wextra", "-pedantic", "-Werror", "-I", filepath.Join(Checkout(), "sdk", "c"), "-o", output}
	out, err := exec.CommandContext(tb.Context(), compiler, append(strict, args...)...).CombinedOutput()
	if err != nil {
		tb.Fatalf("%s %v: %v\n%s", compiler, args, err, out)
	}
	return output
}

// noteSources looks at each C file among the arguments. `go test` notes that, and so does not
// reuse a cached result once one of them has changed.
func noteSources(tb testing.TB, args []string) {
	tb.Helper()
	for _, arg := range args {
		if filepath.Ext(arg) != ".c" && filepath.Ext(arg) != ".h" {
			continue
		}
		if _, err := os.Stat(arg); err != nil {
			tb.Fatal(err)
		}
	}
}

// Sanitized compiles a C99 program with the address and undefined-behaviour sanitizers, either of
// which ends it at the first fault.
func Sanitized(tb testing.TB, name string, args ...string) string {
	tb.Helper()
	compiler := Compiler()
	Need(tb, compiler)
	flags := []string{"-std=c99", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"}
	empty := filepath.Join(tb.TempDir(), "empty.c")
	if err := os.WriteFile(empty, []byte("int main(void) { return 0; }\n"), 0o600); err != nil {
		tb.Fatal(err)
	}
	err := exec.CommandContext(tb.Context(), compiler, append(flags, "-o", empty+".out", empty)...).Run()
	if err != nil {
		Lacks(tb, "the sanitizers of "+compiler)
	}
	return Compile(tb, compiler, name, append(flags, args...)...)
}
