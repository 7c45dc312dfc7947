package collide

import (
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/geom"
)

// MaxMeshManifolds is the greatest number of manifolds between one shape and a mesh.
const MaxMeshManifolds = 4

// CollideMesh is Collide for a mesh and a convex shape. It groups the contact points into
// manifolds by their normals, and returns the number of manifolds. A point's id is unique across
// all of them.
//
// An edge or a vertex contributes a normal only if it is active, which means that the surface
// really bends there. So there are no ghost collisions on the internal edges of a floor.
//
//nolint:revive // Mesh is the constructor.
func CollideMesh(mesh *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, margin float64, s *Scratch, m *[MaxMeshManifolds]Manifold) int {
	if mesh.kind != KindMesh || b.kind == KindMesh || b.kind == KindPlane {
		return 0
	}
	// Work in the mesh's axes, with the origin at b's position.
	back := pa.Rotation.Conj()
	shift := pb.Position.Sub(pa.Position)
	local := geom.Pose{Position: back.Rotate(shift), Rotation: back.Mul(pb.Rotation)}
	p := &s.pair
	p.a.set(mesh, false)
	p.b.set(b, true)
	p.b.transform.setRotation(local.Rotation)
	p.b.transform.origin = vec{}
	p.tolerance = toleranceFor(b.innerRadius)

	// If b penetrates a corner, each triangle's direction of least penetration may be blocked by
	// another triangle. In that case, back b off until the closest triangle is sure to give a
	// contact. Then correct the points for b's real position.
	const retries = 3
	var c meshContact
	var set uint32
	var backoff vec
	for try := 0; ; try++ {
		c = meshContact{pair: p, mesh: mesh.mesh, origin: local.Position.Add(backoff), center: p.b.center()}
		p.margin = margin + backoff.Len()
		c.collectPoints(b.Bounds(geom.Pose{Position: c.origin, Rotation: local.Rotation}), &s.clusters)
		set = c.unoccluded(&s.clusters)
		depth := -c.blocked.separation
		if depth == 0 || try == retries || s.clusters.minSeparation(set) <= -depth/2 {
			break
		}
		away := unitOr(c.center.Sub(c.blocked.point), c.blocked.normal)
		backoff = backoff.AddScaled(away, minOrFirst(float64(3*depth)+p.tolerance, b.innerRadius/2))
	}

	count := 0
	for i := range s.clusters.finish(set, m, p.tolerance) {
		out := &m[count]
		*out = m[i]
		if backoff != (vec{}) {
			out.undoBackoff(backoff, margin)
		}
		out.toWorld(pa.Rotation)
		for k := range out.Points[:out.Count] {
			out.Points[k].Offset = out.Points[k].Offset.Add(shift)
		}
		if out.Count > 0 {
			count++
		}
	}
	return count
}

// undoBackoff corrects a manifold that was found with b, and the origin, displaced by backoff. Its
// points keep their places on the mesh.
func (m *Manifold) undoBackoff(backoff vec, margin float64) {
	gain, found := backoff.Dot(m.Normal), m.Points[:m.Count]
	m.Count = 0
	for _, p := range found {
		p.Separation -= gain
		if p.Separation <= margin {
			p.Offset = p.Offset.Add(backoff).AddScaled(m.Normal, -gain/2)
			m.Points[m.Count] = p
			m.Count++
		}
	}
}

// collectPoints collides every triangle near b's AABB, and adds the points to the clusters.
func (c *meshContact) collectPoints(bounds AABB, cs *clusters) {
	center, half := bounds.centerAndHalf()
	box := sweptBox{center: center, half: half.Add(splat(c.margin))}
	cs.count, cs.sourceCount = 0, 0
	for i := range c.mesh.query(&box) {
		t := &c.mesh.triangles[i]
		if !c.mesh.loadTriangle(&c.a, t, c.origin, &box) {
			continue
		}
		n, ok := c.collide(t)
		if ok && c.count > 0 {
			face := n == t.normal || n == t.normal.Neg()
			for k := range c.points[:c.count] {
				c.points[k].ID = meshID(c.points[k].ID, face, i, t.region)
			}
			cs.add(c.pair, i, n, face)
		}
	}
}

// idCorner is set in the id of a contact point that is a vertex of the convex shape over a
// triangle's face.
const idCorner = 1

// meshID hashes a triangle's index into a point's id. A vertex of the convex shape uses the
// triangle's region instead, so that it keeps its id as it slides across internal edges.
func meshID(id uint32, face bool, triangle, region int32) uint32 {
	const sides = referenceEdge<<idEdgeBits | referenceEdge
	mix := func(where int32, id uint32) uint32 {
		return uint32((uint64(where)<<32 | uint64(id)) * goldenRatio >> 32)
	}
	kind := id & (idClosestPoint | idFaceOfB | sides)
	if face && (kind == 0 || kind == idFaceOfB|sides) {
		// The triangle's feature id only says which way it is wound, so leave it out.
		return mix(region, id&^(1<<idFaceABit)) | idCorner
	}
	return mix(triangle, id) &^ idCorner
}

