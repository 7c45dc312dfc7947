package islands_test

import (
	"math/rand/v2"
	"testing"

	"github.com/lsd/lsd/internal/physics/islands"
)

func TestAnIslandGoesByItsLeastMember(t *testing.T) {
	const n = 60
	r := rand.New(rand.NewPCG(1, 1))
	var f islands.UnionFind
	for range 20 {
		f.Reset(n)
		var labels [n]int32
		for i := range labels {
			labels[i] = int32(i)
		}
		for range 40 {
			a, b := r.Int32N(n), r.Int32N(n)
			f.Union(a, b)
			kept, gone := min(labels[a], labels[b]), max(labels[a], labels[b])
			for i := range labels {
				if labels[i] == gone {
					labels[i] = kept
				}
			}
		}
		for i, want := range labels {
			if got := f.Find(int32(i)); got != want {
				t.Fatalf("%d is in island %d, want %d", i, got, want)
			}
		}
	}
}
