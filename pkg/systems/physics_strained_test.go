package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
)

// These tests are of contacts that pass on the force or the mass behind a joint.

// mostSinking is how deep such a contact may be pressed, in metres.
const mostSinking = 0.002

// gripper returns two fingers of 50 g on a hand, which touch a cube of 5 cm. The axis "up" raises the hand.
func gripper(d *draws, mass, force float64) *physicsScene {
	heading := d.heading()
	motor := d.pick("speed, target: 0.1", "position, target: 0.02, max_speed: 0.2", "force, target: 1e6", "position, target: 0.02, stiffness: 1e5, damping: 100")
	l := awakeV2().dynamic("cube", "scale: 0.05, rotation: %v, mass: %v", heading, mass).
		dynamic("hand", "position: [0, 0, 0.1], scale: 0.05, mass: 0.5").joint("a: hand, joint: slider, motor: position, stiffness: %v, damping: %v, action: up", 100*(mass+0.6), 20*(mass+0.6))
	for i, drive := range []string{fmt.Sprintf("motor: %s, max_force: %v", motor, force), "mimic: j0"} {
		inwards := heading.Rotate(xyz(float64(1-2*i), 0, 0))
		l.dynamic(fmt.Sprint("f", i), "position: %v, rotation: %v, scale: [0.02, 0.04, 0.08], mass: 0.05", inwards.Scale(-0.035), heading)
		l.joint("name: j%d, a: f%[1]d, b: hand, joint: slider, axis: %v, %s", i, inwards, drive)
	}
	return l
}

func TestPhysicsLightFingersHoldWhatFrictionCanBear(t *testing.T) {
	trials(t, 12, func(t *testing.T, d *draws) {
		// The two fingers share the motor's force, so together they bear its product with the friction.
		force := d.scale(40, 400)
		bearable := 0.6 * force / gravity
		s := gripper(d, bearable*d.scale(0.01, 0.6), force).build(t)
		w := s.Load(t, 1)
		held := func() geom.Vec3 { return w.Position("cube").Sub(w.Position("hand")) }
		w.Set(20, 0, "up", 0.03)
		nearPoint(t, "the cube once it is gripped", w.To(20).Position("cube").Sub(w.Position("hand")), xyz(0, 0, -0.1), 0.001)
		gripped := held()
		w.To(150)
		nearPoint(t, "the cube once it is lifted", held(), gripped, 0.0002)
		near(t, "a finger's travel", readingOf(t, w, "j0").Position, 0, mostSinking)
		near(t, "the motor's force", readingOf(t, w, "j0").MotorForce, force, 0.001*force)
		s.ExpectRestorable(t, s.Load(t, 1), 5, 5)

		if drop := gripper(d, 1.3*bearable, force).load(t).To(60); drop.Position("cube").Z > -0.5 {
			t.Errorf("a cube that is too heavy for the friction is still at %v", drop.Position("cube"))
		}
	})
}

func TestPhysicsALightPlatformLiftsAHeavyCrate(t *testing.T) {
	trials(t, 6, func(t *testing.T, d *draws) {
		mass, speed := d.scale(200, 2500), d.Between(0.1, 0.5)
		w := awakeV2().dynamic("platform", "scale: [1.6, 1.6, 0.05], mass: 5").
			dynamic("crate", "position: %v, rotation: %v, mass: %v", xyz(d.Between(-0.1, 0.1), d.Between(-0.1, 0.1), 0.525), d.heading(), mass).
			joint("name: j, a: platform, joint: slider, motor: speed, target: %v, max_force: %v", speed, mass*d.Between(15, 50)).load(t).To(90)
		near(t, "height of the crate above the platform", w.Position("crate").Z-w.Position("platform").Z, 0.525, mostSinking)
		near(t, "speed", velocityOf(w, "crate").Z, speed, 0.001)
		near(t, "mass that the motor bears", readingOf(t, w, "j").MotorForce/gravity, mass+5, 0.002*mass)
	})
}

