package expr

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"github.com/lsd/lsd/pkg/runtime"
)

// Term is a part of an expression, compiled by itself.
type Term struct {
	*Program
	Text string
}

// Terms compiles the first few parts of an expression that explain its value, each before its own
// parts. Those of `speed < 2 * limit` are speed, 2 * limit and limit. It leaves out constants, and
// what has no value by itself: a random number, or the inside of an aggregate. Like [Compile], it is
// for [runtime.Loader.Prepare], but it never fails the load.
func Terms(l *runtime.Loader, scope Scope, source string, count int) (terms []Term) {
	tree, err := parser.Parse(source)
	if err != nil {
		return nil
	}
	add := func(text, source string) {
		if len(terms) == count || strings.Contains(source, "random(") || slices.ContainsFunc(terms, func(t Term) bool { return t.Text == text }) {
			return
		}
		c := newCompiler(&compilation{l: l, source: source}, scope)
		result := c.compileSource(Any)
		if c.err != nil {
			return
		}
		program := c.link(result)
		if _, constant := program.Constant(); !constant {
			terms = append(terms, Term{program, text})
		}
	}
	// lets is the source of the variables that are in scope.
	var visit func(n ast.Node, lets string, isWhole bool)
	visit = func(n ast.Node, lets string, isWhole bool) {
		if let, ok := n.(*ast.VariableDeclaratorNode); ok {
			add(let.Name, lets+let.Value.String())
			visit(let.Value, lets, true)
			visit(let.Expr, lets+"let "+let.Name+" = "+let.Value.String()+"; ", isWhole)
			return
		}
		operands := operandsOf(n)
		if !isWhole || operands == nil {
			add(n.String(), lets+n.String())
		}
		for _, operand := range operands {
			visit(operand, lets, false)
		}
	}
	visit(tree.Node, "", true)
	return terms
}

// operandsOf returns the children of a node that are evaluated for the same object as it is.
func operandsOf(node ast.Node) (operands []ast.Node) {
	switch n := node.(type) {
	case *ast.UnaryNode:
		return []ast.Node{n.Node}
	case *ast.BinaryNode:
		return []ast.Node{n.Left, n.Right}
	case *ast.ConditionalNode:
		return []ast.Node{n.Cond, n.Exp1, n.Exp2}
	case *ast.ArrayNode:
		return n.Nodes
	case *ast.BuiltinNode:
		operands = n.Arguments
	case *ast.CallNode:
		operands = n.Arguments
	}
	for _, operand := range operands {
		if _, isGlob := operand.(*ast.StringNode); isGlob {
			return nil
		}
	}
	return operands
}
