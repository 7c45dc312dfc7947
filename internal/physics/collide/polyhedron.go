package collide

import (
	"slices"
	"sync"
)

// maxCullingFaces is how many of a hull's faces are tried as planes that separate it from a triangle.
const maxCullingFaces = 32

// hullEdge is an edge of a hull, as seen from one of its ends.
type hullEdge struct {
	to        uint8
	faces     [2]uint8
	perLength float32
}

// connect lists the edges at each vertex, and lays the vertices out for the SIMD kernels.
func (h *hull) connect() {
	h.points = newPointSet(h.vertices)
	normals := make([]vec, min(len(h.faces), maxCullingFaces))
	for i := range normals {
		normals[i] = h.faces[i].normal
	}
	h.normals = newPointSet(normals)
	h.edges, h.neighbours = make([][]hullEdge, len(h.vertices)), make([]uint64, len(h.vertices))
	link := func(from, to, face uint8) {
		if at := slices.IndexFunc(h.edges[from], func(e hullEdge) bool { return e.to == to }); at >= 0 {
			h.edges[from][at].faces[1] = face
			return
		}
		h.edges[from] = append(h.edges[from], hullEdge{to, [2]uint8{face, face}, float32(1 / h.vertices[to].Sub(h.vertices[from]).Len())})
		h.neighbours[from] |= 1 << to
	}
	for i, f := range h.faces {
		from := f.corners[len(f.corners)-1]
		for _, to := range f.corners {
			link(from, to, uint8(i))
			link(to, from, uint8(i))
			from = to
		}
	}
}

// unitBox returns the hull of a box whose half extents are 1. Every box is a scaled copy of it.
var unitBox = sync.OnceValue(func() *hull {
	h := &hull{}
	for i := range 8 {
		h.vertices = append(h.vertices, vec{X: float64(i&1*2 - 1), Y: float64(i&2 - 1), Z: float64(i&4/2 - 1)})
	}
	for i := range 6 {
		var f feature
		boxFeature(splat(1), unitAxis(i/2).Scale(float64(1-i%2*2)), &f)
		face := hullFace{normal: f.normal}
		for _, p := range f.points[:f.count] {
			face.corners = append(face.corners, uint8(slices.Index(h.vertices, p)))
		}
		h.faces = append(h.faces, face)
	}
	h.connect()
	return h
})

// polyhedron is a box or a hull whose vertices have been rotated into the space of a query.
type polyhedron struct {
	*hull
	shape    *Shape
	placed   pointSet // in storage
	everyBit uint64   // has a bit for each vertex
	storage  [3 * MaxHullVertices]float64

	// These are the planes of the culling faces, moved out by a margin.
	placedNormals pointSet // in normalStorage
	offsets       [maxCullingFaces]float64
	normalStorage [3 * maxCullingFaces]float64

	heights projections    // of the vertices along a triangle's normal
	across  [3]projections // and along the outward normals of its edges
}

// place sets p to a shape whose origin is that of the query, and box to its AABB.
func (p *polyhedron) place(c *convex, box *AABB) {
	f := &c.transform
	p.hull, p.shape = c.shape.hull, c.shape
	if c.kind == KindBox {
		half := c.shape.half
		p.hull, f = unitBox(), &transform{x: f.x.Scale(half.X), y: f.y.Scale(half.Y), z: f.z.Scale(half.Z)}
	}
	p.placed, p.everyBit = p.storage[:len(p.points)], 1<<len(p.vertices)-1
	p.points.rotate(f, p.placed, box, c.simd)
}

// placePlanes follows place, and sets the planes of the culling faces.
func (p *polyhedron) placePlanes(c *convex, margin float64) {
	p.placedNormals = p.normalStorage[:len(p.normals)]
	p.normals.rotate(&c.transform, p.placedNormals, new(AABB), c.simd)
	for i := range p.normals.stride() {
		face := &p.faces[0] // as the padding has it
		if i < len(p.faces) {
			face = &p.faces[i]
		}
		p.offsets[i] = p.offsetOf(face) + margin
	}
}

// offsetOf returns the distance of a face's plane from the shape's origin.
func (p *polyhedron) offsetOf(f *hullFace) float64 {
	if p.shape.kind == KindBox {
		return abs(f.normal).Dot(p.shape.half)
	}
	return f.offset
}

// edgeFaces returns the two faces at the edge between two vertices.
func (h *hull) edgeFaces(from, to int) (left, right *hullFace) {
	edges := h.edges[from]
	for int(edges[0].to) != to {
		edges = edges[1:]
	}
	return &h.faces[edges[0].faces[0]], &h.faces[edges[0].faces[1]]
}
