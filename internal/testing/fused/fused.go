// Package fused finds floating-point code whose result depends on the processor:
// fused multiply-add instructions, and the inexact functions of package math.
//
// Go may compile x*y + z to one instruction that rounds once, even across
// statements and inlined calls. No reading of the source can tell, so the
// packages are cross-compiled and their assembly is searched. Nothing is run.
//
// Only the named packages are searched, without their tests, as built for Linux.
// A generic function has assembly only in the packages that instantiate it.
package fused

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
)

// AnyTarget is the Target of a finding in the source, which no compiler setting
// changes: a use of an inexact function of package math.
const AnyTarget = "any"

// Finding is one place where results may differ between platforms.
type Finding struct {
	// Target is "arm64", "amd64/v3" or [AnyTarget].
	Target string
	// File is relative to the directory given to [Find] if it lies within it.
	File string
	Line int
	// Instruction is a mnemonic such as "FMADDD", or a name such as "math.Sin".
	Instruction string
	// Function is the compiled function that holds a fused instruction. After
	// inlining it may be a caller of the one at File and Line.
	Function string
}

// String returns the finding as one line, in the style of a compiler's error.
func (f Finding) String() string {
	if f.Target == AnyTarget {
		return fmt.Sprintf("%s:%d: %s differs between platforms", f.File, f.Line, f.Instruction)
	}
	return fmt.Sprintf("%s:%d: fused %s on %s, in %s", f.File, f.Line, f.Instruction, f.Target, f.Function)
}

// Find checks the packages that patterns name, as the go command reads them in
// dir, and returns the findings in order of file and line.
//
// It returns an error whenever some code could not be checked: when a pattern
// matches nothing, a package does not compile, or the compiler lists no
// assembly for a package that has functions.
func Find(ctx context.Context, dir string, patterns ...string) ([]Finding, error) {
	if len(patterns) == 0 {
		return nil, errors.New("no packages to check: give a pattern, such as ./pkg/geom")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	var findings []Finding
	for _, t := range targets() {
		found, err := findFor(ctx, t, dir, patterns)
		if err != nil {
			return nil, fmt.Errorf("checking for %s: %w", t.name, err)
		}
		findings = append(findings, found...)
	}
	for i, f := range findings {
		if rel, err := filepath.Rel(dir, f.File); err == nil && filepath.IsLocal(rel) {
			findings[i].File = filepath.ToSlash(rel)
		}
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Target, b.Target),
			cmp.Compare(a.Instruction, b.Instruction), cmp.Compare(a.Function, b.Function),
		)
	})
	return slices.Compact(findings), nil
}

func findFor(ctx context.Context, t target, dir string, patterns []string) ([]Finding, error) {
	packages, listing, err := compile(ctx, t, dir, patterns)
	if err != nil {
		return nil, err
	}
	findings, listed := scanListing(t.name, listing)
	for _, p := range packages {
		uses, hasCode, err := scanSource(p)
		if err != nil {
			return nil, err
		}
		if hasCode && !listed[p.ImportPath] {
			return nil, fmt.Errorf("the compiler listed no assembly for %s, which has functions: "+
				"look for odd flags in GOFLAGS, or try again with an empty GOCACHE", p.ImportPath)
		}
		findings = append(findings, uses...)
	}
	return findings, nil
}
