package joint

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

const (
	// closing is the part of a gap that one substep closes.
	closing = 0.5
	// fastestClosing bounds the speed of that, in m/s and rad/s, for a body that was teleported.
	fastestClosing = 10
	// servoGain is the speed that a position motor asks for each unit that it is off, in 1/s.
	servoGain = 60
	// smallest is the size, in metres, that a joint between two centres of mass counts as.
	smallest = 0.01
)

// setDrag finds how much each free row resists motion, for substeps of h seconds.
//
// A stiffness K that acts on a mass m from the pose at a substep's start loses
// no energy, but is stable only while h²K < 4m + 2D, where D is the impulse
// that resists a unit speed. D = h²K is backward Euler: always stable, and
// lossy. So D is phased in by u = h²K/m, and is next to nothing where h is short
// enough.
//
// Springs are not the only stiffness. A force f on a lever r resists the
// turning of its body with K = f·r, and a taut line of length l resists sideways
// motion with K = f/l, and a torque across a hinge acts on its turning with K of
// the torque's size. This is what makes light links shake under a heavy load.
func (j *joint) setDrag(h float64) {
	locked, main := j.shape()
	load := float64(h * geom.Vec3{X: j.rows[0].impulse, Y: j.rows[1].impulse, Z: j.rows[2].impulse}.Len()) // h²f
	steady := func(hhK, mobility float64) float64 {
		u := float64(hhK * mobility)
		return float64(hhK * min(max(u+u-1, 0), 1))
	}
	for i := range j.rows {
		r := &j.rows[i]
		r.drag = 0
		switch {
		case locked>>i&1 == 1:
			continue
		case i >= turns:
			r.drag = steady(load*j.a.lever.Cross(r.armA).Len(), r.armA.Dot(r.turnA)) +
				steady(load*j.b.lever.Cross(r.armB).Len(), r.armB.Dot(r.turnB))
			if j.Kind == hinge {
				r.drag += steady(h*geom.Vec3{X: j.rows[turns].impulse, Y: j.rows[turns+1].impulse}.Len(), r.mobility)
			}
		case i != main && j.reading.Position > shortest:
			r.drag = steady(load/j.reading.Position, r.mobility)
		}
		if r.steadying = r.drag; j.Kind == ball || i == main && !j.sprung() {
			r.drag += j.springDrag(r, h)
		}
	}
}

func (j *joint) springDrag(r *row, h float64) float64 {
	hhK := h * h * j.Stiffness
	return float64(h*j.Damping) + float64(hhK*min(8*hhK*r.mobility, 1))
}

// strain returns the joint's widest gap, in radians or for each unit of its size.
func (j *joint) strain() float64 {
	locked, main := j.shape()
	size, strain := j.a.lever.Len()+j.b.lever.Len(), 0.0
	if main == along {
		size += math.Abs(j.reading.Position)
	}
	for i := range j.rows {
		gap := 0.0
		if locked>>i&1 == 1 {
			gap = math.Abs(j.rows[i].gap)
		} else if i == main {
			gap = math.Abs(j.within(j.reading.Position) - j.reading.Position)
		}
		if i < turns {
			gap /= max(size, smallest)
		}
		strain = max(strain, gap)
	}
	return strain
}

// setEquations gives each row its equation for one pass. give is that of a
// locked row, for each unit of its mobility.
//
// The pass with bias comes before positions move. It closes gaps, and fixes the
// forces that depend on the position. The pass without takes the speed of
// closing out again, so that closing a gap adds no energy.
func (j *joint) setEquations(h, give float64, bias bool) {
	locked, main := j.shape()
	if bias {
		j.pull = j.twist.Scale(-h * j.Stiffness)
	}
	for i := range j.rows {
		r := &j.rows[i]
		if r.kept = r.impulse; bias {
			r.kept = 0
		}
		switch {
		case locked>>i&1 == 1:
			speed := 0.0
			if bias {
				speed = geom.ClampAbs(-closing*r.gap/h, fastestClosing)
			}
			r.hold(speed, give)
		case i == main:
			j.setLaw(r, h, bias)
			j.law.setCorners()
			j.law.impose(r, give)
		default:
			r.yield(j.pull.Dot(r.armA), r.drag)
		}
	}
}

// hold makes a row move at a speed.
func (r *row) hold(speed, give float64) {
	if r.mobility == 0 {
		r.yield(0, 0)
		return
	}
	r.give = give * r.mobility
	r.goal = speed + float64(r.give*r.kept)
}

// yield makes a row's impulse base − drag·speed.
func (r *row) yield(base, drag float64) {
	const unfelt = 1e-12 // of the mass that the row moves
	if drag*r.mobility < unfelt {
		r.give, r.goal = math.Inf(1), base
		return
	}
	r.give, r.goal = 1/drag, base/drag
}

func (r *row) known() bool { return r.give > math.MaxFloat64 }

func (j *joint) setLaw(r *row, h float64, bias bool) {
	w, x := &j.law, j.reading.Position
	w.drag, w.low, w.high = r.drag, math.Inf(-1), math.Inf(1)
	if j.Min.Set && j.Kind != ball {
		w.low = -approach(x-j.Min.Value, h, bias)
	}
	if j.Max.Set {
		w.high = approach(j.Max.Value-x, h, bias)
	}
	if j.Kind == ball {
		w.base, w.bound = j.pull.Dot(r.armA), math.Inf(1)
		return
	}
	w.bound = math.Inf(1)
	if j.Motor.Set && j.Motor.Value != holdForce {
		w.bound = float64(h * or(j.MaxForce, w.bound))
	}
	w.rigid = j.Motor.Value == holdSpeed || j.servo()
	if j.sprung() {
		w.motorDrag = j.springDrag(r, h)
	}
	if !bias {
		return
	}

	spring := func(rest float64) float64 { return float64(h * j.Stiffness * (rest - x)) }
	switch {
	case !j.Motor.Set:
		w.base = spring(j.target)
	case j.Motor.Value == holdSpeed:
		w.base, w.speed = spring(j.authored), j.target
	case j.Motor.Value == holdForce:
		w.base = spring(j.authored) + float64(h*geom.ClampAbs(j.target, or(j.MaxForce, math.Inf(1))))
	case w.rigid:
		w.speed = j.servoSpeed(j.within(j.target)-x, h)
	default:
		w.motorBase = spring(j.target)
	}
}

// approach returns the greatest speed towards a limit that is some way off:
// that which just reaches it or, once past it, that which comes back.
func approach(room, h float64, bias bool) float64 {
	switch {
	case room > 0:
		return room / h
	case bias:
		return max(closing*room/h, -fastestClosing)
	}
	return 0
}

// servoSpeed returns how fast a position motor moves when it is off by e. A
// force F stops an inertia I within e from the speed √(2·e·F/I). The motor
// counts on a quarter of its force, or on half of what a load that pulls it on
// leaves if that is less, but never on so little that it would stop short.
func (j *joint) servoSpeed(e, h float64) float64 {
	limit := j.MaxSpeed
	if j.MaxForce.Set && j.inertia > 0 {
		force := j.MaxForce.Value
		spare := force - float64(j.load*math.Copysign(1, e))
		braking := max(min(force/4, spare/2), force/256)
		limit = min(limit, math.Sqrt(2*math.Abs(e)*braking/j.inertia))
	}
	return geom.ClampAbs(e*min(servoGain, closing/h), limit)
}
