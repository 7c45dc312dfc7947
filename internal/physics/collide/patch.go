package collide

import "math"

// buildPatch finds the contact points between the two features along a known axis. If none is about
// as deep as the axis's own point, it adds that point.
func (p *pair) buildPatch(axis *separatingAxis, face faceOwner) {
	p.featureA.reduceToEdge(axis.normal)
	p.featureB.reduceToEdge(axis.normal.Neg())
	p.clip(axis.normal, axis.separation, face)
	if p.count == 0 || p.minSeparation > axis.separation+p.tolerance {
		p.addPoint(axis.point, axis.separation, idClosestPoint)
	}
}

// clip clips the incident feature against the reference feature along n, and adds the vertices of
// the result as contact points. Separations are raised to at least floor. If face is noFace, the
// reference is the face that is more nearly perpendicular to n.
func (p *pair) clip(n vec, floor float64, face faceOwner) {
	p.count, p.minSeparation = 0, math.MaxFloat64
	fa, fb := &p.featureA, &p.featureB
	switch {
	case fa.radius > 0 || fb.radius > 0:
		// A disc is treated as round only if it is the reference, so choose the larger disc.
		face = faceOfA
		if fb.radius > fa.radius {
			face = faceOfB
		}
	case face != noFace:
	case fa.isFace() && (!fb.isFace() || fa.normal.Dot(n)+fb.normal.Dot(n) > -1e-3):
		face = faceOfA
	case fb.isFace():
		face = faceOfB
	default:
		p.clipParallelSegments(n, floor)
		return
	}
	id := fa.id<<idFaceABit | fb.id<<idFaceBBit
	reference, incident, referenceRadius, incidentRadius := fa, fb, p.a.radius, p.b.radius
	if face == faceOfB {
		reference, incident, referenceRadius, incidentRadius = fb, fa, incidentRadius, referenceRadius
		n, id = n.Neg(), id|idFaceOfB
	}
	var corners []clipVertex
	if reference.radius > 0 {
		corners = p.clipToDisc(reference, incident, n)
	} else {
		corners = p.clipToPolygon(reference, incident, n)
	}
	// A point x is (x − x₀)·N / (n·N) along n from the plane through x₀ with normal N.
	slant := reference.normal.Scale(1 / reference.normal.Dot(n))
	for i := range corners {
		c := &corners[i]
		separation := maxOrFirst(c.position.Sub(reference.points[0]).Dot(slant)-referenceRadius-incidentRadius, floor)
		p.addPoint(c.position.AddScaled(n, -incidentRadius-float64(separation/2)), separation, id|c.edgeIDs())
	}
}

// clipToPolygon returns the part of the incident feature whose projection along n lies inside a
// face, or within the tolerance of it.
func (p *pair) clipToPolygon(face, incident *feature, n vec) []clipVertex {
	polygon, spare := p.polygons[0][:incident.count], p.polygons[1][:]
	in := uint32(incident.count - 1)
	for i := range polygon {
		polygon[i] = clipVertex{incident.points[i], in, uint32(i)}
		in = uint32(i)
	}
	cut := func(out, through vec, tag uint32) {
		offset := out.Dot(through) + float64(p.tolerance*out.Len())
		if incident.isFace() {
			polygon, spare = clipPolygon(polygon, spare, out, offset, tag), polygon
		} else if len(polygon) > 0 {
			polygon = clipSegment(polygon, out, offset, tag)
		}
	}
	from := face.points[face.count-1]
	before := from.Sub(face.points[face.count-2]).Cross(n)
	for i := 0; i < face.count && len(polygon) > 0; i++ {
		to := face.points[i]
		out := to.Sub(from).Cross(n)
		cut(out, to, referenceEdge+uint32(i))
		// Side planes that are moved out by the tolerance meet far beyond a sharp corner, so bevel
		// it.
		if cos := out.Dot(before); cos < 0 && square(cos) > 0.8*out.LenSq()*before.LenSq() {
			cut(tangential(from.Sub(to), n), from, bevelEdge)
		}
		from, before = to, out
	}
	return polygon
}

