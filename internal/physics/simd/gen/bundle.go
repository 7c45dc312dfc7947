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
	along = iota
	tiltU
	tiltV
	slide1
	slide2
	twist
)

// axes is a speed or an impulse on each of the six. A manifold of one point has only along, slide1 and slide2.
type axes [6]*op

// bundle is a kernel over One or Four.
type bundle struct{ *kernel }

func newBundle(name string, points int) bundle {
	element := "One"
	if points > 1 {
		element = "Four"
	}
	return bundle{&kernel{name: name + element, element: element, points: points}}
}

func head(name string, element int) place  { return field("c", "Head", "AX", name, element) }
func patch(name string, element int) place { return field("c", "Four", "AX", name, element) }

func (b bundle) point(name string, p int) place {
	return place{fmt.Sprintf("c.points[%d].%s", p, name), fmt.Sprintf("%s_points+%d*point__size+point_%s(AX)", b.element, p, name)}
}

func (b bundle) loadVec(name string) vec {
	return vec{b.load(head(name, 0)), b.load(head(name, 1)), b.load(head(name, 2))}
}

func (b bundle) storeAll(name string, values []*op) {
	for i, x := range values {
		b.store(head(name, i), x)
	}
}

func body(side, name string) row {
	return row{table: "Bodies", record: "Body", index: side, field: name, element: -1, unlessOneWay: side == "B"}
}

func manifold(name string, element int) row {
	return row{table: "Manifolds", record: "Manifold", index: "Manifold", field: name, element: element}
}

// frame is where a manifold acts.
type frame struct{ n, t1, t2, rA, rB vec }

func (b bundle) frame() frame {
	return frame{b.loadVec("normal"), b.loadVec("tangent1"), b.loadVec("tangent2"), b.loadVec("armA"), b.loadVec("armB")}
}

// pair is the linear and angular motion of two bodies: velocities, or how far they have come.
type pair struct{ vA, wA, vB, wB vec }

func (b bundle) gatherPair(linear, angular string) (p pair) {
	p.vA, p.wA = xyz(b.gather(body("A", linear))), xyz(b.gather(body("A", angular)))
	p.vB, p.wB = xyz(b.gather(body("B", linear))), xyz(b.gather(body("B", angular)))
	return p
}

func (b bundle) relative(f frame, p pair) (speed axes) {
	d := p.vB.add(p.wB.cross(f.rB)).sub(p.vA.add(p.wA.cross(f.rA)))
	speed[along], speed[slide1], speed[slide2] = f.n.dot(d), f.t1.dot(d), f.t2.dot(d)
	if b.points > 1 {
		w := p.wB.sub(p.wA)
		speed[tiltU], speed[tiltV], speed[twist] = f.t2.dot(w).neg(), f.t1.dot(w), f.n.dot(w)
	}
	return speed
}

// spot returns the first three axes' shares in a point, after the 1 of along.
func (b bundle) spot(p int) (u, v *op) {
	if b.points == 1 {
		return nil, nil
	}
	return b.load(patch("u", p)), b.load(patch("v", p))
}

// parting returns how fast each point parts.
func (b bundle) parting(speed axes) []*op {
	speeds := make([]*op, b.points)
	for p := range speeds {
		u, v := b.spot(p)
		speeds[p] = speed[along].add(u.mul(speed[tiltU]).add(v.mul(speed[tiltV])))
	}
	return speeds
}

// total returns what impulses at the points come to on the axes.
func (b bundle) total(impulses []*op) (sum axes) {
	for p, impulse := range impulses {
		u, v := b.spot(p)
		sum[along], sum[tiltU], sum[tiltV] = sum[along].add(impulse), sum[tiltU].add(impulse.mul(u)), sum[tiltV].add(impulse.mul(v))
	}
	return sum
}

// apply gives B an impulse and A the opposite one.
func (b bundle) apply(f frame, p pair, impulse axes) {
	linear := f.n.scale(impulse[along]).add(f.t1.scale(impulse[slide1])).add(f.t2.scale(impulse[slide2]))
	angular := f.t1.scale(impulse[tiltV]).sub(f.t2.scale(impulse[tiltU])).add(f.n.scale(impulse[twist]))
	for _, side := range []struct {
		name      string
		v, w, arm vec
		combine   func(a, b vec) vec
	}{{"B", p.vB, p.wB, f.rB, vec.add}, {"A", p.vA, p.wA, f.rA, vec.sub}} {
		var inertia tensor
		for i := range inertia {
			inertia[i] = b.load(head("inertia"+side.name, i))
		}
		v := side.combine(side.v, linear.scale(b.load(head("mass"+side.name, -1))))
		b.scatter(body(side.name, "Velocity"), v.and(b.number(0)))
		w := side.combine(side.w, inertia.apply(side.arm.cross(linear).add(angular)))
		b.scatter(body(side.name, "Spin"), w.and(b.number(0)))
	}
}

// between returns where Four.coupling has the entry for two different points.
func between(p, q int) int {
	p, q = min(p, q), max(p, q)
	return q*(q-1)/2 + p
}
