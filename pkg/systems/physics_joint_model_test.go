package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// These tests are of the columns that joints have from version 2 on.

// cubeInertia is that of a cube of 2 kg and 0.6 m.
const cubeInertia = 2 * 0.6 * 0.6 / 6

// jointedCube returns a scene with such a cube, and the joint j that ties it to the world at the origin.
func jointedCube(body, joint string, args ...any) *physicsScene {
	return edition2().withoutSleep().dynamic("cube", "mass: 2, scale: 0.6, "+body).joint("name: j, a: cube, anchor: [0, 0, 0], joint: "+joint, args...)
}

func list(v geom.Vec3) string { return fmt.Sprintf("[%v, %v, %v]", v.X, v.Y, v.Z) }

func randomDirection(r *runtime.Random) geom.Vec3 {
	return xyz(r.Between(-1, 1), r.Between(-1, 1), r.Between(-1, 1)).Unit()
}

func TestPhysicsAJointStartsAtItsAuthoredPosition(t *testing.T) {
	for _, start := range []float64{-1.5, 0.3, 8} {
		hinge := jointedCube("", "hinge, position: %v, min: -9, max: %v, motor: speed, target: 1", start, start+0.5).load(t)
		near(t, "angle at tick 0", readingOf(t, hinge, "j").Position, start, 0)
		near(t, "angle at the limit", readingOf(t, hinge.To(90), "j").Position, start+0.5, 1e-6)
		nearPoint(t, "the cube's x axis", hinge.Rotation("cube").Rotate(xyz(1, 0, 0)), xyz(math.Cos(0.5), math.Sin(0.5), 0), 1e-5)

		slider := jointedCube("", "slider, position: %v, motor: position, target: 0", start).load(t).To(120)
		nearPoint(t, "the cube at the position 0", slider.Position("cube"), xyz(0, 0, -start), 1e-5)
		held := jointedCube("", "slider, position: %v, motor: position", start).load(t).To(30)
		nearPoint(t, "the cube that is held as authored", held.Position("cube"), geom.Vec3{}, 1e-5)
	}
}

func TestPhysicsAMotorThatHoldsAnArmReportsItsWeight(t *testing.T) {
	for _, motor := range []string{
		"position", "position, max_force: 100", "speed, max_force: 100, damping: 3", "position, friction: 1, armature: 1",
		"position, stiffness: 1e5, damping: 1e3", "force, target: -29.43",
	} {
		w := jointedCube("position: [1.5, 0, 0]", "hinge, axis: [0, 1, 0], motor: %s", motor).load(t).To(30)
		near(t, "hinge, "+motor, readingOf(t, w, "j").MotorForce, -2*gravity*1.5, 0.01)
		if motor[0] != 'f' {
			w = jointedCube("position: [0.9, 1.2, 0]", "ball, axis: [1, 2, 3], motor: %s", motor).load(t).To(30)
			near(t, "ball, "+motor, readingOf(t, w, "j").MotorForce, 2*gravity*1.5, 0.01)
			nearPoint(t, "the arm", w.Position("cube"), xyz(0.9, 1.2, 0), 1e-3)
		}
	}
	// A limit and a spring count in force, and not in motor_force.
	r := readingOf(t, jointedCube("", "slider, min: -0.01, stiffness: 100, motor: speed, target: 1, max_force: 5").load(t).To(60), "j")
	near(t, "force at the limit", r.Force, 2*gravity, 1e-3)
	near(t, "force of the motor there", r.MotorForce, 5, 1e-6)
}

