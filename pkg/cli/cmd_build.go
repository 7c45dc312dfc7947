package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

type buildResult struct {
	resultHeader
	Objects int `json:"objects"`
	state.Hashes
	Files []string    `json:"files"`
	Layer scene.Layer `json:"layer"`
}

func (a *app) buildCommand() *cobra.Command {
	var s sceneFlags
	var dir string
	cmd := &cobra.Command{
		Use:   "build [SCENE] -o DIR",
		Short: "Check a scene and write it as stamped, canonical tables",
		Long: `Check a scene, its claims and its inputs, and write the stamped tables with a
scene.yaml that runs to the same hashes. It replaces an earlier build of the
same scene in DIR, unless that has been edited, and no other file.`,
		Example: "  lsd build scene.yaml -o built\n  lsd run built",
		Args:    argCount(0, 1, "one scene"),
		RunE: func(cmd *cobra.Command, args []string) error {
			project, err := a.build(cmd, s, args)
			if err != nil {
				return err
			}
			run, err := a.load(cmd, s, args, replay.Plan{Project: project}, a.replayOptions("building"))
			if err != nil {
				return err
			}
			defer run.World.Close()
			if err := a.warn(run.Warnings...); err != nil {
				return err
			}
			relocatePrograms(project.Bundle, dir)
			files, err := project.Files()
			if err != nil {
				return err
			}
			r := buildResult{Objects: project.Bundle.Len(), Hashes: run.World.Hashes(), Files: pathsOf(dir, files), Layer: project.Layer()}
			if err := outfile.Build(dir, project.Bundle.Name, files, project.Reads...); err != nil {
				return err
			}
			r.resultHeader = a.resultHeader(true, nil)
			return a.printResult(r, func(p *printer) {
				p.line(good.s("✓ "), plain.s("built "), strong.s(project.Bundle.Name), plain.f(": %s, %s", count(r.Objects, "object"), count(len(project.Bundle.Members), "member")))
				p.table(append(hashRows(&r.Hashes), fileRows(r.Files)...))
			})
		},
	}
	s.addFlags(cmd)
	addOutput(cmd, &dir, "write to the folder `DIR`", true)
	return cmd
}

func pathsOf(dir string, files []scene.File) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = filepath.Join(dir, filepath.FromSlash(f.Name))
	}
	return paths
}

func fileRows(paths []string) [][]styled {
	rows := make([][]styled, len(paths))
	for i, path := range paths {
		rows[i] = []styled{faint.s(when(i == 0, "wrote")), plain.s(path)}
	}
	return rows
}

// relocatePrograms makes each program's folder relative to that of the built manifest, so that the two
// can be moved together. No program can be started from the bundle afterwards.
func relocatePrograms(b *scene.Bundle, dir string) {
	from, err := filepath.Abs(dir)
	for _, m := range b.Members {
		if m.Program == nil || err != nil {
			continue
		}
		if relative, err := filepath.Rel(from, m.Program.Folder); err == nil {
			m.Program.Folder = relative
		}
	}
}
