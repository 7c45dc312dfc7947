package state

import (
	"fmt"

	"github.com/lsd/lsd/pkg/fault"
)

// FailureKind says how a run failed.
type FailureKind string

// The ways in which a run fails. After a failed check the tick is complete, and has state and
// hashes. The other kinds abort the step.
const (
	FailedCheck FailureKind = "check"      // a system found a condition false
	Panicked    FailureKind = "panic"      // a system panicked
	NotFinite   FailureKind = "not_finite" // a field turned NaN or infinite
	Errored     FailureKind = "error"      // a system or a command's commit returned an error
)

// Failure describes what ended a run early. Playing the same inputs reproduces it.
type Failure struct {
	Kind    FailureKind `json:"kind"`
	Tick    int64       `json:"tick"` // the tick that the failing step was computing
	System  string      `json:"system"`
	Name    string      `json:"name,omitempty"` // of the check, or of the field
	Member  string      `json:"member,omitempty"`
	OID     string      `json:"oid,omitempty"`
	Message string      `json:"message,omitempty"`
	// AtEnd is set if the failure occurred when the run ended at Tick, rather than during a step.
	AtEnd bool `json:"at_end,omitempty"`
	// Stack is the stack trace of a panic. It contains file paths, so a trace never stores it.
	Stack string `json:"-"`
	// Nested is the system of an attached world that panicked, as world.system. A trace does not store it either.
	Nested string `json:"-"`
}

// Same reports whether two failures are equal, ignoring Message, Stack and Nested.
func (f *Failure) Same(g *Failure) bool {
	if f == nil || g == nil {
		return f == g
	}
	a, b := *f, *g
	a.Message, a.Stack, b.Message, b.Stack = "", "", "", ""
	a.Nested, b.Nested = "", ""
	return a == b
}

// Error names the tick, the system and, where there is one, the object.
func (f *Failure) Error() string {
	object := ""
	if f.OID != "" {
		object = fmt.Sprintf(" for %q", f.Member+"/"+f.OID)
	}
	switch f.Kind {
	case FailedCheck:
		if f.Message != "" {
			return fmt.Sprintf("tick %d: check %q failed%s: %s", f.Tick, f.Name, object, f.Message)
		}
		return fmt.Sprintf("tick %d: check %q failed%s", f.Tick, f.Name, object)
	case NotFinite:
		return fmt.Sprintf("tick %d: system %s made %s %s%s", f.Tick, f.System, f.Name, f.Message, object)
	case Panicked:
		if f.Nested != "" {
			return fmt.Sprintf("tick %d: system %s panicked in %s: %s", f.Tick, f.System, f.Nested, f.Message)
		}
		return fmt.Sprintf("tick %d: system %s panicked: %s", f.Tick, f.System, f.Message)
	default:
		return fmt.Sprintf("tick %d: system %s failed: %s", f.Tick, f.System, f.Message)
	}
}

// Fault returns the failure as a run error, with a hint.
func (f *Failure) Fault() *fault.Error {
	e := fault.New(fault.Run, "%w", f)
	switch f.Kind {
	case NotFinite:
		e.Hint = "look for a division by zero or a value that grows without bound; `lsd describe --at` shows the tick before"
	case Panicked:
		e.Hint = "this is a fault in the system's code"
	default:
	}
	return e
}
