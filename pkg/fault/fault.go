// Package fault is the error type of every lsd package. A fault has a code for programs,
// and a place, a message and a hint for people.
//
// A [List] collects the faults of one input, so that a user sees them all in one run.
package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// Code is the kind of a fault, as it appears in JSON output.
type Code string

// The kinds of fault.
const (
	Usage Code = "usage_error" // a flag, an argument or a call is wrong
	Scene Code = "scene_error" // a manifest or a table is wrong
	Trace Code = "trace_error" // a trace is damaged or cannot be played here
	Run   Code = "run_error"   // a system failed
	Limit Code = "limit_error" // an input is past a documented limit
	IO    Code = "io_error"    // a file cannot be read or written
)

// Error is one fault.
type Error struct {
	Code    Code
	Place   string // such as "objects.csv:7"; may be empty
	Message string // what was found and what was expected
	Hint    string // what to do about it; may be empty
	cause   error
}

// New returns a fault whose message is formatted as by [fmt.Errorf], %w included.
func New(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	e := &Error{Code: code, Message: err.Error(), cause: errors.Unwrap(err)}
	if _, several := err.(interface{ Unwrap() []error }); several {
		e.cause = err
	}
	return e
}

// File returns the [IO] fault for an error from a file operation. verb names the
// operation, such as "read" or "write".
func File(verb, path string, err error) *Error {
	var onPath *fs.PathError
	var onLink *os.LinkError
	switch {
	case errors.As(err, &onPath):
		err = onPath.Err
	case errors.As(err, &onLink):
		err = onLink.Err
	}
	e := New(IO, "cannot %s: %w", verb, err).At(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		e.Hint = "check the path"
	case errors.Is(err, fs.ErrPermission):
		e.Hint = "check the permissions of the file and its folder"
	}
	return e
}

// From returns the first fault in err's tree, or err as a fault with the given code.
func From(err error, code Code) *Error {
	var e *Error
	if errors.As(err, &e) {
		return e
	}
	return &Error{Code: code, Message: err.Error(), cause: err}
}

// At sets the place and returns e.
func (e *Error) At(place string) *Error {
	e.Place = place
	return e
}

// Hintf sets the hint and returns e.
func (e *Error) Hintf(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Error returns "place: message", without the hint.
func (e *Error) Error() string {
	if e.Place == "" {
		return e.Message
	}
	return e.Place + ": " + e.Message
}

// Unwrap returns the error that the message wraps, if any.
func (e *Error) Unwrap() error { return e.cause }
