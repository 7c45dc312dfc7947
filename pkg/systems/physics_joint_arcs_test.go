package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
)

func TestPhysicsAChainHoldsAnyLoad(t *testing.T) {
	trials(t, 8, func(t *testing.T, d *draws) {
		links, pitch, mass := 8+d.IntN(12), d.scale(0.05, 0.3), d.scale(0.05, 1)
		heading, kind := d.heading(), d.pick("ball", "hinge")
		along := func(i float64) geom.Vec3 { return heading.Rotate(xyz(i*pitch, 0, 0)) }
		l := awakeV2()
		for i := range links + 1 {
			size, weight, parent := xyz(0.9, 0.15, 0.15).Scale(pitch), mass, ""
			if i == links {
				size, weight = xyz(pitch, pitch, pitch), mass*d.scale(2e4, 1e6)
			}
			if i > 0 {
				parent = fmt.Sprint("b: l", i-1)
			}
			l.dynamic(fmt.Sprint("l", i), "position: %v, rotation: %v, scale: %v, mass: %v, mask: 0", along(float64(i)+0.5), heading, size, weight)
			l.joint("a: l%d, joint: %s, anchor: %v, axis: %v, %s", i, kind, along(float64(i)), heading.Rotate(xyz(0, 1, 0)), parent)
		}
		w, load, length := l.load(t), fmt.Sprint("l", links), (float64(links)+0.5)*pitch
		var reach, energy, depth float64
		for tick := range int64(150) {
			at := w.To(tick).Position(load)
			reach, depth = max(reach, at.Len()), max(depth, -at.Z)
			energy = max(energy, velocityOf(w, load).LenSq()/2/gravity+at.Z)
		}
		near(t, "greatest reach", reach, length, 0.001)
		near(t, "lowest point", depth, length, 0.02*length)
		near(t, "gain of energy, as a height", energy, 0, 0.02*length)
	})
}

func TestPhysicsABodyThatTurnsOffCentreKeepsItsSpeed(t *testing.T) {
	trials(t, 12, func(t *testing.T, d *draws) {
		frame, radius, speed, kind := d.rotation(), d.scale(0.005, 2), d.Between(20, 100), d.pick("ball", "hinge")
		shape, axis, centre := d.solid(d.scale(0.05, 0.4), d.scale(0.02, 0.05)), frame.Rotate(xyz(0, 0, 1)), frame.Rotate(xyz(radius, 0, 0))
		spin := axis.Scale(speed)
		scene := func(joint string) *physicsScene {
			return awakeV2("gravity: 0").
				dynamic("rotor", "%v, mass: 1, position: %v, rotation: %v, velocity: %v, angular_velocity: %v", shape, centre, frame, spin.Cross(centre), spin).
				joint("name: j, a: rotor, anchor: [0, 0, 0], axis: %v, joint: %s", axis, joint)
		}
		w := scene(kind).load(t).To(60)
		near(t, "speed after a second", velocityOf(w, "rotor").Len()/radius, speed, 0.005*speed)
		near(t, "radius", w.Position("rotor").Len(), radius, 0.001*radius)

		driven := scene(fmt.Sprint("hinge, motor: speed, max_force: 1e6, target: ", speed)).load(t).To(30)
		momentum := (shape.moments.Z + radius*radius) * speed
		near(t, "torque that keeps it turning", readingOf(t, driven, "j").MotorForce, 0, 0.005*momentum)
	})
}

// Two rods of 1 kg and 0.5 m swing in a plane. Their angles from the vertical follow Lagrange's equations.
func TestPhysicsAPassiveArmFollowsRungeKutta(t *testing.T) {
	const length, width = 0.5, 0.04
	rates := func(s [4]float64) [4]float64 {
		const own, coupling = (length*length + width*width) / 12, length * length / 2
		sin, cos := math.Sincos(s[0] - s[1])
		upper, lower, both := own+1.25*length*length, own+length*length/4, coupling*cos
		first := -coupling*sin*s[3]*s[3] - 1.5*length*gravity*math.Sin(s[0])
		second := coupling*sin*s[2]*s[2] - 0.5*length*gravity*math.Sin(s[1])
		det := upper*lower - both*both
		return [4]float64{s[2], s[3], (lower*first - both*second) / det, (upper*second - both*first) / det}
	}
	ahead := func(s, rate [4]float64, h float64) [4]float64 {
		return [4]float64{s[0] + h*rate[0], s[1] + h*rate[1], s[2] + h*rate[2], s[3] + h*rate[3]}
	}
	trials(t, 4, func(t *testing.T, d *draws) {
		s := [4]float64{d.Between(-2, 2), d.Between(-2, 2)}
		l, anchor := awakeV2(), geom.Vec3{}
		l.head += "\nrate: 500"
		for i, parent := range []string{"position: " + fmt.Sprint(s[0]), "b: l0, position: " + fmt.Sprint(s[1]-s[0])} {
			turn := geom.AxisAngle(xyz(0, 1, 0), s[i])
			half := turn.Rotate(xyz(0, 0, -length/2))
			l.dynamic(fmt.Sprint("l", i), "mass: 1, position: %v, rotation: %v, scale: %v", anchor.Add(half), turn, xyz(width, width, length))
			l.joint("name: j%d, a: l%[1]d, joint: hinge, axis: [0, 1, 0], anchor: %v, %s", i, anchor, parent)
			anchor = anchor.AddScaled(half, 2)
		}
		const h = 0.001
		for range 1000 {
			k1 := rates(s)
			k2 := rates(ahead(s, k1, h/2))
			k3 := rates(ahead(s, k2, h/2))
			k4 := rates(ahead(s, k3, h))
			s = ahead(ahead(ahead(ahead(s, k1, h/6), k2, h/3), k3, h/3), k4, h/6)
		}
		w := l.load(t).To(500)
		near(t, "shoulder", readingOf(t, w, "j0").Position, s[0], 0.01)
		near(t, "elbow", readingOf(t, w, "j1").Position, s[1]-s[0], 0.01)
	})
}
