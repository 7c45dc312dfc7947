package play

import (
	"regexp"
	"strings"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/systems/program"
	"github.com/lsd/lsd/pkg/fault"
)

// problem is a fault as text that is safe to show.
type problem struct {
	Place   string `json:"place"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
	Stderr  string `json:"stderr,omitempty"` // the end of a program's
}

// pythonError matches the end of a Python traceback: the innermost file and line, and the exception.
var pythonError = regexp.MustCompile(`(?s).*File "([^"\n]+)", line (\d+)[^\n]*\n(?: [^\n]*\n)*(\S[^\n]*)`)

func problemsOf(err error) (problems []problem) {
	var faults fault.List
	faults.Add(err)
	for _, e := range faults.Faults {
		message, stderr, _ := strings.Cut(e.Message, program.StderrHeading)
		place, hint := e.Place, e.Hint
		if cause := pythonError.FindStringSubmatch(stderr); cause != nil {
			// That the program has exited is then only a consequence.
			place, message, hint = cause[1]+":"+cause[2], cause[3], strings.TrimPrefix(e.Place+": "+message, ": ")
			hint, _, _ = strings.Cut(hint, ";")
		}
		problems = append(problems, problem{report.EscapeControls(place), escapeLines(message), escapeLines(hint), escapeLines(stderr)})
	}
	return problems
}

func escapeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = report.EscapeControls(strings.ReplaceAll(line, "\t", "    "))
	}
	return strings.Join(lines, "\n")
}
