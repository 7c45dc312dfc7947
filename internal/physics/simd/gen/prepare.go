package main

const (
	centreFalloff = 0.01  // m: a point whose separation exceeds the least by this much has no weight in the centre
	noImpact      = -1e30 // the impactSpeedSq of a point that must not bounce
	negligible    = 1e-18 // N·s: a smaller impulse is stored as 0, so that none decays into slow subnormal numbers
)

// jacobian is a row of J: how the speed on one axis depends on the bodies' linear and angular
// velocities.
type jacobian struct{ linear, angularA, angularB vec }

// prepare fills wide contacts from their manifolds. It computes the basis and the effective masses,
// and loads the impulses for warm starting.
func prepare(points int, model contactModel) *kernel {
	b := newContactKernel("prepare", points, model)
	normal, centreOffset := b.gather(manifold("Normal", -1)), b.gather(manifold("Offset", -1))
	f := contactBasis{n: xyz(normal)}
	f.t1, f.t2 = tangents(f.n)
	b.store(headField("friction", -1), normal[3])
	b.store(headField("restitution", -1), centreOffset[3])

	offsets, separations := make([]vec, points), make([]*op, points)
	for p := range points {
		quad := b.gather(manifold("Points", p))
		offsets[p], separations[p] = xyz(quad), quad[3]
		b.store(b.point("baseSeparation", p), separations[p])
		b.store(b.point("separation", p), separations[p])
	}
	f.rA = b.centre(offsets, separations)
	f.rB = f.rA.sub(xyz(centreOffset))
	for name, v := range []vec{f.n, f.t1, f.t2, f.rA, f.rB} {
		b.storeAll([]string{"normal", "tangent1", "tangent2", "anchorA", "anchorB"}[name], v[:])
	}
	if points > 1 {
		for p, offset := range offsets {
			d := offset.sub(f.rA)
			u, v := d.dot(f.t1), d.dot(f.t2)
			b.store(patchField("u", p), u)
			b.store(patchField("v", p), v)
			b.store(patchField("lever", p), u.mul(u).add(v.mul(v)).sqrt())
		}
	}
	b.storeEffectiveMasses(f)
	if b.surfaceSpeed {
		b.storeAll("surfaceSpeed", []*op{b.number(0), b.number(0), b.number(0)})
	}

	friction, impulses := b.gather(manifold("Friction", -1)), b.gather(manifold("Impulses", -1))
	b.storeAll("frictionImpulse", []*op{xyz(friction).dot(f.t1), xyz(friction).dot(f.t2)})
	if points > 1 {
		b.store(patchField("twistImpulse", -1), friction[3])
	}
	for p := range points {
		b.store(b.point("impulse", p), impulses[p])
	}

	// Crossing a gap g at the acceleration a adds 2ag to the square of the closing speed.
	// impactSpeedSq is that square when the gap has closed.
	acceleration := b.gather(manifold("Outcome", -1))[3]
	acceleration = acceleration.add(acceleration)
	b.store(headField("twiceAcceleration", -1), acceleration)
	var slowest *op
	for p, speed := range b.normalSpeeds(b.relative(f, b.gatherPair("Velocity", "Spin"))) {
		impact := speed.mul(speed).add(acceleration.mul(separations[p]))
		b.store(b.point("impactSpeedSq", p), b.setting("restitutionBelow").ifGreater(speed, impact, b.number(noImpact)))
		if slowest == nil {
			slowest = speed
		} else {
			slowest = slowest.min(speed)
		}
	}
	b.store(headField("minNormalSpeed", -1), slowest)
	b.store(headField("maxNormalImpulse", -1), b.number(0))
	return b.kernel
}

// centre returns the mean of the points, weighted towards those that touch.
func (b contactKernel) centre(offsets []vec, separations []*op) vec {
	if b.points == 1 {
		return offsets[0]
	}
	nearest := separations[0].min(separations[1]).min(separations[2].min(separations[3]))
	var sum vec
	var weights *op
	for p, offset := range offsets {
		weight := b.number(1).sub(separations[p].sub(nearest).mul(b.number(1 / centreFalloff))).max(b.number(0))
		sum, weights = sum.add(offset.scale(weight)), weights.add(weight)
	}
	return sum.scale(b.number(1).div(weights))
}

