// Package expr compiles a scene's expressions, and evaluates them for many objects at a time.
//
// [Compile] runs when a scene loads, in four steps:
//
//   - Parse (parse.go). The lexer and the parser are those of expr-lang/expr, and give an AST.
//   - Type check and lower (lower.go). Each AST node becomes instructions on float64 scalars: a
//     vector is three values, and a bool is 0 or 1.
//   - Optimise (ir.go, peephole.go): constant folding, merging of common pairs of opcodes, and dead
//     code elimination.
//   - Link (program.go). Registers are allocated, and the instructions are bound to them.
//
// As in a shader, a value is constant, uniform or varying. Constants are folded at load. Uniform
// values are the same for all objects, and are computed once a tick. Varying values are computed for a
// batch of consecutive objects at a time, directly from the memory of their fields.
//
// A program keeps no state between ticks, and its results do not depend on how the objects are divided
// into batches or among workers. The fields of other objects are read only in [Program.Begin]. So the
// caller may write one batch's results to a field while other batches are still being evaluated.
package expr

import (
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Limits of one expression.
const (
	MaxLength = 4096 // in bytes; anything longer is easier to read as a system in Go
	MaxDepth  = 200  // AST levels, where each term of a sum adds one; bounds the compiler's recursion
)

// Type is the static type of an expression.
type Type uint8

// The types. Any is only passed to [Compile], to accept a result of any type.
// Traces store these numbers, so they must not change.
const (
	Any Type = iota
	Number
	Bool
	Vector
	Rotation
	Color
)

// String returns the type's name in the language.
func (t Type) String() string {
	return [...]string{"value", "number", "bool", "vector", "rotation", "color"}[t]
}

// Parts returns the letter of each part, or "" for a number or a bool.
func (t Type) Parts() string { return [...]string{"", "", "", "xyz", "xyzw", "rgba"}[t] }

// Width returns how many float64s make a value.
func (t Type) Width() int { return max(len(t.Parts()), 1) }

// Value holds the parts of one result. Only the first [Type.Width] of them are used.
type Value = [4]float64

// Scope is the context that an expression is compiled in.
type Scope struct {
	// Objects are the objects that the expression is evaluated for, in ascending order.
	// It is nil for an expression that is evaluated once for the whole world.
	Objects []scene.Row
	// Seed makes its random numbers independent of those of other expressions; see [Seed].
	Seed uint64
	// Unhashed allows reading unhashed fields. Set it only if no hashed field depends on the result.
	Unhashed bool
	// Observer is set for checks and readouts. They may read the actions that other systems declare, but
	// may not declare any, since that would change the hashes.
	Observer bool
	// Broadcast accepts a number where a vector is wanted, and uses it for all three parts.
	Broadcast bool
	// Event, if not nil, is the data of an event, whose parts the expression may name. The caller sets its
	// bytes before each evaluation.
	Event *state.Value
	// Errorf returns an error that points at the table row which holds the expression.
	Errorf func(format string, args ...any) *fault.Error
}

// Compile compiles source to a program whose result has the type want. column names the expression in
// error messages. Call Compile in [runtime.Loader.Prepare], when all fields have been declared. On an
// error it fails the load and returns nil.
func Compile(l *runtime.Loader, scope Scope, column, source string, want Type) *Program {
	c := newCompiler(&compilation{l: l, column: column, source: source}, scope)
	result := c.compileSource(want)
	if c.err != nil {
		l.Fail(c.err)
		return nil
	}
	return c.link(result)
}

// Objects returns the objects that a glob matches, or an error if it matches none. For the empty glob
// it returns nil and no error.
func Objects(b *scene.Bundle, glob string, errorf func(format string, args ...any) *fault.Error) ([]scene.Row, *fault.Error) {
	if glob == "" {
		return nil, nil
	}
	if rows := b.Match(glob); len(rows) > 0 {
		return rows, nil
	}
	err := errorf("no object matches %q", glob).Hintf("a glob is an oid or member/oid, in which * stands for any text and ? for one character")
	if near, ok := fault.Nearest(glob, oids(b)); ok {
		err.Hint = "did you mean \"" + near + "\"?"
	}
	return nil, err
}

func oids(b *scene.Bundle) []string {
	names := make([]string, b.Len())
	for row := range names {
		names[row] = b.OID(scene.Row(row))
	}
	return names
}
