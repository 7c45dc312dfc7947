package expr

import (
	"fmt"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/pkg/fault"
)

// excerptLength is how many characters of an expression an error message quotes at most.
const excerptLength = 72

// errorAt returns an error at a character offset, counted from 0, that quotes the source around it.
func (c *compiler) errorAt(at int, format string, args ...any) *fault.Error {
	text := []rune(strings.Map(func(r rune) rune { return max(r, ' ') }, c.source))
	at = min(at, len(text))
	lo := max(min(at-excerptLength/2, len(text)-excerptLength), 0)
	hi := min(lo+excerptLength, len(text))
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

// fail records an error at a node and returns it. Only the first error is kept: later calls return a
// dummy, so that callers can always add a hint.
func (c *compiler) fail(at ast.Node, format string, args ...any) *fault.Error {
	if c.err != nil {
		return &fault.Error{}
	}
	c.err = c.errorAt(at.Location().From, format, args...)
	return c.err
}

// failWithHint records an error with a hint, and returns the zero value for the caller to pass on.
func (c *compiler) failWithHint(at ast.Node, hint, format string, args ...any) value {
	c.fail(at, format, args...).Hint = hint
	return value{}
}

// conversionHint returns the hint for a value of the wrong type.
func conversionHint(from, to Type) string {
	switch {
	case to == Bool:
		return "compare it with something, as in `position.z > 0`"
	case to == Number && from == Bool:
		return "number(b) is 1 where b is true, and 0 elsewhere"
	case to == Number:
		return "take one part, such as ." + from.Parts()[:min(len(from.Parts()), 1)]
	case to == Vector:
		return "write a vector as [x, y, z]"
	case to == Rotation:
		return "make one with axis_angle(axis, radians) or euler_deg(x, y, z)"
	}
	return `write a color as rgb(r, g, b) or "#ff8800"`
}
