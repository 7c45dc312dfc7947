package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/systems/program"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
)

// The exit statuses.
const (
	statusOK          = 0
	statusFailed      = 1 // the command worked, and found a divergence or a failed check
	statusError       = 2 // the command could not do its work
	statusInterrupted = 130
)

// Main runs the process's command line with the given systems, and exits. Ctrl-C, SIGTERM and SIGHUP
// stop the work cleanly, and a second Ctrl-C kills the process.
func Main(registry runtime.Registry) {
	ctx := interruptContext()
	ignoreSIGPIPE()
	a := &app{program: programName(os.Args[0]), registry: registry, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(a.execute(ctx, os.Args[1:]))
}

// Run runs one command line and returns its exit status. args does not include the program's name.
func Run(ctx context.Context, registry runtime.Registry, args []string, stdout, stderr io.Writer) int {
	a := &app{program: defaultProgram, registry: registry, stdout: stdout, stderr: stderr}
	return a.execute(ctx, args)
}

func (a *app) execute(ctx context.Context, args []string) int {
	inEnvironment, _ := strconv.ParseBool(os.Getenv("LSD_JSON"))
	// Guess --json before the flags are parsed, so that an error in the flags is reported as JSON too.
	a.json = slices.Contains(args, "--json") || slices.Contains(args, "--json=true") || inEnvironment && !slices.Contains(args, "--json=false")
	a.hostPrograms(ctx)
	defer a.programs.Close()
	a.initPrinters()
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra would read os.Args if this were nil
	help := &printer{w: a.stdout}             // cobra ignores write errors, and a printer keeps them
	root.SetOut(help)
	root.SetErr(a.stderr)
	addHelpVerbs(root)
	setProgramName(root, a.program)
	invalidateReports(root, args)
	cmd, err := root.ExecuteContextC(ctx)
	a.progress.stop()
	if help.err != nil {
		a.argsAccepted = true
		a.json = false
		err = fault.File("write", "standard output", help.err)
	}
	if err != nil && !a.argsAccepted {
		e := fault.From(err, fault.Usage)
		err = e
		if e.Hint == "" {
			e.Hint = "see `" + cmd.CommandPath() + " --help`"
			suggestFlag(e, cmd)
		}
	}
	return a.finish(err)
}

// app holds the state of one invocation.
type app struct {
	program        string
	registry       runtime.Registry
	programs       *program.Host
	stdout, stderr io.Writer
	reservedStderr io.Writer // the real stderr, while it carries the output
	settings
	out, err     *printer
	progress     progress
	warnings     []string
	argsAccepted bool   // any later error is not a usage error
	updateFrom   string // the settings file, if that is where the gate's update setting comes from
	status       int
}

// verbs lists every verb. Each is defined in cmd_VERB.go.
func (a *app) verbs() []*cobra.Command {
	return []*cobra.Command{
		a.buildCommand(),
		a.calibrateCommand(),
		a.describeCommand(),
		a.diffCommand(),
		a.exportCommand(),
		a.gateCommand(),
		a.importCommand(),
		a.initCommand(),
		a.playCommand(),
		a.recordCommand(),
		a.recoverCommand(),
		a.renderCommand(),
		a.replayCommand(),
		a.runCommand(),
		a.schemaCommand(),
		a.selftestCommand(),
		a.serveCommand(),
		a.shrinkCommand(),
		a.versionCommand(),
		a.viewCommand(),
	}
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
			return cmp.Or(a.registry.Err(), a.reserveStreams(cmd))
		},
	}
	addSettings(root)
	root.AddCommand(a.verbs()...)
	return root
}

// replayOptions returns the options for playing worlds, and starts a progress bar labelled with a
// word such as "playing".
func (a *app) replayOptions(verb string) replay.Options {
	return replay.Options{Registry: a.registry, Workers: a.workers, Progress: a.showProgress(verb, "ticks")}
}