// meshContact collides the shape b with a mesh, loading one triangle after another as the pair's
// shape a.
type meshContact struct {
	*pair
	mesh    *mesh
	origin  vec            // of the pair's space, in the mesh's
	center  vec            // of b
	blocked separatingAxis // the deepest overlap whose normal was rejected as inactive

	// Consecutive triangles of a floor often have the same normal. While they do, b's support
	// feature and its lowest level along that normal are reused.
	cachedNormal vec
	cachedBottom float64
}

// collide collides b with the triangle t, which is loaded as a. It leaves the points in the pair,
// and returns their normal.
//
// An isolated triangle would push b away from its closest edge or vertex. That is correct only if
// no adjacent triangle is closer still. Otherwise the adjacent triangle makes that contact, and
// this one contributes only the points over its face.
func (c *meshContact) collide(t *triangle) (vec, bool) {
	n, ok := c.facingNormal()
	if !ok {
		return n, false
	}
	if n != c.cachedNormal {
		c.cachedNormal, c.cachedBottom = n, -c.b.extent(n.Neg())
		c.b.supportFeature(n.Neg(), &c.featureB)
	}
	height := c.cachedBottom - n.Dot(c.a.corners[0])
	if height > c.margin {
		return n, false
	}
	c.a.supportFeature(n, &c.featureA)
	c.clip(n, -math.MaxFloat64, faceOfA)
	overFace := c.minSeparation <= height+c.tolerance
	interior := c.mesh.interior
	if (overFace || interior[t.corners[0]] && interior[t.corners[1]] && interior[t.corners[2]]) && c.minSeparation > -c.shallowDepth() {
		return n, true
	}

	axis := c.findAxis(n)
	alignment := axis.normal.Dot(n)
	switch {
	case axis.separation > c.margin:
		return n, false
	case overFace && height >= axis.separation-c.tolerance:
		return n, true
	case alignment > -0.999 && c.isActiveNormal(t, axis.normal):
		if alignment > 1-square(c.normalTolerance()) {
			axis.normal = n
		}
		c.cachedNormal = vec{}
		c.findFeatures(axis.normal)
		c.buildPatch(&axis, noFace)
		return axis.normal, true
	}
	if axis.separation < c.blocked.separation {
		c.blocked = axis
	}
	if c.minSeparation >= axis.separation-c.tolerance {
		return n, true
	}
	// Part of b is behind the face, deeper than the triangle's least penetration. Either b has sunk
	// into a floor, or it only overhangs an edge.
	return n, axis.separation < 0 && !c.occludedByNeighbour(t, height)
}

// facingNormal returns the triangle's normal on the side of b's centre. It fails if b's bounding
// sphere is clear of the triangle's plane, or lies outside one of its edges.
func (c *meshContact) facingNormal() (vec, bool) {
	corners, n, reach := &c.a.corners, c.a.normal, c.b.shape.outerRadius+c.margin
	height := c.center.Sub(corners[0]).Dot(n)
	if math.Abs(height) > reach {
		return n, false
	}
	from := corners[2]
	for _, to := range corners {
		out := to.Sub(from).Cross(n)
		if beyond := c.center.Sub(to).Dot(out); beyond > 0 && square(beyond) > (square(reach)-square(height))*out.LenSq() {
			return n, false
		}
		from = to
	}
	if height < 0 {
		n = n.Neg()
	}
	return n, true
}

// normalTolerance returns the accuracy, in radians, of a normal that findAxis returns.
func (c *meshContact) normalTolerance() float64 {
	if c.b.kind == KindCylinder {
		return 0.02
	}
	return 1e-4
}

// isActiveNormal reports whether n is a normal of the whole surface at t's support edge or vertex
// along n. That is so if no triangle rises along n from there.
func (c *meshContact) isActiveNormal(t *triangle, n vec) bool {
	m, tolerance := c.mesh, c.normalTolerance()
	rises := func(d vec) bool { return d.Dot(n) > 0 && square(d.Dot(n)) > square(tolerance)*d.LenSq() }
	top := t.corners[supportIndex(c.a.corners[:], n)]
	at := m.vertices[top]
	for _, end := range t.corners {
		edge := m.vertices[end].Sub(at)
		if end == top || rises(edge.Neg()) {
			continue
		}
		// This edge is perpendicular to n, so the triangles that share it decide.
		edge = edge.Unit()
		own, _ := t.opposite(top, end)
		inward, active := tangential(m.vertices[own].Sub(at), edge), true
		for _, i := range m.edgeCandidates(top, end) {
			if wing, ok := m.triangles[i].opposite(top, end); ok {
				d := tangential(m.vertices[wing].Sub(at), edge)
				seam := c.b.kind == KindCylinder && m.triangles[i].region == t.region && d.Dot(inward) < 0
				active = active && !seam && !rises(d)
			}
		}
		if active {
			return true
		}
	}
	if m.interior[top] {
		return false
	}
	for _, i := range m.fan(top) {
		for _, v := range m.triangles[i].corners {
			if rises(m.vertices[v].Sub(at)) {
				return false
			}
		}
	}
	// A vertex at the end of an inactive internal edge is inactive too.
	return c.b.kind != KindCylinder || math.Abs(n.Dot(t.normal)) < 1-square(2*tolerance) ||
		slices.ContainsFunc(m.fan(top), func(i int32) bool { return m.triangles[i].region != t.region })
}
