package expr

import (
	"cmp"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

// compileValue compiles a node that must be a typed value, not a namespace.
func (c *compiler) compileValue(n ast.Node) value {
	v := c.compileNode(n)
	if g := v.namespace; g != nil {
		return c.failWithHint(n, "take one of its members: "+cmp.Or(strings.Join(g.names(), ", "), "it has none"), "%s is no value", g.description)
	}
	return v
}

// compileNode compiles a node once, and enforces the depth limit.
func (c *compiler) compileNode(n ast.Node) value {
	if v, known := c.compiled[n]; known || c.err != nil {
		return v
	}
	c.depth++
	if c.depth > MaxDepth {
		c.fail(n, "the expression is more than %d levels deep", MaxDepth).Hintf("keep parts of it in variables").Code = fault.Limit
		return value{}
	}
	v := c.lower(n)
	c.depth--
	c.compiled[n] = v
	return v
}

// lower type checks one AST node and emits its instructions.
func (c *compiler) lower(n ast.Node) value {
	switch n := n.(type) {
	case *ast.IntegerNode:
		return number(c.constant(float64(n.Value)))
	case *ast.FloatNode:
		return number(c.constant(n.Value))
	case *ast.BoolNode:
		return boolean(c.constant(boolToFloat(n.Value)))
	case *ast.StringNode:
		rgba, ok := literal.Color(n.Value)
		if !ok {
			return c.failWithHint(n, `text by itself is a color, such as "#ff8800"; an object is object("oid")`, "%q is no color", n.Value)
		}
		return c.literal(Color, colorValue(rgba))
	case *ast.ArrayNode:
		switch len(n.Nodes) {
		case 3:
			return c.callOverloaded(n, "vec", n.Nodes...)
		case 4:
			return c.callOverloaded(n, "quat", n.Nodes...)
		}
		return c.failWithHint(n, "a vector is [x, y, z], and a rotation [x, y, z, w]", "expected 3 or 4 numbers, found %d", len(n.Nodes))
	case *ast.IdentifierNode:
		return c.identifier(n)
	case *ast.MemberNode:
		return c.selector(n)
	case *ast.UnaryNode:
		return c.callOverloaded(n, n.Operator, n.Node)
	case *ast.BinaryNode:
		return c.callOverloaded(n, n.Operator, n.Left, n.Right)
	case *ast.ConditionalNode:
		return c.callOverloaded(n.Cond, "?:", n.Cond, n.Exp1, n.Exp2)
	case *ast.BuiltinNode:
		return c.call(n, n.Name, n.Arguments)
	case *ast.CallNode:
		if callee, ok := n.Callee.(*ast.IdentifierNode); ok {
			return c.call(n, callee.Value, n.Arguments)
		}
		return c.methodCall(n)
	case *ast.PredicateNode:
		return c.compileNode(n.Node)
	case *ast.VariableDeclaratorNode:
		c.lets = append(c.lets, binding{name: n.Name, value: c.compileNode(n.Value)})
		defer func() { c.lets = c.lets[:len(c.lets)-1] }()
		return c.compileNode(n.Expr)
	}
	return c.failWithHint(n, "an expression has numbers, names, operators, calls, [x, y, z], ?: and let", "this is no part of the language")
}

// selector compiles x.name, where name is an attribute of a namespace or a part of a value.
func (c *compiler) selector(n *ast.MemberNode) value {
	receiver := c.compileNode(n.Node)
	if at, ok := n.Property.(*ast.IntegerNode); ok && receiver.typ.Parts() != "" {
		return c.rejectIndex(at, receiver.typ)
	}
	name, ok := c.stringLiteral(n.Property, "the name of a member")
	switch parts := receiver.typ.Parts(); {
	case !ok || c.err != nil:
	case receiver.namespace != nil:
		if v, found := receiver.namespace.attribute(n, name); found {
			return v
		}
		c.err = c.fail(n, "%s has no %q", receiver.namespace.description, name).Suggest(name, receiver.namespace.names())
	case len(name) == 1 && strings.Contains(parts, name):
		return number(receiver.parts[strings.Index(parts, name)])
	case parts == "":
		c.failWithHint(n, "leave out ."+name, "a %v has no parts", receiver.typ)
	default:
		c.failWithHint(n, "its parts are "+strings.Join(strings.Split(parts, ""), ", "), "a %v has no %q", receiver.typ, name)
	}
	return value{}
}

// stringLiteral returns the text of a node that must be a string literal. what describes it in the error.
func (c *compiler) stringLiteral(n ast.Node, what string) (string, bool) {
	s, ok := n.(*ast.StringNode)
	if !ok {
		c.failWithHint(n, "write it in quotes; it cannot be worked out in play", "expected %s", what)
		return "", false
	}
	return s.Value, true
}
