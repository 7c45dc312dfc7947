package collide

import "math"

// clipToFace builds the manifold for a reference face on axis i of the first box, and rotates it by
// f. The incident face is the face of the second box that is most nearly antiparallel to it.
// Clipping works in coordinates with x and y across the reference face and z above it.
//
// It fails if the boxes are closest somewhere outside the reference face.
func (x *boxPair) clipToFace(i int, separation, tolerance, margin float64, f *transform, p *pair, m *Manifold) bool {
	k, l := nextAxes(i)
	up := withSign(1, x.t[i])
	j, _ := argMax(math.Abs(x.r[0][i]), math.Abs(x.r[1][i]), math.Abs(x.r[2][i]))
	u, v := nextAxes(j)
	toFace := -withSign(x.hb[j], x.r[j][i]*up)
	center := vec{X: x.t[k], Y: x.t[l], Z: float64(x.t[i]*up) - x.ha[i]}.
		AddScaled(vec{X: x.r[j][k], Y: x.r[j][l], Z: x.r[j][i] * up}, toFace)
	du := vec{X: x.r[u][k], Y: x.r[u][l], Z: x.r[u][i] * up}.Scale(x.hb[u])
	dv := vec{X: x.r[v][k], Y: x.r[v][l], Z: x.r[v][i] * up}.Scale(x.hb[v])

	faceA, faceB := uint32(2*i), uint32(2*j)
	if up < 0 {
		faceA++
	}
	if toFace < 0 {
		faceB++
	}
	faces := faceA<<idFaceABit | faceB<<idFaceBBit

	polygon, spare := p.polygons[0][:4], p.polygons[1][:]
	ahead, behind := center.Add(du), center.Sub(du)
	polygon[0] = clipVertex{ahead.Add(dv), 3, 0}
	polygon[1] = clipVertex{behind.Add(dv), 0, 1}
	polygon[2] = clipVertex{behind.Sub(dv), 1, 2}
	polygon[3] = clipVertex{ahead.Sub(dv), 2, 3}

	// Skip a side plane if the incident face overhangs it by no more than the tolerance, so that
	// coincident faces keep their four corners.
	overhangX := math.Abs(du.X) + math.Abs(dv.X) - tolerance - x.ha[k]
	overhangY := math.Abs(du.Y) + math.Abs(dv.Y) - tolerance - x.ha[l]
	if overhangX+center.X > 0 {
		polygon, spare = clipPolygon(polygon, spare, vec{X: 1}, x.ha[k], referenceEdge), polygon
	}
	if overhangX-center.X > 0 {
		polygon, spare = clipPolygon(polygon, spare, vec{X: -1}, x.ha[k], referenceEdge+1), polygon
	}
	if overhangY+center.Y > 0 {
		polygon, spare = clipPolygon(polygon, spare, vec{Y: 1}, x.ha[l], referenceEdge+2), polygon
	}
	if overhangY-center.Y > 0 {
		polygon = clipPolygon(polygon, spare, vec{Y: -1}, x.ha[l], referenceEdge+3)
	}

	ex, ey, n := f.y, f.z, f.x
	switch i {
	case 1:
		ex, ey, n = f.z, f.x, f.y
	case 2:
		ex, ey, n = f.x, f.y, f.z
	}
	n = n.Scale(up)
	points := m.Points[:]
	if len(polygon) > len(points) {
		points = p.points[:]
	}
	count, least := 0, math.MaxFloat64
	for c := range polygon {
		at := polygon[c].position
		if at.Z > margin {
			continue
		}
		least = minOrFirst(least, at.Z)
		point := &points[count]
		point.Offset = ex.Scale(at.X).AddScaled(ey, at.Y).AddScaled(n, x.ha[i]+float64(at.Z/2))
		point.Separation, point.ID = at.Z, faces|polygon[c].edgeIDs()
		count++
	}
	if least > maxOrFirst(separation, 0)+tolerance {
		return false
	}
	m.Normal, m.Count = n, count
	if len(polygon) > len(m.Points) {
		m.reduce(points[:count])
	}
	return true
}
