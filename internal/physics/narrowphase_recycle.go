package physics

import (
	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// A pair of flat-sided shapes that has hardly moved since its manifolds were built recycles them: it
// keeps their normals, points and lever arms, and updates only the separations. That saves time,
// and it steadies stacks. Soft contacts let a stack lean a little, and if the lever arms followed
// that lean, its weight would add to it until the stack buckled, which rigid bodies would not do.
const (
	// maxDrift is how far a pair may move, in metres, before its manifolds are built again. It is
	// also the most that it may be about to move in this tick. The two together are within the
	// speculative margin, so no point that the manifolds lack can touch.
	maxDrift = speculativeMargin / 2
	// driftPerRadius lowers that limit for small shapes. It is a fraction of the lesser inner radius.
	driftPerRadius = 0.04
)

// cachedManifold is a manifold as it was built, with the poses that it was built at. Its normal and
// its feature IDs are in its contact. A pair with a mesh has one row even if it had no manifold.
// The names of the fields are stored in traces.
type cachedManifold struct {
	A, B                 scene.Row
	Apart                geom.Vec3 // from A's centroid to B's
	RotationA, RotationB simd.Quad
	Points               [4]simd.Quad // from A's centroid; W is the separation, or simd.NoPoint
}

func (m *cachedManifold) key() uint64 { return rowPair{m.A, m.B}.key() }

// mayRecycle reports whether two colliders are of kinds that recycle their manifolds, and are slow enough.
// Round shapes do not, because they roll away from their contact points.
func mayRecycle(a, b *collider) bool {
	const flatSided = 1<<collide.KindBox | 1<<collide.KindHull | 1<<collide.KindMesh | 1<<collide.KindPlane
	if (uint(flatSided)>>a.kind)&(uint(flatSided)>>b.kind)&1 == 0 {
		return false
	}
	allowed := maxDrift - a.spinMargin - b.spinMargin
	return allowed > 0 && !a.tracked && !b.tracked && b.path.Sub(a.path).LenSq() < allowed*allowed
}

// appendCached appends the rows for the manifolds that have just been built for a pair.
func appendCached(rows []cachedManifold, a, b *collider, manifolds []collide.Manifold) []cachedManifold {
	row := cachedManifold{A: a.row, B: b.row, Apart: b.centroid.Sub(a.centroid), RotationA: narrowQuat(a.pose.Rotation), RotationB: narrowQuat(b.pose.Rotation)}
	if len(manifolds) == 0 && b.kind == collide.KindMesh {
		row.Points[0].W = simd.NoPoint
		return append(rows, row)
	}
	origin := a.pose.Position.Sub(a.centroid)
	for i := range manifolds {
		m := &manifolds[i]
		row.Points = [4]simd.Quad{}
		for k := range m.Count {
			row.Points[k] = simd.Narrow(origin.Add(m.Points[k].Offset), m.Points[k].Separation)
		}
		rows = append(rows, row)
	}
	return rows
}

// recycle returns a pair's cached manifolds, updated to where the colliders are now. old is the
// pair's contacts of the last tick. It reports false if the manifolds must be built again.
//
// Since they were built, let B have moved by d relative to A, and let the two have turned by the
// small angles α and β. A point at r from A's centroid, and so at r − D from B's, has then opened by
//
//	n·(d + β×(r − D) − α×r) = n·(d − β×D) + r·(n×(β − α))
func (p *pairTester) recycle(a, b *collider, cached []cachedManifold, old []contact, dt float64) ([]collide.Manifold, bool) {
	built := &cached[0]
	if built.Points[0].W == simd.NoPoint {
		cached = nil
	}
	if len(cached) != len(old) {
		return nil, false
	}
	moved := b.centroid.Sub(a.centroid).Sub(built.Apart)
	turnA, turnB := turnSince(&built.RotationA, &a.pose.Rotation), turnSince(&built.RotationB, &b.pose.Rotation)
	innerRadius := a.innerRadius
	if b.kind != collide.KindMesh {
		innerRadius = fastMin(innerRadius, b.innerRadius)
	}
	drift := moved.Len() + float64(turnA.Len()*a.outerRadius)
	if turnB != (geom.Vec3{}) { // a plane's radius is infinite
		drift += float64(turnB.Len() * b.outerRadius)
	}
	if !(drift < fastMin(maxDrift, driftPerRadius*innerRadius)) {
		return nil, false
	}

	origin, opened, turned := a.centroid.Sub(a.pose.Position), moved.Sub(turnB.Cross(built.Apart)), turnB.Sub(turnA)
	for i := range cached {
		was, m := &old[i], &p.manifolds[i]
		normal := was.Normal.Vec()
		// A gap that is closing may be a seam between two floors, which only a new test can tell.
		if was.Impulses == [4]float32{} && b.kind != collide.KindMesh && normal.Dot(a.path.Sub(b.path)) > sleepSpeed*dt {
			return nil, false
		}
		gain, gradient := normal.Dot(opened), normal.Cross(turned)
		m.Normal, m.Count = normal, int(was.Points)
		for k := range m.Count {
			point, arm := &m.Points[k], cached[i].Points[k].Vec()
			point.Offset, point.ID = origin.Add(arm), was.Features[k]
			point.Separation = float64(cached[i].Points[k].W) + gain + arm.Dot(gradient)
		}
		p.axis = was.Axis
	}
	p.shift = moved.Neg() // keeps B's lever arms as they were, too
	return p.manifolds[:len(cached)], true
}

func narrowQuat(q geom.Quat) simd.Quad {
	return simd.Quad{X: float32(q.X), Y: float32(q.Y), Z: float32(q.Z), W: float32(q.W)}
}

// turnSince returns the rotation from one orientation to another, as an axis times an angle. It is
// accurate for small angles, and exactly zero for a shape that has not turned, however large that is.
func turnSince(then *simd.Quad, now *geom.Quat) geom.Vec3 {
	q := narrowQuat(*now)
	from, to, fromW, toW := then.Vec(), q.Vec(), float64(then.W), float64(q.W)
	scale := 2.0
	if from.Dot(to)+float64(fromW*toW) < 0 {
		scale = -2
	}
	return to.Scale(fromW).AddScaled(from, -toW).Add(from.Cross(to)).Scale(scale)
}
