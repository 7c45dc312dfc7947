package expr

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"github.com/lsd/lsd/internal/table/literal"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
)

// quoted is the most characters of an expression that an error repeats.
const quoted = 72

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

// errorAt returns an error at a character of the expression, counted from 0.
func (c *compiler) errorAt(at int, format string, args ...any) *fault.Error {
	text := []rune(strings.Map(func(r rune) rune { return max(r, ' ') }, c.source))
	at = min(at, len(text))
	lo := max(min(at-quoted/2, len(text)-quoted), 0)
	hi := min(lo+quoted, len(text))
	shown := string(text[lo:hi])
	if lo > 0 {
		shown = "…" + shown
	}
	if hi < len(text) {
		shown += "…"
	}
	return c.scope.Errorf("%s%s, at column %d of `%s`", c.prefix(), fmt.Sprintf(format, args...), at+1, shown)
}

func (c *compiler) prefix() string {
	if c.column == "" {
		return ""
	}
	return c.column + ": "
}

// fail notes a mistake at a node, unless there has been one.
func (c *compiler) fail(at ast.Node, format string, args ...any) *fault.Error {
	if c.err != nil {
		return &fault.Error{}
	}
	c.err = c.errorAt(at.Location().From, format, args...)
	return c.err
}

func (c *compiler) hint(at ast.Node, hint, format string, args ...any) value {
	c.fail(at, format, args...).Hint = hint
	return value{}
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

func conversion(from, to Type) string {
	switch {
	case to == Bool:
		return "compare it with something, as in `position.z > 0`"
	case to == Real && from == Bool:
		return "number(b) is 1 where b is true, and 0 elsewhere"
	case to == Real:
		return "take one part, such as ." + from.Parts()[:min(len(from.Parts()), 1)]
	case to == Vector:
		return "write a vector as [x, y, z]"
	case to == Rotation:
		return "make one with axis_angle(axis, radians) or euler_deg(x, y, z)"
	}
	return `write a color as rgb(r, g, b) or "#ff8800"`
}

func (c *compiler) parse() ast.Node {
	switch {
	case strings.TrimSpace(c.source) == "":
		c.err = c.scope.Errorf("%sthe expression is empty", c.prefix()).Hintf("write one, such as `2 + sin(time)`")
		return nil
	case len(c.source) > MaxLength:
		c.err = c.scope.Errorf("%sthe expression has %d bytes, and the limit is %d", c.prefix(), len(c.source), MaxLength).Hintf("keep parts of it in variables")
		c.err.Code = fault.Limit
		return nil
	case !utf8.ValidString(c.source):
		c.err = c.scope.Errorf("%sthe expression is not UTF-8", c.prefix()).Hintf("save the file as UTF-8")
		return nil
	}
	tree, err := parser.Parse(c.source)
	if err == nil {
		return tree.Node
	}
	syntax := struct { // the parser's error, by its JSON form
		From    int
		Message string
	}{Message: err.Error()}
	if encoded, err := json.Marshal(err); err == nil {
		_ = json.Unmarshal(encoded, &syntax) // or else its text will do
	}
	hint := "check the brackets, quotes and operators"
	switch {
	case strings.HasSuffix(syntax.Message, "EOF"):
		syntax.From, syntax.Message = len(c.source), "the expression ends too soon"
		if leavesBracketOpen(c.source) {
			hint = commaHint
		}
	case strings.Contains(syntax.Message, `Operator("=")`):
		hint = "compare with =="
	}
	c.err = c.errorAt(syntax.From, "%s", syntax.Message).Hintf("%s", hint)
	return nil
}

// value compiles a node that must have a type.
func (c *compiler) value(n ast.Node) value {
	v := c.node(n)
	if g := v.group; g != nil {
		return c.hint(n, "take one of its members: "+strings.Join(g.names, ", "), "%s is no value", g.what)
	}
	return v
}

func (c *compiler) node(n ast.Node) value {
	if v, known := c.seen[n]; known || c.err != nil {
		return v
	}
	if c.depth++; c.depth > MaxDepth {
		c.fail(n, "the expression is more than %d levels deep", MaxDepth).Hintf("keep parts of it in variables").Code = fault.Limit
		return value{}
	}
	v := c.translate(n)
	c.depth--
	c.seen[n] = v
	return v
}

func (c *compiler) translate(n ast.Node) value {
	switch n := n.(type) {
	case *ast.IntegerNode:
		return number(c.constant(float64(n.Value)))
	case *ast.FloatNode:
		return number(c.constant(n.Value))
	case *ast.BoolNode:
		return boolean(c.constant(truth(n.Value)))
	case *ast.StringNode:
		rgba, ok := literal.Color(n.Value)
		if !ok {
			return c.hint(n, `text by itself is a color, such as "#ff8800"; an object is object("oid")`, "%q is no color", n.Value)
		}
		return c.literal(Color, widen(rgba))
	case *ast.ArrayNode:
		switch len(n.Nodes) {
		case 3:
			return c.overloaded(n, "vec", n.Nodes...)
		case 4:
			return c.overloaded(n, "quat", n.Nodes...)
		}
		return c.hint(n, "a vector is [x, y, z], and a rotation [x, y, z, w]", "expected 3 or 4 numbers, found %d", len(n.Nodes))
	case *ast.IdentifierNode:
		return c.name(n)
	case *ast.MemberNode:
		return c.member(n)
	case *ast.UnaryNode:
		return c.overloaded(n, n.Operator, n.Node)
	case *ast.BinaryNode:
		return c.overloaded(n, n.Operator, n.Left, n.Right)
	case *ast.ConditionalNode:
		return c.overloaded(n.Cond, "?:", n.Cond, n.Exp1, n.Exp2)
	case *ast.BuiltinNode:
		return c.call(n, n.Name, n.Arguments)
	case *ast.CallNode:
		if callee, ok := n.Callee.(*ast.IdentifierNode); ok {
			return c.call(n, callee.Value, n.Arguments)
		}
		return c.method(n)
	case *ast.PredicateNode:
		return c.node(n.Node)
	case *ast.VariableDeclaratorNode:
		c.lets = append(c.lets, binding{name: n.Name, value: c.node(n.Value)})
		defer func() { c.lets = c.lets[:len(c.lets)-1] }()
		return c.node(n.Expr)
	}
	return c.hint(n, "an expression has numbers, names, operators, calls, [x, y, z], ?: and let", "this is no part of the language")
}

func (c *compiler) member(n *ast.MemberNode) value {
	of := c.node(n.Node)
	if at, ok := n.Property.(*ast.IntegerNode); ok && of.typ.Parts() != "" {
		return c.indexed(at, of.typ)
	}
	name, ok := c.text(n.Property, "the name of a member")
	switch parts := of.typ.Parts(); {
	case !ok || c.err != nil:
	case of.group != nil:
		if v, found := of.group.member(n, name); found {
			return v
		}
		c.err = c.fail(n, "%s has no %q", of.group.what, name).Suggest(name, of.group.names)
	case len(name) == 1 && strings.Contains(parts, name):
		return number(of.at[strings.Index(parts, name)])
	case parts == "":
		c.hint(n, "leave out ."+name, "a %v has no parts", of.typ)
	default:
		c.hint(n, "its parts are "+strings.Join(strings.Split(parts, ""), ", "), "a %v has no %q", of.typ, name)
	}
	return value{}
}

// text returns an argument that must be written in quotes.
func (c *compiler) text(n ast.Node, what string) (string, bool) {
	s, ok := n.(*ast.StringNode)
	if !ok {
		c.hint(n, "write it in quotes; it cannot be worked out in play", "expected %s", what)
		return "", false
	}
	return s.Value, true
}
