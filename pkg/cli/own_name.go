package cli

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
)

// defaultProgram is the program name that help texts and hints are written with.
const defaultProgram = "lsd"

// programName returns the name that the program was started with, or the default if that name is
// unfit for a usage line.
func programName(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".exe")
	if !regexp.MustCompile(`^\w[\w.-]*$`).MatchString(name) {
		return defaultProgram
	}
	return name
}

// withProgramName puts the program's name into the commands that a hint quotes.
func (p *printer) withProgramName(hint string) string {
	return strings.ReplaceAll(hint, "`"+defaultProgram+" ", "`"+p.program+" ")
}

// setProgramName puts the program's name into the examples of a command and its subcommands.
func setProgramName(cmd *cobra.Command, program string) {
	cmd.Example = strings.ReplaceAll(cmd.Example, " "+defaultProgram+" ", " "+program+" ")
	for _, sub := range cmd.Commands() {
		setProgramName(sub, program)
	}
}
