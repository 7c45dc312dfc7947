package scene

import (
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

func unalias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// mergedPairs returns a mapping's keys and values, alternating. Its own come first, and
// then those that it inherits through << merge keys. entered stops cycles.
func mergedPairs(mapping *yaml.Node, entered map[*yaml.Node]bool) []*yaml.Node {
	if entered[mapping] {
		return nil
	}
	entered[mapping] = true
	var content, inherited []*yaml.Node
	have := map[string]bool{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, bases := unalias(pair[0]), pair[1:]
		if value := unalias(pair[1]); value.Kind == yaml.SequenceNode {
			bases = value.Content
		}
		if key.ShortTag() != "!!merge" || slices.ContainsFunc(bases, func(n *yaml.Node) bool { return unalias(n).Kind != yaml.MappingNode }) {
			content = append(content, pair...)
			have[key.Value] = true
			continue
		}
		for _, base := range bases {
			inherited = append(inherited, mergedPairs(unalias(base), entered)...)
		}
	}
	for pair := range slices.Chunk(inherited, 2) {
		if key := unalias(pair[0]).Value; !have[key] {
			content = append(content, pair...)
			have[key] = true
		}
	}
	return content
}

// describeNode says what was found, for a message.
func describeNode(n *yaml.Node) string {
	const longest = 40
	switch text := []rune(n.Value); {
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case n.Kind == yaml.MappingNode:
		return "a mapping"
	case len(text) == 0:
		return "nothing"
	case len(text) > longest:
		return strconv.Quote(string(text[:longest]) + "…")
	}
	return strconv.Quote(n.Value)
}

// mappingNode returns a YAML mapping of texts, from keys and values in turn.
func mappingNode(pairs ...string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.MappingNode}
	for _, text := range pairs {
		n.Content = append(n.Content, textNode(text))
	}
	return n
}

func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}
