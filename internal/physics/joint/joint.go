package joint

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// A joint has one row for each way in which a can move relative to b: three
// that slide, and then three that turn. Its kind locks some of them.
const (
	freedoms = 6
	along    = 2 // the row that slides along the axis
	turns    = 3 // the first row that turns
	about    = 5 // the row that turns about the axis
	none     = -1
)

// shortest is the length, and the sine, below which a direction is not to be trusted.
const shortest = 1e-9

// end is one side of a joint.
type end struct {
	body    int // among the system's, or world
	slot    int // among the group's, or world
	dynamic bool
	anchor  geom.Vec3 // from the centre of mass, in the body's axes
	frame   geom.Quat // the joint's axes in the body's; z is its axis

	lever geom.Vec3 // the anchor in the world's axes, as last measured
}

// joint is one joint. All from on down is worked out afresh in each tick.
type joint struct {
	Row
	index    int
	member   *scene.Member
	action   runtime.Axis
	a, b     end
	ground   Body    // stands for b where that is the world
	authored float64 // its position at the start

	on      bool
	target  float64
	inertia float64 // that a position motor has to brake
	load    float64 // the force that sped it up in the last tick, besides its own
	rows    [freedoms]row
	law     law
	twist   geom.Vec3 // of a ball joint: the rotation vector from b's frame to a's
	pull    geom.Vec3 // of a ball joint: its spring's impulse in this substep
	reading Reading
	total   [freedoms]float64 // the impulses of the tick so far
}

// row is one line of the Jacobian J: the speed along it is
// linear·(va − vb) + armA·ωa − armB·ωb.
type row struct {
	linear, armA, armB geom.Vec3
	turnA, turnB       geom.Vec3 // the change of each spin for a unit impulse
	mobility           float64   // the change of its own speed for a unit impulse
	gap                float64   // how far a locked row is from where it belongs
	drag               float64   // the impulse with which a free row resists a unit speed
	steadying          float64   // the part of that drag which no spring accounts for
	impulse            float64   // so far in this substep
	kept               float64   // the part of that impulse for which a held row does not give

	// The row's equation is speed + give·impulse = goal or, where give is
	// infinite, impulse = goal.
	give, goal float64
}

func (j *joint) bodies(all []Body) (a, b *Body) {
	if j.b.slot == world {
		return &all[j.a.slot], &j.ground
	}
	return &all[j.a.slot], &all[j.b.slot]
}

// rod reports whether the joint is a distance joint that keeps its length.
func (j *joint) rod() bool {
	return j.Kind == distance && !j.Min.Set && !j.Max.Set && !j.Motor.Set && !j.springy()
}

// servo reports whether the joint has a position motor with no spring to it.
func (j *joint) servo() bool { return j.Motor.Value == holdPosition && j.Stiffness == 0 }

// sprung reports whether the joint has a position motor that pulls through its spring.
func (j *joint) sprung() bool { return j.Motor.Value == holdPosition && j.Stiffness > 0 }

// within returns the nearest position that the limits allow.
func (j *joint) within(position float64) float64 {
	return min(max(position, or(j.Min, position)), or(j.Max, math.Inf(1)))
}

// shape returns which rows are locked, one bit each, and the row along which
// the position is measured.
func (j *joint) shape() (locked uint, main int) {
	switch {
	case j.Kind == fixed:
		return 0b111_111, none
	case j.Kind == ball:
		return 0b000_111, about
	case j.Kind == hinge:
		return 0b011_111, about
	case j.Kind == slider:
		return 0b111_011, along
	case j.rod():
		return 0b000_100, along
	}
	return 0, along
}

// main returns the row along which the position is measured; a fixed joint has none.
func (j *joint) main() *row {
	_, main := j.shape()
	return &j.rows[main]
}

type basis [3]geom.Vec3

func axesOf(q geom.Quat) basis {
	return basis{q.Rotate(geom.Vec3{X: 1}), q.Rotate(geom.Vec3{Y: 1}), q.Rotate(geom.Vec3{Z: 1})}
}

