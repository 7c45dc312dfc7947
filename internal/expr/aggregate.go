package expr

import (
	"math"

	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// aggregate compiles count, sum, min, max, any or all over the objects that match a glob. The inner
// expression becomes a program of its own. Its results are reduced in row order, so that a sum always
// rounds the same way.
func (c *compiler) aggregate(n ast.Node, name string, args []ast.Node) value {
	if len(args) != 2 && (len(args) != 1 || name != "count") {
		return c.failWithHint(n, "write "+name+`("crate_*", EXPRESSION)`, "expected 2 arguments, found %d", len(args))
	}
	glob, _ := c.stringLiteral(args[0], "a glob")
	scope := c.scope
	scope.Objects = c.matchGlob(args[0], glob)
	if c.err != nil {
		return value{}
	}
	inner := c.subCompiler(scope)
	term := boolean(inner.constant(1))
	if len(args) == 2 {
		term = inner.compileValue(args[1])
	}
	logical := name == "count" || name == "any" || name == "all"
	switch {
	case c.err != nil:
		return value{}
	case logical && term.typ != Bool:
		return c.failWithHint(args[1], conversionHint(term.typ, Bool), "%s takes a bool, not a %v", name, term.typ)
	case !logical && term.typ != Number && term.typ != Vector:
		return c.failWithHint(args[1], conversionHint(term.typ, Number), "%s takes a number or a vector, not a %v", name, term.typ)
	}
	identity, combine := reducer(name)
	program, batches := inner.link(term), Batches(scope.Objects)
	result := value{typ: term.typ, parts: c.emit(uniform, func(op *boundOp) {
		total := reduce(op.view, program, batches, identity, combine)
		for k, out := range op.out {
			out.Data[0] = total[k]
		}
	}, term.typ.Width())}
	if name == "count" {
		result.typ = Number
	}
	return result
}

// subCompiler returns a compiler for the inner expression of an aggregate. It inherits the let
// bindings that are constants. The others live in the outer program's registers, so they are out of
// its scope.
func (c *compiler) subCompiler(scope Scope) *compiler {
	inner := newCompiler(c.compilation, scope)
	for _, b := range c.lets {
		var parts Value
		b.outOfScope = b.outOfScope || b.value.namespace != nil
		for k, i := range b.value.ids() {
			parts[k] = c.values[i].value
			b.outOfScope = b.outOfScope || c.values[i].variability != constant
		}
		b.value = inner.literal(b.value.typ, parts)
		inner.lets = append(inner.lets, b)
	}
	return inner
}

// reducer returns the identity element and the combining function of an aggregate.
func reducer(name string) (identity float64, combine func(a, b float64) float64) {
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

// reduce evaluates p for all batches and combines the results, part by part. It skips objects that are
// not alive, unless p itself reads enabled or alive.
func reduce(v *runtime.View, p *Program, batches []Batch, identity float64, combine func(a, b float64) float64) Value {
	total := Value{identity, identity, identity}
	p.Begin(v)
	for _, b := range batches {
		if p.Skips(b) {
			continue
		}
		for k, column := range p.machines[0].Run(v, b) {
			for i := range b.Len {
				if p.ReadsAlive || v.Alive(b.First+scene.Row(i)) {
					total[k] = combine(total[k], column.At(i))
				}
			}
		}
	}
	return total
}
