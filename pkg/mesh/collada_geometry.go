package mesh

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/formats/vertices"
	"github.com/lsd/lsd/internal/formats/xmltree"
	"github.com/lsd/lsd/pkg/geom"
)

// readGeometry returns the faces of a geometry, with only the vertices that they use.
func (r *colladaReader) readGeometry(e *xmltree.Element) (*Mesh, error) {
	if m := r.geometries[e]; m != nil {
		return m, nil
	}
	if err := r.checkUnit(e); err != nil {
		return nil, err
	}
	m, surface := &Mesh{}, e.Child("mesh")
	r.geometries[e] = m
	switch {
	case e.Child("spline") != nil: // a curve has no surface
		return m, nil
	case surface == nil:
		return nil, r.fault(e, "the geometry %q has no <mesh>", e.Attr("id")).Hintf("export the model as a polygon mesh")
	}
	for _, primitive := range surface.Children {
		isFaces := slices.Contains([]string{"triangles", "polylist", "polygons", "tristrips", "trifans"}, primitive.Name)
		if !isFaces || primitive.Attr("count") == "0" && primitive.Child("p") == nil {
			continue
		}
		if m.Vertices == nil {
			var err error
			m.Vertices, err = r.readPositions(surface)
			if err != nil {
				return nil, err
			}
		}
		if err := r.readPrimitive(m, primitive); err != nil {
			return nil, err
		}
	}
	m.dropUnusedVertices()
	return m, nil
}

// dropUnusedVertices drops the vertices of lines and points, which would enlarge a hull.
func (m *Mesh) dropUnusedVertices() {
	used := make([]bool, len(m.Vertices))
	for _, t := range m.Triangles {
		used[t[0]], used[t[1]], used[t[2]] = true, true, true
	}
	kept, renumbered := m.Vertices[:0], make([]int32, len(m.Vertices))
	for i, v := range m.Vertices {
		if used[i] {
			renumbered[i] = int32(len(kept))
			kept = append(kept, v)
		}
	}
	m.Vertices = kept
	for i, t := range m.Triangles {
		m.Triangles[i] = [3]int32{renumbered[t[0]], renumbered[t[1]], renumbered[t[2]]}
	}
}

// findInput returns an element's input with a semantic, or nil.
func findInput(e *xmltree.Element, semantic string) *xmltree.Element {
	for input := range e.Named("input") {
		if input.Attr("semantic") == semantic {
			return input
		}
	}
	return nil
}

// readPositions follows a mesh's vertices to their source, and reads its array.
func (r *colladaReader) readPositions(surface *xmltree.Element) ([]geom.Vec3, error) {
	input := findInput(surface.Child("vertices"), "POSITION")
	if input == nil {
		return nil, r.fault(surface, "the mesh has no <vertices> with a POSITION input")
	}
	id := strings.TrimPrefix(input.Attr("source"), "#")
	for source := range surface.Named("source") {
		accessor, array := source.Child("technique_common").Child("accessor"), source.Child("float_array")
		if source.Attr("id") != id {
			continue
		}
		if accessor == nil || array == nil {
			return nil, r.fault(source, "expected a <float_array> and an <accessor> in the source %q", id)
		}
		numbers, err := readList(r.name, array, (*lineReader).numberOrNaN)
		if err != nil {
			return nil, err
		}
		return r.readAccessor(accessor, numbers)
	}
	return nil, r.fault(input, "the mesh has no <source> with the id %q", id)
}

// readAccessor picks points out of an array of numbers.
func (r *colladaReader) readAccessor(accessor *xmltree.Element, numbers []float64) ([]geom.Vec3, error) {
	var columns []int // of x, y and z; a param without a name stands for a number to skip
	params := slices.Collect(accessor.Named("param"))
	for i, param := range params {
		if param.Attr("name") != "" {
			columns = append(columns, i)
		}
	}
	if len(columns) < 3 {
		return nil, r.fault(accessor, "expected params for X, Y and Z, found %d with a name", len(columns))
	}
	offset, err := r.wholeAttr(accessor, "offset", 0)
	if err != nil {
		return nil, err
	}
	stride, err := r.wholeAttr(accessor, "stride", len(params))
	if err != nil {
		return nil, err
	}
	if stride < len(params) {
		return nil, r.fault(accessor, "expected a stride of at least %d, found %d", len(params), stride)
	}
	count, err := r.wholeAttr(accessor, "count", len(numbers)/stride)
	if err != nil {
		return nil, err
	}
	if needed := int64(offset) + int64(count-1)*int64(stride) + int64(columns[2]) + 1; needed > int64(len(numbers)) {
		return nil, r.fault(accessor, "%d vertices take %d numbers, and the array has %d", count, needed, len(numbers))
	}
	points := make([]geom.Vec3, count)
	for i := range points {
		row := numbers[offset+i*stride:]
		points[i] = geom.Vec3{X: row[columns[0]], Y: row[columns[1]], Z: row[columns[2]]}
	}
	return points, nil
}

// wholeAttr parses an attribute that is a count or an offset.
func (r *colladaReader) wholeAttr(e *xmltree.Element, name string, fallback int) (int, error) {
	if e.Attr(name) == "" {
		return fallback, nil
	}
	n, err := strconv.ParseInt(e.Attr(name), 10, 32)
	if err != nil || n < 0 {
		return 0, r.fault(e, "%s: expected a whole number from 0, found %s", name, quote([]byte(e.Attr(name))))
	}
	return int(n), nil
}

