package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// momentFlag is a flag whose value is a tick (120) or a time (2.5s).
type momentFlag struct{ to *scene.Moment }

func (f momentFlag) String() string { return f.to.String() }
func (momentFlag) Type() string     { return "T" }

func (f momentFlag) Set(text string) (err error) {
	*f.to, err = scene.ParseMoment(text)
	if err != nil {
		return badValue{fault.From(err, fault.Usage)}
	}
	return nil
}

// pathFlag is a flag whose value is a path. It rejects an empty path, which usually comes from an
// unset variable in a script.
type pathFlag struct{ to *string }

func (f pathFlag) String() string { return *f.to }
func (pathFlag) Type() string     { return "FILE" }

func (f pathFlag) Set(text string) error {
	*f.to = text
	switch text {
	case "":
		return badValue{fault.New(fault.Usage, "expected a path, found none").Hintf("if a variable gives it, check that it is set")}
	case "-":
		return badValue{fault.New(fault.Usage, "expected a path, found -, which stands for no stream here").Hintf("name a file; one that is named - is ./-")}
	}
	return nil
}

// oneOf returns an error, with a suggestion, unless value is one of the choices.
func oneOf(flag, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fault.New(fault.Usage, "%s: expected one of %s, found %q", flag, strings.Join(choices, ", "), value).Suggest(value, choices)
}

// completeFrom gives a flag a fixed list of shell completions.
func completeFrom(cmd *cobra.Command, flag string, choices ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // fails only for a flag that is not there
}

// addOutput adds the flag -o, --output.
func addOutput(cmd *cobra.Command, to *string, usage string, required bool) {
	cmd.Flags().VarP(pathFlag{to}, "output", "o", usage)
	if required {
		_ = cmd.MarkFlagRequired("output") // cannot fail, because the flag has just been added
	}
}

// argCount accepts from least to most positional arguments. what describes them for the error, as
// in "two traces".
func argCount(least, most int, what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fault.New(fault.Usage, "expected %s", what)
		case len(args) > most:
			return fault.New(fault.Usage, "expected %s, and found more: %q", what, args[most])
		}
		return nil
	}
}
