package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/outputs/images"
	"github.com/lsd/lsd/internal/pictures/channels"
	"github.com/lsd/lsd/pkg/render"
	"github.com/lsd/lsd/pkg/replay"
)

type renderResult struct {
	resultHeader
	*images.Summary
}

// atFlag is render's --at: a time, or the word end.
type atFlag struct {
	momentFlag
	end *bool
}

func (f atFlag) Set(text string) error {
	*f.end = text == "end"
	if *f.end {
		return nil
	}
	return f.momentFlag.Set(text)
}

func (a *app) renderCommand() *cobra.Command {
	var s sceneFlags
	var req images.Request
	var every int64
	cmd := &cobra.Command{
		Use:   "render [TRACE|SCENE] -o FILE",
		Short: "Draw a scene or a run as PNG, GIF or NumPy arrays",
		Long: `Draw colour, depth or segmentation as .png, .gif or .npy.

With --at, draw one tick. With --from, --to or --every, draw a range: as PNGs
numbered by tick, one GIF, or one stacked array. With none of them, a GIF, a
folder/ or a name with %04d takes the whole run, and any other file shows the
scene as authored.

In .npy, depth is float32 metres along the view axis, +Inf for no hit, and
segmentation is the object's row as int32, -1 for none. As .png or .gif those two
are only to look at.`,
		Example: `  lsd render --example dominoes -o dominoes.gif
  lsd render yard.lsdt --at 2s -o yard.png --size 1280x720
  lsd render yard.lsdt --every 10 --aov depth -o depth.npy`,
		Args: argCount(0, 1, "one trace or scene"),
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Workers, req.Warn = a.workers, a.warn
			if cmd.Flags().Changed("every") {
				req.Every = &every
			}
			f, err := images.New(req)
			if err != nil {
				return err
			}
			draw := a.renderScene
			if len(args) > 0 && isTrace(args[0]) {
				draw = a.renderTrace
			}
			summary, err := draw(cmd, f, s, args)
			if err != nil {
				return err
			}
			return a.printResult(renderResult{a.resultHeader(true, summary.Failure), summary}, func(p *printer) { printRender(p, summary) })
		},
	}
	s.addFlags(cmd)
	addOutput(cmd, &req.Output, "write to `FILE`, in the format of its extension", true)
	flags := cmd.Flags()
	flags.Var(atFlag{momentFlag{&req.At}, &req.AtEnd}, "at", "draw this tick (120) or time (2.5s), or end")
	flags.Var(momentFlag{&req.From}, "from", "start a range at this tick or time")
	flags.Var(momentFlag{&req.To}, "to", "end it with this tick or time")
	flags.Int64Var(&every, "every", 0, "draw one tick in every `N`; by default all, or\nfor a GIF up to 30 a second")
	flags.StringVar(&req.AOV, "aov", "color", "draw `WHAT`: color, depth or segmentation")
	flags.StringVar(&req.Camera, "camera", "", "look through the scene's camera `NAME`; auto\nframes the scene, as is done if it has none;\nJSON with a position and look_at places one")
	flags.StringVar(&req.Size, "size", fmt.Sprintf("%dx%d", render.DefaultWidth, render.DefaultHeight), "draw `WxH` pixels")
	onlyOnce(cmd, "aov", "run the command once for each output")
	completeFrom(cmd, "aov", channels.Names()...)
	return cmd
}

func (a *app) renderScene(cmd *cobra.Command, f *images.Job, s sceneFlags, args []string) (*images.Summary, error) {
	project, err := a.build(cmd, s, args)
	if err != nil {
		return nil, err
	}
	load := func(opts replay.Options) (*replay.Run, error) {
		return a.load(cmd, s, args, replay.Plan{Project: project}, opts)
	}
	source, err := images.OfScene(cmd.Context(), load, a.replayOptions)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	f.Inputs = project.Reads
	return f.Draw(source)
}

func (a *app) renderTrace(cmd *cobra.Command, f *images.Job, s sceneFlags, args []string) (*images.Summary, error) {
	reader, err := s.openTrace(args[0])
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	f.Inputs = args
	summary, err := f.Draw(images.OfTrace(cmd.Context(), reader, a.replayOptions))
	if err == nil {
		summary.Recorded = reader.Ending().Failure
	}
	return summary, err
}

func printRender(p *printer, s *images.Summary) {
	what, where := "the scene as authored", s.Files[0]
	if n := len(s.Ticks); n == 1 {
		what = fmt.Sprintf("tick %d", s.Ticks[0])
	} else if n > 1 {
		what = fmt.Sprintf("%s from %d to %d", count(n, "tick"), s.Ticks[0], s.Ticks[n-1])
	}
	if len(s.Files) > 1 {
		where += " … " + s.Files[len(s.Files)-1]
	}
	p.line(good.s("✓ "), plain.f("drew %s in ", what), strong.s(where), faint.f(" (%s, %dx%d, camera %s)", s.AOV, s.Width, s.Height, s.Camera.Name))
	if s.Recorded != nil {
		p.line(plain.f("  the recorded run fails at %s", s.Recorded.Error()))
	}
	if s.Failure != nil {
		p.line(bad.s("✗ "), plain.s(failureHeadline(s.Failure)))
	}
}
