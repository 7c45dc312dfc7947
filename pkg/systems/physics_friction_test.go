package systems_test

import (
	"math"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/systems"
)

func TestPhysicsFrictionOpposesTheSlip(t *testing.T) {
	trials(t, 20, func(t *testing.T, d *draws) {
		mu, size := d.Between(0.1, 0.5), xyz(d.scale(0.3, 4), d.scale(0.15, 0.5), d.scale(0.03, 0.15))
		angle := math.Atan(mu) + d.Between(0.03, 0.3)
		tilt := d.heading().Mul(geom.AxisAngle(xyz(0, 1, 0), angle))
		l := awakeV2().add("oid: hill, body: static, mesh: plane, collider: %s, scale: 99, rotation: %v, friction: %v", d.pick("plane", "mesh"), tilt, mu).
			dynamic("beam", "scale: %v, position: %v, rotation: %v, friction: %v", size, tilt.Rotate(xyz(0, 0, size.Z/2)), tilt.Mul(d.heading()), mu)
		at, want := tilt.Conj().Rotate(l.load(t).To(120).Position("beam")), 2*gravity*(math.Sin(angle)-mu*math.Cos(angle))
		within(t, l, "the way down", at.X, want, 0.02*want)
		within(t, l, "the way sideways", at.Y, 0, 0.003*want)
	})
}

func TestPhysicsATurningFloorCarriesItsRiders(t *testing.T) {
	trials(t, 16, func(t *testing.T, d *draws) {
		spin, size := d.scale(0.3, 15)*float64(1-2*d.IntN(2)), d.Between(0.1, 0.4)
		radius := min(d.Between(0.2, 0.8)*0.6*gravity/(spin*spin), 4) // at most 80% of the friction is needed
		start := d.heading().Rotate(xyz(radius, 0, size/2))
		l := awakeV2().dynamic("rider", "mesh: %s, scale: %v, position: %v, rotation: %v, velocity: %v, angular_velocity: [0, 0, %v]",
			d.pick("box", "cylinder"), xyz(1.5*size, 1.5*size, size), start, d.heading(), xyz(0, 0, spin).Cross(start), spin)
		floor := d.pick("kinematic, mesh: cylinder", "kinematic, mesh: box", "kinematic, collider: mesh", "dynamic, mesh: cylinder")
		l.add("oid: floor, body: %s, scale: [10, 10, 0.2], position: [0, 0, -0.1], angular_velocity: [0, 0, %v]", floor, spin)
		if floor[0] == 'd' {
			l.joint("joint: hinge, a: floor, motor: speed, target: %v", spin)
		}
		w := l.load(t).To(1200)
		within(t, l, "the drift in 20 s", w.Rotation("floor").Conj().Rotate(w.Position("rider")).Sub(start).Len(), 0, 0.01)
	})
}

// A ball that rolls on a turntable goes round a circle, at 2/7 of the table's rate.
func TestPhysicsABallCirclesOnATurntable(t *testing.T) {
	const spin, radius = 2.0, 0.1
	l := awakeV2().add("oid: table, body: kinematic, mesh: cylinder, scale: [10, 10, 0.2], position: [0, 0, -0.1], angular_velocity: [0, 0, %v]", spin).
		dynamic("ball", "mesh: sphere, scale: %v, position: [1, 0, %v], velocity: [0, %v, 0], angular_velocity: [%v, 0, 0]", 2*radius, radius, spin*2/7, spin*5/7/radius)
	want := geom.AxisAngle(xyz(0, 0, 1), 10*spin*2/7).Rotate(xyz(1, 0, radius))
	within(t, l, "the error after 10 s", l.load(t).To(600).Position("ball").Sub(want).Len(), 0, 0.01)
}

