package program

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
)

// valueDecl is what a field and a table's column have in common.
type valueDecl struct {
	Name  string   `json:"name"`
	Type  ecs.Kind `json:"type"`
	Shape []int    `json:"shape"`
	Unit  string   `json:"unit"`
	Step  float64  `json:"step"`

	scalars int // in one value
	size    int // of one value, in bytes
	offset  int // in bytes: of a field in a tick, or of a column in a row
}

type fieldDecl struct {
	valueDecl
	First        int    `json:"first"`
	Count        *int   `json:"count"` // nil for a field of the world
	System       string `json:"system"`
	SolverMemory bool   `json:"solver_memory"`

	ofScene bool // it is one of the scene's own fields, such as position
}

type tableDecl struct {
	Name    string      `json:"name"`
	Key     string      `json:"key"`
	Columns []valueDecl `json:"columns"`
	System  string      `json:"system"`
	look

	rowBytes int
	key      *valueDecl
}

func (v *valueDecl) isInteger() bool {
	return v.Type != ecs.Bool && v.Type != ecs.Float32 && v.Type != ecs.Float64
}

func (v *valueDecl) info() scene.Info { return scene.Info{Unit: v.Unit, Step: v.Step} }

// measure checks the declaration and counts its scalars, of which there may be at most limit.
func (v *valueDecl) measure(limit int) error {
	switch {
	case v.Type.Size() == 0:
		return fmt.Errorf("type: expected bool, or an int, uint or float with its bits, found %q", v.Type)
	case v.Step < 0 || v.Step > 0 && !v.isInteger():
		return errors.New("a step is above 0, and only an integer has one")
	}
	v.scalars = 1
	for _, n := range v.Shape {
		switch {
		case n < 0:
			return fmt.Errorf("its shape is %v", v.Shape)
		case n > limit || int64(n)*int64(v.scalars) > int64(limit):
			return fmt.Errorf("its shape %v is %w of %d scalars", v.Shape, errPastLimit, limit)
		}
		v.scalars *= n
	}
	v.size = v.scalars * v.Type.Size()
	return checkName(v.Name)
}

// parts returns the layout of one value. Its parts are named as expressions and reports name those
// of a vector, a rotation and a colour, and otherwise by their index.
func (v *valueDecl) parts() ecs.Layout {
	if len(v.Shape) == 0 {
		return ecs.Layout{{Kind: v.Type}}
	}
	letters := ""
	switch {
	case len(v.Shape) > 1:
	case v.scalars == 3, v.scalars == 2 && v.Name == "position", v.scalars == 4 && v.Name == "rotation":
		letters = "xyzw"
	case v.scalars == 4 && v.Name == "color":
		letters = "rgba"
	}
	layout := make(ecs.Layout, v.scalars)
	for i := range layout {
		layout[i] = ecs.Part{Name: strconv.Itoa(i), Kind: v.Type}
		if letters != "" {
			layout[i].Name = letters[i : i+1]
		}
	}
	return layout
}

// values returns how many values a tick holds for the field.
func (f *fieldDecl) values() int {
	if f.Count == nil {
		return 1
	}
	return *f.Count
}

// in returns the field's part of a tick.
func (f *fieldDecl) in(tick []byte) []byte { return tick[f.offset:][:f.values()*f.size] }

// layOutFields checks the fields, and gives each its place in a tick.
func (d *declarations) layOutFields() error {
	d.fieldsByName = map[string][]*fieldDecl{}
	for i := range d.Fields {
		f := &d.Fields[i]
		err := d.checkField(f)
		for _, other := range d.fieldsByName[f.Name] {
			err = cmp.Or(err, f.checkBeside(other))
		}
		d.fieldsByName[f.Name] = append(d.fieldsByName[f.Name], f)
		if err != nil {
			return fmt.Errorf("field %q: %w", f.Name, err)
		}
		f.offset = d.fixedBytes
		if int64(f.offset)+int64(f.values())*int64(f.size) > maxStateBytes {
			return fmt.Errorf("the fields are %w of %d bytes", errPastLimit, maxStateBytes)
		}
		d.fixedBytes += f.values() * f.size
	}
	return nil
}

func (d *declarations) checkField(f *fieldDecl) error {
	if f.Count == nil {
		if f.First != 0 {
			return errors.New("it has a first object and no count")
		}
		return cmp.Or(f.measure(scene.MaxRows), checkSubsystem(f.System))
	}
	if f.First < 0 || *f.Count < 0 || *f.Count > len(d.Objects)-f.First {
		return fmt.Errorf("it is of %d objects from index %d, and there are %d objects", *f.Count, f.First, len(d.Objects))
	}
	if err := cmp.Or(f.measure(maxScalars), checkSubsystem(f.System)); err != nil {
		return err
	}
	if int64(len(d.Objects))*int64(f.size) > maxStateBytes { // a world keeps a row for every object
		return fmt.Errorf("a value for each of the %d objects would be %w of %d bytes", len(d.Objects), errPastLimit, maxStateBytes)
	}
	f.ofScene = sceneFieldShapes(f.Name) != nil
	return checkSceneField(f)
}

// checkBeside checks that two fields with one name are of different objects, and agree in all else.
func (f *fieldDecl) checkBeside(other *fieldDecl) error {
	switch {
	case f.Count == nil || other.Count == nil:
		return errors.New("it is declared twice")
	case max(f.First, other.First) < min(f.First+*f.Count, other.First+*other.Count):
		return errors.New("it is declared twice for one object")
	case f.System != other.System:
		return errors.New("it has another system for other objects")
	case f.ofScene: // each is converted by itself
		return nil
	case f.Type != other.Type || !slices.Equal(f.Shape, other.Shape) || f.Unit != other.Unit || f.Step != other.Step ||
		f.SolverMemory != other.SolverMemory:
		return errors.New("it has another type, shape, unit, step or solver_memory for other objects")
	}
	return nil
}

// layOutTables checks the tables, and gives each column its place in a row.
func (d *declarations) layOutTables() error {
	for i := range d.Tables {
		t := &d.Tables[i]
		if err := cmp.Or(t.layOut(), t.check(), checkSubsystem(t.System)); err != nil {
			return fmt.Errorf("table %q: %w", t.Name, err)
		}
	}
	return nil
}

func (t *tableDecl) layOut() error {
	scalars, names := 0, map[string]bool{}
	for i := range t.Columns {
		c := &t.Columns[i]
		if err := c.measure(maxScalars); err != nil {
			return fmt.Errorf("column %q: %w", c.Name, err)
		}
		if names[c.Name] {
			return fmt.Errorf("the column %s is declared twice", c.Name)
		}
		names[c.Name] = true
		scalars += c.scalars
		if scalars > maxScalars {
			return fmt.Errorf("its row is %w of %d scalars", errPastLimit, maxScalars)
		}
		c.offset = t.rowBytes
		t.rowBytes += c.size
		if c.Name == t.Key && c.isInteger() && len(c.Shape) == 0 {
			t.key = c
		}
	}
	if t.key == nil {
		return fmt.Errorf("key: expected the name of an integer column with no shape, found %q", t.Key)
	}
	return nil
}
