package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
)

func TestPhysicsAFreeBodyKeepsItsMomentumAndEnergy(t *testing.T) {
	trials(t, 20, func(t *testing.T, d *draws) {
		body := d.solid(d.scale(0.005, 1), d.scale(0.01, 3))
		l := awakeV2("gravity: 0").dynamic("it", "%v, rotation: %v, angular_velocity: %v", body, d.rotation(), d.direction().Scale(d.scale(1, 1000)))
		w := l.load(t)
		momentum, energy := body.momentum(w, "it"), energyOf(w, "it", body.moments)
		w.To(600)
		within(t, l, "the change of momentum", body.momentum(w, "it").Sub(momentum).Len()/momentum.Len(), 0, 1e-6)
		within(t, l, "the share of the energy", energyOf(w, "it", body.moments)/energy, 1, 1e-6)
	})
}

func TestPhysicsAThinBodyGainsNoEnergyFromTheFloor(t *testing.T) {
	trials(t, 60, func(t *testing.T, d *draws) {
		body := d.solid(d.scale(0.005, 0.1), d.scale(0.3, 3))
		if d.IntN(4) == 0 {
			body = d.solid(d.scale(0.2, 1), d.scale(0.005, 0.05))
		}
		l := awakeV2().add("oid: floor, body: static, %s", d.pick("mesh: plane", "mesh: plane, collider: mesh, scale: 999", "scale: [999, 999, 1], position: [0, 0, -0.5]")).
			dynamic("it", "%v, position: [3, 1, %v], rotation: %v, angular_velocity: %v, restitution: %s",
				body, d.scale(2, 15), d.rotation(), d.direction().Scale(d.scale(0.1, 60)), d.pick("0", "0", "0.5", "0.9"))
		w := l.load(t)
		start := energyOf(w, "it", body.moments)
		least := start
		for tick := range int64(360) {
			energy := energyOf(w.To(tick), "it", body.moments)
			within(t, l, "the gain of energy", max(energy-least, 0)/start, 0, 0.01)
			within(t, l, "the depth of the centre", min(w.Position("it").Z, 0), 0, 0)
			least = min(least, energy)
		}
	})
}

// A level gyroscope precesses steadily at m·g·l/(I·ω).
func TestPhysicsAGyroscopePrecesses(t *testing.T) {
	trials(t, 20, func(t *testing.T, d *draws) {
		radius, spin, heading := d.scale(0.1, 0.6), d.scale(15, 400), d.heading()
		arm := min(radius*d.Between(0.3, 1.5), 0.05*spin*spin*radius*radius/2/gravity) // the precession is slow beside the spin
		rate := gravity * arm / (radius * radius / 2 * spin)
		l := awakeV2().dynamic("top", "mesh: cylinder, scale: %v, position: %v, rotation: %v, angular_velocity: %v, velocity: %v",
			xyz(2*radius, 2*radius, radius/5), heading.Rotate(xyz(arm, 0, 0)), heading.Mul(geom.AxisAngle(xyz(0, 1, 0), math.Pi/2)),
			heading.Rotate(xyz(spin, 0, rate)), heading.Rotate(xyz(0, rate*arm, 0))).joint("joint: ball, a: top, anchor: [0, 0, 0]")
		w := l.load(t)
		for tick := range int64(180) {
			want := geom.AxisAngle(xyz(0, 0, 1), rate*float64(tick)/60).Mul(heading).Rotate(xyz(1, 0, 0))
			got := w.To(tick).Position("top").Scale(1 / arm)
			within(t, l, "the droop", got.Z, 0, 0.03)
			within(t, l, "the error of the heading", got.Sub(want).Len(), 0, 0.03+0.02*rate*float64(tick)/60)
		}
	})
}

// On ice, nothing exerts a torque about the vertical or about a top's own axis. So it keeps both those momenta, and stays up.
func TestPhysicsATopStaysUpOnTheFloor(t *testing.T) {
	trials(t, 10, func(t *testing.T, d *draws) {
		tilt, spin := d.heading().Mul(geom.AxisAngle(xyz(1, 0, 0), d.Between(0.1, 0.4))), d.scale(60, 300)
		axis := tilt.Rotate(xyz(0, 0, 1))
		l := awakeV2().add("oid: floor, body: static, mesh: plane, friction: 0").
			dynamic("top", "mesh: cylinder, scale: [0.3, 0.3, 0.02], position: %v, rotation: %v, angular_velocity: %v", axis.Scale(0.1).Add(xyz(0, 0, 0.01)), tilt, axis.Scale(spin)).
			add("oid: tip, collider: sphere, scale: 0.02, position: [0, 0, -0.1]").member("id: graph, parents: [{oid: tip, parent: top}]")
		w := l.load(t)
		for tick := range int64(600) {
			within(t, l, "the tilt", math.Acos(w.To(tick).Rotation("top").Rotate(xyz(0, 0, 1)).Z), math.Acos(axis.Z), 0.04)
		}
	})
}

