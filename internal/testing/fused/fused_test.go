package fused_test

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lsd/lsd/internal/testing/fused"
)

func expect(t *testing.T, want []string, patterns ...string) {
	t.Helper()
	findings, err := fused.Find(t.Context(), "testdata", patterns...)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range findings {
		got = append(got, fmt.Sprintf("%s:%d %s %s %s", f.File, f.Line, f.Target, f.Instruction, path.Ext(f.Function)))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("findings in %v (-want +got):\n%s", patterns, diff)
	}
}

func inFusing() []string {
	return []string{
		"fusing/fusing.go:4 amd64/v3 VFMADD231SD .Direct",
		"fusing/fusing.go:4 arm64 FMADDD .Direct",
		"fusing/fusing.go:8 amd64/v3 VFMADD231SD .AcrossStatements",
		"fusing/fusing.go:8 arm64 FMADDD .AcrossStatements",
		"fusing/fusing.go:13 amd64/v3 VFMADD231SD .Inlined",
		"fusing/fusing.go:13 arm64 FMADDD .Inlined",
		"fusing/fusing.go:15 amd64/v3 VFMADD231SD .Half",
		"fusing/fusing.go:15 arm64 FMADDD .Half",
		"fusing/fusing.go:17 arm64 FMSUBS .Subtracted",
	}
}

func TestFindsFusionAgainFromTheBuildCache(t *testing.T) {
	expect(t, inFusing(), "./fusing")
	expect(t, inFusing(), "./clean", "./fusing")
}

func TestGOFLAGSCannotHideFusion(t *testing.T) {
	t.Setenv("GOFLAGS", "-race -cover -trimpath -gcflags=-N -buildvcs=false")
	expect(t, inFusing(), "./fusing")
}

func TestFindsFusionInAssemblyFiles(t *testing.T) {
	expect(t, []string{
		"handwritten/lanes_amd64.s:2 amd64/v3 VFMADD231PS .Lanes",
		"handwritten/lanes_arm64.s:2 arm64 VFMLA .Lanes",
		"handwritten/lanes_arm64.s:3 arm64 FMLA .Lanes",
		"handwritten/lanes_arm64.s:4 arm64 FMLA .Lanes",
		"handwritten/lanes_arm64.s:5 arm64 FMLA .Lanes",
		"handwritten/lanes_arm64.s:6 arm64 FMLA .Lanes",
		"handwritten/lanes_arm64.s:7 arm64 FMADD .Lanes",
	}, "./handwritten")
}

func TestFindsInexactFunctions(t *testing.T) {
	expect(t, []string{
		"inexact/inexact.go:10 any math.Sin ",
		"inexact/inexact.go:12 any math.Hypot ",
		"inexact/inexact.go:14 any math.Exp ",
		"inexact/inexact.go:16 any math.Pow ",
	}, "./inexact")
}

func TestPassesCleanPackages(t *testing.T) {
	expect(t, nil, "./clean", "./codeless")
}

func TestNeverPassesWhatItDidNotSee(t *testing.T) {
	for _, c := range []struct{ name, goflags, patterns, want string }{
		{"no pattern", "", "", "no packages"},
		{"no directory", "", "./absent", "absent"},
		{"empty wildcard", "", "./clean ./empty/...", "./empty/..."},
		{"compile error", "", "./clean ./broken", "undefined: missing"},
		{"dry run", "-n", "./clean", "no assembly"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("GOFLAGS", c.goflags+" -buildvcs=false")
			if c.goflags != "" {
				t.Setenv("GOCACHE", t.TempDir())
			}
			_, err := fused.Find(t.Context(), "testdata", strings.Fields(c.patterns)...)
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "size=") {
				t.Errorf("got the error %v, want one that has %q and no assembly listing", err, c.want)
			}
		})
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := fused.Find(ctx, "testdata", "./clean"); !errors.Is(err, context.Canceled) {
		t.Errorf("got the error %v, want %v", err, context.Canceled)
	}
}
