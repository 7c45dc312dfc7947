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
	c := s.readyMeshContact(mesh, pa, b, pb, Sweep{Margin: margin})
	s.clusters.dropHidden, s.clusters.bias = false, 0
	set := c.collectWithBackoff(&s.clusters)
	return c.writeManifolds(&s.clusters, set, pa, pb, m)
}

// readyMeshContact sets up a query in the mesh's axes, with the origin at b's position.
func (s *Scratch) readyMeshContact(mesh *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, sweep Sweep) *meshContact {
	c, p := &s.mesh, s.readyPair()
	c.pair, c.mesh = p, mesh.mesh
	back := pa.Rotation.Conj()
	c.local.Position, c.local.Rotation = back.Rotate(pb.Position.Sub(pa.Position)), back.Mul(pb.Rotation)
	c.wanted = sweep
	if sweep.Path != (vec{}) {
		c.wanted.Path = back.Rotate(sweep.Path)
	}
	p.a.set(mesh, false)
	p.b.set(b, true)
	p.b.transform.setRotation(c.local.Rotation)
	p.b.transform.origin = vec{}
	p.tolerance = toleranceFor(b.innerRadius)
	c.center = p.b.center()
	c.backOff(vec{})
	return c
}

// backOff starts the query again, with b displaced from its real position.
func (c *meshContact) backOff(by vec) {
	c.backoff, c.origin = by, c.local.Position.Add(by)
	c.sweep.Path, c.sweep.Margin = c.wanted.Path, c.wanted.Margin+by.Len()
	c.margin = c.sweep.Margin + c.sweep.Path.Len()
	c.blocked, c.cachedNormal = separatingAxis{}, vec{}
}

// collectWithBackoff fills the clusters, and returns the bit set of those that count.
//
// If b penetrates a corner, each triangle's direction of least penetration may be blocked by
// another triangle. In that case, b is backed off until the closest triangle is sure to give a
// contact. writeManifolds then corrects the points for b's real position.
func (c *meshContact) collectWithBackoff(cs *clusters) uint32 {
	const retries = 3
	b := c.b.shape
	c.backOff(vec{})
	for try := 0; ; try++ {
		c.collectPoints(b.Bounds(geom.Pose{Position: c.origin, Rotation: c.local.Rotation}), cs)
		set := c.unoccluded(cs)
		if try == retries || !c.isBlocked(cs, set) {
			return set
		}
		depth, away := -c.blocked.separation, unitOr(c.center.Sub(c.blocked.point), c.blocked.normal)
		c.backOff(c.backoff.AddScaled(away, minOrFirst(float64(3*depth)+c.tolerance, b.innerRadius/2)))
	}
}

// isBlocked reports whether the deepest overlap was rejected, and no cluster of a set is even half as deep.
func (c *meshContact) isBlocked(cs *clusters, set uint32) bool {
	depth := -c.blocked.separation
	return depth != 0 && !(cs.minSeparation(set) <= -depth/2)
}

// writeManifolds turns a bit set of clusters into manifolds in the world's axes, and returns their number.
func (c *meshContact) writeManifolds(cs *clusters, set uint32, pa, pb *geom.Pose, m *[MaxMeshManifolds]Manifold) int {
	count, shift := 0, pb.Position.Sub(pa.Position)
	for i := range cs.finish(set, m, c.tolerance) {
		out := &m[count]
		if count != i {
			*out = m[i]
		}
		if c.backoff != (vec{}) {
			out.undoBackoff(c.backoff, c.wanted.Margin+c.wanted.Path.Len())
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
	center, half := bounds.CenterAndHalf()
	box := sweptBox{center: center, half: half.Add(splat(c.margin))}
	cs.count, cs.sourceCount = 0, 0
	for i := range c.mesh.query(&box) {
		isNear := c.mesh.loadTriangle(&c.a, &c.mesh.triangles[i], c.origin, &box)
		if isNear {
			c.addTriangle(i, cs)
		}
	}
}

// addTriangle collides triangle i, which is loaded as a, and adds its points to the clusters.
func (c *meshContact) addTriangle(i int32, cs *clusters) {
	t := &c.mesh.triangles[i]
	n, ok := c.collide(t)
	if !ok || c.count == 0 {
		return
	}
	face := n == t.normal || n == t.normal.Neg()
	for k := range c.points[:c.count] {
		c.points[k].ID = meshID(c.points[k].ID, face, i, t.region)
	}
	cs.add(c.pair, i, n, face)
}

// idCorner is set in the id of a contact point that is a vertex of the convex shape over a
// triangle's face.
const idCorner = 1

// meshID hashes a triangle's index into a point's id. A vertex of the convex shape uses the
// triangle's region instead, so that it keeps its id as it slides across internal edges.
func meshID(id uint32, face bool, triangle, region int32) uint32 {
	const sides = referenceEdge<<idEdgeBits | referenceEdge
	kind := id & (idClosestPoint | idFaceOfB | sides)
	if face && (kind == 0 || kind == idFaceOfB|sides) {
		// The triangle's feature id only says which way it is wound, so leave it out.
		return mixID(region, id&^(1<<idFaceABit)) | idCorner
	}
	return mixID(triangle, id) &^ idCorner
}

// mixID hashes the index of a feature of the mesh into an id.
func mixID(where int32, id uint32) uint32 {
	return uint32((uint64(where)<<32 | uint64(id)) * goldenRatio >> 32)
}

// meshContact collides the shape b with a mesh, loading one triangle after another as the pair's
// shape a.
type meshContact struct {
	*pair
	mesh    *mesh
	local   geom.Pose      // of b, in the mesh's space
	wanted  Sweep          // the caller's, in the mesh's axes
	backoff vec            // how far b has been displaced
	sweep   Sweep          // wanted, widened by the backoff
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
	if height > c.sweep.reach(n) {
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
	case axis.separation > c.sweep.reach(axis.normal):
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
