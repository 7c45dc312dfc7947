package collide

// MaxHullVertices bounds a hull, and so the cost of every query on one.
const MaxHullVertices = 64

// hull is a convex polytope.
type hull struct {
	vertices []vec
	faces    []hullFace
	around   [][]uint8 // for each vertex, the faces that it lies on
	reach    float64   // from the shape's origin
}

// hullFace is a polygon, anticlockwise about its outward normal.
type hullFace struct {
	normal  vec
	offset  float64
	corners []uint8
}

func (h *hull) feature(d vec, f *feature) {
	around := h.around[farthest(h.vertices, d)]
	best, most := around[0], -2.0
	for _, i := range around {
		if along := h.faces[i].normal.Dot(d); along > most {
			best, most = i, along
		}
	}
	face := &h.faces[best]
	f.count, f.id, f.normal = len(face.corners), uint32(best), face.normal
	for i, c := range face.corners {
		f.points[i] = h.vertices[c]
	}
}
