package expr

import (
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
)

// unit is what the compilers of one expression share: an aggregate has one of its own.
type compilation struct {
	l              *runtime.Loader
	column, source string
	builtins       overloadTable
	err            *fault.Error // the first mistake, after which values mean nothing
	depth          int
	randomCalls    uint64 // the calls of random so far
}

type compiler struct {
	*compilation
	ir
	scope      Scope
	lets       []binding
	aliveReads []valueID // the reads of its own objects' enabled and alive
	// seen holds each node's value. The middle of a < b < c is in the tree twice.
	compiled map[ast.Node]value
}

// binding is a name from let.
type binding struct {
	name       string
	value      value
	outOfScope bool // it is outside the aggregate being compiled, and no constant
}

// value is a checked part of an expression: a typed value, or a group of them.
type value struct {
	typ       Type // Any for a group, and after a mistake
	parts     [4]valueID
	namespace *namespace
}

// group is something that only has members, such as an object or a seat.
type namespace struct {
	description string
	names       []string // for hints
	attribute   func(at ast.Node, name string) (value, bool)
	method      func(at ast.Node, name string, args []ast.Node) (value, bool) // may be nil
}

func (v value) ids() []valueID { return v.parts[:v.typ.Width()] }

func number(i valueID) value { return value{typ: Number, parts: [4]valueID{i}} }

func boolean(i valueID) value { return value{typ: Bool, parts: [4]valueID{i}} }

func newCompiler(u *compilation, scope Scope) *compiler {
	c := &compiler{compilation: u, scope: scope, compiled: map[ast.Node]value{}}
	c.constant(0) // what the zero value refers to
	return c
}

func (c *compiler) literal(t Type, parts Value) value {
	v := value{typ: t}
	for k := range t.Width() {
		v.parts[k] = c.constant(parts[k])
	}
	return v
}

// whole compiles the source.
func (c *compiler) compileSource(want Type) value {
	if rgba, ok := literal.Color(strings.TrimSpace(c.source)); ok && want == Color {
		return c.literal(Color, colorValue(rgba))
	}
	root := c.parse()
	if root == nil {
		return value{}
	}
	v := c.compileValue(root)
	switch {
	case want == Color && v.typ == Vector:
		v.typ, v.parts[3] = Color, c.constant(1)
	case want == Vector && v.typ == Number && c.scope.Broadcast:
		v.typ, v.parts[1], v.parts[2] = Vector, v.parts[0], v.parts[0]
	case want != Any && v.typ != want:
		c.failWithHint(root, conversionHint(v.typ, want), "expected a %v, found a %v", want, v.typ)
	}
	return v
}

// widen rounds a colour as a field does, so that the two compare equal.
func colorValue[T float32 | float64](rgba [4]T) (v Value) {
	for k, channel := range rgba {
		v[k] = float64(float32(channel))
	}
	return v
}
