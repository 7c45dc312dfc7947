package expr

import (
	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/pkg/runtime"
)

// lookupEventData compiles a read of one part of [Scope.Event], and reports whether it has such a
// part. Data that is a single number, vector, rotation or color is named value.
func (c *compiler) lookupEventData(n ast.Node, name string) (value, bool) {
	data := c.scope.Event
	if data == nil {
		return value{}, false
	}
	whole := c.fromLayout("the event", data.Layout, 0, func(part int) valueID {
		return c.emitUniform(func(*runtime.View) float64 { return data.Float(part) })
	})
	if whole.namespace == nil {
		return whole, name == "value"
	}
	return whole.namespace.attribute(n, name)
}

// eventNames lists the parts of [Scope.Event], for hints.
func (c *compiler) eventNames() (names []string) {
	if c.scope.Event == nil {
		return nil
	}
	for _, part := range c.scope.Event.Layout {
		names = append(names, part.Name)
	}
	return names
}
