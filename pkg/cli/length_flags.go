package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// lengthFlags are --ticks and --duration, which set the length of a run.
type lengthFlags struct {
	ticks    int64
	duration scene.Moment
}

func (f *lengthFlags) addFlags(cmd *cobra.Command) {
	cmd.Flags().Int64Var(&f.ticks, "ticks", 0, "play `N` ticks")
	cmd.Flags().Var(momentFlag{&f.duration}, "duration", "play for the time `D`, such as 90s or 1h")
	cmd.MarkFlagsMutuallyExclusive("ticks", "duration")
}

// value returns the length. It is unset if neither flag was given.
func (f *lengthFlags) value(cmd *cobra.Command) (scene.Moment, error) {
	noUnit := strings.Trim(f.duration.String(), "0123456789") == ""
	switch {
	case f.ticks < 0 || f.ticks > scene.MaxTicks:
		return scene.Moment{}, fault.New(fault.Usage, "--ticks: expected a number from 0 to %d, found %d", int64(scene.MaxTicks), f.ticks).Hintf("check the value")
	case noUnit && f.duration.Floor(1) > 0:
		return scene.Moment{}, fault.New(fault.Usage, "--duration: %s has no unit", f.duration).Hintf("write %ss for seconds, or use --ticks", f.duration)
	case cmd.Flags().Changed("ticks"):
		return scene.Tick(f.ticks), nil
	}
	return f.duration, nil
}
