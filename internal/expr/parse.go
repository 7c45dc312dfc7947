package expr

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"github.com/lsd/lsd/pkg/fault"
)

// parse returns the source's AST, or records an error and returns nil.
func (c *compiler) parse() ast.Node {
	switch {
	case strings.TrimSpace(c.source) == "":
		c.err = c.scope.Errorf("%sthe expression is empty", c.prefix()).Hintf("write one, such as `2 + sin(time)`")
		return nil
	case len(c.source) > MaxLength:
		c.err = c.scope.Errorf("%sthe expression has %d bytes, and the limit is %d", c.prefix(), len(c.source), MaxLength).Hintf("keep parts of it in variables")
		c.err.Code = fault.Limit
		return nil
	case !utf8.ValidString(c.source):
		c.err = c.scope.Errorf("%sthe expression is not UTF-8", c.prefix()).Hintf("save the file as UTF-8")
		return nil
	}
	tree, err := parser.Parse(c.source)
	if err == nil {
		return tree.Node
	}
	syntax := struct { // the fields that we need of the parser's error, read through its JSON form
		From    int
		Message string
	}{Message: err.Error()}
	if encoded, err := json.Marshal(err); err == nil {
		_ = json.Unmarshal(encoded, &syntax) // on failure, Message keeps the error's text
	}
	hint := "check the brackets, quotes and operators"
	switch {
	case strings.HasSuffix(syntax.Message, "EOF"):
		syntax.From, syntax.Message = len(c.source), "the expression ends too soon"
		if leavesBracketOpen(c.source) {
			hint = commaHint
		}
	case strings.Contains(syntax.Message, `Operator("=")`):
		hint = "compare with =="
	}
	c.err = c.errorAt(syntax.From, "%s", syntax.Message).Hintf("%s", hint)
	return nil
}

// commaHint is the hint for an expression that YAML may have truncated at a comma.
const commaHint = "check the brackets; inside { } YAML cuts an expression at a comma, unless it is in single quotes: 'max(1, time)'"

func leavesBracketOpen(source string) bool {
	return strings.Count(source, "(")+strings.Count(source, "[") > strings.Count(source, ")")+strings.Count(source, "]")
}
