package cli

import (
	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/internal/outputs/images"
	"github.com/lsd/lsd/internal/outputs/mixer"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

type soundResult struct {
	resultHeader
	mixer.Summary
	Files    []string       `json:"files"`
	Recorded *state.Failure `json:"recorded_failure,omitempty"`
}

// renderSound is render with -o FILE.wav.
func (a *app) renderSound(cmd *cobra.Command, req images.Request, s sceneFlags, args []string) error {
	for _, flag := range []string{"at", "every", "aov", "size", "camera"} {
		if cmd.Flags().Changed(flag) {
			return fault.New(fault.Usage, "--%s does not apply to a WAV file", flag).At(req.Output).
				Hintf("leave it out: --from and --to choose the ticks, and the listener is the audio member's params.camera")
		}
	}
	return a.withRenderSource(cmd, s, args, func(source renderSource) error {
		if err := outfile.CheckNotInput(req.Output, source.inputs...); err != nil {
			return err
		}
		summary, err := mixer.Render(source, mixer.Request{Output: req.Output, From: req.From, To: req.To, Warn: a.warn})
		if err != nil {
			return err
		}
		result := soundResult{a.resultHeader(true, summary.Failure), summary, []string{req.Output}, source.recorded}
		return a.printResult(result, func(p *printer) {
			p.line(good.s("✓ "), plain.f("mixed %s from tick %d to %d in ", count(summary.Sounds, "sound"), summary.First, summary.Last), strong.s(req.Output),
				faint.f(" (%.6g s, 16-bit stereo, %d Hz)", float64(summary.Samples)/mixer.SampleRate, mixer.SampleRate))
			if summary.Clipped > 0 {
				p.line(plain.f("  the mix is too loud at %s, and is clipped there; lower the gains", count(summary.Clipped, "sample")))
			}
			printRenderFailures(p, source.recorded, summary.Failure)
		})
	})
}
