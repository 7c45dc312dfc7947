package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

func addTolerance(cmd *cobra.Command, to *scene.Compare) {
	cmd.Flags().Var(toleranceFlag{to}, "tolerance", "let a float field, or all of them, be off by N in its\nown unit; repeatable")
}

func addResync(cmd *cobra.Command, to *scene.Compare) {
	cmd.Flags().Var(resyncFlag{to}, "resync", "restore the trace's state every N ticks, so that chaos\ncannot grow a rounding error")
}

// toleranceFlag is --tolerance.
type toleranceFlag struct{ to *scene.Compare }

func (toleranceFlag) String() string { return "" }
func (toleranceFlag) Type() string   { return "[FIELD=]N" }

func (f toleranceFlag) Set(text string) error {
	field, number, named := strings.Cut(text, "=")
	if !named {
		field, number = "*", text
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	one := scene.Compare{Tolerance: map[string]float64{field: value}}
	if err != nil || field == "" || one.Check() != nil {
		return badValue{fault.New(fault.Usage, "expected a finite number from 0, alone or after a field's name, found %q", text).Hintf("write it as in 1e-6 or velocity=1e-4")}
	}
	if f.to.Tolerance == nil {
		f.to.Tolerance = map[string]float64{}
	}
	f.to.Tolerance[strings.TrimSpace(field)] = value
	return nil
}

// resyncFlag is --resync.
type resyncFlag struct{ to *scene.Compare }

func (resyncFlag) String() string { return "" }
func (resyncFlag) Type() string   { return "N" }

func (f resyncFlag) Set(text string) error {
	ticks, err := strconv.ParseInt(text, 10, 64)
	if err != nil || ticks < 1 || ticks > scene.MaxTicks {
		return badValue{fault.New(fault.Usage, "expected a number of ticks from 1, found %q", text).Hintf("write it as in --resync 10")}
	}
	f.to.Resync = ticks
	return nil
}
