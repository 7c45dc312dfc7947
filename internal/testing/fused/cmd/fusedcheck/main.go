// Fusedcheck reports floating-point code that may give different bits on
// different processors.
//
// Usage:
//
//	fusedcheck PACKAGE...
//
// It exits with 0 if the packages are clean, 1 if there are findings, and 2 if
// they could not be checked.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/testing/fused"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	code := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

func run(ctx context.Context, patterns []string, stdout, stderr io.Writer) int {
	if len(patterns) == 0 || strings.HasPrefix(patterns[0], "-") {
		fmt.Fprintln(stderr, "usage: fusedcheck PACKAGE...")
		return 2
	}
	findings, err := fused.Find(ctx, ".", patterns...)
	if err != nil {
		fmt.Fprintln(stderr, "fusedcheck:", err)
		return 2
	}
	if len(findings) == 0 {
		return 0
	}
	for _, f := range findings {
		fmt.Fprintln(stdout, f)
	}
	if slices.ContainsFunc(findings, func(f fused.Finding) bool { return f.Target != fused.AnyTarget }) {
		fmt.Fprintln(stdout, "hint: round each product before it is added, as in float64(x*y) + z. "+
			"The product may be in an earlier statement or an inlined call, or be a division by a power of two.")
	}
	if slices.ContainsFunc(findings, func(f fused.Finding) bool { return f.Target == fused.AnyTarget }) {
		fmt.Fprintln(stdout, "hint: use the functions of pkg/geom, which give the same bits everywhere.")
	}
	return 1
}
