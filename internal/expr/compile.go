package expr

import (
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
)

// unit is what the compilers of one expression share: an aggregate has one of its own.
type unit struct {
	l              *runtime.Loader
	column, source string
	functions      library
	err            *fault.Error // the first mistake, after which values mean nothing
	depth          int
	draws          uint64 // the calls of random so far
}

type compiler struct {
	*unit
	code
	scope Scope
	lets  []binding
	life  []id // the reads of its own objects' enabled and alive
	// seen holds each node's value. The middle of a < b < c is in the tree twice.
	seen map[ast.Node]value
}

// binding is a name from let.
type binding struct {
	name  string
	value value
	err   bool // it is outside the aggregate being compiled, and no constant
}

// value is a checked part of an expression: a typed value, or a group of them.
type value struct {
	typ   Type // Any for a group, and after a mistake
	at    [4]id
	group *group
}

// group is something that only has members, such as an object or a seat.
type group struct {
	what   string
	names  []string // for hints
	member func(at ast.Node, name string) (value, bool)
	method func(at ast.Node, name string, args []ast.Node) (value, bool) // may be nil
}

func (v value) ids() []id { return v.at[:v.typ.Width()] }

func number(i id) value { return value{typ: Real, at: [4]id{i}} }

func boolean(i id) value { return value{typ: Bool, at: [4]id{i}} }

func newCompiler(u *unit, scope Scope) *compiler {
	c := &compiler{unit: u, scope: scope, seen: map[ast.Node]value{}}
	c.constant(0) // what the zero value refers to
	return c
}

func (c *compiler) literal(t Type, parts Value) value {
	v := value{typ: t}
	for k := range t.Width() {
		v.at[k] = c.constant(parts[k])
	}
	return v
}

// whole compiles the source.
func (c *compiler) whole(want Type) value {
	if rgba, ok := literal.Color(strings.TrimSpace(c.source)); ok && want == Color {
		return c.literal(Color, widen(rgba))
	}
	root := c.parse()
	if root == nil {
		return value{}
	}
	v := c.value(root)
	switch {
	case want == Color && v.typ == Vector:
		v.typ, v.at[3] = Color, c.constant(1)
	case want == Vector && v.typ == Real && c.scope.Spreads:
		v.typ, v.at[1], v.at[2] = Vector, v.at[0], v.at[0]
	case want != Any && v.typ != want:
		c.hint(root, conversion(v.typ, want), "expected a %v, found a %v", want, v.typ)
	}
	return v
}

// widen rounds a colour as a field does, so that the two compare equal.
func widen[T float32 | float64](rgba [4]T) (v Value) {
	for k, channel := range rgba {
		v[k] = float64(float32(channel))
	}
	return v
}