func TestPhysicsAThinPendulumGainsNoEnergy(t *testing.T) {
	trials(t, 20, func(t *testing.T, d *draws) {
		body, rotation := d.solid(d.scale(0.01, 0.1), d.scale(0.5, 2)), d.rotation()
		centre, spin := rotation.Rotate(xyz(0, 0, body.size.Z/2)), d.direction().Scale(d.scale(0.5, 15)).Add(rotation.Rotate(xyz(0, 0, d.scale(0.1, 100))))
		l := awakeV2().dynamic("it", "%v, position: %v, rotation: %v, angular_velocity: %v, velocity: %v", body, centre, rotation, spin, spin.Cross(centre)).
			joint("joint: ball, a: it, anchor: [0, 0, 0]")
		w := l.load(t)
		start := energyOf(w, "it", body.moments)
		for tick := range int64(600) {
			within(t, l, "the gain of energy", max(energyOf(w.To(tick), "it", body.moments)-start, 0), 0, 0.02*(math.Abs(start)+gravity*body.size.Z))
		}
	})
}

func TestPhysicsAThinRagdollGainsNoEnergy(t *testing.T) {
	trials(t, 10, func(t *testing.T, d *draws) {
		const links = 7
		body := d.solid(d.scale(0.01, 0.06), 0.5)
		l := awakeV2().add("oid: floor, body: static, mesh: plane")
		at := xyz(0, 0, d.Between(3, 8))
		for i := range links {
			rotation := geom.AxisAngle(xyz(0, 1, 0), math.Pi/2).Mul(geom.AxisAngle(d.direction(), 0.6))
			half := rotation.Rotate(xyz(0, 0, 0.25))
			l.dynamic(fmt.Sprint("b", i), "%v, position: %v, rotation: %v", body, at.Add(half), rotation)
			if i > 0 {
				l.joint("joint: ball, a: b%d, b: b%d, anchor: [%v, %v, %v]", i, i-1, at.X, at.Y, at.Z)
			}
			at = at.AddScaled(half, 2)
		}
		w := l.load(t)
		energy := func() (sum float64) {
			for i := range links {
				sum += energyOf(w, fmt.Sprint("b", i), body.moments)
			}
			return sum
		}
		start := energy()
		for tick := range int64(240) {
			w.To(tick)
			within(t, l, "the gain of energy", max(energy()/start-1, 0), 0, 0.02)
		}
	})
}

// The tip rolls, so nothing takes energy from the top either.
func TestPhysicsATopOnAFloorKeepsItsEnergyAndStaysUp(t *testing.T) {
	trials(t, 6, func(t *testing.T, d *draws) {
		moments, tilt := xyz(4e-4, 4e-4, 8e-4), d.Between(0.1, 0.35)
		rotation := d.heading().Mul(geom.AxisAngle(xyz(1, 0, 0), tilt))
		axis := rotation.Rotate(xyz(0, 0, 1))
		l := awakeV2().add("oid: floor, body: static, mesh: plane").
			dynamic("top", "mesh: none, collider: none, mass: 1, center_of_mass: [0, 0, 0], inertia: %v, position: [0, 0, %v], rotation: %v, angular_velocity: %v",
				moments, 0.04*axis.Z+0.005, rotation, axis.Scale(d.Between(80, 300))).
			add("oid: tip, mesh: sphere, collider: sphere, scale: 0.01, position: [0, 0, -0.04]").member("id: graph, parents: [{oid: tip, parent: top}]")
		w := l.load(t).To(60) // by when the tip has ceased to slip
		start := energyOf(w, "top", moments)
		within(t, l, "the share of the energy after 15 s", energyOf(w.To(960), "top", moments)/start, 1, 0.01)
		within(t, l, "the tilt", math.Acos(w.Rotation("top").Rotate(xyz(0, 0, 1)).Z), tilt, 0.2)
	})
}
