package main

import "fmt"

// A manifold acts at one centre point. It has the orthonormal basis n, t1, t2, and the anchors rA
// and rB from the two centres of mass. Each contact point lies at u·t1 + v·t2 from the centre. The
// solver needs only the bodies' relative velocity along six axes:
//
//	normalAxis  n·d                d = vB + wB×rB − vA − wA×rA
//	tiltU       (t1×n)·w = −t2·w   w = wB − wA
//	tiltV       (t2×n)·w =  t1·w
//	tangent1    t1·d
//	tangent2    t2·d
//	twist       n·w
//
// A point separates at the speed normalAxis + u·tiltU + v·tiltV, and an impulse λ at the point is
// λ, λu and λv on those three axes. So the points and the friction can be solved against each other
// through a few precomputed couplings, and each body is read and written only once a pass.
const (
	normalAxis = iota
	tiltU
	tiltV
	tangent1
	tangent2
	twist
)

// axes holds a speed or an impulse for each of the six axes. A manifold of one point uses only
// normalAxis, tangent1 and tangent2.
type axes [6]*op

// contactKernel is a kernel over wide contacts.
type contactKernel struct {
	*kernel
	contactModel
}

// contactModel is what one variant of the kernels has and another lacks. The zero value is the first variant.
type contactModel struct {
	suffix string // of the kernels' names

	opposeSlip   bool // sliding friction points against the slip, whatever the effective mass
	surfaceSpeed bool // the surfaces have a speed of their own
	keepTotal    bool // relax adds each substep's impulse to a total for the tick
	skipIdle     bool // relax may leave alone the points that have no impulse
}

// extended is the variant that simd.Settings.Extended chooses.
func extended() contactModel {
	return contactModel{suffix: "Extended", opposeSlip: true, surfaceSpeed: true, keepTotal: true, skipIdle: true}
}

func newContactKernel(name string, points int, model contactModel) contactKernel {
	element := "One"
	if points > 1 {
		element = "Four"
	}
	return contactKernel{&kernel{name: name + element + model.suffix, element: element, points: points}, model}
}

func headField(name string, element int) address  { return field(inElement, "Head", name, element) }
func patchField(name string, element int) address { return field(inElement, "Four", name, element) }

func (b contactKernel) point(name string, p int) address {
	return address{inElement, fmt.Sprintf("points[%d].%s", p, name), fmt.Sprintf("%s_points+%d*point__size+point_%s", b.element, p, name)}
}

func (b contactKernel) loadVec(name string) vec {
	return vec{b.load(headField(name, 0)), b.load(headField(name, 1)), b.load(headField(name, 2))}
}

func (b contactKernel) storeAll(name string, values []*op) {
	for i, x := range values {
		b.store(headField(name, i), x)
	}
}

func body(side, name string) quadRef {
	return quadRef{table: "Bodies", record: "Body", index: side, field: name, element: -1, unlessOneWay: side == "B"}
}

func manifold(name string, element int) quadRef {
	return quadRef{table: "Manifolds", record: "Manifold", index: "Manifold", field: name, element: element}
}

// contactBasis is a manifold's normal, tangents and anchors.
type contactBasis struct{ n, t1, t2, rA, rB vec }

func (b contactKernel) basis() contactBasis {
	return contactBasis{b.loadVec("normal"), b.loadVec("tangent1"), b.loadVec("tangent2"), b.loadVec("anchorA"), b.loadVec("anchorB")}
}

// pair is the linear and angular motion of two bodies: either their velocities, or their
// displacements since the tick began.
type pair struct{ vA, wA, vB, wB vec }

func (b contactKernel) gatherPair(linear, angular string) (p pair) {
	p.vA, p.wA = xyz(b.gather(body("A", linear))), xyz(b.gather(body("A", angular)))
	p.vB, p.wB = xyz(b.gather(body("B", linear))), xyz(b.gather(body("B", angular)))
	return p
}

// relative projects the bodies' relative motion onto the six axes.
func (b contactKernel) relative(f contactBasis, p pair) (speed axes) {
	d := p.vB.add(p.wB.cross(f.rB)).sub(p.vA.add(p.wA.cross(f.rA)))
	speed[normalAxis], speed[tangent1], speed[tangent2] = f.n.dot(d), f.t1.dot(d), f.t2.dot(d)
	if b.points > 1 {
		w := p.wB.sub(p.wA)
		speed[tiltU], speed[tiltV], speed[twist] = f.t2.dot(w).neg(), f.t1.dot(w), f.n.dot(w)
	}
	return speed
}

// pointCoordinates returns a point's coordinates along the two tangents. A single point lies at the
// centre, so both are nil.
func (b contactKernel) pointCoordinates(p int) (u, v *op) {
	if b.points == 1 {
		return nil, nil
	}
	return b.load(patchField("u", p)), b.load(patchField("v", p))
}

// normalSpeeds returns the speed at which each point separates.
func (b contactKernel) normalSpeeds(speed axes) []*op {
	speeds := make([]*op, b.points)
	for p := range speeds {
		u, v := b.pointCoordinates(p)
		speeds[p] = speed[normalAxis].add(u.mul(speed[tiltU]).add(v.mul(speed[tiltV])))
	}
	return speeds
}

// sumImpulses converts the normal impulses at the points into an impulse on the axes.
func (b contactKernel) sumImpulses(impulses []*op) (sum axes) {
	for p, impulse := range impulses {
		u, v := b.pointCoordinates(p)
		sum[normalAxis], sum[tiltU], sum[tiltV] = sum[normalAxis].add(impulse), sum[tiltU].add(impulse.mul(u)), sum[tiltV].add(impulse.mul(v))
	}
	return sum
}

// apply applies an impulse to B, and the opposite impulse to A.
func (b contactKernel) apply(f contactBasis, p pair, impulse axes) {
	linear := f.n.scale(impulse[normalAxis]).add(f.t1.scale(impulse[tangent1])).add(f.t2.scale(impulse[tangent2]))
	angular := f.t1.scale(impulse[tiltV]).sub(f.t2.scale(impulse[tiltU])).add(f.n.scale(impulse[twist]))
	for _, side := range []struct {
		name      string
		v, w, arm vec
		combine   func(a, b vec) vec
	}{{"B", p.vB, p.wB, f.rB, vec.add}, {"A", p.vA, p.wA, f.rA, vec.sub}} {
		var inertia tensor
		for i := range inertia {
			inertia[i] = b.load(headField("invInertia"+side.name, i))
		}
		v := side.combine(side.v, linear.scale(b.load(headField("invMass"+side.name, -1))))
		b.scatter(body(side.name, "Velocity"), v.withW(b.number(0)))
		w := side.combine(side.w, inertia.apply(side.arm.cross(linear).add(angular)))
		b.scatter(body(side.name, "Spin"), w.withW(b.number(0)))
	}
}

// couplingIndex returns the index in a wide contact's coupling array for two different points.
func couplingIndex(p, q int) int {
	p, q = min(p, q), max(p, q)
	return q*(q-1)/2 + p
}
