package collide

// A contact point's id packs the ids of the two features, and of the two edges that meet at the
// point.
const (
	idEdgeBits     = 7
	idFaceBBit     = 2 * idEdgeBits
	idFaceABit     = idFaceBBit + 7
	idFaceOfB      = 1 << 28 // the reference feature is b's
	idClosestPoint = 1 << 29 // the point is the shapes' closest point, and did not come from clipping

	// referenceEdge is added to the index of an edge of the reference feature, to distinguish it
	// from an edge of the incident feature.
	referenceEdge = MaxHullVertices
	// bevelEdge is the id of the extra clipping plane across a sharp corner. No face has that many
	// edges.
	bevelEdge = 2*MaxHullVertices - 1
)

// maxCorners bounds the vertices of a clipped polygon. Each clipping plane adds at most one vertex
// to a convex polygon. A disc adds two for each edge, plus its own rim points.
const maxCorners = 2*MaxHullVertices + rimPoints

// clipVertex is a vertex of a clipped polygon, with the ids of the edges that enter and leave it.
type clipVertex struct {
	position        vec
	inEdge, outEdge uint32
}

func (c *clipVertex) edgeIDs() uint32 { return c.inEdge<<idEdgeBits | c.outEdge }

// clipPolygon is one step of Sutherland–Hodgman clipping. It returns the part of a convex polygon
// where normal·x ≤ offset, stored in the memory of out. The new edge gets the id edgeID.
func clipPolygon(polygon, out []clipVertex, normal vec, offset float64, edgeID uint32) []clipVertex {
	out = out[:cap(out)]
	if len(polygon) == 0 {
		return out[:0]
	}
	count := 0
	from := &polygon[len(polygon)-1]
	before := normal.Dot(from.position) - offset
	for i := 0; i < len(polygon) && count+2 <= len(out); i++ {
		to := &polygon[i]
		after := normal.Dot(to.position) - offset
		if (before > 0) != (after > 0) {
			c := &out[count]
			c.position = from.position.AddScaled(to.position.Sub(from.position), before/(before-after))
			c.inEdge, c.outEdge = to.inEdge, edgeID
			if before > 0 {
				c.inEdge, c.outEdge = edgeID, to.inEdge
			}
			count++
		}
		if !(after > 0) {
			out[count] = *to
			count++
		}
		from, before = to, after
	}
	return out[:count]
}

// clipSegment is clipPolygon for a point or a segment. It works in place.
func clipSegment(ends []clipVertex, normal vec, offset float64, edgeID uint32) []clipVertex {
	p, q := &ends[0], &ends[len(ends)-1]
	dp, dq := normal.Dot(p.position)-offset, normal.Dot(q.position)-offset
	switch {
	case dp > 0 && dq > 0:
		return ends[:0]
	case dp > 0:
		p.position, p.inEdge = p.position.AddScaled(q.position.Sub(p.position), dp/(dp-dq)), edgeID
	case dq > 0:
		q.position, q.inEdge = q.position.AddScaled(p.position.Sub(q.position), dq/(dq-dp)), edgeID
	}
	return ends
}

// closestOnSegments finds the closest points of two segments. It returns the s within ±ha and the u
// within ±hb that bring s·da closest to d + u·db, for unit directions da and db.
//
// The least-squares conditions are s = d·da + u·c and u = s·c − d·db, with c = da·db. The distance
// is convex, so the minimum is reached by solving for s, and then for u and s in turn with the
// other clamped. For parallel segments any first s will do.
func closestOnSegments(d, da vec, ha float64, db vec, hb float64) (s, u float64) {
	c, alongA, alongB := da.Dot(db), d.Dot(da), d.Dot(db)
	s = alongA
	if normal := da.Cross(db); normal.LenSq() > 1e-20 {
		s = d.Cross(db).Dot(normal) / normal.LenSq()
	}
	u = clampAbs(float64(clampAbs(s, ha)*c)-alongB, hb)
	return clampAbs(alongA+float64(u*c), ha), u
}
