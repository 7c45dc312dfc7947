package mesh_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
)

// The unit square in each kind of primitive.
const (
	vertexInput    = `<input semantic="VERTEX" source="#v" offset="0"/>`
	triangles      = `<triangles count="2">` + vertexInput + `<p>0 1 2 0 2 3</p></triangles>`
	polylist       = `<polylist count="1">` + vertexInput + `<vcount>4</vcount><p>0 1 2 3</p></polylist>`
	polygons       = `<polygons count="2">` + vertexInput + `<p>0 1 2</p><p>0 2 3</p></polygons>`
	strip          = `<tristrips count="1">` + vertexInput + `<p>1 2 0 3</p></tristrips>`
	fan            = `<trifans count="1">` + vertexInput + `<p>0 1 2 3</p></trifans>`
	squareInstance = `<instance_geometry url="#square"/>`
)

// dae returns a file in which the asset is on line 2, the array on 4, the accessor on 5, the
// primitives on 7, the library of nodes on 8 and the scene's nodes on 9.
func dae(asset, primitives, library, nodes string) string {
	return `<?xml version="1.0" encoding="utf-8"?><COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset>` + asset + `</asset>
<library_geometries><geometry id="square"><mesh><source id="xyz">
<float_array id="a" count="12">0 0 0 1 0 0 1 1 0 0 1 0</float_array><technique_common>
<accessor source="#a" count="4" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
</technique_common></source><vertices id="v"><input semantic="POSITION" source="#xyz"/></vertices>
` + primitives + `</mesh></geometry></library_geometries>
<library_nodes>` + library + `</library_nodes>
<library_visual_scenes><visual_scene id="other"/><visual_scene id="main">` + nodes + `</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#main"/></scene></COLLADA>`
}

func squareDAE(primitives string) string {
	return dae("", primitives, "", `<node id="square">`+squareInstance+`</node>`)
}

// instancedDAE has a node "part" in its library: the square, 1 along x.
func instancedDAE(nodes string) string {
	return dae("", triangles, `<node id="part"><translate>1 0 0</translate>`+squareInstance+`</node>`, nodes)
}

// chainDAE has levels of nodes that each hold some instances of the next. The last holds leaf.
func chainDAE(levels, instances int, primitives, leaf string) string {
	var library strings.Builder
	for i := range levels {
		fmt.Fprintf(&library, `<node id="n%d">%s</node>`, i, strings.Repeat(fmt.Sprintf(`<instance_node url="#n%d"/>`, i+1), instances))
	}
	fmt.Fprintf(&library, `<node id="n%d">%s</node>`, levels, leaf)
	return dae("", primitives, library.String(), `<instance_node url="#n0"/>`)
}

func doublingDAE(levels int, leaf string) string { return chainDAE(levels, 2, triangles, leaf) }

