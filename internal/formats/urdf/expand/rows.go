package expand

import (
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/pkg/geom"
)

// row is a row of a table that is being made.
type row struct{ *yaml.Node }

func newTable() *yaml.Node { return &yaml.Node{Kind: yaml.SequenceNode, Line: 1} }

// addRow appends a row that comes from a line of the URDF file.
func addRow(table *yaml.Node, line int) row {
	r := row{&yaml.Node{Kind: yaml.MappingNode, Line: line}}
	table.Content = append(table.Content, r.Node)
	return r
}

func (r row) scalar(tag, value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: value, Line: r.Line}
}

func (r row) float(x float64) *yaml.Node {
	return r.scalar("!!float", strconv.FormatFloat(x+0, 'g', -1, 64)) // −0 + 0 is +0
}

func (r row) put(column string, value *yaml.Node) {
	r.Content = append(r.Content, r.scalar("!!str", column), value)
}

func (r row) text(column, value string) { r.put(column, r.scalar("!!str", value)) }

func (r row) number(column string, x float64) { r.put(column, r.float(x)) }

func (r row) numbers(column string, values ...float64) {
	list := &yaml.Node{Kind: yaml.SequenceNode, Line: r.Line}
	for _, x := range values {
		list.Content = append(list.Content, r.float(x))
	}
	r.put(column, list)
}

func (r row) vector(column string, v geom.Vec3) { r.numbers(column, v.X, v.Y, v.Z) }

// pose fills the columns position and rotation, whose names start with prefix.
func (r row) pose(prefix string, p geom.Pose) {
	r.vector(prefix+"position", p.Position)
	r.numbers(prefix+"rotation", p.Rotation.X, p.Rotation.Y, p.Rotation.Z, p.Rotation.W)
}
