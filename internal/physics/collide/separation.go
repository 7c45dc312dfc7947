package collide

import "math"

// separatingAxis is a direction and the separation of two shapes along it, which is negative if
// they overlap. Its point is where they are closest, or overlap most.
type separatingAxis struct {
	normal     vec // from a to b
	separation float64
	point      vec // midway between the surfaces
}

// findAxis finds the axis of greatest separation, starting from a guess. It may stop early at any
// axis whose separation exceeds the margin.
func (p *pair) findAxis(guess vec) separatingAxis {
	if p.a.kind == KindCapsule && p.b.kind == KindCapsule {
		return p.capsuleAxis()
	}
	if p.a.kind == KindCylinder || p.b.kind == KindCylinder {
		if found, ok := p.cylinderSideAxis(guess); ok {
			return found
		}
	}
	var n vec
	var distance float64
	var known bool
	if p.warm {
		n, distance, known = p.warmGJK(guess, p.margin)
	} else {
		n, distance, known = p.gjk(guess, p.margin+p.a.radius+p.b.radius)
	}
	if !known {
		n, distance = p.epa(guess)
	}
	return p.addRadii(n, distance, p.simplex.witnessOnB())
}

// addRadii converts a result for the cores, whose witness point on b is onB, into the result for
// the full shapes.
func (p *pair) addRadii(n vec, distance float64, onB vec) separatingAxis {
	separation := distance - p.a.radius - p.b.radius
	return separatingAxis{n, separation, onB.AddScaled(n, -p.b.radius-float64(separation/2))}
}

func (p *pair) capsuleAxis() separatingAxis {
	a, b := p.a.shape, p.b.shape
	db := p.b.transform.rotate(b.axis)
	s, u := closestOnSegments(p.b.transform.origin, a.axis, a.halfLength, db, b.halfLength)
	onB := p.b.transform.origin.AddScaled(db, u)
	gap := onB.AddScaled(a.axis, -s)
	if distance := gap.Len(); distance > touchDistance {
		return p.addRadii(gap.Scale(1/distance), distance, onB)
	}
	return p.addRadii(unitOr(a.axis.Cross(db), a.radialAxis()), 0, onB)
}

// cylinderSideAxis treats each cylinder as the capsule that encloses it. The two have the same
// side, and GJK finds the exact normal between segments, whereas on a curved surface it only
// converges towards it.
//
// The result is valid if even the capsules are farther apart than the margin. It is also valid if
// the contact is on the side, is shallow, and separates the shapes better than a cap's normal does.
func (p *pair) cylinderSideAxis(guess vec) (separatingAxis, bool) {
	both := [...]*convex{&p.a, &p.b}
	var axes [2]vec
	for i, c := range both {
		if c.kind == KindCylinder {
			c.kind, c.radius = KindCapsule, c.shape.radius
			axes[i] = c.directionFromLocal(c.shape.axis)
		}
	}
	n, distance, apart := p.gjk(guess, p.margin+p.a.radius+p.b.radius)
	found := p.addRadii(n, distance, p.simplex.witnessOnB())
	for i, c := range both {
		if axes[i] != (vec{}) {
			c.kind, c.radius = KindCylinder, 0
		}
	}
	if !apart || found.separation > p.margin {
		return found, apart
	}
	// The capsule's contact point lies at most r·|n·axis| beyond the cylinder's cap.
	overshoot := maxOrFirst(math.Abs(n.Dot(axes[0]))*p.a.shape.radius, math.Abs(n.Dot(axes[1]))*p.b.shape.radius)
	if found.separation < -p.shallowDepth() || overshoot > p.tolerance {
		return found, false
	}
	found.separation = p.separation(n)
	for _, axis := range axes {
		if axis != (vec{}) && maxOrFirst(p.separation(axis), p.separation(axis.Neg())) > found.separation {
			return found, false
		}
	}
	return found, true
}
