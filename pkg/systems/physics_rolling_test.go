package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
)

// A resisting torque of c·r·m·g decelerates a rolling body of inertia k·m·r² at c·g/(1 + k).
func TestPhysicsRollingResistanceStopsABall(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		const lying = "rotation_deg: [90, 0, 0], "
		for _, c := range []struct {
			shape, floor string
			radius, k    float64
		}{
			{"mesh: sphere, rolling_resistance: 0.05", "", 0.5, 0.4},
			{"mesh: sphere, scale: 0.06, rolling_resistance: 0.01", "rolling_resistance: 0.05", 0.03, 0.4},
			{lying + "mesh: cylinder, scale: [1, 1, 0.3], rolling_resistance: 0.05", "", 0.5, 0.5},
			{lying + "mesh: capsule, scale: [0.4, 0.4, 2], rolling_resistance: 0.05", "", 0.2, capsuleMoments(0.2, 1.6).Z / 0.04},
		} {
			w := withFloor(c.floor).withoutSleep().
				dynamic("it", "%s, position: [0, 0, %v], velocity: [1, 0, 0], angular_velocity: [0, %v, 0]", c.shape, c.radius, 1/c.radius).load(t)
			slowing := 0.05 * gravity / (1 + c.k)
			near(t, c.shape+": speed after 1 s", velocityOf(w.To(60), "it").X, 1-slowing, 0.01*slowing)
			end := w.To(300).Position("it")
			near(t, "distance", end.X, 1/(2*slowing), 0.01/(2*slowing))
			nearPoint(t, "where it stays", w.To(600).Position("it"), end, 1e-5)
		}
	})
}

func TestPhysicsRollingResistanceOnASlope(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		const ball = "mesh: sphere, rolling_resistance: 0.1"
		l, _ := slope(math.Atan(0.1)-0.01, 0.6, ball)
		w := l.load(t)
		start := w.To(60).Position("it")
		near(t, "creep in 10 s", w.To(660).Position("it").Sub(start).Len(), 0, 1e-4)

		l, downhill := slope(0.3, 0.6, ball)
		want := 2 * 5.0 / 7 * gravity * (math.Sin(0.3) - 0.1*math.Cos(0.3))
		near(t, "speed", velocityOf(l.load(t).To(120), "it").Dot(downhill), want, 0.01*want)
	})
}

func TestPhysicsRollingResistanceStopsASpinAndSparesABox(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := withFloor("rolling_resistance: 0.02").dynamic("top", "mesh: sphere, position: [0, 0, 0.5], angular_velocity: [0, 0, 5]").load(t)
		near(t, "spin after 1 s", spinOf(w.To(60), "top").Z, 5-0.02*gravity/(0.4*0.5), 0.01)

		topple := func(floor string) geom.Vec3 {
			return withFloor(floor).dynamic("it", "position: [0, 0, 1], rotation_deg: [30, 0, 0]").load(t).To(60).Position("it")
		}
		nearPoint(t, "a box", topple("rolling_resistance: 0.5"), topple(""), 0)
	})
}

func TestPhysicsRollingResistanceKeepsMomentum(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := withoutGravity().dynamic("a", "mesh: sphere, mass: 1, position: [-1.1, 0, 0], velocity: [2, 0, 0], angular_velocity: [0, 0, 9], friction: 0, rolling_resistance: 0.2").
			dynamic("b", "mesh: sphere, mass: 1").load(t).To(30)
		near(t, "the sum of the spins", spinOf(w, "a").Z+spinOf(w, "b").Z, 9, 1e-4)
		// The impact's 1 N·s, on an arm of 0.1 m, turns an inertia of 0.1 kg·m².
		near(t, "the spin passed on", spinOf(w, "b").Z, 1, 0.02)
	})
}

func TestPhysicsRollingResistanceRestoresAndIsTheSameAmongManyBodies(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		heaps := func(n int) *physicsScene {
			l := withFloor("rolling_resistance: 0.05")
			for i := range n {
				l.dynamic(fmt.Sprint("b", i), "mesh: sphere, rolling_resistance: 0.1, position: %v", xyz(float64(i/2%20*9)+0.1*float64(i%2), float64(i/40*3), 0.5+float64(i%2)))
			}
			return l
		}
		s := heaps(2).build(t)
		s.ExpectRestorable(t, s.Load(t, 1), 80, 3)
		nearPoint(t, "position among 600", heaps(600).build(t).Load(t, 2).To(60).Position("b1"), s.Load(t, 1).To(60).Position("b1"), 0)
		s.Load(t, 1).To(30).ExpectNoAllocations()
	})
}