func TestPhysicsAnArmatureAddsInertiaToItsJointAlone(t *testing.T) {
	for _, armature := range []float64{0.01, 0.5, 40} {
		want := 3 / (cubeInertia + armature)
		r := readingOf(t, jointedCube("", "hinge, motor: force, target: 3, armature: %v", armature).load(t).To(60), "j")
		near(t, "speed of a hinge", r.Speed, want, 1e-4*want)
		near(t, "its force", r.Force, 3, 1e-3)
		w := jointedCube("", "ball, motor: force, target: 3, armature: %v", armature).load(t).To(60)
		nearPoint(t, "spin of a ball", spinOf(w, "cube"), xyz(0, 0, want), 1e-4*want)

		w = jointedCube("velocity: [0, 0, 1]", "slider, armature: %v", armature).load(t)
		near(t, "speed of a slider, which has no more weight", readingOf(t, w.To(60), "j").Speed, 1-2*gravity/(2+armature), 1e-4)

		w = jointedCube("", "hinge, armature: %v", armature).load(t)
		w.Send(5, "physics.impulse", `{"object": "cube", "angular_impulse": [0, 0, 3]}`)
		near(t, "speed after a blow", readingOf(t, w.To(10), "j").Speed, want, 1e-4*want)
	}
}

func TestPhysicsJointFrictionHoldsAndBrakes(t *testing.T) {
	for joint, want := range map[string]float64{
		"friction: 20": 0,
		"friction: 10": 5 - gravity,
		"friction: 10, motor: speed, max_force: 10":                              0,
		"friction: 10, motor: speed, max_force: 4":                               7 - gravity,
		"friction: 10, motor: speed, target: 9, max_force: 40":                   15 - gravity,
		"friction: 10, motor: speed, target: 2, max_force: 40":                   2,
		"friction: 10, motor: speed, target: -1, max_force: 12":                  -1,
		"friction: 10, motor: force, target: 25":                                 0,
		"friction: 10, motor: force, target: 40":                                 15 - gravity,
		"friction: 10, damping: 40":                                              (10 - 2*gravity) / 40,
		"friction: 10, min: -0.2":                                                0,
		"friction: 10, motor: position, stiffness: 1, target: 99, max_force: 32": 11 - gravity,
	} {
		near(t, joint, readingOf(t, jointedCube("", "slider, %s", joint).load(t).To(60), "j").Speed, want, 1e-4)
	}
	r := readingOf(t, jointedCube("", "slider, friction: 10, motor: speed, target: 2").load(t).To(60), "j")
	near(t, "a motor that lifts against friction", r.MotorForce, 10+2*gravity, 1e-3)

	random := runtime.NewRandom(1)
	for range 8 {
		spin, axis := randomDirection(&random).Scale(5), randomDirection(&random)
		for _, brake := range []string{"friction: 0.3", "motor: speed, max_force: 0.3", "friction: 0.1, motor: speed, max_force: 0.2"} {
			w := jointedCube("angular_velocity: "+list(spin), "ball, axis: %s, %s", list(axis), brake).load(t)
			nearPoint(t, "a ball's spin, "+brake, spinOf(w.To(30), "cube"), spin.Scale(1-0.3*0.5/cubeInertia/5), 0.02)
			nearPoint(t, "and in the end", spinOf(w.To(130), "cube"), geom.Vec3{}, 1e-6)
		}
	}
}

