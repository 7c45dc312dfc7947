package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
)

func TestPhysicsAHeavyCartRestsOnLightWheels(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, mass := range []float64{400, 1500, 5000} {
			tilt := geom.AxisAngle(xyz(0, 1, 0), 0.3)
			l := new(physicsScene).withoutSleep().
				add("oid: hill, body: static, position: %v, rotation: %v, scale: [400, 400, 1]", tilt.Rotate(xyz(0, 0, -0.5)), tilt).
				dynamic("cart", "position: %v, rotation: %v, scale: [3, 1.4, 0.3], mass: %v", tilt.Rotate(xyz(0, 0, 0.6)), tilt, mass)
			for i := range 4 {
				l.dynamic(fmt.Sprint("w", i), "mesh: cylinder, position: %v, rotation: %v, scale: [0.8, 0.8, 0.2], mass: 15",
					tilt.Rotate(xyz(float64(i%2)*2-1, float64(i/2)*1.8-0.9, 0.4)), tilt.Mul(geom.AxisAngle(xyz(1, 0, 0), math.Pi/2)))
				l.joint("a: w%d, b: cart, joint: hinge, axis: [0, 1, 0], motor: speed, max_force: %v", i, 3*mass)
			}
			w := l.load(t)
			settled := w.To(300).Position("cart")
			near(t, "creep with the brakes on", w.To(600).Position("cart").Sub(settled).Len(), 0, 0.001)
			near(t, "speed", velocityOf(w, "cart").Len(), 0, 0.001)
		}
	})
}

func TestPhysicsAGripperLiftsABox(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		l := new(physicsScene).withoutSleep().add("oid: table, body: static, position: [0, 0, -0.55]").dynamic("box", "scale: 0.1, mass: 2").
			dynamic("hand", "position: [0, 0, 0.3], scale: 0.1, mass: 1").joint("a: hand, joint: slider, motor: position, action: up, max_speed: 0.5")
		for i, side := range []float64{-1, 1} {
			l.dynamic(fmt.Sprint("f", i), "position: [%v, 0, 0.02], scale: [0.02, 0.05, 0.1], mass: 0.1", 0.07*side)
			l.joint("a: f%d, b: hand, joint: slider, axis: [%v, 0, 0], motor: speed, target: -0.1, max_force: 50", i, side)
		}
		w := l.load(t)
		w.Set(60, 0, "up", 0.5)
		nearPoint(t, "the box", w.To(600).Position("box"), xyz(0, 0, 0.5), 0.01)
	})
}

func TestPhysicsTheCartJumpsAndStops(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := example(t, "cart")
		near(t, "speed on the flat", velocityOf(w.To(235), "chassis").X, 14*0.4, 0.1)
		near(t, "speed at the end", velocityOf(w.To(420), "chassis").Len(), 0, 0.01)
		nearPoint(t, "the chassis", w.Position("chassis"), xyz(19.5, 0, 0.5), 1)
	})
}
