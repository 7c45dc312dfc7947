package collide

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// By the separating axis theorem (SAT), two boxes are disjoint exactly if one of fifteen axes
// separates them: a face normal of either box, or the cross product of an edge of each. These
// constants are the first number of each group of axes in a Cache.
const (
	axesOfA     = 1
	axesOfB     = 4
	axesOfEdges = 7
	axesEnd     = 16
)

// boxPair is two boxes in the local space of the first.
type boxPair struct {
	ha, hb [3]float64    // half extents
	t      [3]float64    // b's centre
	r      [3][3]float64 // r[j] is b's axis j
}

// nextAxes returns the two axes after i, in right-handed order.
func nextAxes(i int) (int, int) {
	switch i {
	case 0:
		return 1, 2
	case 1:
		return 2, 0
	}
	return 0, 1
}

// faceSeparationA returns the separation along a's axis i.
func (x *boxPair) faceSeparationA(i int) float64 {
	return math.Abs(x.t[i]) - x.ha[i] - (float64(x.hb[0]*math.Abs(x.r[0][i])) +
		float64(x.hb[1]*math.Abs(x.r[1][i])) + float64(x.hb[2]*math.Abs(x.r[2][i])))
}

// faceSeparationB returns the separation along b's axis j.
func (x *boxPair) faceSeparationB(j int) float64 {
	r := &x.r[j]
	return math.Abs(dot3(r, &x.t)) - x.hb[j] - (float64(x.ha[0]*math.Abs(r[0])) +
		float64(x.ha[1]*math.Abs(r[1])) + float64(x.ha[2]*math.Abs(r[2])))
}

func dot3(a, b *[3]float64) float64 {
	return float64(a[0]*b[0]) + float64(a[1]*b[1]) + float64(a[2]*b[2])
}

// edgeSeparation returns the separation along L = aᵢ × bⱼ. With (i, k, l) and (j, u, v)
// right-handed, L has the components −bⱼ·aₗ along aₖ and bⱼ·aₖ along aₗ. Its dot products with bᵤ
// and bᵥ are aᵢ·bᵥ and −aᵢ·bᵤ. Parallel edges define no axis, and give the lowest possible
// separation.
func (x *boxPair) edgeSeparation(i, j int) float64 {
	k, l := nextAxes(i)
	u, v := nextAxes(j)
	rk, rl := x.r[j][k], x.r[j][l]
	sq := square(rk) + square(rl)
	if sq < 1e-12 {
		return -math.MaxFloat64
	}
	centers := math.Abs(float64(x.t[l]*rk) - float64(x.t[k]*rl))
	extentA := float64(x.ha[k]*math.Abs(rl)) + float64(x.ha[l]*math.Abs(rk))
	extentB := float64(x.hb[u]*math.Abs(x.r[v][i])) + float64(x.hb[v]*math.Abs(x.r[u][i]))
	return (centers - extentA - extentB) / math.Sqrt(sq)
}

// swap exchanges the two boxes, and expresses the pair in the local space of the new first one.
func (x *boxPair) swap() {
	r := &x.r
	x.ha, x.hb = x.hb, x.ha
	x.t = [3]float64{-dot3(&r[0], &x.t), -dot3(&r[1], &x.t), -dot3(&r[2], &x.t)}
	r[0][1], r[1][0] = r[1][0], r[0][1]
	r[0][2], r[2][0] = r[2][0], r[0][2]
	r[1][2], r[2][1] = r[2][1], r[1][2]
}

