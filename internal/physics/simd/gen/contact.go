package main

import "fmt"

// A manifold acts at one centre, with the frame n, t1, t2 and the arms rA, rB
// from the two centres of mass. Its points lie at u·t1 + v·t2 from there. All
// that it needs of the bodies is their relative motion along six axes:
//
//	along   n·d                d = vB + wB×rB − vA − wA×rA
//	tiltU   (t1×n)·w = −t2·w   w = wB − wA
//	tiltV   (t2×n)·w =  t1·w
//	slide1  t1·d
//	slide2  t2·d
//	twist   n·w
//
// A point parts at along + u·tiltU + v·tiltV, and an impulse λ there is λ, λu
// and λv on the first three axes. So the points and the friction are solved
// against each other through a few precomputed couplings, and the bodies are
// read and written once a pass.
const (
	normalAxis = iota
	tiltU
	tiltV
	tangent1
	tangent2
	twist
)

// axes is a speed or an impulse on each of the six. A manifold of one point has only along, slide1 and slide2.
type axes [6]*op

// bundle is a kernel over One or Four.
type contactKernel struct{ *kernel }

func newContactKernel(name string, points int) contactKernel {
	element := "One"
	if points > 1 {
		element = "Four"
	}
	return contactKernel{&kernel{name: name + element, element: element, points: points}}
}

func headField(name string, element int) address  { return field("c", "Head", "AX", name, element) }
func patchField(name string, element int) address { return field("c", "Four", "AX", name, element) }

func (b contactKernel) point(name string, p int) address {
	return address{fmt.Sprintf("c.points[%d].%s", p, name), fmt.Sprintf("%s_points+%d*point__size+point_%s(AX)", b.element, p, name)}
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

// frame is where a manifold acts.
type contactBasis struct{ n, t1, t2, rA, rB vec }

func (b contactKernel) contactBasis() contactBasis {
	return contactBasis{b.loadVec("normal"), b.loadVec("tangent1"), b.loadVec("tangent2"), b.loadVec("anchorA"), b.loadVec("anchorB")}
}

// pair is the linear and angular motion of two bodies: velocities, or how far they have come.
type pair struct{ vA, wA, vB, wB vec }

func (b contactKernel) gatherPair(linear, angular string) (p pair) {
	p.vA, p.wA = xyz(b.gather(body("A", linear))), xyz(b.gather(body("A", angular)))
	p.vB, p.wB = xyz(b.gather(body("B", linear))), xyz(b.gather(body("B", angular)))
	return p
}

func (b contactKernel) relative(f contactBasis, p pair) (speed axes) {
	d := p.vB.add(p.wB.cross(f.rB)).sub(p.vA.add(p.wA.cross(f.rA)))
	speed[normalAxis], speed[tangent1], speed[tangent2] = f.n.dot(d), f.t1.dot(d), f.t2.dot(d)
	if b.points > 1 {
		w := p.wB.sub(p.wA)
		speed[tiltU], speed[tiltV], speed[twist] = f.t2.dot(w).neg(), f.t1.dot(w), f.n.dot(w)
	}
	return speed
}

// spot returns the first three axes' shares in a point, after the 1 of along.
func (b contactKernel) pointCoordinates(p int) (u, v *op) {
	if b.points == 1 {
		return nil, nil
	}
	return b.load(patchField("u", p)), b.load(patchField("v", p))
}

// parting returns how fast each point parts.
func (b contactKernel) normalSpeeds(speed axes) []*op {
	speeds := make([]*op, b.points)
	for p := range speeds {
		u, v := b.pointCoordinates(p)
		speeds[p] = speed[normalAxis].add(u.mul(speed[tiltU]).add(v.mul(speed[tiltV])))
	}
	return speeds
}

// total returns what impulses at the points come to on the axes.
func (b contactKernel) sumImpulses(impulses []*op) (sum axes) {
	for p, impulse := range impulses {
		u, v := b.pointCoordinates(p)
		sum[normalAxis], sum[tiltU], sum[tiltV] = sum[normalAxis].add(impulse), sum[tiltU].add(impulse.mul(u)), sum[tiltV].add(impulse.mul(v))
	}
	return sum
}

// apply gives B an impulse and A the opposite one.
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

// between returns where Four.coupling has the entry for two different points.
func couplingIndex(p, q int) int {
	p, q = min(p, q), max(p, q)
	return q*(q-1)/2 + p
}