// Friction speeds a crate up at μ·g, until it moves with the belt.
func TestPhysicsAConveyorCarriesACrate(t *testing.T) {
	trials(t, 20, func(t *testing.T, d *draws) {
		mu, speed, heading := d.Between(0.2, 0.8), d.scale(0.01, 3), d.heading()
		belt := d.heading().Rotate(xyz(speed, 0, 0))
		l := new(physicsScene).v2().
			add("oid: belt, body: %s, scale: [40, 40, 1], position: [0, 0, -0.5], rotation: %v, friction: %v, surface_velocity: %v",
				d.pick("static", "static, collider: mesh", "kinematic"), heading, mu, belt.Add(xyz(0, 0, 1))). // what points out of a face does nothing there
			dynamic("crate", "mesh: %s, scale: [0.6, 0.6, 0.2], position: [0, 0, 0.1], rotation: %v, friction: %v", d.pick("box", "cylinder"), d.heading(), mu)
		want := heading.Rotate(belt.Scale(3 - speed/(2*mu*gravity))).Add(xyz(0, 0, 0.1))
		within(t, l, "the error after 3 s", l.load(t).To(180).Position("crate").Sub(want).Len(), 0, 0.001+0.005*speed)
	})
}

func TestPhysicsWhatAConveyorDoes(t *testing.T) {
	const belt = "oid: belt, body: static, scale: [40, 40, 1], position: [0, 0, -0.5], surface_velocity: [2, 0, 0]"
	// A ball rolls on the belt at 2/7 of its speed, whether it is put on it or bounces on it.
	for _, start := range []string{"position: [0, 0, 0.5]", "position: [0, 0, 3], restitution: 0.7"} {
		nearPoint(t, "a ball", velocityOf(awakeV2().add(belt).dynamic("it", "mesh: sphere, %s", start).load(t).To(400), "it"), xyz(4.0/7, 0, 0), 0.005)
	}

	w := awakeV2().add(belt).dynamic("it", "mesh: capsule, scale: [0.5, 0.5, 1], position: [0, 0, 0.5], lock_rotation: true").member("id: seat, actors: [{oid: it}]").load(t)
	nearPoint(t, "an actor that stands", velocityOf(w.To(60), "it"), xyz(2, 0, 0), 0.005)

	// A track drives its own body, against the way that its underside runs.
	w = awakeV2().add("oid: floor, body: static, mesh: plane").dynamic("it", "scale: [2, 1, 0.4], position: [0, 0, 0.2], rotation_deg: [0, 0, 90], surface_velocity: [-1, 0, 0]").load(t)
	nearPoint(t, "a tracked vehicle", velocityOf(w.To(60), "it"), xyz(0, 1, 0), 0.005)

	l := awakeV2().add("oid: gate, body: static, sensor: true, surface_velocity: [1, 0, 0]")
	testscene.ExpectMention(t, testscene.Refusal(t, systems.Builtin(), l.manifest()), "scene.yaml:", "no solid surface")
}

func TestPhysicsATurningFloorCarriesAnActor(t *testing.T) {
	trials(t, 12, func(t *testing.T, d *draws) {
		spin := d.scale(0.3, 1.5)
		start := d.heading().Rotate(xyz(d.Between(0.5, 2.2), 0, 0.5))
		l := awakeV2().add("oid: floor, body: kinematic, mesh: cylinder, scale: [10, 10, 0.2], position: [0, 0, -0.1], angular_velocity: [0, 0, %v]", spin).
			dynamic("hero", "mesh: capsule, scale: [0.5, 0.5, 1], position: %v, velocity: %v, lock_rotation: true, friction: %s",
				start, xyz(0, 0, spin).Cross(start), d.pick("0", "0.05", "0.6")).member("id: seat, actors: [{oid: hero}]")
		w := l.load(t).To(1200)
		within(t, l, "the drift in 20 s", w.Rotation("floor").Conj().Rotate(w.Position("hero")).Sub(start).Len(), 0, 0.03)
	})
}

func TestPhysicsRefusesHugeBodyColumns(t *testing.T) {
	for _, column := range []string{"center_of_mass", "surface_velocity"} {
		for _, value := range []string{"[0, -1e300, 0]", "[2e6, 0, 0]"} {
			l := awakeV2().dynamic("it", "%s: %s", column, value)
			testscene.ExpectMention(t, testscene.Refusal(t, systems.Builtin(), l.manifest()), "scene.yaml:", column, "1e+06")
		}
	}
}
