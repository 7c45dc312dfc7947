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
			v := c.overloaded(n, name, args[:2]...)
			for _, arg := range args[2:] {
				v = c.resolve(n, name, []value{v, c.value(arg)})
			}
			return v
		}
	}
	if c.functions[name] == nil {
		c.unknownFunction(n, name)
		return value{}
	}
	return c.overloaded(n, name, args...)
}

func (c *compiler) unknownFunction(n ast.Node, name string) {
	known := slices.DeleteFunc(slices.Sorted(maps.Keys(c.functions)), func(s string) bool { return !isWord(s) })
	known = append(known, "object", "seat", "joint", "action", "held", "pressed", "released", "touching", "random", "count", "sum", "any", "all")
	err := c.fail(n, "there is no function %q", name)
	elsewhere := map[string]string{ // what other languages call them
		"len": "length", "norm": "length", "magnitude": "length", "normalize": "unit", "mix": "lerp",
		"rand": "random", "vec3": "vec", "ln": "log", "float": "number", "int": "floor", "dist": "distance",
	}
	if nearest, near := fault.Nearest(name, known); elsewhere[name] != "" {
		err.Hint = fmt.Sprintf("did you mean %q?", elsewhere[name])
	} else if formula := hyperbolic(name); formula != "" {
		err.Hint = "write " + formula
	} else if near {
		err.Hint = fmt.Sprintf("did you mean %q?", nearest)
	} else {
		slices.Sort(known)
		err.Hint = "the functions are " + strings.Join(known, ", ")
	}
}

func isWord(name string) bool {
	return unicode.IsLetter(rune(name[0])) && name != "and" && name != "or" && name != "not"
}

func (c *compiler) method(n *ast.CallNode) value {
	callee, ok := n.Callee.(*ast.MemberNode)
	if !ok {
		return c.hint(n, "call a function by its name", "this is no function")
	}
	of := c.node(callee.Node)
	name, _ := c.text(callee.Property, "the name of a function")
	if of.group != nil && of.group.method != nil {
		if v, found := of.group.method(n, name, n.Arguments); found {
			return v
		}
	}
	return c.hint(n, "write length(v), not v.length(); only an object has touching(), and a seat action(), held(), pressed() and released()", "there is no method %q", name)
}

func (c *compiler) overloaded(n ast.Node, name string, args ...ast.Node) value {
	values := make([]value, len(args))
	for i, arg := range args {
		values[i] = c.value(arg)
	}
	return c.resolve(n, name, values)
}

// resolve applies the overload that takes the values' types.
func (c *compiler) resolve(n ast.Node, name string, args []value) value {
	if c.err != nil {
		return value{}
	}
	found := make([]Type, len(args))
	for i, a := range args {
		found[i] = a.typ
	}
	var forms []string
	for _, o := range c.functions[name] {
		if slices.Equal(o.takes, found) {
			return value{typ: o.gives, at: o.build(c, o.gives, args)}
		}
		forms = append(forms, spell(name, o.takes))
	}
	if name == "not" || name == "!" {
		return c.hint(n, "it binds tighter than a comparison: write "+name+" (…), as in `"+name+" (position.z > 1)`", "there is no %s", spell(name, found))
	}
	if forms == nil {
		return c.hint(n, "the operators are + - * / % ** < <= > >= == != and or not ?:", "there is no operator %s", name)
	}
	return c.hint(n, "there is "+strings.Join(forms, "; "), "there is no %s", spell(name, found))
}

// spell writes a use of a function or an operator with types for arguments.
func spell(name string, types []Type) string {
	words := make([]string, len(types))
	for i, t := range types {
		words[i] = t.String()
	}
	switch {
	case name == "?:":
		return words[0] + " ? " + words[1] + " : " + words[2]
	case isWord(name) || len(words) > 2 || len(words) == 0:
		return name + "(" + strings.Join(words, ", ") + ")"
	case len(words) == 1:
		return name + " " + words[0]
	}
	return words[0] + " " + name + " " + words[1]
}

// onlyText returns the argument of a function that takes one text.
func (c *compiler) onlyText(n ast.Node, args []ast.Node, what, example string) (string, bool) {
	if len(args) != 1 {
		c.hint(n, "write "+example, "expected 1 argument, found %d", len(args))
		return "", false
	}
	return c.text(args[0], what)
}

// match returns the objects of a glob that is written at a node.
func (c *compiler) match(n ast.Node, glob string) []scene.Row {
	rows, err := Objects(c.l.Bundle(), glob, func(format string, args ...any) *fault.Error { return c.fail(n, format, args...) })
	if rows == nil && err == nil {
		c.hint(n, `"*" matches every object`, "the glob is empty")
	}
	return rows
}
