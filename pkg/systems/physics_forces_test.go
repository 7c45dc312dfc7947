package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

func contactForceOn(w *testscene.World, oid string) geom.Vec3 {
	return testscene.Field[geom.Vec3](w, physics.System, "contact_force")[w.Row(oid)]
}

func TestPhysicsContactForcesBearAStackOnASlope(t *testing.T) {
	for seed := range 6 {
		d := newDraws(seed)
		slope := geom.AxisAngle(xyz(d.Between(-1, 1), d.Between(-1, 1), 0).Unit(), d.Between(0, 0.25))
		l := new(physicsScene).v2().file("grid.obj", gridOBJ(6, 0.7)).
			add("oid: floor, body: %s, mesh: %s, rotation: %v", []string{"static", "kinematic"}[seed%2], []string{"plane", "grid.obj", "grid.obj"}[seed%3], slope)
		masses, total := []float64{d.Between(20, 40), d.Between(10, 20), d.Between(5, 10)}, 0.0
		for i, mass := range masses {
			l.dynamic(fmt.Sprint("b", i), "mass: %v, scale: [1, 1, 0.4], rotation: %v, position: %v", mass, slope, slope.Rotate(xyz(0, 0, 0.2+0.4*float64(i))))
			total += mass
		}
		w := l.load(t)
		expect := func(tick int64, masses []float64, total float64) {
			t.Helper()
			w.To(tick)
			for i, mass := range masses {
				nearPoint(t, fmt.Sprint("the force on box ", i, " at tick ", tick), contactForceOn(w, fmt.Sprint("b", i)), xyz(0, 0, mass*gravity), 0.005*mass*gravity)
			}
			nearPoint(t, fmt.Sprint("the force on the floor at tick ", tick), contactForceOn(w, "floor"), xyz(0, 0, -total*gravity), 0.005*total*gravity)
		}
		expect(29, masses, total)
		expect(120, masses, total)
		if velocityOf(w, "b2") != (geom.Vec3{}) {
			t.Error("the stack is still awake")
		}
		w.Send(120, "disable", `{"object": "b2"}`)
		expect(240, []float64{masses[0], masses[1], 0}, total-masses[2])
		w.Send(240, "disable", `{"object": "b0"}`)
		w.Send(240, "disable", `{"object": "b1"}`)
		expect(241, []float64{0, 0, 0}, 0)
	}
}

func TestPhysicsAFloorBearsSleepersAndOthersAlike(t *testing.T) {
	l := withFloor("").v2().dynamic("sleeper", "mass: 30, position: [-5, 0, 0.5]").
		dynamic("table", "mass: 20, position: [5, 0, 1.5], scale: [3, 1, 0.2], sleep_speed: 0").
		member("id: checks, checks: [{objects: sleeper, require: 'abs(contact_force.z - 294.3) < 1', at: end}]")
	for i, x := range []int{4, 6} {
		l.dynamic(fmt.Sprint("leg", i), "mass: 5, position: [%d, 0, 0.5]", x).joint("a: leg%d, b: table, joint: fixed", i)
	}
	w := l.load(t).To(120)
	nearPoint(t, "the force on the floor", contactForceOn(w, "floor"), xyz(0, 0, -60*gravity), 0.5)
	near(t, "the force on a leg", contactForceOn(w, "leg0").Z, 15*gravity, 0.5)
	nearPoint(t, "the force on the top", contactForceOn(w, "table"), geom.Vec3{}, 0)
	w.Send(120, "teleport", `{"object": "sleeper", "position": [-5, 0, 9]}`)
	nearPoint(t, "the force on the floor once the sleeper has left", contactForceOn(w.To(121), "floor"), xyz(0, 0, -30*gravity), 0.5)
	nearPoint(t, "the force on the sleeper in the air", contactForceOn(w, "sleeper"), geom.Vec3{}, 0)
}

