package expr

import (
	"math"

	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// aggregate folds an expression over the objects of a glob that are alive, in the order of their rows.
func (c *compiler) aggregate(n ast.Node, name string, args []ast.Node) value {
	if len(args) != 2 && (len(args) != 1 || name != "count") {
		return c.hint(n, "write "+name+`("crate_*", EXPRESSION)`, "expected 2 arguments, found %d", len(args))
	}
	glob, _ := c.text(args[0], "a glob")
	scope := c.scope
	if scope.Objects = c.match(args[0], glob); c.err != nil {
		return value{}
	}
	inner := c.nested(scope)
	term := boolean(inner.constant(1))
	if len(args) == 2 {
		term = inner.value(args[1])
	}
	logical := name == "count" || name == "any" || name == "all"
	switch {
	case c.err != nil:
		return value{}
	case logical && term.typ != Bool:
		return c.hint(args[1], conversion(term.typ, Bool), "%s takes a bool, not a %v", name, term.typ)
	case !logical && term.typ != Real && term.typ != Vector:
		return c.hint(args[1], conversion(term.typ, Real), "%s takes a number or a vector, not a %v", name, term.typ)
	}
	start, join := folding(name)
	program, batches := inner.link(term), Batches(scope.Objects)
	result := value{typ: term.typ, at: c.emit(uniform, func(f *frame) {
		total := fold(f.view, program, batches, start, join)
		for k, out := range f.out {
			out.Data[0] = total[k]
		}
	}, term.typ.Width())}
	if name == "count" {
		result.typ = Real
	}
	return result
}

// nested returns a compiler for another scope, which knows the names from let that are constants.
func (c *compiler) nested(scope Scope) *compiler {
	inner := newCompiler(c.unit, scope)
	for _, b := range c.lets {
		var parts Value
		b.err = b.err || b.value.group != nil
		for k, i := range b.value.ids() {
			parts[k], b.err = c.slots[i].value, b.err || c.slots[i].stage != constant
		}
		b.value = inner.literal(b.value.typ, parts)
		inner.lets = append(inner.lets, b)
	}
	return inner
}

func folding(name string) (start float64, join func(a, b float64) float64) {
	lesser, greater := func(a, b float64) float64 { return min(a, b) }, func(a, b float64) float64 { return max(a, b) }
	switch name {
	case "min":
		return math.Inf(1), lesser
	case "max":
		return math.Inf(-1), greater
	case "all":
		return 1, lesser
	case "any":
		return 0, greater
	}
	return 0, func(a, b float64) float64 { return a + b }
}

func fold(v *runtime.View, p *Program, batches []Batch, start float64, join func(a, b float64) float64) Value {
	total := Value{start, start, start}
	p.Begin(v)
	for _, b := range batches {
		for k, column := range p.machines[0].Run(v, b) {
			for i := range b.Len {
				if p.SeesDead || v.Alive(b.First+scene.Row(i)) {
					total[k] = join(total[k], column.At(i))
				}
			}
		}
	}
	return total
}
