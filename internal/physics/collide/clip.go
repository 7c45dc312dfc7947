package collide

// A point's id is the two features, and the two edges that meet at the point.
const (
	idEdgeBits     = 7
	idFaceBBit     = 2 * idEdgeBits
	idFaceABit     = idFaceBBit + 7
	idFaceOfB      = 1 << 28 // b's feature did the clipping
	idClosestPoint = 1 << 29 // the point of nearest approach, which no clipping made

	// sideTag is added to the number of an edge of the clipping feature, to
	// tell it from an edge of the clipped one.
	referenceEdge = MaxHullVertices
	// tipTag names the cut across a sharp corner. No face has that many edges.
	bevelEdge = 2*MaxHullVertices - 1
)

// maxCorners bounds a clipped polygon. Each side adds at most one corner to a
// convex one; a disc adds two for each edge, and its own.
const maxCorners = 2*MaxHullVertices + rimPoints

// corner is a vertex of a clipped polygon, with the edges into and out of it.
type clipVertex struct {
	position        vec
	inEdge, outEdge uint32
}

func (c *clipVertex) edgeIDs() uint32 { return c.inEdge<<idEdgeBits | c.outEdge }

// clipPolygon writes the part of a convex polygon where normal·x ≤ offset over
// the memory of out, and returns it. The new edge is named side.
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
			if c.inEdge, c.outEdge = to.inEdge, edgeID; before > 0 {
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

// clipSegment is clipPolygon for one or two corners, in place.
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

// nearestOnSegments returns the s and u, within ±ha and ±hb, that bring s·da
// nearest to d + u·db, for unit directions da and db.
//
// The least squares are s = d·da + u·c and u = s·c − d·db, with c = da·db.
// The distance is convex, so solving for s, then for each in turn with the
// other clamped, ends at the least. Parallel segments may start from any s.
func closestOnSegments(d, da vec, ha float64, db vec, hb float64) (s, u float64) {
	c, alongA, alongB := da.Dot(db), d.Dot(da), d.Dot(db)
	s = alongA
	if normal := da.Cross(db); normal.LenSq() > 1e-20 {
		s = d.Cross(db).Dot(normal) / normal.LenSq()
	}
	u = clampAbs(float64(clampAbs(s, ha)*c)-alongB, hb)
	return clampAbs(alongA+float64(u*c), ha), u
}
