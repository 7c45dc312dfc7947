package systems_test

import (
	"fmt"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// Nothing drives these trees, so every column can only keep energy or take it away.
func TestPhysicsNoJointColumnAddsEnergyOrMomentum(t *testing.T) {
	kinds := []string{
		"ball, friction: 0.3", "ball, twist_min: -0.1, twist_max: 0.2, max: 0.5", "ball, twist_min: 0, twist_max: 0, friction: 0.1, damping: 0.1",
		"ball, motor: speed, max_force: 1, max: 0.3", "ball, motor: position, stiffness: 20, damping: 1, max_force: 1", "ball, motor: speed, max_force: 0",
		"hinge, friction: 0.5, min: 0.9, max: 1.2, position: 1", "hinge, friction: 0.2, motor: speed, max_force: 0.3", "hinge, mimic: j1, multiplier: -2",
		"slider, friction: 3, min: -0.1, max: 0, stiffness: 30", "slider, mimic: j1, multiplier: 0.1, friction: 1", "distance, friction: 5, max: 3",
		"fixed, break_force: 60", "ball, break_force: 30", "hinge, enabled: false",
	}
	for seed := range uint64(32) {
		random, l := runtime.NewRandom(seed), edition2()
		l.params = "gravity: 0, sleep: false"
		links := []int{6, 12, 30, 100}[seed%4]
		for i := range links {
			l.dynamic(fmt.Sprint("l", i), "mass: %d, scale: 0.4, mask: 0, position: %v, velocity: %v, angular_velocity: %v",
				1+i%5, randomDirection(&random).Scale(0.5), randomDirection(&random), randomDirection(&random).Scale(3))
			kind := kinds[random.IntN(len(kinds))]
			if i == 1 {
				kind = "hinge, min: -0.4, max: 0.4"
			}
			if i > 0 {
				parent := random.IntN(i) * random.IntN(2) // which makes the first body a hub
				l.joint("name: j%d, a: l%[1]d, b: l%d, anchor: %s, axis: %s, joint: %s", i, parent, list(randomDirection(&random).Scale(0.4)), list(randomDirection(&random)), kind)
			}
		}
		s := l.build(t)
		w := s.Load(t, 1)
		totals := func() (momentum geom.Vec3, energy float64) {
			for i := range links {
				mass, v, spin := float64(1+i%5), velocityOf(w, fmt.Sprint("l", i)), spinOf(w, fmt.Sprint("l", i))
				momentum = momentum.AddScaled(v, mass)
				energy += mass * (v.LenSq() + spin.LenSq()*0.4*0.4/6) / 2
			}
			return momentum, energy
		}
		momentum, energy := totals()
		s.ExpectRestorable(t, w, 3, 3)
		for tick := range int64(30) {
			w.To(3 + tick)
			if p, e := totals(); !(p.Sub(momentum).Len() < 1e-3 && e <= energy) {
				t.Errorf("seed %d, tick %d: the momentum %v and the energy %v have become %v and %v", seed, tick, momentum, energy, p, e)
				break
			}
		}
	}
}
