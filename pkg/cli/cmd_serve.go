package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/internal/outputs/serve"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
)

func (a *app) serveCommand() *cobra.Command {
	var f recordFlags
	var envs int
	cmd := &cobra.Command{
		Use:   "serve [SCENE]",
		Short: "Let another program step the world, over JSON Lines",
		Long: `Read one request a line on stdin and write one reply a line on stdout. The ops
are step, command, observe, render, reset, capture, restore, release, describe
and layout. An array of requests steps several worlds side by side, and so does
one binary request after layout. The end of the input closes the traces.`,
		Example: `  echo '{"op": "step", "seats": {"0": {"move_x": 1}}, "observe": {"objects": "ball"}}' |
    lsd serve --example yard -o played.lsdt`,
		Args: argCount(0, 1, "one scene"),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			config := serve.Config{Registry: a.registry, Envs: envs, Workers: a.workers, Trace: f.output}
			config.Header, err = f.header()
			if err != nil {
				return err
			}
			project, err := a.build(cmd, f.sceneFlags, args)
			if err != nil {
				return err
			}
			if err := cmp.Or(a.warn(project.Warnings...), outfile.CheckTraceOutput(f.output, project.Reads...)); err != nil {
				return err
			}
			config.Bundle, config.Length = project.Bundle, project.Length
			config.Warnings, config.Strict = project.Warnings, a.strict
			config.Build = func(sets []string) (*scene.Project, error) { return a.build(cmd, f.withSets(sets), args) }
			if f.example == "" {
				config.Header.Settings.Scene = replay.ScenePath(f.output, project.Path)
			}
			return a.serve(cmd, config)
		},
	}
	f.addFlags(cmd)
	cmd.Flags().IntVar(&envs, "envs", 1, "serve `N` worlds; each records to TRACE with -ENV\nbefore the extension")
	return cmd
}

func (a *app) serve(cmd *cobra.Command, config serve.Config) error {
	session, err := serve.Open(cmd.Context(), config)
	if err != nil {
		return err
	}
	a.json = false // from here on, stdout carries only replies
	err = session.Serve(cmd.InOrStdin(), a.stdout)
	err = cmp.Or(err, session.Close(err == nil))
	for _, path := range session.Traces() {
		if !a.quiet {
			a.err.line(faint.s("recorded "), plain.s(path))
		}
	}
	if failure := session.Failure(); err == nil && failure != nil {
		return failure
	}
	return err
}