func TestPhysicsABallJointHasTwistLimitsAndMotors(t *testing.T) {
	random := runtime.NewRandom(2)
	for range 8 {
		axis := randomDirection(&random)
		w := jointedCube("angular_velocity: "+list(randomDirection(&random).Scale(6)), "ball, axis: %s, max: 1.2, twist_min: -0.2, twist_max: 0.4", list(axis)).load(t)
		for tick := range int64(120) {
			q := w.To(tick).Rotation("cube")
			twist := 2 * math.Atan(xyz(q.X, q.Y, q.Z).Dot(axis)/q.W)
			if r := readingOf(t, w, "j"); twist < -0.202 || twist > 0.402 || r.Position > 1.202 || math.Abs(r.Twist-twist) > 1e-4 {
				t.Fatalf("tick %d: the twist is %v, and the reading %+v", tick, twist, r)
			}
		}

		w = jointedCube("angular_velocity: [1, 2, 0]", "ball, axis: %s, motor: speed, target: 3, max_force: 2", list(axis)).load(t)
		nearPoint(t, "spin from a speed motor", spinOf(w.To(60), "cube"), axis.Scale(3), 1e-4)

		for motor, angle := range map[string]float64{"max_force: 4": 1, "stiffness: 30, damping: 4": 1, "twist_max: 0.5": 0.5} {
			l := jointedCube("angular_velocity: [3, 2, 0]", "ball, axis: %s, motor: position, target: 1, %s", list(axis), motor)
			l.params = ""
			across := axis.Cross(xyz(1, 0, 0)).Unit()
			nearPoint(t, "a position motor with "+motor, l.load(t).To(180).Rotation("cube").Rotate(across), geom.AxisAngle(axis, angle).Rotate(across), 2e-3)
		}

		// Too weak a motor gives way with its whole force, whichever way it is loaded.
		w = jointedCube("position: [0.9, 1.2, 0]", "ball, axis: %s, motor: speed, max_force: 25", list(axis)).load(t)
		near(t, "a ball's motor at its bound", readingOf(t, w.To(20), "j").MotorForce, 25, 0.25)
	}
}

func TestPhysicsAJointMimicsAnother(t *testing.T) {
	// A rack of 2 kg under gravity turns a wheel, as their inertias and the ratio have it.
	for _, ratio := range []float64{-3, 0.5, 10} {
		w := jointedCube("", "slider").dynamic("wheel", "mass: 2, scale: 0.6, position: [5, 0, 0]").
			joint("name: gear, a: wheel, joint: hinge, mimic: j, multiplier: %v, offset: 0.25, position: 0.25", ratio).load(t).To(60)
		rack, gear := readingOf(t, w, "j"), readingOf(t, w, "gear")
		near(t, "the rack's speed", rack.Speed, -2*gravity/(2+ratio*ratio*cubeInertia), 1e-3)
		near(t, "the wheel's angle", gear.Position, ratio*rack.Position+0.25, 1e-5)
		near(t, "its torque", gear.Force, cubeInertia*gear.Speed, 1e-3)
	}

	// One motor closes both fingers of a gripper, which lifts a box. Empty, both reach their limits together.
	for _, boxAt := range []float64{0, 3} {
		l := edition2().withoutSleep().add("oid: table, body: static, position: [0, 0, -0.55], scale: [9, 9, 1]").dynamic("box", "scale: 0.1, mass: 2, position: [%v, 0, 0]", boxAt).
			dynamic("hand", "position: [0, 0, 0.3], scale: 0.1, mass: 1").joint("a: hand, joint: slider, motor: position, action: up, max_speed: 0.5")
		for i, drive := range []string{"motor: speed, target: -0.1, max_force: 100", "mimic: f0"} {
			l.dynamic(fmt.Sprint("f", i), "position: [%v, 0, 0.02], scale: [0.02, 0.05, 0.1], mass: 0.1", 0.14*float64(i)-0.07)
			l.joint("name: f%d, a: f%[1]d, b: hand, joint: slider, axis: [%v, 0, 0], min: -0.04, max: 0, %s", i, 2*i-1, drive)
		}
		s := l.build(t)
		w := s.Load(t, 1)
		w.Set(60, 0, "up", 0.5)
		s.ExpectRestorable(t, w, 70, 2)
		near(t, "the second finger", readingOf(t, w.To(240), "f1").Position, readingOf(t, w, "f0").Position, 1e-5)
		if boxAt == 0 {
			nearPoint(t, "the box", w.Position("box"), xyz(0, 0, 0.5), 0.01)
		} else {
			near(t, "an empty finger", readingOf(t, w, "f1").Position, -0.04, 1e-5)
		}
		w.ExpectNoAllocations()
	}
}
