package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lsd/lsd/pkg/fault"
)

// onceFlag rejects a second, different value. It is for flags where a user might expect repeated
// values to combine.
type onceFlag struct {
	pflag.Value
	hint  string
	given bool
}

func (f *onceFlag) Set(text string) error {
	if f.given && text != f.String() { // completion parses the flags twice
		return badValue{fault.New(fault.Usage, "expected one value, found %q and %q", f.String(), text).Hintf("%s", f.hint)}
	}
	f.given = true
	return f.Value.Set(text)
}

// onlyOnce wraps a flag that the command already has in a onceFlag.
func onlyOnce(cmd *cobra.Command, name, hint string) {
	flag := cmd.Flags().Lookup(name)
	flag.Value = &onceFlag{Value: flag.Value, hint: hint}
}

const oneGlob = "give one glob that matches them all"