// integer parses an index. Exporters write −1 for a corner with no texture coordinate, and some print that unsigned.
func (t *lineReader) integer(word []byte) (int32, error) {
	if string(word) == "4294967295" {
		return -1, nil
	}
	n, err := strconv.ParseInt(string(word), 10, 32)
	if err != nil {
		return 0, t.fault("expected a whole number, found %s", quote(word)).Hintf(exportAgain)
	}
	return int32(n), nil
}

// readCorners returns the vertex of each corner, for each <p> of a primitive. A corner has
// one index for each offset that the inputs use, such as those of normals.
func (r *colladaReader) readCorners(primitive *xmltree.Element, points []geom.Vec3) ([][]int32, error) {
	vertexInput := findInput(primitive, "VERTEX")
	if vertexInput == nil {
		return nil, r.fault(primitive, "<%s> has no VERTEX input", primitive.Name)
	}
	var vertexOffset, stride int
	for input := range primitive.Named("input") {
		offset, err := r.wholeAttr(input, "offset", 0)
		if err != nil {
			return nil, err
		}
		stride = max(stride, offset+1)
		if input == vertexInput {
			vertexOffset = offset
		}
	}
	var lists [][]int32
	for p := range primitive.Named("p") {
		indices, err := readList(r.name, p, (*lineReader).integer)
		if err != nil {
			return nil, err
		}
		if len(indices)%stride != 0 {
			return nil, r.fault(p, "expected %d indices for each corner, found %d in all", stride, len(indices))
		}
		corners := indices[:len(indices)/stride]
		for i := range corners {
			corners[i] = indices[i*stride+vertexOffset]
			if corners[i] < 0 || int(corners[i]) >= len(points) {
				return nil, r.fault(p, "a face uses vertex %d, and the mesh has %d, counted from 0", corners[i], len(points))
			}
			if !vertices.IsFinite(points[corners[i]]) {
				return nil, r.fault(p, "a face uses vertex %d, whose coordinates are not finite", corners[i])
			}
		}
		lists = append(lists, corners)
	}
	return lists, nil
}

// readFaces returns the corners of each triangle, polygon, strip or fan of a primitive.
func (r *colladaReader) readFaces(primitive *xmltree.Element, points []geom.Vec3) ([][]int32, error) {
	if holed := primitive.Child("ph"); holed != nil {
		return nil, r.fault(holed, "polygons with holes are not read").Hintf("export the mesh as triangles")
	}
	lists, err := r.readCorners(primitive, points)
	if err != nil || primitive.Name != "triangles" && primitive.Name != "polylist" {
		return lists, err
	}
	corners := slices.Concat(lists...)
	sizes := slices.Repeat([]int32{3}, (len(corners)+2)/3)
	if primitive.Name == "polylist" {
		sizes, err = readList(r.name, primitive.Child("vcount"), (*lineReader).integer)
		if err != nil {
			return nil, err
		}
	}
	faces := make([][]int32, len(sizes))
	for i, size := range sizes {
		if size < 0 || int(size) > len(corners) {
			return nil, r.fault(primitive, "face %d should have %d corners, and %d are left in <p>", i+1, size, len(corners))
		}
		faces[i], corners = corners[:size], corners[size:]
	}
	if len(corners) > 0 {
		return nil, r.fault(primitive, "<p> has %d more corners than <vcount> counts", len(corners))
	}
	return faces, nil
}

// readPrimitive adds the triangles of one list of faces to a mesh.
func (r *colladaReader) readPrimitive(m *Mesh, primitive *xmltree.Element) error {
	faces, err := r.readFaces(primitive, m.Vertices)
	if err != nil {
		return err
	}
	count, err := r.wholeAttr(primitive, "count", 0)
	if err != nil {
		return err
	}
	isStripOrFan := primitive.Name == "tristrips" || primitive.Name == "trifans" // some exporters count their triangles
	if count > len(faces) && !isStripOrFan {
		return r.fault(primitive, "<%s> counts %d faces, and has %d", primitive.Name, count, len(faces))
	}
	cutter := triangulator{mesh: m, budget: r.budget}
	for _, face := range faces {
		switch {
		case len(face) < 3: // a point or a line
		case len(m.Triangles)+len(face)-2 > maxTriangles:
			return exceeded("triangles in a mesh", maxTriangles).At(r.place(primitive))
		case primitive.Name == "tristrips":
			for i := range len(face) - 2 { // every other triangle of a strip runs backwards
				m.Triangles = append(m.Triangles, [3]int32{face[i+i%2], face[i+1-i%2], face[i+2]})
			}
		case primitive.Name == "trifans":
			for i := range len(face) - 2 {
				m.Triangles = append(m.Triangles, [3]int32{face[0], face[i+1], face[i+2]})
			}
		case len(face) > maxFace:
			return exceeded("corners in a face", maxFace).At(r.place(primitive))
		default:
			cutter.budget += cuttingPerCorner * int64(len(face))
			withinBudget := cutter.triangulate(face)
			if !withinBudget {
				return tooIntricate(face).At(r.place(primitive))
			}
		}
	}
	r.budget = cutter.budget
	return nil
}
