package text

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// ReprToJSON converts a Python dict's repr, such as {'a': None}, to JSON. pandas and
// DuckDB write those in CSV cells. Such text is valid YAML, except for its constants and
// backslashes.
func ReprToJSON(s string) (string, bool) {
	const longest = 1 << 16 // a YAML tree is a hundred times the size of its text
	var doc yaml.Node
	if !strings.HasPrefix(s, "{'") || !strings.HasSuffix(s, "}") || len(s) > longest || strings.Contains(s, `\`) || yaml.Unmarshal([]byte(s), &doc) != nil {
		return "", false
	}
	if !fromPython(doc.Content[0]) {
		return "", false
	}
	converted, err := new(yamlReader).appendJSON(nil, doc.Content[0], 0)
	return string(converted), err == nil
}

// fromPython rewrites None, True and False for YAML. It reports false for what YAML would
// misread: a call such as array([1, 2]), an anchor or a tag.
func fromPython(n *yaml.Node) bool {
	if n.Kind == yaml.AliasNode || n.Anchor != "" || n.Style&yaml.TaggedStyle != 0 {
		return false
	}
	if n.Kind == yaml.ScalarNode && n.Style == 0 {
		switch n.Value {
		case "None":
			n.Tag = "!!null"
		case "True", "False":
			n.Value = strings.ToLower(n.Value)
		}
		return !strings.ContainsAny(n.Value, "()")
	}
	return all(n.Content, fromPython)
}
