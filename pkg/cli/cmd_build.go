package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/outfile"
	"github.com/lsd/lsd/internal/table"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

type buildResult struct {
	verdict
	Objects int `json:"objects"`
	state.Hashes
	Files []string    `json:"files"`
	Layer scene.Layer `json:"layer"`
}

func (a *app) buildCommand() *cobra.Command {
	var s source
	var dir string
	cmd := &cobra.Command{
		Use:   "build [SCENE] -o DIR",
		Short: "Check a scene and write it as stamped, canonical tables",
		Long: `Check a scene, its claims and its inputs, and write the stamped tables with a
scene.yaml that runs to the same hashes. An earlier build in DIR is replaced; no
other file is.`,
		Example: "  lsd build scene.yaml -o built\n  lsd run built",
		Args:    takes(0, 1, "one scene"),
		RunE: func(cmd *cobra.Command, args []string) error {
			project, err := a.build(cmd, s, args)
			if err != nil {
				return err
			}
			run, err := replay.Plan{Project: project}.Load(cmd.Context(), a.options("building"))
			if err != nil {
				return err
			}
			defer run.World.Close()
			if err := a.warn(run.Warnings...); err != nil {
				return err
			}
			files, err := project.Files()
			if err != nil {
				return err
			}
			r := buildResult{Objects: project.Bundle.Len(), Hashes: run.World.Hashes(), Layer: project.Layer()}
			if r.Files, err = writeBuilt(dir, files, project.Reads...); err != nil {
				return err
			}
			r.verdict = a.verdict(true, nil)
			return a.result(r, func(p *printer) {
				p.line(good.s("✓ "), plain.s("built "), strong.s(project.Bundle.Name), plain.f(": %s, %s", count(r.Objects, "object"), count(len(project.Bundle.Members), "member")))
				p.table(append(hashRows(&r.Hashes), fileRows(r.Files)...))
			})
		},
	}
	s.addFlags(cmd)
	addOutput(cmd, &dir, "write to the folder `DIR`", true)
	return cmd
}

// writeBuilt writes a built scene, over an earlier one but over none of the inputs.
func writeBuilt(dir string, files []scene.File, inputs ...string) ([]string, error) {
	paths := pathsOf(dir, files)
	for _, path := range paths {
		if err := outfile.Spare(path, inputs...); err != nil {
			return nil, err
		}
	}
	return paths, outfile.Folder(dir, files, holdsBuild(dir))
}

// holdsBuild goes by the stamp, since a user's own tables may have a build's names.
func holdsBuild(dir string) bool {
	t, err := table.Open(os.DirFS(dir), scene.SceneFile)
	if err != nil {
		return false
	}
	defer t.Close()
	return t.Meta("lsd.contract") != ""
}

func pathsOf(dir string, files []scene.File) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = filepath.Join(dir, filepath.FromSlash(f.Name))
	}
	return paths
}

func fileRows(paths []string) [][]span {
	rows := make([][]span, len(paths))
	for i, path := range paths {
		rows[i] = []span{faint.s(when(i == 0, "wrote")), plain.s(path)}
	}
	return rows
}
