package main

const (
	centreReach = 0.01  // m: a point this much further off than the nearest has no say in where the centre is
	never       = -1e30 // the impact of a point that is not to bounce
	negligible  = 1e-18 // N·s: less is stored as 0, so that nothing decays into the slow subnormal numbers
)

// jacobian is how the speed on one axis depends on the velocities and spins.
type jacobian struct{ linear, angularA, angularB vec }

func prepare(points int) *kernel {
	b := newBundle("prepare", points)
	normal, apart := b.gather(manifold("Normal", -1)), b.gather(manifold("Apart", -1))
	f := frame{n: xyz(normal)}
	f.t1, f.t2 = tangents(f.n)
	b.store(head("friction", -1), normal[3])
	b.store(head("restitution", -1), apart[3])

	offsets, gaps := make([]vec, points), make([]*op, points)
	for p := range points {
		quad := b.gather(manifold("Points", p))
		offsets[p], gaps[p] = xyz(quad), quad[3]
		b.store(b.point("start", p), gaps[p])
		b.store(b.point("gap", p), gaps[p])
	}
	f.rA = b.centre(offsets, gaps)
	f.rB = f.rA.sub(xyz(apart))
	for name, v := range []vec{f.n, f.t1, f.t2, f.rA, f.rB} {
		b.storeAll([]string{"normal", "tangent1", "tangent2", "armA", "armB"}[name], v[:])
	}
	if points > 1 {
		for p, offset := range offsets {
			d := offset.sub(f.rA)
			u, v := d.dot(f.t1), d.dot(f.t2)
			b.store(patch("u", p), u)
			b.store(patch("v", p), v)
			b.store(patch("lever", p), u.mul(u).add(v.mul(v)).sqrt())
		}
	}
	b.couple(f)

	grip, impulses := b.gather(manifold("Grip", -1)), b.gather(manifold("Impulses", -1))
	b.storeAll("slide", []*op{xyz(grip).dot(f.t1), xyz(grip).dot(f.t2)})
	if points > 1 {
		b.store(patch("twist", -1), grip[3])
	}
	for p := range points {
		b.store(b.point("impulse", p), impulses[p])
	}

	// Falling through a gap g under the pull a adds 2ag to the square of the
	// closing speed. The impact is that square at a gap of zero.
	pull := b.gather(manifold("Outcome", -1))[3]
	pull = pull.add(pull)
	b.store(head("pull", -1), pull)
	var slowest *op
	for p, speed := range b.parting(b.relative(f, b.gatherPair("Velocity", "Spin"))) {
		impact := speed.mul(speed).add(pull.mul(gaps[p]))
		b.store(b.point("impact", p), b.setting("bounceBelow").above(speed, impact, b.number(never)))
		if slowest == nil {
			slowest = speed
		} else {
			slowest = slowest.min(speed)
		}
	}
	b.store(head("parting", -1), slowest)
	b.store(head("pushed", -1), b.number(0))
	return b.kernel
}

// centre returns the mean of the points, weighted towards those that touch.
func (b bundle) centre(offsets []vec, gaps []*op) vec {
	if b.points == 1 {
		return offsets[0]
	}
	nearest := gaps[0].min(gaps[1]).min(gaps[2].min(gaps[3]))
	var sum vec
	var weights *op
	for p, offset := range offsets {
		weight := b.number(1).sub(gaps[p].sub(nearest).mul(b.number(1 / centreReach))).max(b.number(0))
		sum, weights = sum.add(offset.scale(weight)), weights.add(weight)
	}
	return sum.scale(b.number(1).div(weights))
}

