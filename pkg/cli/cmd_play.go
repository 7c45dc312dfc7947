package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/lsd/lsd/examples"
	"github.com/lsd/lsd/internal/base/hostfs"
	"github.com/lsd/lsd/internal/outputs/play"
	"github.com/lsd/lsd/internal/systems/program"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

type playFlags struct {
	recordFlags
	port   uint16
	noOpen bool
}

// playAddress is the first line of play's JSON, and playResult the last.
type playAddress struct {
	OK  bool   `json:"ok"`
	URL string `json:"url"`
}

type playResult struct {
	resultHeader
	Ticks int64 `json:"ticks"`
	*state.Hashes
	Failure *state.Failure `json:"failure,omitempty"`
	Trace   string         `json:"trace,omitempty"`
}

func (a *app) playCommand() *cobra.Command {
	var f playFlags
	cmd := &cobra.Command{
		Use:   "play [SCENE]",
		Short: "Play a scene in a browser, and edit it while it runs",
		Long: `Play a scene in real time in a browser, with keys and a gamepad on seat 0. Pause,
go back, and save what you played as a golden. When a file of the scene is saved,
the new scene plays the inputs so far, with the old run as a ghost.

Ctrl-C ends it. With -o, it then writes what was played.`,
		Example: `  lsd play --example platforms
  lsd play demo -o played.lsdt`,
		Args: argCount(0, 1, "one scene"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.playInBrowser(cmd, f, args) },
	}
	f.addFlags(cmd)
	cmd.Flags().Uint16Var(&f.port, "port", 0, "listen on port `N` of 127.0.0.1; 0 for any free one")
	cmd.Flags().BoolVar(&f.noOpen, "no-open", false, "print the page's address, and open no browser")
	return cmd
}

func (a *app) playInBrowser(cmd *cobra.Command, f playFlags, args []string) (err error) {
	config := play.Config{Trace: f.output, Port: int(f.port), Goldens: goldenFolderOf(args), Examples: examples.FS(), Report: a.reportPlay}
	config.Options = replay.Options{Registry: a.registry, Workers: a.workers}
	config.Header, err = f.header()
	if err != nil {
		return err
	}
	a.shareStdout()
	var warned []*fault.Error // of the last build, which the result has
	config.Build = func(files hostfs.FS) (*scene.Project, error) {
		f.files = files
		project, err := a.build(cmd, f.sceneFlags, args)
		if err != nil {
			return nil, err
		}
		if !a.strict && slices.EqualFunc(warned, project.Warnings, func(a, b *fault.Error) bool { return a.Message == b.Message }) {
			return project, nil // a save does not print them all again
		}
		a.warnings, warned = nil, project.Warnings
		return project, a.warn(project.Warnings...)
	}
	session, err := play.Open(cmd.Context(), config)
	if err != nil {
		return err
	}
	defer session.Close()
	if a.json {
		a.out.json(playAddress{true, session.URL()})
	} else { // even with --quiet, since there is no other way to the page
		a.out.line(plain.s("playing at "), accent.s(session.URL()), faint.s("  (Ctrl-C ends it)"))
	}
	if a.out.err != nil {
		return a.printResult(nil, func(*printer) {})
	}
	if !f.noOpen {
		go openBrowser(session.URL())
	}
	played, err := session.Play(cmd.Context())
	if err != nil {
		return err
	}
	if err := a.warn(played.Warnings...); err != nil {
		return err
	}
	r := playResult{a.resultHeader(true, played.Failure), played.Ticks, played.Hashes, played.Failure, played.Trace}
	return a.printResult(r, func(p *printer) { printPlay(p, r) })
}

// openBrowser may not return until the browser exits. If it fails, the address has been printed.
func openBrowser(url string) {
	browser.Stdout, browser.Stderr = nil, nil // a pipe would break when lsd exits, and a browser that it started would die of that
	_ = browser.OpenURL(url)
}

// goldenFolderOf returns where a scene's goldens are saved: in the folder golden beside the scene if
// there is one, as after `lsd init`, and otherwise in the one that the gate reads by default.
func goldenFolderOf(args []string) string {
	for _, path := range args {
		for _, folder := range []string{filepath.Join(path, goldenFolder), filepath.Join(filepath.Dir(filepath.Clean(path)), goldenFolder)} {
			if info, err := os.Stat(folder); err == nil && info.IsDir() {
				return folder
			}
		}
	}
	return goldenFolder
}

func (a *app) reportPlay(text string, err error) {
	switch {
	case err != nil:
		a.reportError(withoutStderr(err))
	case !a.quiet:
		a.err.line(faint.s(text))
	}
}

// withoutStderr cuts the end of a program's stderr from each fault, since it has just been printed.
func withoutStderr(err error) error {
	var whole, cut fault.List
	whole.Add(err)
	for _, e := range whole.Faults {
		brief := *e
		brief.Message, _, _ = strings.Cut(e.Message, program.StderrHeading)
		cut.Add(&brief)
	}
	return cut.Err()
}

func printPlay(p *printer, r playResult) {
	if r.Failure == nil {
		p.line(good.s("✓ "), plain.f("played %s", count(r.Ticks, "tick")))
	} else {
		p.line(bad.s("✗ "), plain.s(failureHeadline(r.Failure)))
	}
	rows := hashRows(r.Hashes)
	if r.Trace != "" {
		rows = append(rows, []styled{faint.s("trace"), plain.s(r.Trace)})
	} else if r.Ticks > 0 {
		rows = append(rows, []styled{faint.s("trace"), faint.s("none; -o TRACE keeps what is played")})
	}
	p.table(rows)
}
