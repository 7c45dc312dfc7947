package joint

import "github.com/lsd/lsd/pkg/geom"

// setEquations is [constraint.setEquations] for all joints of an articulation.
func (t *articulation) setEquations(bias bool) {
	g := t.group
	t.biased, t.correctionSet, t.lockedRowsSet = bias, false, false
	rate := -baumgarte / g.h
	for i := 1; i < len(t.links); i++ {
		l := &t.links[i]
		if !l.joint.active {
			continue
		}
		if l.main != nil {
			l.joint.setMainEquation(l.main, g.h, g.compliance, bias)
		}
		if bias {
			l.findCorrection(rate)
		}
	}
}

// findCorrection finds c. The locked rows are orthonormal, and each asks for a speed of rate times its error.
func (l *link) findCorrection(rate float64) {
	rows := &l.joint.rows
	speed := func(row int) float64 {
		asked := float64(rate * rows[row].positionError)
		if -biasSpeedCap <= asked && asked <= biasSpeedCap {
			return asked
		}
		return geom.ClampAbs(asked, biasSpeedCap)
	}
	spin := rows[3].angularA.Scale(speed(3)).AddScaled(rows[4].angularA, speed(4))
	if l.main != &rows[twistRow] {
		spin = spin.AddScaled(rows[twistRow].angularA, speed(twistRow))
	}
	velocity := geom.Vec3{X: speed(0), Y: speed(1), Z: speed(2)}.Add(l.joint.arcSpeed)
	if l.slides {
		velocity = rows[0].linear.Scale(speed(0)).AddScaled(rows[1].linear, speed(1))
	}
	l.correction.angular, l.correction.linear = spin.Scale(l.sign), velocity.Scale(l.sign)
}

// solve does the work of [block.solveLinear]. It measures velocities against that of a floating
// root, so that rounding does not grow with the speed at which the whole tree travels.
func (t *articulation) solve(bodies []Body) {
	links, root := t.links, &t.links[0]
	var travel geom.Vec3
	if t.floating {
		travel = bodies[root.body].Velocity
	}
	for i := range links {
		l := &links[i]
		b := &bodies[l.body]
		momentum := b.Velocity.Sub(travel).Scale(l.mass)
		l.bias.angular, l.bias.linear = l.own.Apply(b.Spin).Sub(l.lever.Cross(momentum)), momentum
	}
	if t.biased && !t.correctionSet {
		t.correctionSet = true
		for i := 1; i < len(links); i++ {
			l := &links[i]
			l.correctionImpulse.angular, l.correctionImpulse.linear = l.inertia.apply(l.correction.angular, l.correction.linear)
		}
	}
	for i := len(links) - 1; i > 0; i-- {
		l := &links[i]
		l.passOnBias(&links[l.parent].bias, t.biased)
	}
	if t.floating {
		root.velocity.angular, root.velocity.linear = root.inertia.apply(root.bias.angular, root.bias.linear)
		b := &bodies[root.body]
		b.Spin, b.Velocity = root.velocity.angular, root.velocity.linear.Add(travel)
	}
	for i := 1; i < len(links); i++ {
		l := &links[i]
		if l.parent == 0 && !t.floating { // the root stands for all bodies that are not dynamic
			base := l.parentBody(bodies)
			root.velocity.angular, root.velocity.linear = base.Spin, base.Velocity
		}
		l.follow(&links[l.parent].velocity, t.biased)
		b, v := &bodies[l.body], &l.velocity
		b.Spin, b.Velocity = v.angular, v.linear.Sub(v.angular.Cross(l.lever)).Add(travel)
	}
}

func (l *link) parentBody(bodies []Body) *Body {
	a, b := l.joint.bodies(bodies)
	if l.sign < 0 {
		return a
	}
	return b
}

// passOnBias turns p into pᵃ, and adds that to its parent's p. The link's children must have added theirs.
func (l *link) passOnBias(parent *spatial, biased bool) {
	angular, linear := l.bias.angular, l.bias.linear
	if r := l.main; r != nil {
		impulse := r.rhs
		if !r.impulseKnown() {
			impulse = float64(r.rhs * l.damping)
		}
		l.drive = float64((float64(l.sign*(impulse-r.impulse)) + l.axis.angular.Dot(angular) + l.axis.linear.Dot(linear)) * l.invPivot)
		angular, linear = angular.AddScaled(l.coupling.angular, -l.drive), linear.AddScaled(l.coupling.linear, -l.drive)
	}
	if biased {
		angular, linear = angular.Sub(l.correctionImpulse.angular), linear.Sub(l.correctionImpulse.linear)
	}
	l.bias.angular, l.bias.linear = angular, linear
	parent.angular, parent.linear = parent.angular.Add(angular.Add(l.offset.Cross(linear))), parent.linear.Add(linear)
}

// follow finds the link's velocity and changes its joint's impulses, given its parent's velocity.
func (l *link) follow(parent *spatial, biased bool) {
	v := &l.velocity
	spin, velocity := parent.angular, parent.linear.Add(parent.angular.Cross(l.offset))
	v.angular, v.linear = spin, velocity
	if biased {
		v.angular, v.linear = spin.Add(l.correction.angular), velocity.Add(l.correction.linear)
	}
	y := l.drive - float64((l.coupling.angular.Dot(v.angular)+l.coupling.linear.Dot(v.linear))*l.invPivot)
	v.angular, v.linear = v.angular.AddScaled(l.axis.angular, y), v.linear.AddScaled(l.axis.linear, y)

	angular, linear := l.inertia.apply(spin, velocity)
	angular, linear = angular.Sub(l.bias.angular).Scale(l.sign), linear.Sub(l.bias.linear).Scale(l.sign)
	rows := &l.joint.rows
	if l.slides {
		linear = geom.Vec3{X: rows[0].linear.Dot(linear), Y: rows[1].linear.Dot(linear), Z: rows[2].linear.Dot(linear)}
	}
	rows[0].impulse += linear.X
	rows[1].impulse += linear.Y
	rows[2].impulse += linear.Z
	rows[3].impulse += rows[3].angularA.Dot(angular)
	rows[4].impulse += rows[4].angularA.Dot(angular)
	rows[5].impulse += rows[5].angularA.Dot(angular)
	if r := l.main; r != nil && r.impulseKnown() {
		r.impulse = r.rhs // exactly
	}
}
