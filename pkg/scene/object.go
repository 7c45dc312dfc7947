package scene

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/lsd/lsd/pkg/geom"
)

// Color is red, green, blue (sRGB) and opacity, each from 0 to 1.
type Color struct{ R, G, B, A float32 }

// Object is one row of an objects table, as authored.
type Object struct {
	OID      string    `lsd:"oid,key"`
	Name     string    `lsd:"name"`
	Position geom.Vec3 `lsd:"position" parts:"x y z" unit:"m"`
	Rotation geom.Quat `lsd:"rotation" alias:"orientation" parts:"qx qy qz qw"`
	Scale    geom.Vec3 `lsd:"scale,uniform" default:"1"`
	Mesh     string    `lsd:"mesh" default:"box"`
	Color    Color     `lsd:"color" alias:"colour" default:"#b8bcc4"`
	Shader   string    `lsd:"shader" default:"lsd-shader/standard"`
	Enabled  bool      `lsd:"enabled" default:"true"`
}

// objectColumns returns the names and types of an objects table's columns, in the order of [Object].
func objectColumns() []Column {
	return []Column{
		{Name: "oid", Type: TypeText}, {Name: "name", Type: TypeText},
		{Name: "position", Type: TypeVector}, {Name: "rotation", Type: TypeRotation}, {Name: "scale", Type: TypeVector},
		{Name: "mesh", Type: TypeText}, {Name: "color", Type: TypeColor}, {Name: "shader", Type: TypeText},
		{Name: "enabled", Type: TypeBool},
	}
}

func checkObjects(d *Data) error {
	if err := d.check(0); err != nil {
		return err
	}
	for i, want := range objectColumns() {
		if i >= len(d.Columns) || d.Columns[i].Name != want.Name || d.Columns[i].Type != want.Type || slices.Contains(d.Columns[i].Set, false) {
			return fmt.Errorf("its objects lack the %s column %q", want.Type, want.Name)
		}
	}
	oids := d.Column("oid")
	if d.Rows > 0 && oids.Text(0) == "" {
		return errors.New("an oid is empty")
	}
	for i := 1; i < d.Rows; i++ {
		if compareOIDs(oids.Text(i-1), oids.Text(i)) >= 0 {
			return fmt.Errorf("oid %q is repeated or out of order", oids.Text(i))
		}
	}
	return nil
}

// Object returns an object as it was authored, with the defaults filled in.
func (b *Bundle) Object(row Row) Object {
	m := b.MemberOf(row)
	c, i := m.Objects.Columns, int(row-m.first)
	return Object{
		OID: c[0].Text(i), Name: c[1].Text(i),
		Position: vecOf(c[2].Numbers(i)), Rotation: quatOf(c[3].Numbers(i)), Scale: vecOf(c[4].Numbers(i)),
		Mesh: c[5].Text(i), Color: colorOf(c[6].Numbers(i)), Shader: c[7].Text(i), Enabled: c[8].Bool(i),
	}
}

// meshes returns the distinct meshes in use, sorted.
func (b *Bundle) meshes() []string {
	used := map[string]bool{}
	for _, m := range b.Members {
		columns := []*Column{m.Objects.Column("mesh")}
		if m.isRobot() {
			columns = append(columns, m.Table(shapesTable).Column("mesh"), m.Table(bodiesPort).Column(colliderMeshColumn))
		}
		for _, c := range slices.DeleteFunc(columns, func(c *Column) bool { return c == nil }) {
			for _, mesh := range c.Texts {
				used[mesh] = true
			}
		}
	}
	delete(used, "")
	return slices.Sorted(maps.Keys(used))
}

func vecOf(v []float64) geom.Vec3  { return geom.Vec3{X: v[0], Y: v[1], Z: v[2]} }
func quatOf(v []float64) geom.Quat { return geom.Quat{X: v[0], Y: v[1], Z: v[2], W: v[3]} }

func colorOf(v []float64) Color {
	return Color{R: float32(v[0]), G: float32(v[1]), B: float32(v[2]), A: float32(v[3])}
}

// DefaultObject returns an object with the given oid and every default.
func DefaultObject(oid string) Object {
	o, _ := Params[Object]().Of(&Member{}) // Object is well formed and requires nothing
	o.OID = oid
	return o
}

// ObjectsPort returns the port of the scene role, which lists objects.
func ObjectsPort() TablePort[Object] {
	const (
		shape  = "an object's form is its mesh: name box, sphere, capsule, cylinder, plane or a file in the mesh column"
		extent = "an object's size is its scale: every built-in mesh fills the unit cube, so give the full lengths in the scale column"
	)
	return Table[Object](objectsPort).Refusing(map[string]string{
		"shape": shape, "shape_kind": shape,
		"extent": extent, "ex": extent, "e0": extent, "extent_x": extent,
		"archetype": "a scene lists objects and nothing else: actors, cameras and lights go in members of their own",
	})
}
