// Package expr compiles the expressions of a scene to operations on columns.
//
// An expression is checked at load and taken apart into instructions on
// float64s: a vector is three values, and a bool is 0 or 1. What is constant is
// worked out at load, what is the same for all objects once a tick, and the rest
// for a batch of neighbouring objects at a time, straight from their fields.
//
// A program keeps nothing from one tick to the next, and a result depends on
// neither the batches nor the workers. An object reads another's fields only in
// [Program.Begin], so a batch may be written back while others are still read.
package expr

import (
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// Limits of one expression.
const (
	MaxLength = 4096 // bytes; past this a system in Go is easier to read
	MaxDepth  = 200  // levels of nesting, where each term of a sum is one; bounds the compiler's stack
)

// Type is what an expression gives.
type Type uint8

// The types. Any is for asking only. Traces store these numbers.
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

// Value is the parts of one result.
type Value = [4]float64

// Scope is where an expression stands.
type Scope struct {
	// Objects are those that it is about, in rising order; nil for none.
	Objects []scene.Row
	// Seed tells its random numbers from those of other expressions; see [Seed].
	Seed uint64
	// Unhashed says that no hashed field depends on it, so it may read those that no hash covers.
	Unhashed bool
	// Observer says that it may only read actions that others declare.
	Observer bool
	// Spreads says that where a vector is wanted, one number stands for all three parts.
	Broadcast bool
	// Errorf returns an error at the place where it was authored.
	Errorf func(format string, args ...any) *fault.Error
}

// Compile checks an expression, which errors call by its column's name. Call it
// in [runtime.Loader.Prepare]. On a mistake it fails the load and returns nil.
func Compile(l *runtime.Loader, scope Scope, column, source string, want Type) *Program {
	c := newCompiler(&compilation{l: l, column: column, source: source, builtins: builtins()}, scope)
	result := c.compileSource(want)
	if c.err != nil {
		l.Fail(c.err)
		return nil
	}
	return c.link(result)
}

// Objects returns the objects that a glob matches, nil for the empty glob, and
// an error if there are none.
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
