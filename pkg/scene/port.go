package scene

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// PortKind says what a manifest gives a port.
type PortKind string

// The kinds of port.
const (
	KindTable PortKind = "table"
	KindPath  PortKind = "path"
	KindTrip  PortKind = "trip"

	KindProgram PortKind = "program"
)

// Port is one key that a member of a role may have: a [Table], a [Path] or a [Trips].
type Port interface {
	Name() string
	Kind() PortKind
	// Columns describes what a table or a trip may hold.
	Columns() []ColumnInfo

	declared() *port
}

// port is what the builder needs of any kind of port.
type port struct {
	name    string
	kind    PortKind
	schema  schema
	refused map[string]string
	open    bool // see [TablePort.WithOtherColumns]
	robot   bool // see [RobotPort]
	read    func(*Source) error
	err     error // in the declaration
}

// Name returns the port's key in a manifest.
func (p *port) Name() string { return p.name }

// Kind returns what the port is given.
func (p *port) Kind() PortKind { return p.kind }

// Columns describes the columns that the port reads.
func (p *port) Columns() []ColumnInfo { return p.schema.infos() }

func (p *port) declared() *port { return p }

// TablePort is a port whose rows are values of T.
type TablePort[T any] struct{ *port }

// Table declares a port whose columns are the fields of the struct T. A field
// is a number, bool, string, [geom.Vec3], [geom.Quat], [Color], [Seconds] or
// [Row], or an [Opt] of one, and takes these tags in addition to those of [Info]:
//
//	lsd:"name,option,…"   the column's name (by default the field's, in snake case); "-" for no column
//	default:"10"          the value of an empty cell; otherwise zero, or the identity rotation
//	alias:"a b"           other names of the column
//	parts:"x y z,tx ty tz" names of separate columns for the parts
//	since:"timestamp"     a column of timestamps that may replace this one, counted from the earliest
//	param:"object"        a parameter that fills the column's empty cells
//
// The options are:
//
//	key       rows are sorted by it, and two may not share their keys
//	order     rows are sorted by it, and keep the file's order among equals
//	required  an empty cell is an error, as it is for any Row
//	uniform   one number stands for all three parts
//	tensor    the cell is [xx, yy, zz] or [xx, yy, zz, xy, xz, yz]; the next field, also a vector, gets the last three
//	formula   a cell that YAML parses as a list, such as [0, sin(time), 1], is read as text
//	wav       the cell names a WAV file, which is embedded; the row gets its name for [Bundle.File]
//	any       a row with a value in no column marked any is left out
//	skip      a row with a value in this column is left out
//	lone      a lone table with this column is given to the port
//
// The fields of an embedded struct are columns too, so the row of a new behaviour
// version can extend the old one's. With no key or order, rows keep the file's
// order. A mistake in T is reported when the system is registered.
func Table[T any](name string) TablePort[T] {
	s, err := schemaOf[T]()
	if i := slices.IndexFunc(s, (*columnSpec).isNumberOrVector); i >= 0 && name != paramsKey {
		err = fmt.Errorf("%s: a NumberOrVector is for parameters", s[i].Name)
	}
	return TablePort[T]{&port{name: name, kind: KindTable, schema: s, err: err}}
}

// Refusing returns a port that also refuses some columns, each with its reason.
func (p TablePort[T]) Refusing(reasons map[string]string) TablePort[T] {
	refusing := *p.port
	refusing.refused = map[string]string{}
	maps.Copy(refusing.refused, p.refused)
	for name, reason := range reasons {
		refusing.refused[strings.ToLower(strings.TrimSpace(name))] = reason
	}
	return TablePort[T]{&refusing}
}

// Rows returns what a member gave the port, in canonical order, or nothing.
func (p TablePort[T]) Rows(m *Member) ([]T, error) {
	d := m.data(p.name)
	if d == nil || p.err != nil {
		return nil, p.err
	}
	return decode[T](p.schema, d)
}

// Objects returns the object that each of a member's rows is about: its first [Row] column.
func (p TablePort[T]) Objects(m *Member) ([]Row, error) {
	if p.err != nil {
		return nil, p.err
	}
	i := slices.IndexFunc(p.schema, func(c *columnSpec) bool { return c.Type == TypeObject && c.Required && !c.optional })
	if i < 0 {
		return nil, fmt.Errorf("the rows of port %s have no field of type scene.Row", p.name)
	}
	d := m.Table(p.name)
	if d == nil {
		return nil, nil
	}
	only := *p.schema[i]
	only.offset = 0
	return decode[Row](schema{&only}, d)
}