func edited(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func TestEveryFormOfACOLLADASquare(t *testing.T) {
	plain := squareDAE(triangles)
	for name, content := range map[string]string{
		"triangles.dae": plain,
		"CAPITALS.DAE":  plain,
		"no extension":  plain,
		"polylist.dae":  squareDAE(polylist),
		"polygons.dae":  squareDAE(polygons),
		"fan.dae":       squareDAE(fan),
		"empty.dae":     squareDAE(`<triangles count="0"/>` + triangles),
		"offsets.dae": squareDAE(`<polylist count="2"><input semantic="NORMAL" offset="0"/><input semantic="VERTEX" offset="1"/>
			<input semantic="TEXCOORD" offset="2"/><input semantic="COLOR" offset="2"/><vcount>2 4</vcount><p>9 0 -1 9 1 -1  9 0 -1 9 1 -1 9 2 -1 9 3 -1</p></polylist>`),
		"lines.dae": edited(squareDAE(`<lines count="1">`+vertexInput+`<p>0 1</p></lines>`+triangles),
			">0 0 0", ">7 NaN 7 0 0 0", `count="4"`, `count="5"`, "0 1 2 0 2 3", "1 2 3 1 3 4"),
		"stride.dae": edited(plain, "0 0 0 1 0 0 1 1 0 0 1 0", "7 7 0 7 0 0 7 1 7 0 0 7 1 7 1 0 7 0 7 1 0",
			`stride="3"`, `stride="5" offset="2"`, `<param name="Y"/>`, `<param/><param name="Y"/>`),
		"no scene.dae":     strings.Split(plain, "<library_nodes>")[0] + "</COLLADA>",
		"first scene.dae":  edited(plain, `<visual_scene id="other"/>`, "", `<instance_visual_scene url="#main"/>`, ""),
		"escaped.dae":      edited(plain, `id="square"`, `id="a square"`, "#square", "#a%20square"),
		"millimetres.dae":  edited(dae(`<unit meter="0.001"/>`, triangles, "", squareInstance), "0 0 0 1 0 0 1 1 0 0 1 0", "0 0 0 1e3 0 0 1000 1000 0 0 1000 0"),
		"z up.dae":         dae(`<up_axis>Z_UP</up_axis>`, triangles, "", squareInstance),
		"no rotation.dae":  dae("", triangles, "", `<node><rotate>0 0 0 0</rotate>`+squareInstance+`</node>`),
		"windows.dae":      "\ufeff" + edited(plain, "\n", "\r\n", "1 1 0", "1\r\n1\t0"),
		"utf16.dae":        utf16LE(edited(plain, "utf-8", "UTF-16")),
		"latin1.dae":       edited(plain, "utf-8", "ISO-8859-1", "square", "W\xfcrfel"),
		"code page.dae":    edited(plain, "<asset>", "<asset><author>M\xfcller</author>"),
		"japanese.dae":     edited(plain, "utf-8", "Shift_JIS"),
		"camera.dae":       dae("", triangles, "", `<node><translate>NaN 0 0</translate><skew/></node>`+squareInstance),
		"deepest.dae":      chainDAE(511, 1, triangles, squareInstance),
		"with comment.dae": edited(plain, "1 1 0", "1 <!-- y --> 1 0"),
	} {
		if got, err := mesh.Read(name, []byte(content)); err != nil || !reflect.DeepEqual(got, square()) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

// expectSquares checks the third corner of each square of a mesh, and the direction in which all its triangles face.
func expectSquares(t *testing.T, name string, m *mesh.Mesh, facing geom.Vec3, corners ...geom.Vec3) {
	t.Helper()
	if len(m.Triangles) != 2*len(corners) {
		t.Fatalf("%s: got %d triangles for %d squares", name, len(m.Triangles), len(corners))
	}
	for i, triangle := range m.Triangles {
		a, b, c := m.Vertices[triangle[0]], m.Vertices[triangle[1]], m.Vertices[triangle[2]]
		normal, corner := b.Sub(a).Cross(c.Sub(a)).Unit(), m.Vertices[i/2*4+2]
		if normal.Sub(facing).Len() > 1e-12 || corner.Sub(corners[i/2]).Len() > 1e-12 || int(triangle[0])/4 != i/2 {
			t.Errorf("%s: triangle %d, %v, faces %v with a corner at %v; want %v and %v", name, i, triangle, normal, corner, facing, corners[i/2])
		}
	}
}

func TestCOLLADANodesPlaceTheirInstances(t *testing.T) {
	const part = `<instance_node url="#part"/>` // its third corner is at (2, 1, 0), and it faces z
	z := geom.Vec3{Z: 1}
	for _, c := range []struct {
		nodes   string
		facing  geom.Vec3
		corners []geom.Vec3
	}{
		{part + `<node>` + part + `<translate>0 0 5</translate></node>`, z, []geom.Vec3{{X: 2, Y: 1}, {X: 2, Y: 1, Z: 5}}},
		{`<node><translate>10 0 0</translate><rotate>0 0 2 90</rotate><scale>2 3 1</scale>` + part + `</node>`, z, []geom.Vec3{{X: 7, Y: 4}}},
		{`<node><rotate>1 0 0 90</rotate><node><translate>0 1 0</translate>` + part + `</node></node>`, geom.Vec3{Y: -1}, []geom.Vec3{{X: 2, Z: 2}}},
		{`<node><matrix>1 2 0 10  0 1 0 20  0 0 1 30  0 0 0 1</matrix>` + part + `</node>`, z, []geom.Vec3{{X: 14, Y: 21, Z: 30}}},
		{`<node><scale>-1 1 1</scale>` + part + `</node>`, z, []geom.Vec3{{X: -2, Y: 1}}},
		{`<node><lookat>5 0 0  0 0 0  0 0 1</lookat>` + part + `</node>`, geom.Vec3{X: 1}, []geom.Vec3{{X: 5, Y: 2, Z: 1}}},
	} {
		m, err := mesh.Read("a.dae", []byte(instancedDAE(c.nodes)))
		if err != nil {
			t.Fatal(err)
		}
		expectSquares(t, c.nodes, m, c.facing, c.corners...)
	}
}

func TestACOLLADAStripKeepsItsWinding(t *testing.T) {
	m, err := mesh.Read("a.dae", []byte(squareDAE(strip)))
	if err != nil {
		t.Fatal(err)
	}
	expectSquares(t, "strip", m, geom.Vec3{Z: 1}, geom.Vec3{X: 1, Y: 1})
}

func TestALibraryStandsCOLLADAUpright(t *testing.T) {
	// The third corner is at (2, 4, 6) m in the file. With X_UP, the standard has −y to the right and z towards the viewer.
	for _, c := range []struct {
		declared       string
		up             geom.Axis
		facing, corner geom.Vec3
	}{
		{"Z_UP", geom.UpZ, geom.Vec3{Z: 1}, geom.Vec3{X: 2, Y: 4, Z: 6}},
		{"Y_UP", geom.UpZ, geom.Vec3{Y: -1}, geom.Vec3{X: 2, Y: -6, Z: 4}},
		{"", geom.UpZ, geom.Vec3{Y: -1}, geom.Vec3{X: 2, Y: -6, Z: 4}},
		{"X_UP", geom.UpZ, geom.Vec3{Y: -1}, geom.Vec3{X: -4, Y: -6, Z: 2}},
		{" Z_UP\n", geom.UpY, geom.Vec3{Y: 1}, geom.Vec3{X: 2, Y: 6, Z: -4}},
		{"Y_UP", geom.UpY, geom.Vec3{Z: 1}, geom.Vec3{X: 2, Y: 4, Z: 6}},
	} {
		file := dae(`<unit meter="2"/><up_axis>`+c.declared+`</up_axis>`, triangles, "", `<node><translate>0 1 3</translate>`+squareInstance+`</node>`)
		m, err := mesh.NewLibrary(c.up, func(string) ([]byte, bool) { return []byte(file), true }).Mesh("a.dae")
		if err != nil {
			t.Fatal(err)
		}
		expectSquares(t, c.declared+" to "+string(c.up), m, c.facing, c.corner)
	}
}

func TestANameOverridesTheUpAxis(t *testing.T) {
	file := dae(`<up_axis>Y_UP</up_axis>`, triangles, "", squareInstance)
	library := mesh.NewLibrary(geom.UpZ, func(string) ([]byte, bool) { return []byte(file), true })
	if got, err := library.Mesh("a.dae#Z_UP"); err != nil || !reflect.DeepEqual(got, square()) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := library.Mesh("a.dae#Door"); err == nil || !strings.Contains(err.Error(), `found "Door"`) {
		t.Errorf("got %v for a node", err)
	}
}

func TestCOLLADAFaultsSayWhereAndWhat(t *testing.T) {
	plain := squareDAE(triangles)
	inNode := func(parts string) string { return instancedDAE("<node>" + parts + squareInstance + "</node>") }
	for _, c := range []struct{ content, want string }{
		{squareOBJ, ": expected XML, found no element"},
		{"<html></html>", ":1: expected <COLLADA>, found <html>"},
		{plain[:len(plain)-10], ":10: cannot read the XML: the file ends inside an element"},
		{plain + "\n<COLLADA/>", ":11: <COLLADA> follows the end"},
		{edited(plain, "</mesh>", "</mash>"), ":7: cannot read the XML: element <mesh> closed by </mash>"},
		{edited(plain, "utf-8", "Klingon"), `:1: cannot read the XML: opening charset "Klingon"`},
		{`<!DOCTYPE a [<!ENTITY b "c">]><COLLADA>&b;</COLLADA>`, ":1: cannot read the XML: invalid character entity &b;"},
		{dae(`<unit meter="0,01"/>`, triangles, "", ""), `:2: expected a finite number, found "0,01"`},
		{dae(`<unit meter="0"/>`, triangles, "", ""), ":2: expected a unit longer than 0 m"},
		{dae(`<up_axis>Z</up_axis>`, triangles, "", ""), `:2: expected X_UP, Y_UP or Z_UP, found "Z"`},
		{dae("", triangles, "", ""), ": the file has no faces"},
		{edited(plain, "1 1 0", "1\n\nN 0"), `:6: expected a finite number, found "N"`},
		{edited(plain, "1 1 0", "1 NaN 0"), `:7: a face uses vertex 2, whose coordinates are not finite`},
		{edited(plain, "0 0 1 0<", "0 0 1<"), ":5: 4 vertices take 12 numbers, and the array has 11"},
		{edited(plain, `stride="3"`, `stride="0"`), ":5: expected a stride of at least 3"},
		{edited(plain, `count="4"`, `count="-4"`), ":5: count: expected a whole number"},
		{edited(plain, `<param name="Z"/>`, ""), ":5: expected params for X, Y and Z"},
		{edited(plain, "#xyz", "#abc"), `:6: the mesh has no <source> with the id "abc"`},
		{edited(plain, "POSITION", "NORMAL"), ":3: the mesh has no <vertices> with a POSITION input"},
		{edited(plain, "float_array", "int_array"), ":3: expected a <float_array>"},
		{edited(plain, "mesh>", "brep>"), `:3: the geometry "square" has no <mesh>`},
		{edited(plain, "VERTEX", "NORMAL"), ":7: <triangles> has no VERTEX input"},
		{edited(plain, "0 2 3<", "0 2 4<"), ":7: a face uses vertex 4, and the mesh has 4"},
		{edited(plain, "0 2 3<", "0 2 -1<"), ":7: a face uses vertex -1"},
		{edited(plain, "0 2 3<", "0 2 3.5<"), `:7: expected a whole number, found "3.5"`},
		{edited(plain, "0 2 3<", "0 2<"), ":7: face 2 should have 3 corners, and 2 are left"},
		{edited(plain, " 0 2 3<", "<"), ":7: <triangles> counts 2 faces, and has 1"},
		{edited(plain, `offset="0"`, `offset="3"`), ":7: expected 4 indices for each corner, found 6"},
		{squareDAE(edited(polylist, ">4<", ">3<")), ":7: <p> has 1 more corners"},
		{squareDAE(edited(polygons, "<p>0 1 2</p>", "<ph/>")), ":7: polygons with holes"},
		{inNode(`<instance_node url="#port"/>`), `:9: there is no <node> with the id "port"`},
		{inNode(`<instance_node/>`), ":9: <instance_node> has no url"},
		{inNode(`<instance_node url="b.dae#part"/>`), `:9: "b.dae#part" is in another file`},
		{inNode(`<node id="part"/><instance_node url="#part"/>`), `:9: the id "part" names a <node> on line 8 and another on line 9`},
		{inNode(`<instance_controller url="#skin"/>`), ":9: skinned and morphed"},
		{inNode(`<skew>45 0 1 0 1 0 0</skew>`), ":9: <skew> is not read"},
		{inNode(`<asset><unit meter="2"/></asset>`), ":9: the <node> has a unit of 2 m, and the file one of 1 m"},
		{inNode(`<translate>1 2</translate>`), ":9: expected 3 numbers in <translate>, found 2"},
		{inNode(`<rotate>0 0 0 90</rotate>`), ":9: the rotation of 90 degrees has no axis"},
		{inNode(`<matrix>1 0 0 0 0 1 0 0 0 0 1 0 5 0 0 1</matrix>`), ":9: expected a matrix that ends in 0 0 0 1"},
		{inNode(`<scale>1e200 1 1</scale><scale>1e200 1 1</scale>`), ": the transforms take a vertex beyond"},
		{doublingDAE(3, `<instance_node url="#n1"/>`), `:8: the node "n1" contains an instance of itself`},
	} {
		expectCOLLADAFault(t, c.content, fault.Scene, c.want)
	}
}

func TestCOLLADALimits(t *testing.T) {
	tooDeepLater := edited(chainDAE(512, 1, triangles, ""), `"main">`, `"main"><instance_node url="#n300"/>`)
	for _, c := range []struct{ content, want string }{
		{doublingDAE(100, ""), ":8: more than the limit of 1048576 instances"},
		{chainDAE(17, 2, strings.Repeat(triangles, 100), squareInstance), ":8: more than the limit of 16777216 triangles"},
		{chainDAE(512, 1, triangles, squareInstance), ":8: more than the limit of 512 levels"},
		{tooDeepLater, ":8: more than the limit of 512 levels"},
		{strings.Repeat("<node>", 1025), ":1: more than the limit of 1024 nested"},
	} {
		expectCOLLADAFault(t, c.content, fault.Limit, c.want)
	}
}

func expectCOLLADAFault(t *testing.T, content string, code fault.Code, want string) {
	t.Helper()
	_, err := mesh.NewLibrary(geom.UpZ, func(string) ([]byte, bool) { return []byte(content), true }).Mesh("a.dae")
	var f *fault.Error
	if !errors.As(err, &f) || f.Code != code || f.Hint == "" || !strings.HasPrefix(err.Error(), "a.dae"+want) {
		t.Errorf("got %v, want a fault of kind %v with a hint that starts %q", err, code, "a.dae"+want)
	}
}
