package expr

import (
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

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
