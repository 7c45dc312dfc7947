package calibrate_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

const gravity = 9.81

// slide is a crate that is pushed off at 4 m/s. A pair's friction is the geometric mean, so the
// crate's coefficient is the square root of its own friction.
const slide = `
edition: 2
rate: 120
duration: 2s
members:
  - id: scene
    objects:
      - {oid: floor, position: [0, 0, -0.5], scale: [40, 40, 1]}
      - {oid: crate, position: [0, 0, 0.1], scale: [0.6, 0.6, 0.2]}
  - id: physics
    bodies:
      - {oid: floor, body: static, friction: 1}
      - {oid: crate, body: dynamic, mass: 2, velocity: [4, 0, 0]}
  - {id: log, measurements: log.csv}
`

// slideLog measures the closed form of the slide about 90 times a second, with 2 mm of noise.
func slideLog(friction float64, random *rand.Rand) string {
	deceleration := math.Sqrt(friction) * gravity
	var log strings.Builder
	log.WriteString("time,oid,x,y,z\n")
	noise := func() float64 { return 0.002 * random.NormFloat64() }
	for i := range 180 {
		time := float64(i) * 0.011
		t := min(time, 4/deceleration)
		fmt.Fprintf(&log, "%g,crate,%g,%g,%g\n", time, 4*t-deceleration*t*t/2+noise(), noise(), 0.1+noise())
	}
	return log.String()
}

// arm is two links of 0.5 m that fall from the horizontal. Each has its mass at its middle.
const arm = `
edition: 2
rate: 250
duration: 2s
members:
  - id: scene
    objects:
      - {oid: upper, position: [0.25, 0, 2], mesh: none}
      - {oid: fore, position: [0.75, 0, 2], mesh: none}
  - id: arm
    bodies:
      - {oid: upper, body: dynamic, collider: none, mass: 2, inertia: [0.04, 0.04, 0.04]}
      - {oid: fore, body: dynamic, collider: none, mass: 1, inertia: [0.04, 0.04, 0.04]}
    joints:
      - {name: shoulder, joint: hinge, a: upper, anchor: [0, 0, 2], axis: [0, 1, 0], damping: 0.5}
      - {name: elbow, joint: hinge, a: fore, b: upper, anchor: [0.5, 0, 2], axis: [0, 1, 0], damping: 0.1}
  - {id: log, measurements: log.csv}
`

// urdfArm is the same arm as a robot, whose file is armFile.
const urdfArm = `
edition: 2
rate: 250
duration: 2s
members: [{id: arm, robot: arm.urdf}, {id: log, measurements: log.csv}]
`

const armFile = `<robot name="arm">
  <link name="base"/>
  <link name="upper">
    <inertial><origin xyz="0.25 0 0"/><mass value="2"/><inertia ixx="0.04" iyy="0.04" izz="0.04" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <link name="fore">
    <inertial><origin xyz="0.25 0 0"/><mass value="1"/><inertia ixx="0.04" iyy="0.04" izz="0.04" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><geometry><box size="0.5 0.05 0.05"/></geometry></visual>
  </link>
  <joint name="shoulder" type="continuous">
    <parent link="base"/><child link="upper"/><origin xyz="0 0 2"/><axis xyz="0 1 0"/><dynamics damping="0.5"/>
  </joint>
  <joint name="elbow" type="continuous">
    <parent link="upper"/><child link="fore"/><origin xyz="0.5 0 0"/><axis xyz="0 1 0"/>
  </joint>
</robot>`

// armLog integrates the arm's equations of motion by RK4, and measures both joints every 15 ms with
// 5 mrad of noise.
func armLog(mass, damping float64, random *rand.Rand) string {
	const length, middle, inertia, upperMass, shoulderDamping = 0.5, 0.25, 0.04, 2, 0.5
	type state [4]float64 // the two angles, downwards from the horizontal, and their speeds
	rate := func(s state) state {
		coupling := mass * length * middle
		m22 := inertia + mass*middle*middle
		m12 := m22 + coupling*math.Cos(s[1])
		m11 := inertia + upperMass*middle*middle + mass*length*length + 2*m12 - m22
		foreWeight := mass * gravity * middle * math.Cos(s[0]+s[1])
		torque1 := (upperMass*middle+mass*length)*gravity*math.Cos(s[0]) + foreWeight + coupling*math.Sin(s[1])*s[3]*(2*s[2]+s[3]) - shoulderDamping*s[2]
		torque2 := foreWeight - coupling*math.Sin(s[1])*s[2]*s[2] - damping*s[3]
		determinant := m11*m22 - m12*m12
		return state{s[2], s[3], (m22*torque1 - m12*torque2) / determinant, (m11*torque2 - m12*torque1) / determinant}
	}
	plus := func(s, slope state, h float64) state {
		for i := range s {
			s[i] += h * slope[i]
		}
		return s
	}
	const h = 0.001
	var s state
	var log strings.Builder
	log.WriteString("time,joint,position\n")
	for step := range 2000 {
		if step%15 == 0 {
			time := float64(step) * h
			fmt.Fprintf(&log, "%g,shoulder,%g\n%g,elbow,%g\n", time, s[0]+0.005*random.NormFloat64(), time, s[1]+0.005*random.NormFloat64())
		}
		k1 := rate(s)
		k2 := rate(plus(s, k1, h/2))
		k3 := rate(plus(s, k2, h/2))
		k4 := rate(plus(s, k3, h))
		s = plus(plus(plus(plus(s, k1, h/6), k2, h/3), k3, h/3), k4, h/6)
	}
	return log.String()
}
