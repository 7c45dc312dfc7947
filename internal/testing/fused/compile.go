package fused

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// target is a platform on which the Go compiler emits fused multiply-adds.
type target struct {
	name string
	env  []string
}

func targets() []target {
	return []target{
		{"arm64", []string{"GOARCH=arm64"}},
		{"amd64/v3", []string{"GOARCH=amd64", "GOAMD64=v3"}},
	}
}

// goPackage is the part of go list's description of a package that is used.
type goPackage struct {
	ImportPath string
	Dir        string
	GoFiles    []string
}

// compile builds the packages for t and returns them with their assembly listing.
//
// "go list -export" compiles without linking. The -S flags apply to the named
// packages alone, so dependencies come from the build cache, which also keeps
// and replays the listing of a package that has not changed.
func compile(ctx context.Context, t target, dir string, patterns []string) ([]goPackage, string, error) {
	args := []string{
		"list", "-export", "-json=ImportPath,Dir,GoFiles", "-gcflags=-S", "-asmflags=-S",
		// GOFLAGS may turn these on. The first two prevent fusion, and the last shortens the file paths.
		"-race=false", "-cover=false", "-trimpath=false",
		"--",
	}
	cmd := exec.CommandContext(ctx, "go", append(args, patterns...)...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(cmd.Environ(), []string{"GOOS=linux", "CGO_ENABLED=0"}, t.env)
	var stdout bytes.Buffer
	var stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if ctx.Err() != nil {
			return nil, "", ctx.Err()
		}
		return nil, "", fmt.Errorf("go list: %w%s", err, diagnostics(stderr.String()))
	}

	var packages []goPackage
	for decoder := json.NewDecoder(&stdout); decoder.More(); {
		var p goPackage
		if err := decoder.Decode(&p); err != nil {
			return nil, "", fmt.Errorf("reading the output of go list: %w", err)
		}
		packages = append(packages, p)
	}
	// The go command only warns of a wildcard that matches nothing.
	if len(packages) == 0 || strings.Contains(stderr.String(), "\" matched no packages\n") {
		return nil, "", fmt.Errorf("a pattern matches no package%s", diagnostics(stderr.String()))
	}
	return packages, stderr.String(), nil
}
