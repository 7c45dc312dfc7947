package systems_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

// v2 makes the scene play version 2 of physics.
func (l *physicsScene) v2() *physicsScene {
	l.head += "\nedition: 2"
	return l
}

// draws draws the vectors and rotations of a seeded random scene.
type draws struct{ runtime.Random }

func newDraws(seed int) *draws { return &draws{runtime.NewRandom(uint64(seed))} }

func (d *draws) vector(size float64) geom.Vec3 {
	return xyz(d.Between(-size, size), d.Between(-size, size), d.Between(-size, size))
}

func (d *draws) rotation() geom.Quat {
	return geom.AxisAngle(d.vector(1).Unit(), d.Between(0, math.Pi))
}

func jsonOf(v geom.Vec3) string { return fmt.Sprintf("[%v, %v, %v]", v.X, v.Y, v.Z) }

// pointMasses is a body of a few equal masses about their centre, whose inertia follows from its definition.
type pointMasses struct {
	mass   float64
	points [4]geom.Vec3
}

func (d *draws) pointMasses() pointMasses {
	p := pointMasses{mass: d.Between(0.5, 50)}
	for i := range 3 {
		p.points[i] = d.vector(0.1).Add([]geom.Vec3{{X: 0.3}, {Y: 0.3}, {Z: 0.3}}[i])
		p.points[3] = p.points[3].Sub(p.points[i])
	}
	return p
}

// momentum returns the angular momentum at an angular velocity, both in the body's axes.
func (p pointMasses) momentum(spin geom.Vec3) (sum geom.Vec3) {
	for _, r := range p.points {
		sum = sum.AddScaled(r.Cross(spin.Cross(r)), p.mass/4)
	}
	return sum
}

func (p pointMasses) columns() string {
	x, y, z := p.momentum(xyz(1, 0, 0)), p.momentum(xyz(0, 1, 0)), p.momentum(xyz(0, 0, 1))
	return fmt.Sprintf("mass: %v, inertia: [%v, %v, %v, %v, %v, %v]", p.mass, x.X, y.Y, z.Z, x.Y, x.Z, y.Z)
}

// periodOf returns the mean period at which a quantity changes its sign, over some ticks.
func periodOf(w *testscene.World, ticks int64, quantity func() float64) float64 {
	var crossings []float64
	for last := quantity(); w.Tick() < ticks; {
		w.To(w.Tick() + 1)
		now := quantity()
		if last*now < 0 {
			crossings = append(crossings, (float64(w.Tick())-now/(now-last))/60)
		}
		last = now
	}
	if len(crossings) < 3 {
		return math.NaN()
	}
	whole := (len(crossings) - 1) / 2
	return (crossings[2*whole] - crossings[0]) / float64(whole)
}

func TestPhysicsACompoundPendulumHasThePeriodOfItsInertiaAndCentreOfMass(t *testing.T) {
	for seed := range 9 {
		d := newDraws(seed)
		body, turn, depth := d.pointMasses(), d.rotation(), d.Between(0.2, 1)
		centre := turn.Conj().Rotate(xyz(0, 0, -depth))
		l := new(physicsScene).v2().withoutSleep().joint("a: bob, joint: hinge, axis: [0, 1, 0]")
		swing := fmt.Sprintf("angular_velocity: [0, 0.02, 0], velocity: [%v, 0, 0]", -0.02*depth)
		switch seed % 3 {
		case 0:
			l.dynamic("bob", "rotation: %v, scale: [1, 2, 3], center_of_mass: %v, %s, %s", turn, centre, body.columns(), swing)
		case 1: // with no shape at all
			l.dynamic("bob", "rotation: %v, mesh: none, collider: none, center_of_mass: %v, %s, %s", turn, centre, body.columns(), swing)
		default: // as the one part of a compound
			l.dynamic("bob", "mesh: none, collider: none, %s", swing).member("id: graph, parents: [{oid: part, parent: bob}]").
				add("oid: part, collider: box, rotation: %v, center_of_mass: %v, %s", turn, centre, body.columns())
		}
		w, axis := l.load(t), turn.Conj().Rotate(xyz(0, 1, 0))
		want := 2 * math.Pi * math.Sqrt((axis.Dot(body.momentum(axis))+body.mass*depth*depth)/(body.mass*gravity*depth))
		near(t, "the period", periodOf(w, 500, func() float64 { return spinOf(w, "bob").Y }), want, 1e-3*want)
	}
}

func TestPhysicsAnImpulseTurnsABodyAboutItsCentreOfMass(t *testing.T) {
	for seed := range 8 {
		d := newDraws(seed)
		body, turn, centre, impulse, point := d.pointMasses(), d.rotation(), d.vector(1), d.vector(1), d.vector(1)
		w := withoutGravity().v2().dynamic("b", "rotation: %v, center_of_mass: %v, %s", turn, centre, body.columns()).load(t)
		w.Send(0, "physics.impulse", fmt.Sprintf(`{"object": "b", "impulse": %s, "point": %s}`, jsonOf(impulse), jsonOf(point)))
		now := geom.Pose{Position: w.To(60).Position("b"), Rotation: w.Rotation("b")}
		nearPoint(t, "the centre of mass", now.Apply(centre), turn.Rotate(centre).AddScaled(impulse, 1/body.mass), 1e-9)
		momentum := now.Rotation.Rotate(body.momentum(now.Rotation.Conj().Rotate(spinOf(w, "b"))))
		nearPoint(t, "the angular momentum", momentum, point.Sub(turn.Rotate(centre)).Cross(impulse), 1e-4)
	}
}

