package collide

import "math"

// approach is where two shapes are nearest, or overlap most.
type separatingAxis struct {
	normal     vec // from a to b
	separation float64
	point      vec // midway between the surfaces
}

// nearest finds the axis of greatest separation, starting from a guess at it.
// It may settle for any axis whose separation is beyond the margin.
func (p *pair) findAxis(guess vec) separatingAxis {
	if p.a.kind == KindCapsule && p.b.kind == KindCapsule {
		return p.capsuleAxis()
	}
	if p.a.kind == KindCylinder || p.b.kind == KindCylinder {
		if found, ok := p.cylinderSideAxis(guess); ok {
			return found
		}
	}
	n, distance, apart := p.gjk(guess, p.margin+p.a.radius+p.b.radius)
	if !apart {
		n, distance = p.epa(guess)
	}
	return p.addRadii(n, distance, p.simplex.witnessOnB())
}

// grown turns an approach of the cores, which ends at onB, into one of the shapes.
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

// onCylinderSide tries each cylinder as the capsule that holds it. The two
// have the same side, and a search among segments ends at the exact normal,
// where one on a round surface only nears it. The answer stands if it is on
// the side, shallow and better than a cap's, or if even the capsules are beyond
// the margin.
func (p *pair) cylinderSideAxis(guess vec) (separatingAxis, bool) {
	both := [...]*convex{&p.a, &p.b}
	var axes [2]vec
	for i, c := range both {
		if c.kind == KindCylinder {
			c.kind, c.radius, axes[i] = KindCapsule, c.shape.radius, c.directionFromLocal(c.shape.axis)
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
	// A capsule's point is past the cylinder's cap by no more than r·|n·axis|.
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
