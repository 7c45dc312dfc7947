// Package cli is the lsd command line: flags in, text or JSON out.
//
// A team's own binary is its systems plus one call:
//
//	func main() { cli.Main(systems.Builtin().With(mine)) }
//
// Results go to stdout, and warnings, errors and progress to stderr. The exit
// status is 0 when all is well, 1 when the answer is no, 2 for trouble and 130
// after an interrupt.
package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
)

// The exit statuses.
const (
	statusOK          = 0
	statusFailed      = 1
	statusError       = 2
	statusInterrupted = 130
)

// Main runs the process's command line with the given systems, and exits. A
// first interrupt ends the work in good order, and a second ends the process.
func Main(registry runtime.Registry) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	ignoreSIGPIPE()
	a := &app{program: programName(os.Args[0]), registry: registry, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(a.execute(ctx, os.Args[1:]))
}

// Run runs one command line, without the program's name, and returns its exit status.
func Run(ctx context.Context, registry runtime.Registry, args []string, stdout, stderr io.Writer) int {
	a := &app{program: defaultProgram, registry: registry, stdout: stdout, stderr: stderr}
	return a.execute(ctx, args)
}

func (a *app) execute(ctx context.Context, args []string) int {
	inEnvironment, _ := strconv.ParseBool(os.Getenv("LSD_JSON"))
	// Until the flags are read, for an error in them.
	a.json = slices.Contains(args, "--json") || slices.Contains(args, "--json=true") || inEnvironment && !slices.Contains(args, "--json=false")
	a.initPrinters()
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // never nil, which would mean the process's
	help := &printer{w: a.stdout}             // cobra drops the errors of its own output
	root.SetOut(help)
	root.SetErr(a.stderr)
	addHelpVerbs(root)
	setProgramName(root, a.program)
	cmd, err := root.ExecuteContextC(ctx)
	if a.progress.stop(); help.err != nil {
		a.argsAccepted, a.json, err = true, false, fault.File("write", "standard output", help.err)
	}
	if err != nil && !a.argsAccepted {
		e := fault.From(err, fault.Usage)
		if err = e; e.Hint == "" {
			e.Hint = "see `" + cmd.CommandPath() + " --help`"
			suggestFlag(e, cmd)
		}
	}
	return a.finish(err)
}

// app is one run of the command line.
type app struct {
	program        string
	registry       runtime.Registry
	stdout, stderr io.Writer
	settings
	out, err     *printer
	progress     progress
	warnings     []string
	argsAccepted bool // the flags and arguments were accepted
	status       int
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   a.program,
		Short: "Play scenes on a fixed step, and prove that they replay bit for bit",
		Long: `Play scenes on a fixed step, and prove that they replay bit for bit.

The exit status is 0 when all is well; 1 when the answer is no, as for a replay
that diverges; 2 for trouble; and 130 after an interrupt.

The flags below may also come from variables, such as LSD_JSON and LSD_WORKERS,
or from a file .lsd.yaml in the working folder or above it.`,
		Example: `  lsd run --example yard -o yard.lsdt
  lsd replay yard.lsdt`,
		SilenceErrors: true, SilenceUsage: true,
		Version: toolVersion(),
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := cmp.Or(a.configure(cmd), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			a.argsAccepted = true
			return a.registry.Err()
		},
	}
	addSettings(root)
	root.AddCommand(a.initCommand(), a.buildCommand(), a.runCommand(), a.replayCommand(), a.describeCommand(), a.exportCommand())
	root.AddCommand(a.diffCommand(), a.gateCommand(), a.selftestCommand(), a.recoverCommand(), a.shrinkCommand())
	root.AddCommand(a.renderCommand(), a.viewCommand(), a.serveCommand(), a.versionCommand())
	return root
}

// options returns how to play worlds, with progress shown under a verb.
func (a *app) replayOptions(verb string) replay.Options {
	return replay.Options{Registry: a.registry, Workers: a.workers, Progress: a.showProgress(verb, "ticks")}
}
