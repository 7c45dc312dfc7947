package benchscenes

import (
	"encoding/csv"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/geom"
)

// Scene is a generated scene of several files.
type Scene struct {
	Ticks int      // the length of a run
	Files []string // alternates names and contents, as testscene.Build takes them

	manifest string // without an edition
}

// Manifest returns the scene's manifest in an edition, which chooses the version of physics.
func (s Scene) Manifest(edition int) string {
	return fmt.Sprintf("edition: %d\nticks: %d\n%s", edition, s.Ticks, s.manifest)
}

// row is the cells of a table's row, by their columns.
type row map[string]string

// with returns the row with more cells.
func (r row) with(more row) row {
	maps.Copy(r, more)
	return r
}

func number(x float64) string { return fmt.Sprint(x) }

func vector(v geom.Vec3) string { return fmt.Sprintf("[%v,%v,%v]", v.X, v.Y, v.Z) }

func at(x, y, z float64) row { return row{"position": vector(geom.Vec3{X: x, Y: y, Z: z})} }

// group is a member that holds objects.
type group struct {
	id, window string
	objects    []row
}

// builder collects the tables of a scene in which y is up, and gravity is 10 m/s².
type builder struct {
	groups                  []group // objects are added to the last
	bodies, joints, parents []row
	files                   []string
}

func newBuilder() *builder { return &builder{groups: []group{{id: "scene"}}} }

// add adds an object and its row in the bodies port. It returns the oid, which starts with the prefix.
func (b *builder) add(prefix, mesh string, object, body row) string {
	oid := fmt.Sprint(prefix, len(b.bodies))
	last := &b.groups[len(b.groups)-1]
	last.objects = append(last.objects, row{"oid": oid, "mesh": mesh}.with(object))
	b.bodies = append(b.bodies, row{"oid": oid}.with(body))
	return oid
}

func (b *builder) dynamic(mesh string, object, body row) string {
	return b.add("b", mesh, object, row{"body": "dynamic"}.with(body))
}

func (b *builder) static(mesh string, object, body row) string {
	return b.add("s", mesh, object, row{"body": "static"}.with(body))
}

// ground adds a box whose top is at the origin.
func (b *builder) ground(width float64) {
	b.static("box", at(0, -1, 0).with(row{"scale": vector(geom.Vec3{X: width, Y: 2, Z: width})}), nil)
}

// mesh adds an OBJ file, and returns its name.
func (b *builder) mesh(name string, points []geom.Vec3, triangles [][3]int) string {
	var text strings.Builder
	for _, p := range points {
		fmt.Fprintf(&text, "v %.7g %.7g %.7g\n", p.X, p.Y, p.Z)
	}
	for _, t := range triangles {
		fmt.Fprintf(&text, "f %d %d %d\n", t[0]+1, t[1]+1, t[2]+1)
	}
	b.files = append(b.files, name+".obj", text.String())
	return name + ".obj"
}

// hull adds a mesh that is only good for its convex hull: its triangles merely use every point.
func (b *builder) hull(name string, points []geom.Vec3) string {
	var triangles [][3]int
	for i := 2; i < len(points); i++ {
		triangles = append(triangles, [3]int{0, i - 1, i})
	}
	return b.mesh(name, points, triangles)
}

// surface adds a mesh that is a grid of cells, each of two triangles.
func (b *builder) surface(name string, rows, columns int, point func(i, j int) geom.Vec3) string {
	var points []geom.Vec3
	var triangles [][3]int
	for i := range rows + 1 {
		for j := range columns + 1 {
			if near, far := len(points), len(points)+columns+1; i < rows && j < columns {
				triangles = append(triangles, [3]int{near, near + 1, far + 1}, [3]int{far + 1, far, near})
			}
			points = append(points, point(i, j))
		}
	}
	return b.mesh(name, points, triangles)
}

// table adds a CSV file, and returns its name.
func (b *builder) table(name string, rows []row) string {
	used := row{}
	for _, r := range rows {
		maps.Copy(used, r)
	}
	columns := slices.Sorted(maps.Keys(used))
	records := [][]string{columns}
	for _, r := range rows {
		record := make([]string, len(columns))
		for i, column := range columns {
			record[i] = r[column]
		}
		records = append(records, record)
	}
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(records) // a strings.Builder cannot fail
	b.files = append(b.files, name+".csv", text.String())
	return name + ".csv"
}

// finish writes the tables and the manifest.
func (b *builder) finish(ticks int, sleep bool) Scene {
	var m strings.Builder
	m.WriteString("up_axis: y\nrate: 60\nsubsteps: 4\nmembers:\n")
	for _, g := range b.groups {
		fmt.Fprintf(&m, "- id: %s\n  objects: %s\n", g.id, b.table(g.id, g.objects))
		if g.window != "" {
			fmt.Fprintf(&m, "  window: {%s}\n", g.window)
		}
	}
	if b.parents != nil {
		fmt.Fprintf(&m, "- id: parts\n  parents: %s\n", b.table("parents", b.parents))
	}
	fmt.Fprintf(&m, "- id: physics\n  bodies: %s\n  params: {gravity: 10, sleep: %v}\n", b.table("bodies", b.bodies), sleep)
	if b.joints != nil {
		fmt.Fprintf(&m, "  joints: %s\n", b.table("joints", b.joints))
	}
	return Scene{Ticks: ticks, Files: b.files, manifest: m.String()}
}