// storeEffectiveMasses computes K = J·M⁻¹·Jᵀ, the change of speed on each axis or point for a unit
// impulse on another. It stores the couplings off the diagonal, and the inverses of the diagonal
// blocks, which are the effective masses.
func (b contactKernel) storeEffectiveMasses(f contactBasis) {
	var mass *op
	var inertia [2]tensor
	for i, side := range []string{"A", "B"} {
		from := quadRef{table: "Masses", record: "Mass", index: side, field: "Diagonal", element: -1}
		diagonal := b.gather(from)
		from.field = "Products"
		products := b.gather(from)
		mass, inertia[i] = mass.add(diagonal[3]), tensor(append(diagonal[:3:3], products[:3]...))
		b.store(headField("invMass"+side, -1), diagonal[3])
		b.storeAll("invInertia"+side, inertia[i][:])
	}
	force := func(d vec) jacobian { return jacobian{d, f.rA.cross(d), f.rB.cross(d)} }
	torque := func(d vec) jacobian { return jacobian{angularA: d, angularB: d} }
	j := [6]jacobian{force(f.n), torque(vec{}.sub(f.t2)), torque(f.t1), force(f.t1), force(f.t2), torque(f.n)}
	var k [6][6]*op
	for r := range j {
		responseA, responseB := inertia[0].apply(j[r].angularA), inertia[1].apply(j[r].angularB)
		for c := r; c < len(j); c++ {
			k[r][c] = responseA.dot(j[c].angularA).add(responseB.dot(j[c].angularB))
			if r == c && j[r].linear != (vec{}) { // the three directions are orthogonal, so mass appears only on the diagonal
				k[r][c] = k[r][c].add(mass)
			}
			k[c][r] = k[r][c]
		}
	}

	// Scaling by the trace keeps the determinant in range for any mass.
	scale := k[tangent1][tangent1].add(k[tangent2][tangent2]).inverse()
	k11, k12, k22 := k[tangent1][tangent1].mul(scale), k[tangent1][tangent2].mul(scale), k[tangent2][tangent2].mul(scale)
	if b.opposeSlip {
		// The trace is now 1, so the greater eigenvalue is ½ + √((k11 − ½)² + k12²).
		half := b.number(0.5)
		skew := k11.sub(half)
		b.store(headField("slidingMass", -1), scale.div(half.add(skew.mul(skew).add(k12.mul(k12)).sqrt())))
	}
	scale = k11.mul(k22).sub(k12.mul(k12)).inverse().mul(scale)
	b.storeAll("tangentMass", []*op{k22.mul(scale), k12.mul(scale).neg(), k11.mul(scale)})
	b.storeAll("normalToTangent", k[normalAxis][tangent1:twist])
	if b.points == 1 {
		b.store(b.point("normalMass", 0), k[normalAxis][normalAxis].inverse())
		return
	}
	b.store(patchField("twistMass", -1), k[twist][twist].inverse())
	for i := range 3 {
		b.store(patchField("toTwist", i), k[normalAxis+i][twist])
	}
	for i, from := range []int{tiltU, tiltV, twist} {
		b.store(patchField("toTangent1", i), k[from][tangent1])
		b.store(patchField("toTangent2", i), k[from][tangent2])
	}
	for p := range b.points {
		u, v := b.pointCoordinates(p)
		var response axes
		for r := normalAxis; r <= tiltV; r++ {
			response[r] = k[r][normalAxis].add(u.mul(k[r][tiltU]).add(v.mul(k[r][tiltV])))
		}
		for q, speed := range b.normalSpeeds(response)[:p+1] {
			if q < p {
				b.store(patchField("coupling", couplingIndex(p, q)), speed)
			} else {
				b.store(patchField("invNormalMass", p), speed)
				b.store(b.point("normalMass", p), speed.inverse())
			}
		}
	}
}

// store writes the impulses and the outcome of the tick back to the manifolds.
func store(points int) *kernel {
	b := newContactKernel("store", points, contactModel{})
	zero := b.number(0)
	flushed := func(x *op) *op { return x.max(x.neg()).ifGreater(b.number(negligible), x, zero) }
	f := b.basis()
	friction := f.t1.scale(b.load(headField("frictionImpulse", 0))).add(f.t2.scale(b.load(headField("frictionImpulse", 1))))
	quad := [4]*op{flushed(friction[0]), flushed(friction[1]), flushed(friction[2]), zero}
	if points > 1 {
		quad[3] = flushed(b.load(patchField("twistImpulse", -1)))
	}
	b.scatter(manifold("Friction", -1), quad)

	quad = [4]*op{zero, zero, zero, zero}
	nearest := b.load(b.point("separation", 0))
	for p := range points {
		quad[p] = flushed(b.load(b.point("impulse", p)))
		if p > 0 {
			nearest = nearest.min(b.load(b.point("separation", p)))
		}
	}
	b.scatter(manifold("Impulses", -1), quad)
	outcome := [4]*op{b.load(headField("maxNormalImpulse", -1)), nearest, b.load(headField("minNormalSpeed", -1)), zero}
	b.scatter(manifold("Outcome", -1), outcome)
	return b.kernel
}
