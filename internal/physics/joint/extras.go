package joint

import (
	"slices"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
)

// These tables have a row for each row of [Field]. Version 1 has neither.
const (
	ExtraField   = "joint_readings" // of [ExtraReading]
	EnabledField = "joint_enabled"  // of bool
)

// ExtraReading is what is measured of a joint beyond its [Reading].
type ExtraReading struct {
	// MotorForce is what the motor alone exerts on a, averaged over the tick. It is positive towards
	// a greater position. For a ball joint it is the magnitude of the torque.
	MotorForce float64
	Twist      float64 `unit:"rad"` // of a ball joint about its axis, from −π to π
}

// extraMemory is what an armature and a mimic carry from one tick to the next.
type extraMemory struct {
	Rotor        geom.Vec3 // the armature's speed; see motor.go
	MimicImpulse float64   // of the last substep, for warm starting
	RotorKnown   uint64    // if 0, the rotor takes its speed from the bodies
}

// extraFields is the [extension] that lets joints be switched and broken, and measures motors and twists.
type extraFields struct {
	set      *Set
	readings runtime.Table[ExtraReading]
	enabled  runtime.Table[bool]
	memory   runtime.Table[extraMemory] // is empty if no joint needs it
	broke    *runtime.Event[physics.Break]
	dt       float64
}

func (j *joint) needsExtraMemory() bool { return j.Armature > 0 || j.leader != nil }

func (s *Set) declareExtras(l *runtime.Loader) extension {
	s.extras = &extraFields{
		set:      s,
		readings: runtime.NewTable[ExtraReading](l, ExtraField),
		enabled:  runtime.NewTable[bool](l, EnabledField),
		memory:   runtime.NewTable[extraMemory](l, "joint_extra_memory", runtime.SolverMemory()),
		broke:    runtime.NewEvent[physics.Break](l, physics.JointBreak),
		dt:       l.Bundle().Rate.Seconds(1),
	}
	l.On(runtime.Start, s.extras.start)
	return s.extras
}

func (x *extraFields) start(t *runtime.Tick) error {
	joints, n := x.set.joints, len(x.set.joints)
	x.readings.Resize(t, n)
	x.enabled.Resize(t, n)
	if slices.ContainsFunc(joints, (*joint).needsExtraMemory) {
		x.memory.Resize(t, n)
	}
	enabled := x.enabled.Write(t, 0, n)
	for i, j := range joints {
		enabled[i] = j.Enabled
	}
	return nil
}

func (x *extraFields) isEnabled(j *joint) bool { return x.enabled.Read()[j.index] }

// setEnabled switches a joint on or off, from the next [Group.Begin] on.
func (s *Set) setEnabled(t *runtime.Tick, j *joint, enabled bool) {
	s.extras.enabled.Write(t, j.index, j.index+1)[0] = enabled
	j.group.upToDate = false
}

func (x *extraFields) reset(t *runtime.Tick, j *joint) {
	clear(x.readings.Write(t, j.index, j.index+1))
	x.set.setEnabled(t, j, j.Enabled)
	x.set.resetGains(t, j)
}

func (x *extraFields) release(t *runtime.Tick, j *joint) {
	x.readings.Write(t, j.index, j.index+1)[0].MotorForce = 0
	if j.needsExtraMemory() {
		clear(x.memory.Write(t, j.index, j.index+1))
	}
}

// load starts a direct constraint's tick. Its Jacobian must be up to date.
func (x *extraFields) load(j *constraint, bodies []Body) {
	j.tickMotor, j.rotor = geom.Vec3{}, geom.Vec3{}
	if j.ball != nil {
		j.ball.start(j.relativeSpeed(bodies))
	}
	if !j.needsExtraMemory() {
		return
	}
	m := &x.memory.Read()[j.index]
	j.rotor = m.Rotor
	if m.RotorKnown == 0 {
		j.rotor = j.relativeSpeed(bodies)
	}
	if j.mimicGear != nil {
		j.mimicGear.rows[0].impulse = m.MimicImpulse
	}
}

// store ends a direct constraint's tick.
func (x *extraFields) store(t *runtime.Tick, j *constraint) {
	if j.Motor.Set || j.Kind == ball {
		r := ExtraReading{MotorForce: j.tickMotor.X / x.dt}
		if j.Kind == ball {
			r = ExtraReading{MotorForce: j.tickMotor.Len() / x.dt, Twist: j.twist()}
		}
		x.readings.Write(t, j.index, j.index+1)[0] = r
	}
	if j.needsExtraMemory() {
		m := extraMemory{Rotor: j.rotor, RotorKnown: 1}
		if j.mimicGear != nil {
			m.MimicImpulse = j.mimicGear.rows[0].impulse
		}
		x.memory.Write(t, j.index, j.index+1)[0] = m
	}
}
