package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

func TestPhysicsFreeFall(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for axis, up := range map[string]geom.Vec3{"z": {Z: 1}, "y": {Y: 1}} {
			w := (&physicsScene{head: "up_axis: " + axis}).dynamic("stone", "").dynamic("feather", "position: [5, 0, 0], gravity_scale: 0.5").load(t).To(120)
			nearPoint(t, "velocity", velocityOf(w, "stone"), up.Scale(-2*gravity), 1e-3)
			nearPoint(t, "velocity at half the gravity", velocityOf(w, "feather"), up.Scale(-gravity), 1e-3)
			// Semi-implicit Euler updates the velocity first, so the fall is at most half a substep
			// ahead of the parabola.
			near(t, "fall", -w.Position("stone").Dot(up), 2*gravity, gravity*substep+1e-3)
		}
	})
}

func TestPhysicsDamping(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := withoutGravity().dynamic("puck", "velocity: [4, 0, 0], angular_velocity: [0, 0, 6], linear_damping: 0.5, angular_damping: 1").load(t).To(120)
		near(t, "speed", velocityOf(w, "puck").X, 4*math.Exp(-1), 0.005)
		near(t, "spin", spinOf(w, "puck").Z, 6*math.Exp(-2), 0.005)
	})
}

func TestPhysicsRangeOfAThrow(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, angle := range []float64{0.4, math.Pi / 4, 1.2} {
			sin, cos := math.Sincos(angle)
			w := new(physicsScene).dynamic("shot", "mesh: sphere, velocity: %v", xyz(20*cos, 0, 20*sin)).load(t).To(1)
			last := w.Position("shot")
			for w.To(w.Tick()+1).Position("shot").Z > 0 {
				last = w.Position("shot")
			}
			now := w.Position("shot")
			near(t, "range", last.Lerp(now, last.Z/(last.Z-now.Z)).X, 400*math.Sin(2*angle)/gravity, 20*substep)
		}
	})
}

func TestPhysicsBounceHeight(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, mesh := range []string{"sphere", "box"} {
			for _, e := range []float64{0, 0.5, 0.8, 1} {
				for _, drop := range []float64{2, 5} {
					w := withFloor("").dynamic("ball", "mesh: %s, position: [0, 0, %v], restitution: %v", mesh, drop+0.5, e).load(t)
					landing, peak := int64(60*math.Sqrt(2*drop/gravity))+2, 0.0
					for tick := landing; tick < 5*landing/2; tick++ {
						peak = max(peak, w.To(tick).Position("ball").Z-0.5)
					}
					near(t, fmt.Sprint(mesh, " from ", drop, " with ", e), peak, e*e*drop, 0.02*e*e*drop+0.02)
				}
			}
		}
	})
}

// slope returns a scene with a body of unit size on a slope, and the direction downhill.
func slope(angle, friction float64, body string) (*physicsScene, geom.Vec3) {
	tilt := geom.AxisAngle(xyz(0.6, 0.8, 0), angle)
	l := new(physicsScene).withoutSleep().
		add("oid: hill, body: static, position: %v, rotation: %v, scale: [200, 200, 1], friction: %v", tilt.Rotate(xyz(0, 0, -1)), tilt, friction).
		dynamic("it", "rotation: %v, friction: %v, %s", tilt, friction, body)
	return l, tilt.Rotate(xyz(0.8, -0.6, 0))
}

func TestPhysicsABoxOnASlope(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, mu := range []float64{0.2, 0.6} {
			l, _ := slope(math.Atan(mu)-0.02, mu, "")
			w := l.load(t)
			start := w.To(60).Position("it")
			near(t, "creep in 10 s", w.To(660).Position("it").Sub(start).Len(), 0, 1e-3)
			near(t, "slip", start.Len(), 0, 0.01)
			for _, steeper := range []float64{0.02, 0.2} {
				angle := math.Atan(mu) + steeper
				l, downhill := slope(angle, mu, "")
				w = l.load(t)
				before := velocityOf(w.To(60), "it")
				want := gravity * (math.Sin(angle) - mu*math.Cos(angle))
				near(t, "acceleration", velocityOf(w.To(120), "it").Sub(before).Dot(downhill), want, 0.01*want)
				near(t, "sideways speed", velocityOf(w, "it").Cross(downhill).Len(), 0, 0.01)
			}
		}
	})
}

func TestPhysicsRolling(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		const angle = 0.3
		l, downhill := slope(angle, 0.6, "mesh: sphere")
		w, want := l.load(t).To(120), 2*5.0/7*gravity*math.Sin(angle)
		near(t, "speed of a sphere", velocityOf(w, "it").Dot(downhill), want, 0.01*want)
		near(t, "speed of its rim", spinOf(w, "it").Len()/2, want, 0.01*want)

		w = new(physicsScene).add("oid: hill, body: static, position: %v, rotation: %v, scale: [200, 200, 1]", xyz(-math.Sin(angle), 0, -math.Cos(angle)), geom.AxisAngle(xyz(0, 1, 0), angle)).
			dynamic("it", "mesh: cylinder, rotation: %v", geom.AxisAngle(xyz(1, 0, 0), math.Pi/2)).load(t).To(120)
		want = 2 * 2.0 / 3 * gravity * math.Sin(angle)
		near(t, "speed of a cylinder", velocityOf(w, "it").Len(), want, 0.01*want)
	})
}

