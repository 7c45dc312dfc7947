package report

import (
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

// Problem is the JSON form of an error.
type Problem struct {
	Code    fault.Code `json:"code"`
	Message string     `json:"message"`
	Hint    string     `json:"hint"`
	// All lists every fault, if there are several.
	All []Problem `json:"all,omitempty"`
}

// ProblemOf converts an error, using the code and the hint of its first fault.
func ProblemOf(err error) *Problem {
	e := fault.From(err, fault.Run)
	return &Problem{Code: e.Code, Message: err.Error(), Hint: e.Hint}
}

// Check is the JSON form of a failed check.
type Check struct {
	Name   string `json:"name"`
	Tick   int64  `json:"tick"`
	Member string `json:"member"`
	OID    string `json:"oid"`
	// Message is what a program said about it.
	Message string `json:"message,omitempty"`
}

// CheckOf converts a failure, which must be a failed check.
func CheckOf(f *state.Failure) *Check { return &Check{f.Name, f.Tick, f.Member, f.OID, f.Message} }