func TestPhysicsLightWheelsCarryAndDriveAHeavyCart(t *testing.T) {
	trials(t, 6, func(t *testing.T, d *draws) {
		const radius, wheelMass = 0.4, 5
		mass, heading, acceleration := d.scale(500, 10000), d.heading(), d.Between(0.5, 3)
		wheel := d.pick("mesh: cylinder, scale: [0.8, 0.8, 0.2]", "mesh: sphere, scale: 0.8")
		l := awakeV2().add("oid: floor, body: static, mesh: plane, friction: 2")
		for k := range 2 { // two carts, so that two workers have one each
			origin := heading.Rotate(xyz(0, 5*float64(k), 0))
			l.dynamic(fmt.Sprint("cart", k), "position: %v, rotation: %v, scale: [3, 1.4, 0.3], mass: %v", origin.Add(xyz(0, 0, 0.6)), heading, mass)
			for i := range 4 {
				l.dynamic(fmt.Sprint("w", k, "_", i), "%s, position: %v, rotation: %v, mass: %v", wheel,
					origin.Add(heading.Rotate(xyz(float64(i%2)*2-1, float64(i/2)*1.8-0.9, radius))), heading.Mul(geom.AxisAngle(xyz(1, 0, 0), math.Pi/2)), wheelMass)
				l.joint("a: w%d_%d, b: cart%[1]d, joint: hinge, axis: %[3]v, motor: force, target: %v", k, i, heading.Rotate(xyz(0, 1, 0)), (mass/4+1.45*wheelMass)*acceleration*radius)
			}
		}
		s := l.build(t)
		w := s.Load(t, 2).To(120)
		near(t, "height", w.Position("cart0").Z, 0.6, mostSinking)
		nearPoint(t, "velocity", velocityOf(w, "cart0"), heading.Rotate(xyz(2*acceleration, 0, 0)), 0.02*acceleration)
		near(t, "mass on the floor", -contactForceOn(w, "floor").Z/gravity, 2*(mass+4*wheelMass), 0.01*mass)
		nearPoint(t, "the cart with one worker", s.Load(t, 1).To(120).Position("cart1"), w.Position("cart1"), 0)
	})
}

// The plank is free, so the press is a contact away from where the plank meets the floor.
func TestPhysicsAPressDoesNotDriveAPlankIntoTheFloor(t *testing.T) {
	trials(t, 4, func(t *testing.T, d *draws) {
		force := d.scale(200, 1000)
		w := awakeV2().add("oid: floor, body: static, mesh: plane").
			dynamic("plank", "position: [0, 0, 0.01], rotation: %v, scale: [0.3, 0.2, 0.02], mass: 0.2", d.heading()).
			dynamic("ram", "position: [0, 0, 0.07], scale: 0.05, mass: 0.2").
			joint("a: ram, joint: slider, motor: speed, target: %v, max_force: %v", -d.Between(0.1, 1), force).load(t).To(90)
		near(t, "height of the plank", w.Position("plank").Z, 0.01, mostSinking)
		near(t, "height of the ram", w.Position("ram").Z, 0.045, 2*mostSinking)
		near(t, "force on the floor", -contactForceOn(w, "floor").Z, force+0.4*gravity, 0.002*force)
	})
}

// The shelf must go on with the crate, and not be flung ahead by what the joint could not bear.
func TestPhysicsAHeavyCrateBreaksOffALightShelf(t *testing.T) {
	trials(t, 4, func(t *testing.T, d *draws) {
		mass, speed := d.scale(20, 2000), d.Between(1, 3)
		w := awakeV2("gravity: 0").dynamic("shelf", "scale: [1, 1, 0.1], mass: 1").
			dynamic("crate", "position: [0, 0, %v], scale: 0.5, mass: %v, velocity: [0, 0, %v]", d.Between(0.3, 0.4), mass, -speed).
			joint("a: shelf, joint: fixed, break_force: %v", mass).load(t).To(30)
		near(t, "speed of the crate", -velocityOf(w, "crate").Z, speed, 0.05*speed)
		near(t, "speed of the shelf", -velocityOf(w, "shelf").Z, speed, 0.2*speed)
	})
}
