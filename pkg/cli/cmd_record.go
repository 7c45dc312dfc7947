package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/internal/recording"
	"github.com/lsd/lsd/internal/systems/program"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

type liveFlags struct {
	recordFlags
	scene  string
	step   string
	params []string
}

func (a *app) recordCommand() *cobra.Command {
	var f liveFlags
	cmd := &cobra.Command{
		Use:   "record -o TRACE",
		Short: "Record the program that has started lsd; its SDK runs this",
		Long: `Record a program that plays on its own, with live players. The program starts
this command and speaks the program protocol on its stdin and stdout. What it
offers becomes the inputs of the trace.

With --scene, the program is that manifest's program member, and is not started
again. With none, it is the member sim of a scene that has nothing else.`,
		Example: "  lsd record -o match.lsdt --scene scene.yaml\n  lsd record -o match.lsdt --rate 30 --param seed=7",
		Args:    argCount(0, 0, "no argument"),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.record(cmd, f) },
	}
	f.addOverrides(cmd)
	f.addTraceFlags(cmd)
	flags := cmd.Flags()
	_ = cmd.MarkFlagRequired("output") // cannot fail, because the flag has just been added
	flags.Var(pathFlag{&f.scene}, "scene", "record the program as the member of the manifest `SCENE`")
	flags.StringArrayVar(&f.params, "param", nil, "store the parameter `NAME=VALUE`, which a replay gives\nthe program as it is written; repeatable")
	flags.StringVar(&f.step, "step", "", "make a tick last `DURATION`, in place of --rate")
	return cmd
}

func (a *app) record(cmd *cobra.Command, f liveFlags) error {
	a.json = false // stdout carries the protocol
	if file, ok := cmd.InOrStdin().(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return fault.New(fault.Usage, "record is started by a program, and its stdin is a terminal").
			Hintf("to record a scene, use `lsd run SCENE -o TRACE`")
	}
	header, err := f.header()
	if err != nil {
		return err
	}
	ctx, cancel := outlastInterrupt(cmd.Context())
	defer cancel()
	live := a.programs.Adopt(cmd.InOrStdin(), a.stdout)
	project, err := a.buildLive(f, &header.Settings)
	if err != nil {
		return err
	}
	w, err := runtime.Load(ctx, project.Bundle, a.registry, runtime.Options{Workers: a.workers})
	if err != nil {
		return err
	}
	defer w.Close()
	if err := cmp.Or(a.warn(project.Warnings...), outfile.CheckTraceOutput(f.output, project.Reads...)); err != nil {
		return err
	}
	header.Settings.Live, header.Settings.OwnInputs = true, true
	recorder, err := recording.Create(w, f.output, header)
	if err != nil {
		return err
	}
	live.Ticks = scene.MaxTicks
	if project.Length.IsSet() {
		live.Ticks = project.Length.Floor(project.Bundle.Rate)
	}
	if err := recordLive(ctx, live, w, recorder); err != nil {
		return withPartialTrace(cmp.Or(recorder.Interrupt(), err), recorder.Path(), f.output, w.Tick())
	}
	if err := recorder.Close(); err != nil || w.Failure() == nil {
		return err
	}
	return w.Failure()
}

// closingTime is how long a recording goes on after an interrupt.
const closingTime = 3 * time.Second

// outlastInterrupt returns a context that ends a while after the given one. Ctrl-C may reach both lsd
// and the program, which may answer it by closing its run, and its trace should then be complete.
func outlastInterrupt(interrupt context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(interrupt))
	stop := context.AfterFunc(interrupt, func() { time.AfterFunc(closingTime, cancel) })
	return ctx, func() {
		stop()
		cancel()
	}
}

// recordLive records until the run is complete or has failed. An error means that it was cut short.
func recordLive(ctx context.Context, live *program.Live, w *runtime.World, recorder *recording.Recorder) error {
	for w.Tick() < live.Ticks && w.Failure() == nil {
		in, err := live.Next(ctx, w)
		if err == nil {
			err = recorder.Step(in)
		}
		switch {
		case errors.Is(err, io.EOF) || errors.Is(err, runtime.ErrEnded):
			return nil
		case errors.Is(err, program.ErrGone) && w.Failure() == nil:
			return cmp.Or(recorder.InterruptStep(in), err)
		case err != nil && w.Failure() == nil:
			return err
		}
	}
	return nil
}

// withPartialTrace says where the ticks of a recording that was cut short are.
func withPartialTrace(err error, partial, output string, tick int64) error {
	if e := fault.From(err, fault.Run); e.Hint == "" {
		return fault.New(e.Code, "tick %d: %w", tick+1, err).Hintf("`lsd recover %s -o %s` saves the run up to tick %d", partial, output, tick)
	}
	return err
}
