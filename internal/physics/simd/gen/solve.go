package main

import "slices"

// order returns the points of a manifold as a pass visits them. Four go round
// its rim, so each is followed by the one across from it, and then they are
// visited backwards. That costs little, and evens out the lean that always
// starting at one corner would give a stack.
func (b bundle) order(rounds int) []int {
	if b.points == 1 {
		return []int{0}
	}
	return append(slices.Repeat([]int{0, 2, 1, 3, 1, 2}, rounds), 0)
}

// bounceRounds is more than one because a bounce has no later pass to mend it.
const bounceRounds = 4

// far is a bias that no speed makes up for, so that the point lets go.
const far = 1e15

func warm(points int) *kernel {
	b := newBundle("warm", points)
	p := b.gatherPair("Velocity", "Spin")
	impulse := b.total(b.impulses())
	impulse[slide1], impulse[slide2] = b.load(head("slide", 0)), b.load(head("slide", 1))
	if points > 1 {
		impulse[twist] = b.load(patch("twist", -1))
	}
	b.apply(b.frame(), p, impulse)
	return b.kernel
}

func (b bundle) impulses() []*op {
	impulses := make([]*op, b.points)
	for p := range impulses {
		impulses[p] = b.load(b.point("impulse", p))
	}
	return impulses
}

// law is how a point's impulse λ answers to its parting speed s:
//
//	λ ← max(0, keep·λ − mass·(s + bias))
//
// A keep of nil is 1.
type law struct{ keep, mass, bias *op }

// push solves with overlaps as springs. A point with a gap is rigid, and may
// close just that gap in the substep.
func push(points int) *kernel {
	b := newBundle("push", points)
	b.solve(func(p int) law {
		gap, zero := b.load(b.point("gap", p)), b.number(0)
		keep := gap.above(zero, b.number(1), b.setting("firmness"))
		bias := gap.above(zero, gap.mul(b.setting("rate")), gap.mul(b.setting("recovery")).max(b.setting("pushFloor")))
		return law{keep, b.load(b.point("mass", p)).mul(keep), bias}
	})
	return b.kernel
}

// relax measures the gaps after the bodies have moved, and takes out the speed that the springs put in.
func relax(points int) *kernel {
	b := newBundle("relax", points)
	gaps := b.parting(b.relative(b.frame(), b.gatherPair("Moved", "Turned")))
	for p := range gaps {
		gaps[p] = gaps[p].add(b.load(b.point("start", p)))
		b.store(b.point("gap", p), gaps[p])
	}
	b.solve(func(p int) law {
		bias := gaps[p].above(b.setting("letGo"), b.number(far), gaps[p].max(b.number(0)).mul(b.setting("rate")))
		return law{mass: b.load(b.point("mass", p)), bias: bias}
	})
	return b.kernel
}

func (b bundle) solve(lawOf func(p int) law) {
	f, bodies := b.frame(), b.gatherPair("Velocity", "Spin")
	speed := b.relative(f, bodies)
	laws := make([]law, b.points)
	for p := range laws {
		laws[p] = lawOf(p)
	}
	before := b.impulses()
	after := b.sweep(1, laws, before, b.parting(speed))
	changes := make([]*op, b.points)
	var load *op
	for p := range changes {
		changes[p], load = after[p].sub(before[p]), load.add(after[p])
		b.store(b.point("impulse", p), after[p])
	}
	b.store(head("pushed", -1), load.max(b.load(head("pushed", -1))))
	change := b.total(changes)
	if b.points > 1 {
		change[twist] = b.resistTwist(speed, change, after)
	}
	change[slide1], change[slide2] = b.resistSlide(speed, change, load)
	b.apply(f, bodies, change)
}

