package cli

import (
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/outputs/view"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/trace"
)

type viewResult struct {
	resultHeader
	Files []string `json:"files"`
	view.Summary
}

// pageSizeFlag is --max-size.
type pageSizeFlag struct{ to *int64 }

func (f pageSizeFlag) String() string { return strings.ReplaceAll(formatBytes(*f.to), " ", "") }
func (pageSizeFlag) Type() string     { return "SIZE" }

func (f pageSizeFlag) Set(text string) error {
	lower := strings.ToLower(strings.TrimSpace(text))
	digits := strings.TrimRight(lower, "kmgib")
	units := map[string]float64{"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30}
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	bytes := number * units[strings.TrimSuffix(lower[len(digits):], "b")]
	within := bytes >= view.MinSize && bytes <= view.MaxSize
	if err != nil || !within {
		return badValue{fault.New(fault.Usage, "expected a size from %s to %s, found %q", formatBytes(view.MinSize), formatBytes(view.MaxSize), text).Hintf("write it with its unit, as in 500kB or 50MB")}
	}
	*f.to = int64(bytes)
	return nil
}

func (a *app) viewCommand() *cobra.Command {
	req := view.Request{Size: view.DefaultSize}
	var output, scenePath string
	var against againstFlags
	cmd := &cobra.Command{
		Use:   "view TRACE [TRACE]",
		Short: "Write one offline page that plays a trace in 3D",
		Long: `Write one HTML file that plays a trace in a browser, with no network: orbit, scrub, and click
an object for its fields. With two traces, or one that no longer replays, the other run is a
ghost, and the key D goes to the first divergence. A page that would be too large is thinned.`,
		Example: `  lsd view yard.lsdt
  lsd view before.lsdt after.lsdt -o change.html
  lsd view golden/yard.lsdt --scene .
  lsd view day.lsdt --from 1h --to 1h1m --max-size 50MB`,
		Args: argCount(1, 2, "one trace or two"), ValidArgsFunction: cobra.FixedCompletions([]string{"lsdt", "partial"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if scenePath != "" && len(args) > 1 {
				return fault.New(fault.Usage, "--scene and a second trace would make three runs").Hintf("leave one of them out")
			}
			if against.program != "" && len(args) > 1 {
				return fault.New(fault.Usage, "--against is for one trace that no longer replays, and there are two").Hintf("leave one of them out")
			}
			output, err = pagePath(output, args[0])
			if err != nil {
				return err
			}
			for _, path := range args {
				reader, err := trace.OpenFile(path)
				if err != nil {
					return err
				}
				defer reader.Close()
				req.Traces = append(req.Traces, view.Trace{Name: traceLabel(path, args), Reader: reader})
			}
			opts := a.replayOptions("playing")
			cleanUp, err := against.open(cmd, scenePath, &opts)
			if err != nil {
				return err
			}
			defer cleanUp()
			return a.view(cmd, req, opts, scenePath, args, output)
		},
	}
	addOutput(cmd, &output, "write to `FILE` (default: the first trace's name with .html, in this folder)", false)
	flags := cmd.Flags()
	flags.Var(pathFlag{&scenePath}, "scene", "compare the trace with today's files of `SCENE`")
	flags.Var(momentFlag{&req.From}, "from", "start at this tick (120) or time (2.5s)")
	flags.Var(momentFlag{&req.To}, "to", "end with this tick or time")
	flags.StringVar(&req.Object, "object", "", "only the objects whose oid matches `GLOB`")
	onlyOnce(cmd, "object", oneGlob)
	flags.Var(pageSizeFlag{&req.Size}, "max-size", "thin the page to at most this size")
	against.addFlags(cmd)
	return cmd
}

func pagePath(output, tracePath string) (string, error) {
	if output == "" {
		name := strings.TrimSuffix(filepath.Base(tracePath), ".partial")
		return strings.TrimSuffix(name, ".lsdt") + ".html", nil
	}
	if !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(outfile.FormatName(output, ".html")))) {
		return "", fault.New(fault.Usage, "a browser would not open a file of this name as a page").At(output).Hintf("end it in .html")
	}
	return output, nil
}

// traceLabel returns the shortest tail of a path that tells the traces apart. Pages are often
// shared, so they should not reveal whole paths.
func traceLabel(path string, all []string) string {
	parts := func(path string) []string { return strings.Split(filepath.ToSlash(filepath.Clean(path)), "/") }
	tail := func(parts []string, n int) string { return strings.Join(parts[max(len(parts)-n, 0):], "/") }
	first, last, n := parts(all[0]), parts(all[len(all)-1]), 1
	for !slices.Equal(first, last) && tail(first, n) == tail(last, n) {
		n++
	}
	return tail(parts(path), n)
}

func (a *app) view(cmd *cobra.Command, req view.Request, opts replay.Options, scenePath string, inputs []string, output string) (err error) {
	if scenePath != "" {
		req.Scene, err = a.buildToday(scenePath, req.Traces[0].Reader)
		if err != nil {
			return err
		}
		if err := a.warn(req.Scene.Warnings...); err != nil {
			return err
		}
		inputs = slices.Concat(inputs, req.Scene.Reads)
	}
	if err := outfile.CheckNotInput(output, inputs...); err != nil {
		return err
	}
	var summary view.Summary
	err = outfile.Write(output, func(w io.Writer) (err error) {
		summary, err = view.Write(cmd.Context(), w, req, opts)
		if err != nil {
			return err
		}
		return a.warn(summary.Warnings...)
	})
	if err != nil {
		return err
	}
	return a.printResult(viewResult{a.resultHeader(true, nil), []string{output}, summary}, func(p *printer) { printView(p, output, summary) })
}

func printView(p *printer, output string, s view.Summary) {
	p.line(good.s("✓ "), plain.s("wrote "), strong.s(output), plain.f(": %s, %s, %s", count(s.Objects, "object"), count(s.Frames, "tick"), formatBytes(s.Bytes)),
		plain.s(when(s.Rounded, ", with values rounded to fit")))
	// The tick of a failed step is one past the last tick that can be shown.
	press := func(key string, tick int64) string {
		if tick < s.First || tick > s.Last+1 {
			return ", outside the page's ticks"
		}
		return ": press " + key + " in the page"
	}
	if s.Agreement != "" {
		p.line(plain.s("  " + strings.ToLower(s.Agreement[:1]) + s.Agreement[1:]))
	}
	if d := s.Divergence; d != nil {
		p.line(plain.f("  %s at tick ", when(len(s.Runs) == 2, strings.Join(s.Runs, " and ")+" ")+"diverge"), strong.f("%d", d.Tick), plain.f(" (%s)", d.Cause), faint.s(press("D", d.Tick)))
	}
	if s.Drift != nil && s.Divergence != nil && len(s.Divergence.Fields) > 0 {
		p.line(plain.f("  drift: %s", report.Drift(s.Drift)))
	}
	if s.Gate != nil && s.Gate.Error != nil {
		first, _, _ := strings.Cut(s.Gate.Error.Message, "\n")
		p.line(plain.f("  the gate fails this trace: %s", first))
	}
	if s.PhysicsNote != "" {
		p.line(faint.s("  " + strings.ToLower(s.PhysicsNote[:1]) + strings.TrimSuffix(s.PhysicsNote[1:], ".")))
	}
	for _, failure := range s.Failures {
		p.line(plain.f("  a run fails at %s", failure.Error()), faint.s(press("X", failure.Tick)))
	}
}
