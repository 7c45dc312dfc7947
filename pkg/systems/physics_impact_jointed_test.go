package systems_test

import (
	"fmt"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
)

// shoot adds a ball that flies along y, and hits the plane y = 0 at x, at some moment of the first ticks.
func (l *physicsScene) shoot(d *draws, x, mass, speed, restitution float64) *physicsScene {
	return l.dynamic("ball", "mesh: sphere, scale: 0.2, position: %v, velocity: [0, %v, 0], mass: %v, restitution: %v, friction: 0",
		xyz(x, -0.13-speed*d.Between(0, 0.05), 0), speed, mass, restitution)
}

func TestPhysicsAHitFeelsTheMassBehindAJoint(t *testing.T) {
	trials(t, 60, func(t *testing.T, d *draws) {
		mass, speed, e := d.scale(0.1, 1000), d.scale(2, 30), []float64{0, 0.5, 0.8, 1}[d.IntN(4)]
		plate, x, inverseMass := d.scale(1, 20), d.Between(0.3, 0.8), 0.0 // the last is the effective one
		l := awakeV2("gravity: 0").dynamic("plate", "position: [0.5, 0.025, 0], scale: [1, 0.05, 1], mass: %v", plate)
		switch d.pick("wall", "servo", "car", "door") {
		case "wall":
			l.joint("a: plate, joint: fixed")
		case "servo":
			l.joint("a: plate, joint: slider, axis: [0, 1, 0], motor: position")
		case "car":
			x, inverseMass = 0.5, 1/(plate+999)
			l.dynamic("car", "position: [0.5, 1, 0], mass: 999").joint("a: plate, b: car, joint: fixed")
		default:
			speed, inverseMass = min(speed, 6), x*x/(plate*(1.0/3+0.05*0.05/3))
			l.joint("a: plate, joint: hinge, anchor: [0, 0, 0]")
		}
		w := l.shoot(d, x, mass, speed, e).load(t)
		for velocityOf(w, "ball").Y == speed && w.Tick() < 10 {
			w.To(w.Tick() + 1)
		}
		want := speed - (1+e)*speed/(1+mass*inverseMass)
		within(t, l, "the ball's speed", velocityOf(w, "ball").Y, want, 0.02*speed)
	})
}

func TestPhysicsABallBouncesOffAWeldedPlateAsOffTheFloor(t *testing.T) {
	trials(t, 10, func(t *testing.T, d *draws) {
		height, e := d.Between(1, 3), d.Between(0.5, 1)
		l := awakeV2().dynamic("plate", "position: [0, 0, -0.05], scale: [9, 9, 0.1], mass: 1").joint("a: plate, joint: fixed").
			dynamic("ball", "mesh: sphere, scale: 0.2, position: [0, 0, %v], velocity: [1, 0, 0], mass: 50, restitution: %v", height+0.1, e)
		w := l.load(t)
		for velocityOf(w, "ball").Z <= 0 && w.Tick() < 100 {
			w.To(w.Tick() + 1)
		}
		v := velocityOf(w, "ball")
		within(t, l, "the height of the bounce", w.Position("ball").Z-0.1+v.Z*v.Z/(2*gravity), e*e*height, 0.03*height)
		within(t, l, "the speed at which it rolls", v.X, 5.0/7, 0.02)
	})
}

func TestPhysicsAHitThatBreaksAJointGoesOnThroughIt(t *testing.T) {
	trials(t, 10, func(t *testing.T, d *draws) {
		mass, speed, e := d.scale(10, 200), d.scale(3, 10), d.Between(0, 1)
		l := awakeV2("gravity: 0").dynamic("plate", "position: [0, 0.025, 0], scale: [1, 0.05, 1], mass: 5").joint("a: plate, joint: fixed, break_force: 300")
		w := l.shoot(d, 0, mass, speed, e).load(t).To(10)
		ball, plate := velocityOf(w, "ball").Y, velocityOf(w, "plate").Y
		within(t, l, "the loss of momentum", mass*(speed-ball)-5*plate, 300.0/60, 0.1)
		within(t, l, "the speed of parting", plate-ball, e*speed, 0.01*speed)
	})
}

func TestPhysicsAnImpactTravelsThroughBallsOnStrings(t *testing.T) {
	trials(t, 10, func(t *testing.T, d *draws) {
		speed, gap := d.Between(1.2, 3), d.Between(0, 0.001)
		l := awakeV2("gravity: 0")
		for i := range 5 {
			at, velocity := xyz((0.1+gap)*float64(i), 0, 0), geom.Vec3{}
			if i == 0 {
				at.X, velocity.X = -d.Between(0, 0.03), speed
			}
			l.dynamic(link(i), "mesh: sphere, scale: 0.1, position: %v, velocity: %v, restitution: 1, friction: 0", at, velocity).
				joint("a: %s, joint: distance, anchor: %v", link(i), at.Add(xyz(0, 0, 3)))
		}
		w := l.load(t).To(4)
		for i, want := range []float64{0, 0, 0, 0, speed} {
			within(t, l, fmt.Sprint("the speed of ball ", i), velocityOf(w, link(i)).Len(), want, 0.02*speed)
		}
	})
}