// sweep applies each point's law in turn, and returns the new impulses.
func (b bundle) sweep(rounds int, laws []law, start, speeds []*op) []*op {
	impulses := slices.Clone(start)
	for p, l := range laws {
		speeds[p] = speeds[p].add(l.bias)
	}
	for _, p := range b.order(rounds) {
		kept := impulses[p]
		if laws[p].keep != nil {
			kept = kept.mul(laws[p].keep)
		}
		next := kept.sub(laws[p].mass.mul(speeds[p])).max(b.number(0))
		change := next.sub(impulses[p])
		impulses[p] = next
		for q := range speeds {
			if q != p {
				speeds[q] = speeds[q].add(change.mul(b.load(patch("coupling", between(p, q)))))
			} else if b.points > 1 {
				speeds[q] = speeds[q].add(change.mul(b.load(patch("yield", p))))
			}
		}
	}
	return impulses
}

func (b bundle) patchVec(name string) vec {
	return vec{b.load(patch(name, 0)), b.load(patch(name, 1)), b.load(patch(name, 2))}
}

// resistTwist stops the turning about the normal, with no more than each point's friction on its lever.
func (b bundle) resistTwist(speed, change axes, impulses []*op) *op {
	var limit *op
	for p, impulse := range impulses {
		limit = limit.add(impulse.mul(b.load(patch("lever", p))))
	}
	limit = limit.mul(b.load(head("friction", -1)))
	turning := speed[twist].add(b.patchVec("toTwist").dot(vec(change[:3])))
	before := b.load(patch("twist", -1))
	after := before.sub(turning.mul(b.load(patch("twistMass", -1)))).min(limit).max(limit.neg())
	difference := after.sub(before)
	b.store(patch("twist", -1), after)
	return difference
}

// resistSlide stops the sliding, with an impulse inside the circle of friction × load.
func (b bundle) resistSlide(speed, change axes, load *op) (change1, change2 *op) {
	s1 := speed[slide1].add(change[along].mul(b.load(head("alongToSlide", 0))))
	s2 := speed[slide2].add(change[along].mul(b.load(head("alongToSlide", 1))))
	if b.points > 1 {
		turns := vec{change[tiltU], change[tiltV], change[twist]}
		s1, s2 = s1.add(b.patchVec("toSlide1").dot(turns)), s2.add(b.patchVec("toSlide2").dot(turns))
	}
	mass := b.loadVec("slideMass")
	before1, before2 := b.load(head("slide", 0)), b.load(head("slide", 1))
	after1 := before1.sub(mass[0].mul(s1).add(mass[1].mul(s2)))
	after2 := before2.sub(mass[1].mul(s1).add(mass[2].mul(s2)))
	limit, length := load.mul(b.load(head("friction", -1))), after1.mul(after1).add(after2.mul(after2)).sqrt()
	share := limit.div(length.max(b.number(negligible))).min(b.number(1))
	after1, after2 = after1.mul(share), after2.mul(share)
	change1, change2 = after1.sub(before1), after2.sub(before2)
	b.storeAll("slide", []*op{after1, after2})
	return change1, change2
}

// bounce sends the points that hit in this tick off again, at the restitution
// times the speed with which they would have reached where they are. Its
// impulses are not carried over: the next tick will not need them.
func bounce(points int) *kernel {
	b := newBundle("bounce", points)
	f, bodies := b.frame(), b.gatherPair("Velocity", "Spin")
	speeds := b.parting(b.relative(f, bodies))
	zero := b.number(0)
	laws, none := make([]law, points), make([]*op, points)
	for p := range laws {
		gap := b.load(b.point("gap", p))
		square := b.load(b.point("impact", p)).sub(b.load(head("pull", -1)).mul(gap))
		target := square.max(zero).sqrt().mul(b.load(head("restitution", -1)))
		target = b.load(head("pushed", -1)).above(zero, gap.above(b.setting("letGo"), zero, target), zero)
		laws[p], none[p] = law{mass: b.load(b.point("mass", p)), bias: target.above(zero, target.neg(), b.number(far))}, zero
	}
	b.apply(f, bodies, b.total(b.sweep(bounceRounds, laws, none, speeds)))
	return b.kernel
}