// couple stores what a unit impulse on one axis or point does to the speed on
// another, K = J·M⁻¹·Jᵀ, and the inverses of its diagonal blocks.
func (b bundle) couple(f frame) {
	var mass *op
	var inertia [2]tensor
	for i, side := range []string{"A", "B"} {
		from := row{table: "Masses", record: "Mass", index: side, field: "Diagonal", element: -1}
		diagonal := b.gather(from)
		from.field = "Products"
		products := b.gather(from)
		mass, inertia[i] = mass.add(diagonal[3]), tensor(append(diagonal[:3:3], products[:3]...))
		b.store(head("mass"+side, -1), diagonal[3])
		b.storeAll("inertia"+side, inertia[i][:])
	}
	force := func(d vec) jacobian { return jacobian{d, f.rA.cross(d), f.rB.cross(d)} }
	torque := func(d vec) jacobian { return jacobian{angularA: d, angularB: d} }
	j := [6]jacobian{force(f.n), torque(vec{}.sub(f.t2)), torque(f.t1), force(f.t1), force(f.t2), torque(f.n)}
	var k [6][6]*op
	for r := range j {
		turnA, turnB := inertia[0].apply(j[r].angularA), inertia[1].apply(j[r].angularB)
		for c := r; c < len(j); c++ {
			k[r][c] = turnA.dot(j[c].angularA).add(turnB.dot(j[c].angularB))
			if r == c && j[r].linear != (vec{}) { // the three directions are at right angles
				k[r][c] = k[r][c].add(mass)
			}
			k[c][r] = k[r][c]
		}
	}

	// Scaling by the trace keeps the determinant in range for any mass.
	scale := k[slide1][slide1].add(k[slide2][slide2]).inverse()
	k11, k12, k22 := k[slide1][slide1].mul(scale), k[slide1][slide2].mul(scale), k[slide2][slide2].mul(scale)
	scale = k11.mul(k22).sub(k12.mul(k12)).inverse().mul(scale)
	b.storeAll("slideMass", []*op{k22.mul(scale), k12.mul(scale).neg(), k11.mul(scale)})
	b.storeAll("alongToSlide", k[along][slide1:twist])
	if b.points == 1 {
		b.store(b.point("mass", 0), k[along][along].inverse())
		return
	}
	b.store(patch("twistMass", -1), k[twist][twist].inverse())
	for i := range 3 {
		b.store(patch("toTwist", i), k[along+i][twist])
	}
	for i, from := range []int{tiltU, tiltV, twist} {
		b.store(patch("toSlide1", i), k[from][slide1])
		b.store(patch("toSlide2", i), k[from][slide2])
	}
	for p := range b.points {
		u, v := b.spot(p)
		var answer axes
		for r := along; r <= tiltV; r++ {
			answer[r] = k[r][along].add(u.mul(k[r][tiltU]).add(v.mul(k[r][tiltV])))
		}
		for q, speed := range b.parting(answer)[:p+1] {
			if q < p {
				b.store(patch("coupling", between(p, q)), speed)
			} else {
				b.store(patch("yield", p), speed)
				b.store(b.point("mass", p), speed.inverse())
			}
		}
	}
}

func store(points int) *kernel {
	b := newBundle("store", points)
	zero := b.number(0)
	kept := func(x *op) *op { return x.max(x.neg()).above(b.number(negligible), x, zero) }
	f := b.frame()
	grip := f.t1.scale(b.load(head("slide", 0))).add(f.t2.scale(b.load(head("slide", 1))))
	quad := [4]*op{kept(grip[0]), kept(grip[1]), kept(grip[2]), zero}
	if points > 1 {
		quad[3] = kept(b.load(patch("twist", -1)))
	}
	b.scatter(manifold("Grip", -1), quad)

	quad = [4]*op{zero, zero, zero, zero}
	nearest := b.load(b.point("gap", 0))
	for p := range points {
		if quad[p] = kept(b.load(b.point("impulse", p))); p > 0 {
			nearest = nearest.min(b.load(b.point("gap", p)))
		}
	}
	b.scatter(manifold("Impulses", -1), quad)
	b.scatter(manifold("Outcome", -1), [4]*op{b.load(head("pushed", -1)), nearest, b.load(head("parting", -1)), zero})
	return b.kernel
}
