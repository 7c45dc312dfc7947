package cli

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
)

// stockName is what help and hints are written with.
const defaultProgram = "lsd"

// programName returns the name that a program was started by, if it can stand in a usage line.
func programName(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".exe")
	if !regexp.MustCompile(`^\w[\w.-]*$`).MatchString(name) {
		return defaultProgram
	}
	return name
}

// own puts the program's name into the commands that a hint quotes.
func (p *printer) withProgramName(hint string) string {
	return strings.ReplaceAll(hint, "`"+defaultProgram+" ", "`"+p.program+" ")
}

// rename puts the program's name into the examples of a command and of those under it.
func setProgramName(cmd *cobra.Command, program string) {
	cmd.Example = strings.ReplaceAll(cmd.Example, " "+defaultProgram+" ", " "+program+" ")
	for _, sub := range cmd.Commands() {
		setProgramName(sub, program)
	}
}