func TestPhysicsMomentumInACollision(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, e := range []float64{0, 0.5, 1} {
			w := withoutGravity().
				dynamic("a", "mesh: sphere, position: [-2, 0, 0], mass: 3, velocity: [6, 0, 0], restitution: %v", e).
				dynamic("b", "mesh: sphere, position: [2, 0, 0], mass: 1, velocity: [-2, 0, 0]").load(t).To(90)
			near(t, "speed of the heavier", velocityOf(w, "a").X, 4-2*e, 0.02)
			near(t, "speed of the lighter", velocityOf(w, "b").X, 4+6*e, 0.05)
		}
		w := withoutGravity().
			dynamic("a", "position: [-2, 0.3, 0.1], mass: 3, velocity: [6, 0, 0], angular_velocity: [1, 2, 3], restitution: 0.4").
			dynamic("b", "position: [2, -0.2, 0.4], mass: 1, velocity: [-2, 0, 0], rotation: %v", geom.AxisAngle(xyz(1, 2, 3), 1)).load(t)
		momenta := func() (linear, angular geom.Vec3) {
			for oid, mass := range map[string]float64{"a": 3, "b": 1} {
				v := velocityOf(w, oid)
				linear, angular = linear.AddScaled(v, mass), angular.AddScaled(w.Position(oid).Cross(v), mass).AddScaled(spinOf(w, oid), mass/6)
			}
			return linear, angular
		}
		linear, angular := momenta()
		w.To(90)
		linearAfter, angularAfter := momenta()
		nearPoint(t, "momentum", linearAfter, linear, 1e-3)
		near(t, "change of angular momentum", angularAfter.Sub(angular).Len()/angular.Len(), 0, 0.03)
		if velocityOf(w, "b").X < 0 {
			t.Error("the boxes missed")
		}
	})
}

func TestPhysicsATumblingBodyKeepsItsAngularMomentum(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := withoutGravity().dynamic("book", "scale: [1, 2, 3], mass: 12, angular_velocity: [1, 3, 0.5]").load(t)
		momentum := func() geom.Vec3 {
			q := w.Rotation("book")
			return q.Rotate(q.Conj().Rotate(spinOf(w, "book")).Mul(xyz(13, 10, 5)))
		}
		before := momentum()
		w.To(300)
		near(t, "change of angular momentum", momentum().Sub(before).Len()/before.Len(), 0, 0.05)
	})
}

func TestPhysicsThePyramidStands(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, origin := range []geom.Vec3{{}, xyz(1e5, -1e5, 1e5)} {
			l := new(physicsScene).withoutSleep().add("oid: floor, body: static, position: %v, scale: [400, 400, 1]", origin.Add(xyz(0, 0, -0.5)))
			for layer := range 20 {
				for i := range 20 - layer {
					l.dynamic(fmt.Sprint("b", layer, "_", i), "position: %v", origin.Add(xyz(float64(i)+float64(layer-19)/2, 0, float64(layer)+0.5)))
				}
			}
			top := l.load(t).To(3600).Position("b19_0").Sub(origin)
			near(t, "height of the top", top.Z, 19.5, 0.05)
			near(t, "its sideways drift", math.Hypot(top.X, top.Y), 0, 0.02)
		}
	})
}

func TestPhysicsALightBoxCarriesOneAHundredTimesItsMass(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := withFloor("").withoutSleep().dynamic("light", "position: [0, 0, 0.5], mass: 1").dynamic("heavy", "position: [0.1, 0.05, 1.5], mass: 100").load(t).To(600)
		near(t, "displacement", w.Position("heavy").Sub(xyz(0.1, 0.05, 1.5)).Len(), 0, 0.05)
		near(t, "speed", velocityOf(w, "heavy").Len(), 0, 0.01)
	})
}

func TestPhysicsAClosedSceneGainsNoEnergy(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, e := range []float64{0, 0.7, 1} {
			l, random := withFloor("").withoutSleep(), runtime.NewRandom(5)
			for i, at := range []geom.Vec3{xyz(53, 0, 0), xyz(-53, 0, 0), xyz(0, 53, 0), xyz(0, -53, 0)} {
				l.add("oid: wall%d, body: static, position: %v, scale: 100", i, at)
			}
			const bodies = 27
			for i := range bodies {
				l.dynamic(fmt.Sprint("b", i), "mesh: %s, mass: 1, restitution: %v, position: %v, velocity: %v", []string{"box", "sphere"}[i%2], e,
					xyz(float64(i%3-1)*1.8, float64(i/3%3-1)*1.8, 1+float64(i/9)*1.8), xyz(random.Between(-3, 3), random.Between(-3, 3), 0))
			}
			w := l.load(t)
			energy := func() (sum float64) {
				for i := range bodies {
					oid := fmt.Sprint("b", i)
					sum += gravity*w.Position(oid).Z + velocityOf(w, oid).LenSq()/2 + []float64{1.0 / 6, 0.1}[i%2]*spinOf(w, oid).LenSq()/2
				}
				return sum
			}
			start, most := energy(), 0.0
			for tick := range int64(1800) {
				w.To(tick + 1)
				most = max(most, energy())
			}
			near(t, fmt.Sprint("most energy with a restitution of ", e), most/start, 1, 0.01)
		}
	})
}
