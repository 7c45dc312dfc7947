package expr

import (
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
)

// compilation is the state that all compilers of one source text share. There are several when the
// text has aggregates, since each aggregate's inner expression gets a compiler of its own.
type compilation struct {
	l              *runtime.Loader
	column, source string
	err            *fault.Error // the first error; once it is set, compiled values are meaningless
	depth          int
	randomCalls    uint64 // how many calls of random have been compiled
}

// compiler type checks an AST and lowers it to the IR of one program.
type compiler struct {
	*compilation
	ir
	scope      Scope
	lets       []binding
	aliveReads []valueID // the loads of enabled and alive for the scope's objects
	// compiled caches each node's value. The parser puts the b of a < b < c in the AST twice, and it must
	// be evaluated once.
	compiled map[ast.Node]value
}

// binding is a name that let has defined.
type binding struct {
	name       string
	value      value
	outOfScope bool // it is defined outside the current aggregate, and is not a constant
}

// value is the result of compiling an AST node: either a typed value, with an id for each part, or a namespace.
type value struct {
	typ       Type // Any for a namespace, and after an error
	parts     [4]valueID
	namespace *namespace
}

// namespace is what can only stand before a dot, such as an object or a seat. Its functions compile
// the name after the dot, and report whether that name exists.
type namespace struct {
	description string
	names       func() []string // for hints
	attribute   func(at ast.Node, name string) (value, bool)
	method      func(at ast.Node, name string, args []ast.Node) (value, bool) // may be nil
}

// listOf returns the names of a namespace that has few.
func listOf(names ...string) func() []string { return func() []string { return names } }

func (v value) ids() []valueID { return v.parts[:v.typ.Width()] }

func number(i valueID) value { return value{typ: Number, parts: [4]valueID{i}} }

func boolean(i valueID) value { return value{typ: Bool, parts: [4]valueID{i}} }

func newCompiler(u *compilation, scope Scope) *compiler {
	c := &compiler{compilation: u, scope: scope, compiled: map[ast.Node]value{}}
	c.constant(0) // takes id 0, so that the zero value, which follows an error, is safe to use
	return c
}

func (c *compiler) literal(t Type, parts Value) value {
	v := value{typ: t}
	for k := range t.Width() {
		v.parts[k] = c.constant(parts[k])
	}
	return v
}

// compileSource parses and compiles the whole source, and converts the result to the wanted type.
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

// colorValue rounds a colour to float32, as the color field does, so that a literal compares equal to the field.
func colorValue[T float32 | float64](rgba [4]T) (v Value) {
	for k, channel := range rgba {
		v[k] = float64(float32(channel))
	}
	return v
}
