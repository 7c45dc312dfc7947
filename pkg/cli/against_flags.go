package cli

import (
	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/outputs/against"
	"github.com/lsd/lsd/pkg/replay"
)

// againstFlags name an older build to get a golden's values from. They start programs, so they are
// never read from the environment or a settings file.
type againstFlags struct{ program, build string }

func (f *againstFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(pathFlag{&f.program}, "against", "get the old values from an older build: `PROGRAM`,\nor git:REV to build that revision")
	flags.StringVar(&f.build, "build", "", "build git:REV with the shell command `CMD`, which\nwrites $LSD_OUT (default: go build of this program)")
}

// open checks the flags and sets opts.Against. scenePath is the value of --scene. The caller
// calls cleanUp when it is done with opts.
func (f *againstFlags) open(cmd *cobra.Command, scenePath string, opts *replay.Options) (cleanUp func(), err error) {
	if *f == (againstFlags{}) {
		return func() {}, nil
	}
	old, err := against.Open(cmd.Context(), f.program, f.build)
	if err != nil {
		return nil, err
	}
	old.Scene = scenePath
	opts.Against = old.Frame
	return old.Close, nil
}