// boxBox collides two boxes by SAT. It tests the cached axis first, which usually still separates
// boxes that were apart.
func boxBox(a *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, margin float64, cache *Cache, p *pair, m *Manifold) {
	var fa, fb transform
	fa.setRotation(pa.Rotation)
	fb.setRotation(pb.Rotation)
	d := pb.Position.Sub(pa.Position)

	last := int(*cache & (axesEnd - 1))
	if *cache >= axesEnd {
		last = 0
	}
	if last >= axesOfA && last < axesOfEdges {
		if last < axesOfB && faceSeparation(&fa, a.half, last-axesOfA, &fb, b.half, d) > margin ||
			last >= axesOfB && faceSeparation(&fb, b.half, last-axesOfB, &fa, a.half, d) > margin {
			return
		}
	}
	var x boxPair
	x.ha[0], x.ha[1], x.ha[2] = a.half.X, a.half.Y, a.half.Z
	x.hb[0], x.hb[1], x.hb[2] = b.half.X, b.half.Y, b.half.Z
	x.t[0], x.t[1], x.t[2] = fa.x.Dot(d), fa.y.Dot(d), fa.z.Dot(d)
	x.r[0][0], x.r[0][1], x.r[0][2] = fa.x.Dot(fb.x), fa.y.Dot(fb.x), fa.z.Dot(fb.x)
	x.r[1][0], x.r[1][1], x.r[1][2] = fa.x.Dot(fb.y), fa.y.Dot(fb.y), fa.z.Dot(fb.y)
	x.r[2][0], x.r[2][1], x.r[2][2] = fa.x.Dot(fb.z), fa.y.Dot(fb.z), fa.z.Dot(fb.z)
	if e := last - axesOfEdges; e >= 0 && x.edgeSeparation(e/3, e%3) > margin {
		return
	}

	tolerance := toleranceFor(minOrFirst(a.innerRadius, b.innerRadius))
	axis, separation := x.bestAxis(last, tolerance, a.outerRadius+b.outerRadius, margin)
	*cache = Cache(axis)
	switch {
	case separation > margin:
		return
	case axis < axesOfB:
		if x.clipToFace(axis-axesOfA, separation, tolerance, margin, &fa, p, m) {
			return
		}
	case axis < axesOfEdges:
		x.swap()
		if x.clipToFace(axis-axesOfB, separation, tolerance, margin, &fb, p, m) {
			m.Normal = m.Normal.Neg()
			for i := range m.Points[:m.Count] {
				m.Points[i].Offset = m.Points[i].Offset.Add(d)
				m.Points[i].ID |= idFaceOfB
			}
			return
		}
	}
	p.setUp(a, pa, b, pb, margin)
	if edgeAxis, ok := x.edgeContact(axis-axesOfEdges, separation); ok {
		p.findFeatures(edgeAxis.normal)
		p.buildPatch(&edgeAxis, noFace)
		p.finish(edgeAxis.normal, m)
	} else {
		// The boxes are apart, and closest at a corner or along parallel edges. GJK handles that.
		var none Cache
		p.collide(&none, m)
	}
	m.toWorld(pa.Rotation)
}

// faceSeparation returns the separation along axis i of the box with the rotation f, from a box
// with the rotation g and the half extents other. Their centres are ±d apart.
func faceSeparation(f *transform, half vec, i int, g *transform, other, d vec) float64 {
	n, h := f.x, half.X
	switch i {
	case 1:
		n, h = f.y, half.Y
	case 2:
		n, h = f.z, half.Z
	}
	return math.Abs(n.Dot(d)) - h - abs(g.inverseRotate(n)).Dot(other)
}

// bestAxis returns the axis of greatest separation, or any axis whose separation exceeds the
// margin. Two biases keep the choice stable. An edge axis must beat the face axes by the tolerance.
// A face of b must beat a's best face by the tolerance too, unless it won last time; then a's must
// beat it.
func (x *boxPair) bestAxis(last int, tolerance, size, margin float64) (int, float64) {
	i, alongA := argMax(x.faceSeparationA(0), x.faceSeparationA(1), x.faceSeparationA(2))
	if alongA > margin {
		return axesOfA + i, alongA
	}
	j, alongB := argMax(x.faceSeparationB(0), x.faceSeparationB(1), x.faceSeparationB(2))
	axis, separation, bias := axesOfA+i, alongA, tolerance
	if last == axesOfB+j {
		bias = -tolerance
	}
	if alongB > alongA+bias || alongB > margin {
		axis, separation = axesOfB+j, alongB
	}
	// If the boxes share an axis, every edge axis repeats a face normal.
	sinSq := 1 - maxOrFirst(square(x.r[0][i]), maxOrFirst(square(x.r[1][i]), square(x.r[2][i])))
	if separation > margin || sinSq*size*size < tolerance*tolerance {
		return axis, separation
	}
	toBeat := minOrFirst(maxOrFirst(alongA, alongB)+tolerance, margin)
	for i := range 3 {
		for j := range 3 {
			if s := x.edgeSeparation(i, j); s > toBeat {
				axis, separation, toBeat = axesOfEdges+3*i+j, s, s
			}
		}
	}
	return axis, separation
}

func argMax(a, b, c float64) (int, float64) {
	switch {
	case a >= b && a >= c:
		return 0, a
	case b >= c:
		return 1, b
	}
	return 2, c
}

// edgeContact returns the contact between the two edges that define edge axis e. It fails if e is
// not an edge axis, or if the closest points of the two lines lie beyond the ends of the edges.
func (x *boxPair) edgeContact(e int, separation float64) (separatingAxis, bool) {
	if e < 0 {
		return separatingAxis{}, false
	}
	i, j := e/3, e%3
	da, db, t := unitAxis(i), fromArray(x.r[j]), fromArray(x.t)
	n := unitOr(da.Cross(db), da)
	n = n.Scale(withSign(1, n.Dot(t)))
	onA, onB := vec{}, t
	for k, component := range toArray(n) {
		if k != i {
			onA = onA.AddScaled(unitAxis(k), withSign(x.ha[k], component))
		}
		if k != j {
			r := fromArray(x.r[k])
			onB = onB.AddScaled(r, -withSign(x.hb[k], r.Dot(n)))
		}
	}
	s, u := closestOnSegments(onB.Sub(onA), da, x.ha[i], db, x.hb[j])
	inside := math.Abs(s) < x.ha[i] && math.Abs(u) < x.hb[j]
	return separatingAxis{n, separation, onB.AddScaled(db, u).AddScaled(n, -separation/2)}, inside
}
