package scene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// The tables of a member that say how things are drawn. No port reads them from a manifest.
const (
	shapesTable   = "shapes"
	entitiesTable = "entities"
)

// addedObjects checks what a program added to a source, and embeds its meshes. It returns the
// objects, and leaves the shapes and the entities with the member.
func (b *builder) addedObjects(o *memberDecl, src *Source, meshes *meshFolder) (*Data, error) {
	for _, list := range [][]Object{src.objects, src.shapes, src.entities} {
		for i := range list {
			if err := b.checkAddedObject(&list[i], meshes); err != nil {
				return nil, err
			}
		}
	}
	o.shapes, o.entities = src.shapes, src.entities
	if src.objects == nil {
		return nil, nil
	}
	d := objectData(src.objects)
	if err := checkObjects(d); err != nil {
		return nil, fault.From(fmt.Errorf("the objects that %s adds: %w", o.ID, err), fault.Scene).
			Hintf("each needs its own name and finite values")
	}
	return d, nil
}

// addDrawingTables gives a member its tables of shapes and of entities, once objects have their rows.
func (o *memberDecl) addDrawingTables() error {
	if len(o.shapes) > 0 {
		owners := Column{Name: "oid", Type: TypeObject}
		slices.SortStableFunc(o.shapes, func(a, b Object) int { return compareOIDs(a.OID, b.OID) })
		for _, shape := range o.shapes {
			row, found := o.Row(shape.OID)
			if !found {
				return fault.New(fault.Scene, "%s adds a shape to %q, which is none of its objects", o.ID, shape.OID).At(o.place)
			}
			owners.Ints = append(owners.Ints, int64(row))
		}
		o.Tables = append(o.Tables, drawingTable(shapesTable, owners, o.shapes, "mesh", "position", "rotation", "scale", "color"))
	}
	if len(o.entities) > 0 {
		names := Column{Name: "name", Type: TypeText}
		for _, look := range o.entities {
			names.Texts = append(names.Texts, look.OID)
		}
		o.Tables = append(o.Tables, drawingTable(entitiesTable, names, o.entities, "mesh", "scale", "color"))
	}
	return nil
}

// drawingTable returns a table with a first column, and then the named columns of some objects.
func drawingTable(port string, first Column, objects []Object, names ...string) *Data {
	all, rows := columnsOf(objects)
	source := Data{Columns: all}
	d := &Data{Port: port, Rows: len(objects), Columns: []Column{first.selectRows(rows)}}
	for _, name := range names {
		d.Columns = append(d.Columns, source.Column(name).selectRows(rows))
	}
	return d
}

// authoredTables returns the member's tables that a manifest can name. A program makes its own again.
func (m *Member) authoredTables() []*Data {
	if m.Program != nil {
		return nil
	}
	return m.Tables
}

// objectData returns objects that were made in Go in canonical form.
func objectData(objects []Object) *Data {
	c, rows := columnsOf(objects)
	sortRows(rows, []*Column{&c[0]})
	d := &Data{Port: objectsPort, Rows: len(rows)}
	for i := range c {
		d.Columns = append(d.Columns, c[i].selectRows(rows))
	}
	return d
}

// columnsOf returns objects as the columns of [objectColumns], and the numbers of their rows.
func columnsOf(objects []Object) ([]Column, []int32) {
	c := objectColumns()
	rows := make([]int32, len(objects))
	vector := func(v geom.Vec3) []float64 { return []float64{v.X + 0, v.Y + 0, v.Z + 0} } // −0 + 0 is +0
	for i, o := range objects {
		rows[i] = int32(i)
		q := o.Rotation.Canonical()
		c[0].Texts = append(c[0].Texts, cmp.Or(o.OID, MintOID(o.Name, i)))
		c[1].Texts = append(c[1].Texts, o.Name)
		c[2].Floats = append(c[2].Floats, vector(o.Position)...)
		c[3].Floats = append(c[3].Floats, q.X, q.Y, q.Z, q.W)
		c[4].Floats = append(c[4].Floats, vector(o.Scale)...)
		c[5].Texts = append(c[5].Texts, o.Mesh)
		c[6].Floats = append(c[6].Floats, float64(o.Color.R), float64(o.Color.G), float64(o.Color.B), float64(o.Color.A))
		c[7].Texts = append(c[7].Texts, o.Shader)
		c[8].Bools = append(c[8].Bools, o.Enabled)
	}
	return c, rows
}
