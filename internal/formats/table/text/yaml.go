package text

import (
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

// yamlReader turns YAML nodes into rows.
type yamlReader struct {
	*records
	file          string
	expandedBytes int // bytes visited, aliases expanded
}

// pair is a key of a mapping with its value.
type pair struct{ key, value *yaml.Node }

// YAML reads a sequence of mappings, or one mapping, as a table.
func YAML(file string, node *yaml.Node) (*column.Source, error) {
	y := &yamlReader{records: newRecords(), file: file}
	if node.Kind == yaml.DocumentNode && len(node.Content) == 1 {
		node = node.Content[0]
	}
	rows := []*yaml.Node{node}
	if resolve(node).Kind == yaml.SequenceNode {
		rows = resolve(node).Content
	}
	var faults fault.List
	for _, row := range rows {
		err := y.addMapping(row, &faults)
		if err != nil && err.Code == fault.Limit {
			return nil, err
		}
		if err != nil {
			faults.Add(err)
			y.dropRow()
		}
	}
	source := y.source("YAML")
	source.RowErrors = faults.Err()
	return source, nil
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode && node.Alias != nil {
		return node.Alias
	}
	return node
}

func (y *yamlReader) place(node *yaml.Node) string { return linePlace(y.file, node.Line) }

// addMapping adds a row. A fault that affects only one cell is added to faults, and the row is kept.
func (y *yamlReader) addMapping(row *yaml.Node, faults *fault.List) *fault.Error {
	if err := y.addRow(row.Line); err != nil {
		return err.At(y.place(row))
	}
	pairs, err := y.pairs(row, 0)
	if err != nil {
		return err
	}
	for _, p := range pairs {
		var cell entry
		switch {
		case p.value.Kind != yaml.ScalarNode:
			text, err := y.appendJSON(nil, p.value, 0)
			if err != nil {
				return err
			}
			cell = entry{text: string(text), nested: true}
		case p.value.ShortTag() != "!!null":
			cell.text = p.value.Value
		}
		if err := y.set(p.key.Value, cell); err != nil {
			faults.Add(err.At(y.place(p.key)))
		}
	}
	return nil
}

// charge counts a node against the size and depth limits, which stops aliases from
// expanding exponentially.
func (y *yamlReader) charge(node *yaml.Node, depth int) *fault.Error {
	const overhead = 8
	y.expandedBytes += overhead + len(node.Value)
	if y.expandedBytes > column.MaxInlineBytes {
		return column.Exceeded("bytes in an inline table, its aliases expanded", column.MaxInlineBytes).At(y.place(node))
	}
	if depth > column.MaxDepth {
		return column.Exceeded("levels of nesting", column.MaxDepth).At(y.place(node))
	}
	return nil
}

// pairs returns a mapping's own pairs, then those that it merges in with <<.
func (y *yamlReader) pairs(node *yaml.Node, depth int) ([]pair, *fault.Error) {
	mapping := resolve(node)
	if err := y.charge(mapping, depth); err != nil {
		return nil, err
	}
	if mapping.Kind != yaml.MappingNode {
		return nil, literal.Expected("a mapping of names to values", describe(mapping)).At(y.place(node)).
			Hintf("write each row as in - {oid: crate, position: [0, 0, 1]}")
	}
	var pairs []pair
	var merged []*yaml.Node
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		p := pair{resolve(mapping.Content[i]), resolve(mapping.Content[i+1])}
		if err := y.check(p, depth); err != nil {
			return nil, err
		}
		switch {
		case p.key.ShortTag() != "!!merge":
			pairs = append(pairs, p)
		case p.value.Kind == yaml.SequenceNode:
			merged = append(merged, p.value.Content...)
		default:
			merged = append(merged, p.value)
		}
	}
	if len(merged) == 0 {
		return pairs, nil
	}
	have := map[string]bool{}
	for _, p := range pairs {
		have[column.NormalizeName(p.key.Value)] = true
	}
	for _, base := range merged {
		inherited, err := y.pairs(base, depth+1)
		if err != nil {
			return nil, err
		}
		for _, p := range inherited {
			if name := column.NormalizeName(p.key.Value); !have[name] {
				have[name] = true
				pairs = append(pairs, p)
			}
		}
	}
	return pairs, nil
}

// check refuses a key that is not a name, and a value that YAML took for a comment or cut at a comma.
func (y *yamlReader) check(p pair, depth int) *fault.Error {
	if err := y.charge(p.key, depth); err != nil {
		return err
	}
	if p.key.Kind != yaml.ScalarNode {
		return literal.Expected("a name", describe(p.key)).At(y.place(p.key)).Hintf("write each cell as name: value")
	}
	if p.value.Kind != yaml.ScalarNode || p.value.Value != "" || p.value.ShortTag() != "!!null" {
		return nil
	}
	if literal.IsNumber(p.key.Value) {
		return fault.New(fault.Scene, "expected name: value, found the number %s alone after a comma", p.key.Value).
			At(y.place(p.key)).Hintf("write a decimal point, not a decimal comma, and a vector in brackets: [1, 2.5, 3]")
	}
	comment := p.key.LineComment + p.value.LineComment
	if len(comment) > 1 && comment[1] != ' ' {
		word := strings.Fields(comment)[0]
		return fault.New(fault.Scene, "%s: expected a value, found the comment %s", p.key.Value, literal.Quote(comment)).
			At(y.place(p.key)).Hintf("YAML takes # for a comment: write %q with its quotes", word)
	}
	return nil
}

func describe(node *yaml.Node) string {
	switch {
	case node.Kind == yaml.SequenceNode:
		return "a list"
	case node.Kind == yaml.MappingNode:
		return "a mapping"
	case node.Value == "":
		return "nothing"
	}
	return literal.Quote(node.Value)
}

// appendJSON writes a node as JSON. A scalar that JSON would spell otherwise,
// such as 007 or .5, becomes a string, and so keeps its text.
func (y *yamlReader) appendJSON(out []byte, node *yaml.Node, depth int) (_ []byte, err *fault.Error) {
	node = resolve(node)
	if err := y.charge(node, depth); err != nil {
		return nil, err
	}
	switch node.Kind {
	case yaml.SequenceNode:
		out = append(out, '[')
		for i, item := range node.Content {
			if i > 0 {
				out = append(out, ',')
			}
			out, err = y.appendJSON(out, item, depth+1)
			if err != nil {
				return nil, err
			}
		}
		return append(out, ']'), nil
	case yaml.MappingNode:
		pairs, err := y.pairs(node, depth)
		if err != nil {
			return nil, err
		}
		out = append(out, '{')
		for i, p := range pairs {
			if i > 0 {
				out = append(out, ',')
			}
			out = append(literal.AppendQuoted(out, p.key.Value), ':')
			out, err = y.appendJSON(out, p.value, depth+1)
			if err != nil {
				return nil, err
			}
		}
		return append(out, '}'), nil
	}
	switch node.ShortTag() {
	case "!!null":
		return append(out, "null"...), nil
	case "!!int", "!!float", "!!bool":
		if json.Valid([]byte(node.Value)) {
			return append(out, node.Value...), nil
		}
	}
	return literal.AppendQuoted(out, node.Value), nil
}
