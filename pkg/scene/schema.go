package scene

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
)

// Opt is a cell that may be empty, for a column with no default.
type Opt[T any] struct {
	Value T
	Set   bool
}

// ColumnInfo describes one column of a port, or one parameter.
type ColumnInfo struct {
	Name     string   `json:"name"`
	Type     Type     `json:"type"`
	Aliases  []string `json:"aliases,omitempty"`
	Default  string   `json:"default,omitempty"`
	Required bool     `json:"required,omitempty"`
	Info
}

// columnSpec is the column that one field of a row struct declares.
type columnSpec struct {
	ColumnInfo
	options        []string
	partNames      [][]string // from the parts tag: sets of separate columns for a vector's parts
	numericChoices []float64  // the choices of a numeric column
	since          string     // a column of timestamps that may replace this one
	param          string     // a parameter that fills its empty cells
	defaultValue   Column     // a single cell: the value of an empty cell

	// The two columns that store a tensor point to each other.
	diagonal, products *columnSpec

	goType    reflect.Type
	offset    uintptr
	optional  bool
	setOffset uintptr // the offset of Opt.Set in the row struct
}

// schema is the columns that a row struct declares, in its order.
type schema []*columnSpec

// schemas has the schema of each row struct that has been read. Every load of a world declares its
// commands again, and a schema never changes.
var schemas sync.Map

func schemaOf[T any]() (schema, error) {
	t := reflect.TypeFor[T]()
	known, _ := schemas.Load(t)
	if s, ok := known.(schema); ok {
		return s, nil
	}
	s, err := readSchema(t)
	if err == nil {
		schemas.Store(t, s)
	}
	return s, err
}

func readSchema(t reflect.Type) (schema, error) {
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%v is not a struct", t)
	}
	var s schema
	taken := map[string]bool{}
	for _, f := range columnFields(t) {
		if f.Tag.Get("lsd") == "-" {
			continue
		}
		c, err := columnSpecOf(f)
		if err == nil {
			err = c.reserveNames(taken)
		}
		if err != nil {
			return nil, fmt.Errorf("%v.%s: %w", t, f.Name, err)
		}
		s = append(s, c)
	}
	return s, s.linkTensors()
}

// columnFields returns a struct's fields, with those of each embedded struct in its place.
func columnFields(t reflect.Type) (fields []reflect.StructField) {
	for f := range t.Fields() {
		if !f.Anonymous || f.Type.Kind() != reflect.Struct || f.Tag != "" || typeOf(f.Type) != "" || isOpt(f.Type) {
			fields = append(fields, f)
			continue
		}
		for _, inner := range columnFields(f.Type) {
			inner.Offset += f.Offset
			fields = append(fields, inner)
		}
	}
	return fields
}

func isOpt(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.PkgPath() == reflect.TypeFor[Row]().PkgPath() && strings.HasPrefix(t.Name(), "Opt[")
}

func columnSpecOf(f reflect.StructField) (*columnSpec, error) {
	info, err := ParseInfo(f.Tag)
	if err != nil {
		return nil, err
	}
	c := &columnSpec{
		ColumnInfo: ColumnInfo{Name: ecs.PartName(f), Aliases: strings.Fields(f.Tag.Get("alias")), Default: f.Tag.Get("default"), Info: info},
		options:    tagOptions(f.Tag),
		since:      f.Tag.Get("since"),
		param:      f.Tag.Get("param"),
		goType:     f.Type,
		offset:     f.Offset,
	}
	if isOpt(f.Type) {
		c.optional = true
		c.goType = f.Type.Field(0).Type
		c.setOffset = f.Offset + f.Type.Field(1).Offset
	}
	c.Type = typeOf(c.goType)
	c.Required = c.hasOption("required") || c.Type == TypeObject && !c.optional && !c.hasOption("skip") && !c.Runtime
	if parts := f.Tag.Get("parts"); parts != "" {
		for spelling := range strings.SplitSeq(parts, ",") {
			c.partNames = append(c.partNames, strings.Fields(spelling))
		}
	}
	if err := cmp.Or(checkTagKeys(f.Tag), c.checkTags(), c.parseChoices()); err != nil {
		return nil, err
	}
	c.defaultValue, err = c.defaultCell()
	if err != nil {
		return nil, err
	}
	return c, c.checkZero()
}

func typeOf(t reflect.Type) Type {
	switch t {
	case reflect.TypeFor[Row]():
		return TypeObject
	case reflect.TypeFor[Seconds]():
		return TypeSeconds
	case reflect.TypeFor[geom.Vec3]():
		return TypeVector
	case reflect.TypeFor[geom.Quat]():
		return TypeRotation
	case reflect.TypeFor[Color]():
		return TypeColor
	case reflect.TypeFor[NumberOrVector]():
		return TypeNumber
	}
	switch kind := t.Kind(); {
	case kind == reflect.Float64 || kind == reflect.Float32:
		return TypeNumber
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return TypeInteger
	case kind == reflect.Bool:
		return TypeBool
	case kind == reflect.String:
		return TypeText
	}
	return ""
}

func (c *columnSpec) hasOption(option string) bool { return slices.Contains(c.options, option) }

func (c *columnSpec) isSortKey() bool { return c.hasOption("key") || c.hasOption("order") }

// defaultCell returns the cell that the default tag gives, or else the type's zero.
func (c *columnSpec) defaultCell() (Column, error) {
	if c.Default != "" {
		cell, _, err := c.read(table.FromCell("its default tag", c.Name, c.Default))
		if err == nil {
			if problem := c.validate(&cell, 0); problem != nil {
				err = problem.At("its default tag")
			}
		}
		return cell, err
	}
	cell := Column{Name: c.Name, Type: c.Type}
	switch c.Type {
	case TypeInteger:
		cell.Ints = []int64{0}
	case TypeObject:
		cell.Ints = []int64{int64(NoRow)}
		cell.Texts = []string{""}
	case TypeBool:
		cell.Bools = []bool{false}
	case TypeText:
		cell.Texts = []string{""}
	case TypeRotation:
		cell.Floats = []float64{0, 0, 0, 1}
	default:
		cell.Floats = make([]float64, c.Type.Width())
	}
	return cell, nil
}

// intRange returns what the Go type of an integer column can hold. A plain int
// holds 32 bits, so that a scene means the same on every machine.
func (c *columnSpec) intRange() (lo, hi int64) {
	bits := c.goType.Bits()
	if kind := c.goType.Kind(); kind == reflect.Int || kind == reflect.Uint {
		bits = 32
	}
	if c.goType.Kind() >= reflect.Uint {
		return 0, math.MaxInt64 >> max(63-bits, 0)
	}
	return math.MinInt64 >> (64 - bits), math.MaxInt64 >> (64 - bits)
}

func (s schema) find(name string) *columnSpec {
	for _, c := range s {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// infos describes the columns that are stored.
func (s schema) infos() []ColumnInfo {
	var infos []ColumnInfo
	for _, c := range s {
		if !c.hasOption("skip") {
			infos = append(infos, c.ColumnInfo)
		}
	}
	return infos
}

// columnNames returns every column name that the schema reads, for suggestions.
func (s schema) columnNames() []string {
	var names []string
	for _, c := range s {
		if c.hasOption("skip") || c.Runtime || c.Hidden {
			continue
		}
		names = append(append(names, c.Name), c.Aliases...)
		for _, part := range c.want().Parts {
			names = append(names, c.Name+"_"+part)
		}
		if c.Type == TypeRotation {
			names = append(names, c.degrees().Name)
		}
	}
	return names
}
