package against

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
)

const buildHint = "say how to build the revision with --build, as in --build 'go build -o \"$LSD_OUT\" .'"

// mainPackage says how the running program was built, which is how a revision is built by default.
type mainPackage struct {
	path, module string
	flags        []string // of go build
}

func ownMainPackage() (mainPackage, error) {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Path == "" || info.Path == "command-line-arguments" {
		return mainPackage{}, fault.New(fault.Usage, "this program does not know its own main package").Hintf("%s", buildHint)
	}
	if _, err := exec.LookPath("go"); err != nil {
		return mainPackage{}, fault.New(fault.Usage, "%w", err).Hintf("install Go, or %s", buildHint)
	}
	p := mainPackage{path: info.Path, module: info.Main.Path}
	for _, s := range info.Settings {
		// Tags choose the code. With the same -trimpath, the dependencies are already in Go's cache.
		if s.Key == "-tags" || s.Key == "-trimpath" {
			p.flags = append(p.flags, s.Key+"="+s.Value)
		}
	}
	return p, nil
}

// goModule is a folder with a go.mod, and what `go mod edit -json` says about that file.
type goModule struct {
	folder  string
	Module  struct{ Path string }
	Require []struct{ Path string }
	Replace []struct {
		Old, New struct{ Path, Version string }
	}
}

// buildCommand returns the command that builds the package as it is in source, a temporary checkout
// of the repository at root. folder is where the working folder is in source.
func (p mainPackage) buildCommand(ctx context.Context, root, source, folder, program string) (*exec.Cmd, error) {
	m, err := p.findModule(ctx, source, folder)
	if err != nil {
		return nil, err
	}
	if err := m.anchorReplacements(ctx, root, source); err != nil {
		return nil, err
	}
	return command(ctx, m.folder, "go", slices.Concat([]string{"build", "-buildvcs=false", "-o", program}, p.flags, []string{p.path})...), nil
}

// findModule returns the package's own module, or else a module that requires it. Of several, it
// takes the one that is nearest to folder.
func (p mainPackage) findModule(ctx context.Context, source, folder string) (*goModule, error) {
	var folders []string
	err := filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "go.mod" {
			folders = append(folders, filepath.Dir(path))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	distance := func(to string) int {
		relative, _ := filepath.Rel(folder, to) // both are absolute
		return len(relative)
	}
	slices.SortStableFunc(folders, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	var dependent *goModule
	var unreadable error
	for _, candidate := range folders {
		m, err := readModule(ctx, candidate)
		switch {
		case err != nil: // it may be another project's, or a test's
			unreadable = cmp.Or(unreadable, err)
		case m.Module.Path == p.module:
			return m, nil
		case slices.Contains(m.Require, struct{ Path string }{p.module}):
			dependent = cmp.Or(dependent, m)
		}
	}
	if dependent == nil {
		return nil, cmp.Or(unreadable, fmt.Errorf("it has no Go module %s; %s", p.module, buildHint))
	}
	return dependent, nil
}

func readModule(ctx context.Context, folder string) (*goModule, error) {
	text, err := output(command(ctx, folder, "go", "mod", "edit", "-json"))
	if err != nil {
		return nil, err
	}
	m := &goModule{folder: folder}
	return m, json.Unmarshal([]byte(text), m)
}

// anchorReplacements rewrites the module's relative replacements that lead out of the repository,
// such as ../lsd, so that they lead from the temporary checkout to where they do from the user's.
func (m *goModule) anchorReplacements(ctx context.Context, root, source string) error {
	inRepository, err := filepath.Rel(source, m.folder)
	if err != nil {
		return err
	}
	for _, r := range m.Replace {
		target := filepath.Join(inRepository, r.New.Path)
		if r.New.Version != "" || filepath.IsAbs(r.New.Path) || filepath.IsLocal(target) {
			continue
		}
		old := r.Old.Path
		if r.Old.Version != "" {
			old += "@" + r.Old.Version
		}
		if _, err := output(command(ctx, m.folder, "go", "mod", "edit", "-replace", old+"="+filepath.Join(root, target))); err != nil {
			return err
		}
	}
	return nil
}
