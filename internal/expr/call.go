package expr

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// call compiles a function call. The special forms in the switch need the AST of their arguments, such
// as a string literal. Every other name is looked up in the overload table.
func (c *compiler) call(n ast.Node, name string, args []ast.Node) value {
	switch name {
	case "object":
		return c.object(n, args)
	case "seat":
		return c.seat(n, args)
	case "joint":
		return c.joint(n, args)
	case "action", "held", "pressed", "released":
		return c.actionCall(n, 0, name, args)
	case "touching":
		return c.touching(n, scene.NoRow, args)
	case "random":
		return c.random(n, args)
	case "count", "sum", "any", "all":
		return c.aggregate(n, name, args)
	case "min", "max":
		if len(args) > 0 {
			if _, glob := args[0].(*ast.StringNode); glob {
				return c.aggregate(n, name, args)
			}
		}
		if len(args) > 2 {
			v := c.callOverloaded(n, name, args[:2]...)
			for _, arg := range args[2:] {
				v = c.resolveOverload(n, name, []value{v, c.compileValue(arg)})
			}
			return v
		}
	}
	if builtins()[name] == nil {
		c.unknownFunction(n, name)
		return value{}
	}
	return c.callOverloaded(n, name, args...)
}

// unknownFunction reports a call of an undefined function, with the most helpful hint that applies.
func (c *compiler) unknownFunction(n ast.Node, name string) {
	known := slices.DeleteFunc(slices.Sorted(maps.Keys(builtins())), func(s string) bool { return !isFunctionName(s) })
	known = append(known, "object", "seat", "joint", "action", "held", "pressed", "released", "touching", "random", "count", "sum", "any", "all")
	err := c.fail(n, "there is no function %q", name)
	synonyms := map[string]string{ // from the names in other languages to ours
		"len": "length", "norm": "length", "magnitude": "length", "normalize": "unit", "mix": "lerp",
		"rand": "random", "vec3": "vec", "ln": "log", "float": "number", "int": "floor", "dist": "distance",
	}
	nearest, near := fault.Nearest(name, known)
	if synonyms[name] != "" {
		err.Hint = fmt.Sprintf("did you mean %q?", synonyms[name])
	} else if formula := hyperbolicFormula(name); formula != "" {
		err.Hint = "write " + formula
	} else if near {
		err.Hint = fmt.Sprintf("did you mean %q?", nearest)
	} else {
		slices.Sort(known)
		err.Hint = "the functions are " + strings.Join(known, ", ")
	}
}

// isFunctionName reports whether a key of the overload table is a function's name and not an operator.
func isFunctionName(name string) bool {
	return unicode.IsLetter(rune(name[0])) && name != "and" && name != "or" && name != "not"
}

// methodCall compiles receiver.name(args). Only objects and seats have methods.
func (c *compiler) methodCall(n *ast.CallNode) value {
	callee, ok := n.Callee.(*ast.MemberNode)
	if !ok {
		return c.failWithHint(n, "call a function by its name", "this is no function")
	}
	receiver := c.compileNode(callee.Node)
	name, _ := c.stringLiteral(callee.Property, "the name of a function")
	if receiver.namespace != nil && receiver.namespace.method != nil {
		if v, found := receiver.namespace.method(n, name, n.Arguments); found {
			return v
		}
	}
	return c.failWithHint(n, "write length(v), not v.length(); only an object has touching(), and a seat action(), held(), pressed() and released()", "there is no method %q", name)
}

// callOverloaded compiles the arguments of a built-in function or operator, and then the call.
func (c *compiler) callOverloaded(n ast.Node, name string, args ...ast.Node) value {
	values := make([]value, len(args))
	for i, arg := range args {
		values[i] = c.compileValue(arg)
	}
	return c.resolveOverload(n, name, values)
}

// resolveOverload emits the overload whose parameter types match the arguments exactly.
func (c *compiler) resolveOverload(n ast.Node, name string, args []value) value {
	if c.err != nil {
		return value{}
	}
	found := make([]Type, len(args))
	for i, a := range args {
		found[i] = a.typ
	}
	var forms []string
	for _, o := range builtins()[name] {
		if slices.Equal(o.params, found) {
			return value{typ: o.result, parts: o.build(c, o.result, args)}
		}
		forms = append(forms, signature(name, o.params))
	}
	if name == "not" || name == "!" {
		return c.failWithHint(n, "it binds tighter than a comparison: write "+name+" (…), as in `"+name+" (position.z > 1)`", "there is no %s", signature(name, found))
	}
	if forms == nil {
		return c.failWithHint(n, "the operators are + - * / % ** < <= > >= == != and or not ?:", "there is no operator %s", name)
	}
	return c.failWithHint(n, "there is "+strings.Join(forms, "; "), "there is no %s", signature(name, found))
}

// signature formats a function or an operator with argument types for an error message, as in "vector + number".
func signature(name string, types []Type) string {
	words := make([]string, len(types))
	for i, t := range types {
		words[i] = t.String()
	}
	switch {
	case name == "?:":
		return words[0] + " ? " + words[1] + " : " + words[2]
	case isFunctionName(name) || len(words) > 2 || len(words) == 0:
		return name + "(" + strings.Join(words, ", ") + ")"
	case len(words) == 1:
		return name + " " + words[0]
	}
	return words[0] + " " + name + " " + words[1]
}

// stringArgument returns the argument of a function that takes exactly one string literal.
func (c *compiler) stringArgument(n ast.Node, args []ast.Node, what, example string) (string, bool) {
	if len(args) != 1 {
		c.failWithHint(n, "write "+example, "expected 1 argument, found %d", len(args))
		return "", false
	}
	return c.stringLiteral(args[0], what)
}

// matchGlob returns the objects that a glob matches. If there are none, it reports an error at the node n.
func (c *compiler) matchGlob(n ast.Node, glob string) []scene.Row {
	rows, err := Objects(c.l.Bundle(), glob, func(format string, args ...any) *fault.Error { return c.fail(n, format, args...) })
	if rows == nil && err == nil {
		c.failWithHint(n, `"*" matches every object`, "the glob is empty")
	}
	return rows
}
