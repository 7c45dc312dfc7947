package scene

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/pkg/fault"
)

// refuseTags reports each value that starts with a bare !. YAML parses that as a tag and
// drops it, which would turn a condition into its opposite. The node keeps no sign of it,
// so this checks the source text.
func (m *manifest) refuseTags(root *yaml.Node, text string) {
	if !strings.Contains(text, "!") {
		return
	}
	lines, runes := strings.Split(text, "\n"), map[int][]rune{}
	var visit func(n *yaml.Node)
	visit = func(n *yaml.Node) {
		for _, child := range n.Content {
			visit(child)
		}
		if n.Kind != yaml.ScalarNode || n.Line < 1 || n.Line > len(lines) {
			return
		}
		if runes[n.Line] == nil {
			runes[n.Line] = []rune(lines[n.Line-1] + "  ")
		}
		if line, at := runes[n.Line], n.Column-1; at >= 0 && at+1 < len(line) && line[at] == '!' && line[at+1] != '!' {
			m.fail(n, fault.New(fault.Scene, "YAML takes a ! at the start of a value for a tag, and drops it").Hintf("write not in its place, or put the value in quotes"))
		}
	}
	visit(root)
}
