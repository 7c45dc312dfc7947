package joint_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
)

// randomRobot returns a moving tree of hinges, sliders and fixed joints. It floats, or hangs from the
// world or from a kinematic body. One in four has a hub.
func randomRobot(seed uint64) *rig {
	random := rand.New(rand.NewPCG(seed, 17))
	vector := func() geom.Vec3 { return xyz(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()) }
	drives := []string{
		"", "min: -0.01, max: 0.01", "stiffness: 50, damping: 1", "motor: speed, target: 1", "motor: speed, target: 1, max_force: 2",
		"motor: position, target: 0.3, stiffness: 200, max_force: 20", "motor: force, target: 1", "friction: 0.5, armature: 0.1",
	}
	r := new(rig)
	for i := range 12 {
		mass, parent := 0.1+5*random.Float64(), random.IntN(max(i, 1))
		if seed%4 == 0 {
			parent = min(parent, 1)
		}
		if i == 0 && seed%3 == 1 {
			mass = 0
		}
		if i > 1 && seed%3 == 1 {
			parent = max(parent, 1) // a second joint on the kinematic body would start another group
		}
		r.body(fmt.Sprint("b", i), vector().Scale(0.3), xyz(0.1, 0.3, 0.5), "mass: %v, velocity: %s, spin: %s", mass, list(vector()), list(vector()))
		kind := []string{"hinge", "hinge", "slider", "fixed"}[random.IntN(4)]
		if kind != "fixed" {
			kind += ", axis: " + list(vector()) + ", " + drives[random.IntN(len(drives))]
		}
		ends := []int{i, parent}
		random.Shuffle(2, func(a, b int) { ends[a], ends[b] = ends[b], ends[a] })
		if i > 0 {
			r.joint("a: b%d, b: b%d, anchor: %s, joint: %s", ends[0], ends[1], list(vector().Scale(0.3)), kind)
		} else if seed%3 == 2 {
			r.joint("a: b0, joint: %s", kind)
		}
	}
	return r
}

func TestAnArticulationSolvesWhatTheFactorisationDoes(t *testing.T) {
	for seed := range uint64(36) {
		r := randomRobot(seed)
		s := r.inEdition2(t)
		articulated := s.Load(t, 1)
		factorised := s.Load(t, 1)
		if dropped := r.set.DropArticulations(); dropped != 1 {
			t.Fatalf("seed %d: the tree had %d articulations", seed, dropped)
		}
		articulated.To(5)
		factorised.To(5)
		worst := 0.0
		for _, field := range []string{"velocity", "spin"} {
			want := testscene.Field[geom.Vec3](factorised, "rig", field)
			for i, got := range testscene.Field[geom.Vec3](articulated, "rig", field) {
				worst = max(worst, got.Sub(want[i]).Len())
			}
		}
		near(t, fmt.Sprint("seed ", seed, ": the greatest difference of a speed"), worst, 0, 1e-6)
		for i, got := range readings(articulated) {
			near(t, "a joint's force", got.Force, readings(factorised)[i].Force, 1e-3)
		}
	}
}