// clipToDisc is clipToPolygon for a disc. It returns three kinds of point, in no particular order:
// incident vertices over the disc, crossings of incident edges with the rim, and the disc's rim
// points projected onto the incident face.
func (p *pair) clipToDisc(disc, incident *feature, n vec) []clipVertex {
	found := p.polygons[0][:0]
	slant := disc.normal.Scale(1 / disc.normal.Dot(n))
	project := func(v vec) vec {
		v = v.Sub(disc.center)
		return v.AddScaled(n, -v.Dot(slant))
	}
	radiusSq := square(disc.radius + p.tolerance)
	for i, from := range incident.points[:incident.count] {
		tag, start := uint32(i), project(from)
		startsIn := start.LenSq() <= radiusSq
		if startsIn {
			found = append(found, clipVertex{from, tag, tag})
		}
		if !incident.isFace() && i == incident.count-1 {
			break
		}
		// The edge's line is nearest to the centre at the fraction mid, and
		// meets the rim half a chord to either side.
		to := incident.points[(i+1)%incident.count]
		end := project(to)
		edge, endsIn := end.Sub(start), end.LenSq() <= radiusSq
		if startsIn && endsIn || edge.LenSq() <= tinySq {
			continue
		}
		mid := -start.Dot(edge) / edge.LenSq()
		chordSq := (radiusSq - start.AddScaled(edge, mid).LenSq()) / edge.LenSq()
		if chordSq < 0 || !startsIn && !endsIn && (mid < 0 || mid > 1) {
			continue
		}
		if !startsIn {
			found = append(found, clipVertex{from.AddScaled(to.Sub(from), mid-math.Sqrt(chordSq)), referenceEdge, tag})
		}
		if !endsIn {
			found = append(found, clipVertex{from.AddScaled(to.Sub(from), mid+math.Sqrt(chordSq)), tag, referenceEdge})
		}
	}
	alignment := incident.normal.Dot(n)
	if !incident.isFace() || alignment > -0.05 {
		return found
	}
	inside := uint(1<<rimPoints - 1)
	from := incident.points[incident.count-1]
	for _, to := range incident.points[:incident.count] {
		out := n.Cross(to.Sub(from))
		offset := out.Dot(to)
		for i, v := range disc.points[:rimPoints] {
			if out.Dot(v) > offset {
				inside &^= 1 << i
			}
		}
		from = to
	}
	for i, v := range disc.points[:rimPoints] {
		if inside>>i&1 != 0 {
			rise := incident.points[0].Sub(v).Dot(incident.normal) / alignment
			found = append(found, clipVertex{v.AddScaled(n, rise), referenceEdge + uint32(i), referenceEdge + uint32(i)})
		}
	}
	return found
}

// clipParallelSegments handles two segments that lie side by side. It adds a contact point at each
// end of the range where they overlap, seen along n. It adds none if they are not parallel enough.
func (p *pair) clipParallelSegments(n vec, floor float64) {
	fa, fb := &p.featureA, &p.featureB
	if fa.count != 2 || fb.count != 2 {
		return
	}
	edge := fa.points[1].Sub(fa.points[0])
	along := tangential(edge, n)
	lengthSq := along.LenSq()
	if lengthSq <= 0.25*edge.LenSq() {
		return
	}
	ends := p.polygons[0][:2]
	ends[0], ends[1] = clipVertex{fb.points[0].Sub(fa.points[0]), 0, 0}, clipVertex{fb.points[1].Sub(fa.points[0]), 1, 1}
	ends = clipSegment(ends, along, lengthSq, referenceEdge)
	if len(ends) > 0 {
		ends = clipSegment(ends, along.Neg(), 0, referenceEdge+1)
	}
	if len(ends) == 0 {
		return
	}
	// Two round sides whose radii sum to r separate by only x²/2r when they are misaligned by x.
	misalignmentSq := square(p.tolerance) + float64(p.tolerance*(p.a.shape.radius+p.b.shape.radius))
	var gaps [2]vec
	for i := range gaps {
		gaps[i] = ends[i].position.AddScaled(edge, -ends[i].position.Dot(along)/lengthSq)
		if tangential(gaps[i], n).LenSq() > misalignmentSq {
			return
		}
	}
	if math.Abs(ends[1].position.Sub(ends[0].position).Dot(along)) < math.Sqrt(misalignmentSq*lengthSq) {
		return
	}
	// An end keeps its id whichever segment it belongs to.
	if ends[0].position.Dot(along) > ends[1].position.Dot(along) {
		ends[0], ends[1], gaps[0], gaps[1] = ends[1], ends[0], gaps[1], gaps[0]
	}
	for i, gap := range gaps {
		separation := maxOrFirst(gap.Dot(n)-p.a.radius-p.b.radius, floor)
		at := fa.points[0].Add(ends[i].position).AddScaled(n, -p.b.radius-float64(separation/2))
		p.addPoint(at, separation, idClosestPoint|uint32(i+1))
	}
}
