package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/systems/program"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

// resultHeader holds the keys that every verb's JSON result starts with.
type resultHeader struct {
	OK       bool            `json:"ok"`
	Error    *report.Problem `json:"error,omitempty"`
	Check    *report.Check   `json:"check,omitempty"`
	Warnings []string        `json:"warnings"`
}

// initPrinters creates the printers for stdout and stderr from the current settings.
func (a *app) initPrinters() {
	a.out, a.err = newPrinter(a.stdout, a.color), newPrinter(a.stderr, a.color)
	a.escapeGitHubLog()
	a.out.program, a.err.program = a.program, a.program
}

// warn prints warnings. With --strict it returns them as an error instead.
func (a *app) warn(warnings ...*fault.Error) error {
	if a.strict {
		var faults fault.List
		for _, w := range warnings {
			faults.Add(w)
		}
		return faults.Err()
	}
	for _, w := range warnings {
		a.warnings = append(a.warnings, w.Error()+when(w.Hint != "", "; "+a.err.withProgramName(w.Hint)))
		if !a.quiet {
			a.err.write(when(a.progress.quit != nil, eraseLine))
			a.printFault(caution.s("warning: "), w)
		}
	}
	return nil
}

func (a *app) printFault(label styled, e *fault.Error) {
	message, stderr, _ := strings.Cut(e.Error(), program.StderrHeading)
	a.err.line(label, plain.s(message))
	if stderr != "" {
		a.err.line(faint.s("  " + strings.TrimSpace(program.StderrHeading)))
	}
	for line := range strings.Lines(stderr) {
		a.err.line(faint.s("  | "), plain.s(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")))
	}
	if e.Hint != "" {
		a.err.line(faint.s("  hint: "), plain.s(a.err.withProgramName(e.Hint)))
	}
}

// resultHeader returns the header of a verb's result, and sets the exit status to match. failure is
// what ended the run, or nil. A failure other than a failed check is also printed as an error.
func (a *app) resultHeader(ok bool, failure *state.Failure) resultHeader {
	a.progress.stop()
	v := resultHeader{OK: ok && failure == nil, Warnings: append([]string{}, a.warnings...)}
	switch {
	case failure != nil && failure.Kind != state.FailedCheck:
		a.status = statusError
		v.Error = a.reportError(failure.Fault())
	case failure != nil:
		a.status = statusFailed
		v.Check = report.CheckOf(failure)
	case !ok:
		a.status = statusFailed
	}
	return v
}

// failureHeadline describes a failure in a result. Any failure but a failed check has already been
// printed in full as an error, so only its tick is repeated.
func failureHeadline(f *state.Failure) string {
	if f.Kind == state.FailedCheck {
		return f.Error()
	}
	return fmt.Sprintf("stopped at tick %d", f.Tick)
}

// printResult prints a verb's result. With --json it encodes value. Otherwise it calls text, unless
// --quiet is set.
func (a *app) printResult(value any, text func(*printer)) error {
	switch {
	case a.json:
		a.out.json(value)
	case !a.quiet:
		text(a.out)
	}
	if err := a.out.err; err != nil {
		a.json = false // stdout is broken, so the error cannot be printed as JSON
		return fault.File("write", "standard output", err)
	}
	return nil
}

// reportError prints an error on stderr and returns its JSON form.
func (a *app) reportError(err error) *report.Problem {
	var failure *state.Failure
	var faults fault.List
	switch {
	case errors.As(err, &failure):
		faults.Add(failure.Fault())
	case errors.As(err, new(*fault.Error)):
		faults.Add(err)
	default:
		faults.Add(fault.From(err, fault.Run))
	}
	for _, e := range faults.Faults {
		e.Hint = hintOf(e)
	}
	first := faults.Faults[0]
	out := &report.Problem{Code: first.Code, Message: faults.Err().Error(), Hint: a.err.withProgramName(first.Hint)}
	for _, e := range faults.Faults {
		a.printFault(bad.s("error: "), e)
		if len(faults.Faults) > 1 {
			out.All = append(out.All, report.Problem{Code: e.Code, Message: e.Error(), Hint: a.err.withProgramName(e.Hint)})
		}
	}
	if faults.More > 0 {
		a.err.line(faint.f("and %s", count(faults.More, "more error")))
	}
	if failure != nil {
		for _, line := range systemStackFrames(failure.Stack) {
			a.err.line(faint.s("  " + line))
		}
	}
	return out
}

// hintOf returns a fault's hint. An I/O fault with no hint takes the hint of the fault that it
// wraps.
func hintOf(e *fault.Error) string {
	var cause *fault.Error
	if e.Hint == "" && e.Code == fault.IO && errors.As(e.Unwrap(), &cause) {
		return hintOf(cause)
	}
	return e.Hint
}

// finish reports the error of a command that printed no result, and returns the exit status.
func (a *app) finish(err error) int {
	if err == nil {
		return a.status
	}
	if !a.argsAccepted {
		err = rewordUsageError(err)
	}
	var failure *state.Failure
	v := resultHeader{Warnings: append([]string{}, a.warnings...)}
	a.status = statusError
	switch {
	case errors.Is(err, context.Canceled):
		a.status = statusInterrupted
		v.Error = a.reportError(fault.New(fault.Run, "interrupted").Hintf("%s", fault.From(err, fault.Run).Hint))
	case errors.As(err, &failure) && failure.Kind == state.FailedCheck:
		v = a.resultHeader(false, failure)
		a.err.line(bad.s("failed: "), plain.s(failure.Error()))
	default:
		a.releaseStderr()
		v.Error = a.reportError(err)
	}
	if a.json {
		_ = a.printResult(v, nil) // the error is on stderr too
	}
	return a.status
}
