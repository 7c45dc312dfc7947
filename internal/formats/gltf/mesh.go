package gltf

import (
	"slices"

	"github.com/lsd/lsd/internal/formats/vertices"
	"github.com/lsd/lsd/pkg/geom"
)

// The modes of a primitive that make a surface. Lower modes are points and lines.
const (
	modeTriangles = 4
	modeStrip     = 5
	modeFan       = 6
)

type primitive struct {
	Attributes struct {
		Position *jsonIndex `json:"POSITION"`
	} `json:"attributes"`
	Indices  *jsonIndex `json:"indices"`
	Material *jsonIndex `json:"material"`
	Mode     jsonIndex  `json:"mode"`
}

func (r *reader) planMesh(m *Mesh, index int) error {
	var mesh struct {
		Primitives rawList `json:"primitives"`
	}
	place := indexPath("meshes", index)
	if err := r.decode(place, r.Meshes[index], &mesh); err != nil {
		return err
	}
	baseVertices := map[jsonIndex]int32{}
	for j, entry := range mesh.Primitives {
		p, path := primitive{Mode: modeTriangles}, indexPath(place+".primitives", j)
		if err := r.decode(path, entry, &p); err != nil {
			return err
		}
		if err := r.planPrimitive(m, path, p, baseVertices); err != nil {
			return err
		}
	}
	r.pending = append(r.pending, func() error {
		vertices.MakeFinite(m.Vertices, m.Triangles) // addTriangles has checked those in use
		return nil
	})
	return nil
}

// planPrimitive plans the decoding of a primitive, which then adds its triangles to m.
// baseVertices holds where each position accessor's vertices start in m, since primitives
// often share them.
func (r *reader) planPrimitive(m *Mesh, path string, p primitive, baseVertices map[jsonIndex]int32) error {
	switch {
	case p.Mode > modeFan:
		return r.errorf(path+".mode", "expected 0 to %d, found %d", modeFan, p.Mode)
	case p.Mode < modeTriangles || p.Attributes.Position == nil:
		return nil
	}
	points, err := r.planAccessor(path+".attributes.POSITION", p.Attributes.Position, vec3Use())
	listed := points
	if err == nil && p.Indices != nil {
		listed, err = r.planAccessor(path+".indices", p.Indices, indexUse())
	}
	if err != nil {
		return err
	}
	if listed < 3 || p.Mode == modeTriangles && listed%3 != 0 {
		return r.errorf(path, "%d corners do not make whole triangles", listed)
	}
	count := listed - 2
	if p.Mode == modeTriangles {
		count = listed / 3
	}
	if _, shared := baseVertices[*p.Attributes.Position]; shared {
		points = 0
	}
	baseVertices[*p.Attributes.Position] = notAdded
	if m.Color == nil && p.Material != nil {
		m.Color = r.baseColor(p.Material)
	}
	r.pending = append(r.pending, func() error { return r.addTriangles(m, path, p, count, baseVertices) })
	return r.charge(path, 3*(count+points))
}

// notAdded is the base vertex of an accessor whose vertices are not yet in the mesh.
const notAdded = -1

func (r *reader) addTriangles(m *Mesh, path string, p primitive, count int, baseVertices map[jsonIndex]int32) error {
	var indices []float64
	points, err := r.decodeAccessor(*p.Attributes.Position, vec3Use())
	if err == nil && p.Indices != nil {
		indices, err = r.readAccessor(*p.Indices, indexUse())
	}
	if err != nil {
		return err
	}
	for i, index := range indices {
		if index >= float64(len(points)/3) {
			return r.errorf(path+".indices", "element %d is vertex %.0f, and there are %d", i, index, len(points)/3)
		}
	}
	first := baseVertices[*p.Attributes.Position]
	if first == notAdded {
		first = int32(len(m.Vertices))
		baseVertices[*p.Attributes.Position] = first
		m.Vertices = slices.Grow(m.Vertices, len(points)/3)
		for i := 0; i < len(points); i += 3 {
			m.Vertices = append(m.Vertices, vector(points[i:]))
		}
	}
	m.Triangles = slices.Grow(m.Triangles, count)
	for i := range count {
		var triangle [3]int32
		for k, corner := range cornersOf(p.Mode, i) {
			if indices != nil {
				corner = int(indices[corner])
			}
			triangle[k] = first + int32(corner)
			if !vertices.IsFinite(m.Vertices[triangle[k]]) {
				return r.notFinite(*p.Attributes.Position, corner)
			}
		}
		// Drop the degenerate triangles that join strips.
		if triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[2] != triangle[0] {
			m.Triangles = append(m.Triangles, triangle)
		}
	}
	return nil
}

// cornersOf returns the positions, in a primitive's index list, of the corners of triangle i.
func cornersOf(mode jsonIndex, i int) [3]int {
	switch mode {
	case modeStrip:
		return [3]int{i, i + 1 + i%2, i + 2 - i%2}
	case modeFan:
		return [3]int{i + 1, i + 2, 0}
	}
	return [3]int{3 * i, 3*i + 1, 3*i + 2}
}

// baseColor returns a material's colour. A material only affects looks, so a bad one gives nil and no error.
func (r *reader) baseColor(index *jsonIndex) *[4]float32 {
	type entry struct {
		Surface struct {
			Color []jsonNumber `json:"baseColorFactor"`
		} `json:"pbrMetallicRoughness"`
		Alpha string `json:"alphaMode"`
	}
	material, _, err := resolve(r, "", index, "materials", r.Materials, entry{})
	linear := []float64{1, 1, 1, 1}
	if err != nil || r.overrideDefaults("", linear, material.Surface.Color) != nil {
		return nil
	}
	color := [4]float32{toSRGB(linear[0]), toSRGB(linear[1]), toSRGB(linear[2]), 1}
	if material.Alpha == "BLEND" {
		color[3] = float32(min(max(linear[3], 0), 1))
	}
	return &color
}

func toSRGB(linear float64) float32 {
	linear = min(max(linear, 0), 1)
	if linear <= 0.0031308 {
		return float32(12.92 * linear)
	}
	return float32(float64(1.055*geom.Pow(linear, 1/2.4)) - 0.055)
}
