package mesh

import (
	"bytes"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/lsd/lsd/internal/formats/vertices"
	"github.com/lsd/lsd/internal/formats/xmltree"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

const exportAgain = "export the mesh again, or convert it to STL or OBJ"

// colladaID names an element that others can refer to. An id should be unique in its
// file, but exporters often give a node the id of its geometry, so the kind counts too.
type colladaID struct{ kind, id string }

// colladaReader parses COLLADA 1.4 and 1.5. It reads each node and geometry once, however
// many instances it has, and makes the copies only when it knows them to be within the limits.
type colladaReader struct {
	name       string
	unit       float64 // in metres
	byID       map[colladaID][]*xmltree.Element
	nodes      map[*xmltree.Element]*colladaNode // nil for a node that is still being read
	geometries map[*xmltree.Element]*Mesh
	budget     int64 // what is left of the file's cuttingBudget
}

// upright says how to turn a COLLADA file. Its zero value keeps the file's axes.
type upright struct {
	from string    // X_UP, Y_UP or Z_UP, in place of what the file declares; or empty
	to   geom.Axis // the scene's up axis
}

// readCOLLADA reads the scene of a COLLADA file as one mesh, in metres.
func readCOLLADA(name string, data []byte, up upright) (*Mesh, error) {
	text, err := decode(name, data)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(text) { // exporters write authors, materials and the paths of images in the system's code page
		text = bytes.ToValidUTF8(text, []byte("?"))
	}
	root, err := xmltree.Parse(name, text)
	if err != nil {
		return nil, err
	}
	r := colladaReader{
		name: name, budget: cuttingBudget, byID: map[colladaID][]*xmltree.Element{},
		nodes: map[*xmltree.Element]*colladaNode{}, geometries: map[*xmltree.Element]*Mesh{},
	}
	if root.Name != "COLLADA" {
		return nil, r.fault(root, "expected <COLLADA>, found <%s>", root.Name).Hintf("check that the file is the mesh itself, and not a page about it")
	}
	r.index(root)
	r.unit, err = r.readUnit(root, 1)
	if err != nil {
		return nil, err
	}
	turn, err := r.readUpAxis(root.Child("asset").Child("up_axis"), up)
	if err != nil {
		return nil, err
	}
	scene, err := r.readScene(root)
	if err != nil {
		return nil, err
	}
	m := &Mesh{Vertices: make([]geom.Vec3, 0, scene.vertices), Triangles: make([][3]int32, 0, scene.triangles)}
	scene.addTo(m, turn.mul(scaling(geom.Vec3{X: r.unit, Y: r.unit, Z: r.unit})))
	for _, v := range m.Vertices {
		if !vertices.IsFinite(v) {
			return nil, fault.New(fault.Scene, "the transforms take a vertex beyond the range of a number").At(name).Hintf("check the unit and the nodes' scales")
		}
	}
	return m, nil
}

// fault returns a fault at an element's line.
func (r *colladaReader) fault(e *xmltree.Element, format string, args ...any) *fault.Error {
	return fault.New(fault.Scene, format, args...).At(r.place(e)).Hintf(exportAgain)
}

func (r *colladaReader) place(e *xmltree.Element) string { return fmt.Sprintf("%s:%d", r.name, e.Line) }

func (r *colladaReader) index(e *xmltree.Element) {
	if e.Name == "node" || e.Name == "geometry" || e.Name == "visual_scene" {
		key := colladaID{e.Name, e.Attr("id")}
		r.byID[key] = append(r.byID[key], e)
	}
	for _, child := range e.Children {
		r.index(child)
	}
}

// instanced returns the element that an instance_node, an instance_geometry or an
// instance_visual_scene refers to.
func (r *colladaReader) instanced(instance *xmltree.Element) (*xmltree.Element, error) {
	kind, address := strings.TrimPrefix(instance.Name, "instance_"), instance.Attr("url")
	id := strings.TrimPrefix(address, "#")
	found := r.byID[colladaID{kind, id}]
	if unescaped, err := url.PathUnescape(id); err == nil && found == nil {
		found = r.byID[colladaID{kind, unescaped}]
	}
	switch {
	case id == "":
		return nil, r.fault(instance, "<%s> has no url", instance.Name)
	case found == nil && strings.Index(address, "#") > 0:
		return nil, r.fault(instance, "%q is in another file, which is not read", address).Hintf("export the model as a single file")
	case found == nil:
		return nil, r.fault(instance, "there is no <%s> with the id %q", kind, id)
	case len(found) > 1:
		return nil, r.fault(instance, "the id %q names a <%s> on line %d and another on line %d", id, kind, found[0].Line, found[1].Line).Hintf("give each its own id")
	}
	return found[0], nil
}

// readUnit returns the length in metres of the unit that an element's asset declares, or else inherited.
func (r *colladaReader) readUnit(e *xmltree.Element, inherited float64) (float64, error) {
	unit := e.Child("asset").Child("unit")
	if unit.Attr("meter") == "" {
		return inherited, nil
	}
	at := lineReader{name: r.name, line: unit.Line}
	metres, err := at.number([]byte(unit.Attr("meter")))
	if err == nil && metres <= 0 {
		return 0, r.fault(unit, "expected a unit longer than 0 m, found %v", metres).Hintf(`write meter="0.001" for millimetres`)
	}
	return metres, err
}

// checkUnit refuses a part with a unit of its own. The standard allows that, but the usual
// tools ignore it, so there is no telling which size its author saw.
func (r *colladaReader) checkUnit(part *xmltree.Element) error {
	unit, err := r.readUnit(part, r.unit)
	if err == nil && unit != r.unit {
		return r.fault(part, "the <%s> has a unit of %v m, and the file one of %v m", part.Name, unit, r.unit).Hintf("export the whole model in one unit")
	}
	return err
}

// readUpAxis returns the rotation that stands the file upright.
func (r *colladaReader) readUpAxis(e *xmltree.Element, up upright) (affine, error) {
	if up.to == "" {
		return identity(), nil
	}
	if up.from == "" && e != nil {
		up.from = string(bytes.TrimSpace(e.Text))
	}
	turn, known := toYUp(up.from)
	if !known {
		return affine{}, r.fault(e, "expected X_UP, Y_UP or Z_UP, found %s", quote([]byte(up.from))).Hintf("write the axis that points up in the model")
	}
	if up.to == geom.UpY {
		return turn, nil
	}
	return affine{axes: [3]geom.Vec3{{X: 1}, {Z: 1}, {Y: -1}}}.mul(turn), nil
}

// toYUp returns the rotation from one of COLLADA's up axes to y, which is its default.
func toYUp(axis string) (turn affine, known bool) {
	switch strings.ToUpper(axis) {
	case "Y_UP", "":
		return identity(), true
	case "X_UP":
		return affine{axes: [3]geom.Vec3{{Y: 1}, {X: -1}, {Z: 1}}}, true
	case "Z_UP":
		return affine{axes: [3]geom.Vec3{{X: 1}, {Z: -1}, {Y: 1}}}, true
	}
	return affine{}, false
}

// readList parses the words of an element's text. A missing element has none.
func readList[T any](name string, e *xmltree.Element, parse func(*lineReader, []byte) (T, error)) ([]T, error) {
	if e == nil {
		return nil, nil
	}
	var list []T
	lines := lineReader{name: name, rest: e.Text, line: e.TextLine - 1}
	for line, ok := lines.nextLine(); ok; line, ok = lines.nextLine() {
		for word := range bytes.FieldsSeq(line) {
			if len(list) == maxListNumbers {
				return nil, lines.exceeded("numbers in a list", maxListNumbers)
			}
			value, err := parse(&lines, word)
			if err != nil {
				return nil, err
			}
			list = append(list, value)
		}
	}
	return list, nil
}
