package expr

import (
	"strings"

	"github.com/expr-lang/expr/ast"
)

// rejectIndex reports an error for v[2], with the hint to write v.z.
func (c *compiler) rejectIndex(at *ast.IntegerNode, t Type) value {
	parts := t.Parts()
	hint := "its parts are ." + strings.Join(strings.Split(parts, ""), ", .")
	if at.Value >= 0 && at.Value < len(parts) {
		hint = "write ." + parts[at.Value:at.Value+1]
	}
	return c.failWithHint(at, hint, "the parts of a %v go by name", t)
}

// hyperbolicFormula returns a formula to use in place of a hyperbolic function, or "" for any other name.
func hyperbolicFormula(name string) string {
	return map[string]string{
		"sinh": "(exp(x) - exp(-x))/2", "cosh": "(exp(x) + exp(-x))/2", "tanh": "1 - 2/(exp(2*x) + 1)",
		"asinh": "log(x + sqrt(x^2 + 1))", "acosh": "log(x + sqrt(x^2 - 1))", "atanh": "log((1 + x)/(1 - x))/2",
	}[name]
}