// measure finds the joint's position, and its rows and their gaps, at the bodies' present poses.
func (j *joint) measure(a, b *Body) {
	qa, qb := a.rotation(), b.rotation()
	j.a.lever, j.b.lever = qa.Rotate(j.a.anchor), qb.Rotate(j.b.anchor)
	apart := a.Center.Sub(b.Center).Add(a.Moved.Sub(b.Moved)).Add(j.a.lever.Sub(j.b.lever))
	frameA, frameB := qa.Mul(j.a.frame), qb.Mul(j.b.frame)
	relative := frameB.Conj().Mul(frameA)
	if relative.W < 0 {
		relative = relative.Neg()
	}
	half := geom.Vec3{X: relative.X, Y: relative.Y, Z: relative.Z}

	slides, spins := basis{{X: 1}, {Y: 1}, {Z: 1}}, axesOf(frameB)
	leverB, askew := j.b.lever, half.Scale(2)
	switch j.Kind {
	case hinge:
		axis := relative.Rotate(geom.Vec3{Z: 1})
		askew = geom.Vec3{X: -axis.Y, Y: axis.X}
		angle := float64(2 * geom.Atan2(relative.Z, relative.W))
		laps := math.Round((j.reading.Position - angle) / (2 * math.Pi))
		j.reading.Position = angle + float64(laps*(2*math.Pi))
	case slider:
		// The rail turns with b, so b is pushed where a's anchor is now.
		slides, leverB = spins, leverB.Add(apart)
		j.reading.Position = apart.Dot(slides[along])
	case distance:
		if j.reading.Position = apart.Len(); j.reading.Position > shortest {
			slides = axesOf(frameAlong(apart.Unit()))
		}
	case ball:
		// The main row is the one that swings a's axis away from b's.
		axis := frameA.Rotate(geom.Vec3{Z: 1})
		swing := spins[2].Cross(axis)
		j.reading.Position = geom.Atan2(swing.Len(), spins[2].Dot(axis))
		if swing = swing.Unit(); j.reading.Position < shortest || j.reading.Position > math.Pi-shortest {
			swing = spins[0]
		}
		spins = basis{axis, swing.Cross(axis), swing}
		if j.Stiffness > 0 {
			j.twist = frameB.Rotate(half.Unit()).Scale(2 * geom.Atan2(half.Len(), relative.W))
		}
	}

	for i, gap := range [3]float64{askew.X, askew.Y, askew.Z} {
		n := slides[i]
		j.rows[i].set(a, b, n, j.a.lever.Cross(n), leverB.Cross(n), apart.Dot(n))
		j.rows[turns+i].set(a, b, geom.Vec3{}, spins[i], spins[i], gap)
	}
	if j.Kind == distance {
		j.rows[along].gap -= j.authored
	}
}

func (r *row) set(a, b *Body, linear, armA, armB geom.Vec3, gap float64) {
	r.linear, r.armA, r.armB, r.gap = linear, armA, armB, gap
	r.turnA, r.turnB = a.InvInertia.Apply(armA), b.InvInertia.Apply(armB)
	r.mobility = float64((a.InvMass+b.InvMass)*linear.LenSq()) + armA.Dot(r.turnA) + armB.Dot(r.turnB)
}

func (r *row) speed(a, b *Body) float64 {
	return r.linear.Dot(a.Velocity.Sub(b.Velocity)) + r.armA.Dot(a.Spin) - r.armB.Dot(b.Spin)
}

func (r *row) push(a, b *Body, impulse float64) {
	a.Velocity, a.Spin = a.Velocity.AddScaled(r.linear, impulse*a.InvMass), a.Spin.AddScaled(r.turnA, impulse)
	b.Velocity, b.Spin = b.Velocity.AddScaled(r.linear, -impulse*b.InvMass), b.Spin.AddScaled(r.turnB, -impulse)
}

// remeasure is measure in the middle of a substep. A ball joint's turning rows
// can jump where its swing passes through zero, so their impulse is carried
// over as a vector.
func (j *joint) remeasure(a, b *Body) {
	if j.Kind != ball {
		j.measure(a, b)
		return
	}
	var impulse geom.Vec3
	for i := turns; i < freedoms; i++ {
		impulse = impulse.AddScaled(j.rows[i].armA, j.rows[i].impulse)
	}
	j.measure(a, b)
	for i := turns; i < freedoms; i++ {
		j.rows[i].impulse = impulse.Dot(j.rows[i].armA)
	}
}
