package scene

import (
	"bytes"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// manifest returns the scene.yaml of a built scene.
func (p *Project) manifest() ([]byte, error) {
	b := p.Bundle
	root := mappingNode("name", b.Name, "up_axis", string(b.Up))
	if b.Edition != 0 {
		putPlain(root, editionKey, strconv.Itoa(b.Edition))
	}
	if step := b.Rate.Step(); step != 0 {
		putPlain(root, "step", step.String())
	} else {
		putPlain(root, "rate", strconv.Itoa(int(b.Rate)))
	}
	putPlain(root, "substeps", strconv.Itoa(b.Substeps))
	switch {
	case p.Length.duration > 0:
		putPlain(root, "duration", p.Length.String())
	case p.Length.IsSet():
		putPlain(root, "ticks", strconv.FormatInt(p.Length.tick, 10))
	}
	if p.Inputs != nil {
		putPlain(root, "inputs", inputsFile)
	}
	if b.Compare.IsSet() {
		putNode(root, compareKey, b.Compare.manifestNode())
	}
	members := &yaml.Node{Kind: yaml.SequenceNode}
	for _, m := range b.Members {
		members.Content = append(members.Content, m.manifestNode())
	}
	putNode(root, "members", members)
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode(root)
	return out.Bytes(), err
}

func (m *Member) manifestNode() *yaml.Node {
	n := mappingNode("id", m.ID)
	if m.Version != 0 {
		putPlain(n, "version", strconv.Itoa(m.Version))
	}
	robot := mappingNode(objectsPort, objectsFile)
	switch {
	case m.isRobot():
		putNode(n, robotPort, robot)
	case m.Role != sceneRole || m.Objects == nil:
	case m.Objects.Rows == 0:
		putNode(n, objectsPort, &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle})
	default:
		putPlain(n, objectsPort, objectsFile)
	}
	if m.Program != nil {
		putNode(n, m.Role, m.Program.manifestNode())
	}
	for _, d := range m.authoredTables() {
		holder := n
		if m.isRobot() && d.Port == shapesTable {
			holder = robot
		}
		putNode(holder, d.Port, textNode(tableFile(m, d)))
	}
	for _, ref := range m.Paths {
		putNode(n, ref.Port, textNode(ref.File))
	}
	window, params := mappingNode(), mappingNode()
	putPlain(window, "start", m.Window.Start.String())
	putPlain(window, "end", m.Window.End.String())
	for i := 0; m.Params != nil && i < len(m.Params.Columns); i++ {
		c := &m.Params.Columns[i]
		if v := jsonNode(c.JSON(0, m.bundle)); !isNull(v) && (v.Kind != yaml.ScalarNode || v.Value != "" || m.Program != nil) {
			putNode(params, c.Name, v)
		}
	}
	for _, e := range []entry{{"window", window}, {paramsKey, params}} {
		e.value.Style = yaml.FlowStyle
		if len(e.value.Content) > 0 {
			putNode(n, e.key, e.value)
		}
	}
	return n
}

func putNode(mapping *yaml.Node, key string, value *yaml.Node) {
	mapping.Content = append(mapping.Content, textNode(key), value)
}

// putPlain adds a value that needs no quotes, unless it is empty.
func putPlain(mapping *yaml.Node, key, value string) {
	if value != "" {
		putNode(mapping, key, &yaml.Node{Kind: yaml.ScalarNode, Value: value})
	}
}