// The pile is large enough for its islands to be solved in groups.
func TestPhysicsContactForcesAccountForEveryChangeOfMomentum(t *testing.T) {
	const count, mass = 520, 3.0
	d, l := newDraws(1), withFloor("").v2().withoutSleep()
	for i := range count {
		l.dynamic(fmt.Sprint("b", i), "mesh: %s, mass: %v, scale: 0.5, restitution: %v, position: %v, velocity: %v, angular_velocity: %v",
			[]string{"box", "sphere", "capsule"}[i%3], mass, 0.4*float64(i/2%3), xyz(float64(i/2%20*4), float64(i/40*4), 0.5+0.9*float64(i%2)),
			d.vector(1), d.vector(float64(i%5*5)))
	}
	l.dynamic("arm", "mass: 3, restitution: 0.8, position: [-9, 0, 2]").dynamic("hand", "mass: 3, position: [-9, 0, 3.5]").joint("a: hand, b: arm, joint: ball")
	w := l.load(t)
	w.Send(50, "disable", `{"object": "arm"}`) // groups are formed only while no joint is awake
	w.Send(50, "disable", `{"object": "hand"}`)
	momentum := func(oids ...string) (sum, force geom.Vec3) {
		for _, oid := range oids {
			sum, force = sum.AddScaled(velocityOf(w, oid), mass), force.Add(contactForceOn(w, oid))
		}
		return sum, force
	}
	sets := [][]string{{"arm", "hand"}}
	for i := range count {
		sets = append(sets, []string{fmt.Sprint("b", i)})
	}
	before := make([]geom.Vec3, len(sets))
	for tick := range int64(70) {
		total := contactForceOn(w.To(tick), "floor")
		for i, set := range sets {
			now, force := momentum(set...)
			if tick > 0 && (i > 0 || tick <= 50) {
				weight := xyz(0, 0, -gravity*mass*float64(len(set)))
				nearPoint(t, fmt.Sprint(set, " at tick ", tick), force.Add(weight).Scale(1.0/60), now.Sub(before[i]), 1e-3)
			}
			before[i], total = now, total.Add(force)
		}
		nearPoint(t, "the sum of all forces", total, geom.Vec3{}, 0.1)
		if t.Failed() {
			return
		}
	}
}

// impactsIn plays a scene, and returns its world and the data of its contact_impulse events.
func impactsIn(t *testing.T, l *physicsScene, ticks int64) (w *testscene.World, impacts []runtime.Occurrence[physics.Impact]) {
	t.Helper()
	listener := runtime.System{Name: "listener", Version: 1, Load: func(l *runtime.Loader) error {
		hits := runtime.Listen[physics.Impact](l, physics.System, physics.ContactImpulse)
		l.On(runtime.After, func(t *runtime.Tick) error {
			for hit := range hits.Now(t) {
				impacts = append(impacts, hit)
			}
			return nil
		})
		return nil
	}}
	w = testscene.Build(t, systems.Builtin().With(listener), l.manifest(), l.files...).Load(t, 1).To(ticks)
	return w, impacts
}

func TestPhysicsTheImpulseOfAHitIsTheChangeOfMomentum(t *testing.T) {
	for seed := range 12 {
		d := newDraws(seed)
		a, b, speed, along, e := d.Between(1, 9), d.Between(1, 9), d.Between(2, 30), d.vector(1).Unit(), float64(seed%3)/2
		names := [][2]string{{"p", "q"}, {"q", "p"}}[seed%2]
		l := withoutGravity().v2().dynamic(names[0], "mesh: sphere, mass: %v, restitution: %v, velocity: %v, angular_velocity: %v", a, e, along.Scale(speed), d.vector(3)).
			dynamic(names[1], "mesh: sphere, mass: %v, position: %v", b, along.Scale(d.Between(1.2, 2)))
		w, impacts := impactsIn(t, l, 60)
		var pushed float64
		var onStruck geom.Vec3
		for _, hit := range impacts {
			impulse := hit.Data.Friction.AddScaled(hit.Data.Normal, hit.Data.Impulse)
			if hit.A == w.Row(names[1]) {
				impulse = impulse.Neg()
			}
			pushed, onStruck = pushed+hit.Data.Impulse, onStruck.Add(impulse)
		}
		want := (1 + e) * speed * a * b / (a + b)
		near(t, "the impulse", pushed, want, 0.02*want)
		nearPoint(t, "the momentum", onStruck, velocityOf(w, names[1]).Scale(b), 0.02*want)
	}
}

func TestPhysicsOnlyALandingEmitsAnImpulse(t *testing.T) {
	l := new(physicsScene).v2().withoutSleep().file("grid.obj", gridOBJ(12, 1)).add("oid: floor, body: static, mesh: grid.obj").
		dynamic("resting", "position: [3, 3, 0.5]").dynamic("sliding", "position: [-3, 3, 0.5], velocity: [3, 0, 0]").dynamic("dropped", "mass: 2, position: [0, 0, 2.5]")
	w, impacts := impactsIn(t, l, 120)
	var total float64
	for _, hit := range impacts {
		if hit.B != w.Row("dropped") {
			t.Errorf("%s emits %+v", w.Bundle().OID(hit.B), hit.Data)
		}
		nearPoint(t, "the point", hit.Data.Point, geom.Vec3{}, 0.02)
		total += hit.Data.Impulse
	}
	near(t, "the impulse", total, 2*math.Sqrt(2*gravity*2), 2*gravity/60) // the rest of that tick bears the weight
}