func TestPhysicsABoxTipsOnceItsCentreOfMassIsPastItsEdge(t *testing.T) {
	for x, tips := range map[float64]bool{0.47: false, 0.53: true} {
		w := withFloor("").v2().dynamic("box", "position: [0, 0, 0.5], center_of_mass: [%v, 0, 0]", x).load(t)
		if angle := w.To(120).Rotation("box").Angle(geom.Identity()); angle > 0.1 != tips {
			t.Errorf("with its centre of mass at %v it has turned by %v", x, angle)
		}
	}
}

func TestPhysicsRefusesAnImpossibleInertia(t *testing.T) {
	for columns, want := range map[string]string{
		"inertia: [1, 1, 3]":             "greater than the sum",
		"inertia: [2, 2, 2, 1.5, 0, 0]":  "greater than the sum",
		"inertia: [1, 1, 1, 2, 0, 0]":    "above 0",
		"inertia: [1, 1, 0]":             "above 0",
		"inertia: [1, 1, 1e-12]":         "within a factor",
		"inertia: [1e300, 1e300, 1e300]": "expected them from",
		"inertia: [1, 1, 1, 0]":          "expected 3 or 6 numbers",
		"inertia: 1":                     "expected 3 or 6 numbers",
		"inertia_products: [1, 1, 1]":    "no inertia",
	} {
		testscene.ExpectMention(t, testscene.Refusal(t, systems.Builtin(), withoutGravity().v2().dynamic("b", "%s", columns).manifest()), want)
	}
	withoutGravity().v2().dynamic("plate", "inertia: [0.333, 0.333, 0.667]").load(t)
}

func TestPhysicsGravityMayBeAVector(t *testing.T) {
	for _, c := range []struct {
		head, gravity string
		want          geom.Vec3
	}{{"", "[1, -2, 3]", xyz(1, -2, 3)}, {"up_axis: y", "[1, -2, 3]", xyz(1, -2, 3)}, {"up_axis: y", "4", xyz(0, -4, 0)}} {
		w := (&physicsScene{head: c.head, params: "gravity: " + c.gravity}).v2().dynamic("b", "gravity_scale: 0.5").load(t)
		nearPoint(t, "the fall in 2 s", w.To(120).Position("b"), c.want, 1e-9)
	}
}

func TestPhysicsVersion1PointsToTheEditionThatTakesAVectorOfGravity(t *testing.T) {
	err := testscene.Refusal(t, systems.Builtin(), (&physicsScene{params: "gravity: [0, 0, -3]"}).dynamic("b", "").manifest())
	if problem := fault.From(err, fault.Scene); !strings.Contains(problem.Hint, "edition: 2") {
		t.Errorf("got %v, with the hint %q", err, problem.Hint)
	}
}

func TestPhysicsABallSinksIntoTheContactSpring(t *testing.T) {
	for _, hertz := range []float64{5, 12, 100} {
		l := withFloor("").v2().dynamic("ball", "mesh: sphere, position: [0, 0, 0.5], sleep_speed: 0")
		l.params = fmt.Sprintf("contact_hertz: %v", hertz)
		omega := 2 * math.Pi * hertz
		want := gravity / (omega * omega)
		near(t, "the depth", 0.5-l.load(t).To(300).Position("ball").Z, want, 0.01*want)
	}
}

// The solver takes back the speed that the spring gives, so an overlap decays at the rate ω/(2ζ + hω).
func TestPhysicsContactDampingSlowsTheUndoingOfAnOverlap(t *testing.T) {
	for _, ratio := range []float64{10, 40} {
		l := withFloor("").v2().dynamic("ball", "mesh: sphere, position: [0, 0, 0.48], sleep_speed: 0")
		l.params = fmt.Sprintf("gravity: 0, contact_hertz: 20, contact_damping: %v", ratio)
		omega := 2 * math.Pi * 20
		a := substep * omega * (2*ratio + substep*omega)
		want := 0.02 * math.Pow(1-a/(1+a)*substep*omega/(2*ratio+substep*omega), 48)
		near(t, "the overlap", 0.5-l.load(t).To(12).Position("ball").Z, want, 0.01*want)
	}
}

func TestPhysicsMembersMustAgreeOnTheContactSpring(t *testing.T) {
	l := (&physicsScene{params: "contact_hertz: 20"}).v2().dynamic("a", "").
		member("id: others, objects: [{oid: b}]").member("id: more, bodies: [{oid: b, body: static}], params: {contact_hertz: 30}")
	testscene.ExpectMention(t, testscene.Refusal(t, systems.Builtin(), l.manifest()), "contact_hertz is 30", "physics gives 20")
}

func TestPhysicsSleepSpeedDecidesWhatComesToRest(t *testing.T) {
	for _, c := range []struct {
		speed   float64
		columns string
		sleeps  bool
	}{{0.03, "", true}, {0.03, "sleep_speed: 0.02", false}, {0.2, "", false}, {0.2, "sleep_speed: 0.3", true}} {
		w := withFloor("friction: 0").v2().dynamic("puck", "position: [0, 0, 0.5], velocity: [%v, 0, 0], %s", c.speed, c.columns).load(t)
		if stopped := velocityOf(w.To(90), "puck") == (geom.Vec3{}); stopped != c.sleeps {
			t.Errorf("%+v: it has stopped: %v", c, stopped)
		}
	}
	w := withoutGravity().v2().dynamic("probe", "velocity: [0.001, 0, 0]").load(t)
	near(t, "the drift in 2 s", w.To(120).Position("probe").X, 0.002, 1e-12)
}
