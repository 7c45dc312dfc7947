package report

import (
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

// Problem is an error as JSON output has it.
type Problem struct {
	Code    fault.Code `json:"code"`
	Message string     `json:"message"`
	Hint    string     `json:"hint"`
	// All lists each fault, where there are several.
	All []Problem `json:"all,omitempty"`
}

// ProblemOf returns an error with the code and hint of its first fault.
func ProblemOf(err error) *Problem {
	e := fault.From(err, fault.Run)
	return &Problem{Code: e.Code, Message: err.Error(), Hint: e.Hint}
}

// Check is a failed check as JSON output has it.
type Check struct {
	Name   string `json:"name"`
	Tick   int64  `json:"tick"`
	Member string `json:"member"`
	OID    string `json:"oid"`
}

// CheckOf returns a failure that is a failed check.
func CheckOf(f *state.Failure) *Check { return &Check{f.Name, f.Tick, f.Member, f.OID} }
