package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/outputs/images"
	"github.com/lsd/lsd/internal/pictures/channels"
	"github.com/lsd/lsd/pkg/render"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/state"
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
		Short: "Draw a scene or a run as PNG, GIF or NumPy arrays, or mix its sound",
		Long: `Draw colour, depth or segmentation as .png, .gif or .npy.

With --at, draw one tick. With --from, --to or --every, draw a range: as PNGs
numbered by tick, one GIF, or one stacked array. With none of them, a GIF, a
folder/ or a name with %04d takes the whole run, and any other file shows the
scene as authored.

In .npy, depth is float32 metres along the view axis, +Inf for no hit, and
segmentation is the object's row as int32, -1 for none. As .png or .gif those two
are only to look at.

With -o FILE.wav, write the run's sound, or that from --from to --to, in 16-bit
stereo at 48 kHz.`,
		Example: `  lsd render --example dominoes -o dominoes.gif
  lsd render yard.lsdt --at 2s -o yard.png --size 1280x720
  lsd render yard.lsdt --every 10 --aov depth -o depth.npy
  lsd render --example clatter -o clatter.wav`,
		Args: argCount(0, 1, "one trace or scene"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if strings.EqualFold(filepath.Ext(req.Output), ".wav") {
				return a.renderSound(cmd, req, s, args)
			}
			req.Workers, req.Warn = a.workers, a.warn
			if cmd.Flags().Changed("every") {
				req.Every = &every
			}
			f, err := images.New(req)
			if err != nil {
				return err
			}
			return a.withRenderSource(cmd, s, args, func(source renderSource) error {
				f.Inputs = source.inputs
				summary, err := f.Draw(source)
				if err != nil {
					return err
				}
				summary.Recorded = source.recorded
				return a.printResult(renderResult{a.resultHeader(true, summary.Failure), summary}, func(p *printer) { printRender(p, summary) })
			})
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

// renderSource is the trace or the scene that render was given.
type renderSource struct {
	images.Source
	inputs   []string       // files that no output may overwrite
	recorded *state.Failure // what ended a trace's run
}

// withRenderSource opens the source, calls use, and closes it.
func (a *app) withRenderSource(cmd *cobra.Command, s sceneFlags, args []string, use func(renderSource) error) error {
	if len(args) > 0 && isTrace(args[0]) {
		reader, err := s.openTrace(args[0])
		if err != nil {
			return err
		}
		defer reader.Close()
		return use(renderSource{images.OfTrace(cmd.Context(), reader, a.replayOptions), args, reader.Ending().Failure})
	}
	project, err := a.build(cmd, s, args)
	if err != nil {
		return err
	}
	load := func(opts replay.Options) (*replay.Run, error) {
		return a.load(cmd, s, args, replay.Plan{Project: project}, opts)
	}
	source, err := images.OfScene(cmd.Context(), load, a.replayOptions)
	if err != nil {
		return err
	}
	defer source.Close()
	return use(renderSource{Source: source, inputs: project.Reads})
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
	printRenderFailures(p, s.Recorded, s.Failure)
}

func printRenderFailures(p *printer, recorded, failure *state.Failure) {
	if recorded != nil {
		p.line(plain.f("  the recorded run fails at %s", recorded.Error()))
	}
	if failure != nil {
		p.line(bad.s("✗ "), plain.s(failureHeadline(failure)))
	}
}
