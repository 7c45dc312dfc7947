package joint_test

import (
	"fmt"
	"testing"
)

// A whip is chaotic, so one load would show little.
func TestAWhippingChainStaysTogetherUnderManyLoads(t *testing.T) {
	for mass := 80.0; mass < 120; mass += 2 {
		r := chain(8, xyz(0.1, 0, 0), mass, "hinge")
		r.bodies[7] += ", velocity: [0, 0.5, 0], spin: [3, 2, 1]"
		w, longest := r.inEdition2(t).Load(t, 1), 0.0
		for tick := range int64(600) {
			longest = max(longest, chainLength(w.To(tick+1)))
		}
		near(t, fmt.Sprint("length with ", mass, " kg"), longest, 0.75, 0.015)
	}
}
