package cli

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lsd/lsd/pkg/fault"
)

// badValue is the error for a rejected flag value. It does not unwrap to its fault, so that
// [fault.From] keeps the parser's error, which names the flag.
type badValue struct{ why *fault.Error }

func (b badValue) Error() string { return b.why.Error() }

// rewordUsageError rewrites the errors of cobra and pflag in the style of lsd's own. It returns any
// other error unchanged.
func rewordUsageError(err error) error {
	e := fault.From(err, fault.Usage)
	var invalid *pflag.InvalidValueError
	if errors.As(err, &invalid) {
		return invalidValue(invalid, e.Hint)
	}
	match := func(pattern string) []string { return regexp.MustCompile(pattern).FindStringSubmatch(e.Message) }
	if m := match(`^(unknown command ".*") for ".*"\n\nDid you mean this\?\n\t(\S+)`); m != nil {
		return fault.New(fault.Usage, "%s", m[1]).Hintf("did you mean %q?", m[2])
	}
	if m := match(`^required flag\(s\) "(.*)" not set$`); m != nil {
		return fault.New(fault.Usage, "--%s is required", strings.ReplaceAll(m[1], `", "`, " and --")).Hintf("%s", e.Hint)
	}
	if m := match(`^if any flags in the group \[(.*)\] are set they must all be set`); m != nil {
		return fault.New(fault.Usage, "--%s go together", strings.ReplaceAll(m[1], " ", " and --")).Hintf("give both, or neither")
	}
	if m := match(`^if any flags in the group .* none of the others can be; \[(.*)\] were all set$`); m != nil {
		return fault.New(fault.Usage, "--%s cannot be given together", strings.ReplaceAll(m[1], " ", " and --")).Hintf("keep one of them")
	}
	return err
}

// suggestFlag sets the hint of an unknown-flag error to the command's most similar flag.
func suggestFlag(e *fault.Error, cmd *cobra.Command) {
	var unknown *pflag.NotExistError
	if !errors.As(e, &unknown) {
		return
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	name := unknown.GetSpecifiedName()
	if group := unknown.GetSpecifiedShortnames(); group != "" { // as in -ticks
		name, _, _ = strings.Cut(group, "=")
	}
	if near, ok := fault.Nearest(name, names); ok {
		e.Hint = "did you mean --" + near + "?"
	}
}

// addHelpVerbs adds cobra's help and completion verbs, and makes them reject unknown arguments.
func addHelpVerbs(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Example = "  lsd help gate"
			cmd.Args = func(_ *cobra.Command, args []string) error {
				if _, _, err := root.Find(args); err != nil {
					return fault.From(err, fault.Usage).Hintf("`lsd help` lists the verbs")
				}
				return nil
			}
		case "completion":
			cmd.Example = "  lsd completion bash > ~/.local/share/bash-completion/completions/lsd"
			for _, shell := range cmd.Commands() {
				shell.Example = "  lsd completion " + shell.Name() + " > completion." + strings.Replace(shell.Name(), "powershell", "ps1", 1)
			}
			cmd.RunE = func(*cobra.Command, []string) error { return cmd.Help() }
			cmd.Args = func(_ *cobra.Command, args []string) error {
				if len(args) == 0 {
					return nil
				}
				return oneOf("completion", args[0], "bash", "fish", "powershell", "zsh")
			}
		}
	}
}

func invalidValue(invalid *pflag.InvalidValueError, hint string) error {
	flag, expected := invalid.GetFlag(), "a whole number"
	var refused badValue
	switch {
	case errors.As(invalid, &refused):
		return fault.New(fault.Usage, "--%s: %s", flag.Name, refused.why.Message).Hintf("%s", refused.why.Hint)
	case !errors.As(invalid, new(*strconv.NumError)):
		return fault.New(fault.Usage, "--%s: %w", flag.Name, invalid.Unwrap()).Hintf("%s", hint)
	case errors.Is(invalid, strconv.ErrRange):
		expected = "a number of fewer digits"
	case flag.Value.Type() == "bool":
		expected = "true or false"
	case strings.HasPrefix(flag.Value.Type(), "float"):
		expected = "a number"
	}
	return fault.New(fault.Usage, "--%s: expected %s, found %q", flag.Name, expected, invalid.GetValue()).Hintf("%s", hint)
}
