package broadphase

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
)

// randomAABB has whole corners, so that many boxes just touch.
func randomAABB(r *rand.Rand) (b AABB) {
	switch r.IntN(40) {
	case 0, 1, 2:
		return Empty()
	case 3:
		all := geom.Vec3{X: math.Inf(1), Y: math.Inf(1), Z: math.Inf(1)}
		return NewAABB(all.Neg(), all)
	}
	for axis := range 3 {
		b.Min[axis] = float32(r.IntN(20) - 10)
		b.Max[axis] = b.Min[axis] + float32(r.IntN(4))
	}
	return b
}

func TestQueriesFindWhatBruteForceDoes(t *testing.T) {
	for i, n := range []int{0, 1, 7, 8, 9, 64, 65, 513, 700} {
		r := rand.New(rand.NewPCG(uint64(n), 1))
		items, boxes := make([]int32, n), slices.Repeat([]AABB{Empty()}, 3*n)
		for k := range items {
			items[k] = int32(3 * k)
		}
		tree := NewTree(items, i%3 == 1)
		var query Query
		for round := range 60 {
			for range n / 3 * (round % 3) {
				item := items[r.IntN(n)]
				boxes[item] = randomAABB(r)
				tree.Set(item, &boxes[item])
			}
			tree.AddVisits(round % 2 * 50 * n)
			tree.Refit()

			b := randomAABB(r)
			want := slices.DeleteFunc(slices.Clone(items), func(item int32) (apart bool) {
				for axis := range 3 {
					apart = apart || boxes[item].Min[axis] > b.Max[axis] || boxes[item].Max[axis] < b.Min[axis]
				}
				return apart
			})
			if got := query.Overlapping(tree, &b, nil); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
				t.Fatalf("%d items, round %d: a box found %v, want %v", n, round, got, want)
			}

			origin, direction := geom.Vec3{X: r.NormFloat64(), Y: 0.5}, geom.Vec3{X: r.NormFloat64(), Y: float64(round % 2), Z: r.NormFloat64()}.Unit()
			met := map[int32]bool{}
			tree.CastBox(origin, geom.Vec3{}, direction, 9, func(item int32) float64 {
				met[item] = true
				return 9
			})
			for along := 0.0; along < 9; along += 0.25 {
				p := origin.AddScaled(direction, along)
				spot := NewAABB(p, p)
				for _, item := range query.Overlapping(tree, &spot, nil) {
					if !met[item] {
						t.Fatalf("%d items, round %d: a ray missed item %d", n, round, item)
					}
				}
			}
		}
	}
}

func TestAQueryVisitsFewNodes(t *testing.T) {
	const side = 20
	items := make([]int32, side*side*side)
	for i := range items {
		items[i] = int32(i)
	}
	tree, boxes := NewTree(items, false), make([]AABB, len(items))
	for item, cell := range rand.New(rand.NewPCG(1, 2)).Perm(len(items)) {
		p := geom.Vec3{X: float64(cell % side), Y: float64(cell / side % side), Z: float64(cell / side / side)}
		boxes[item] = NewAABB(p, p)
		tree.Set(int32(item), &boxes[item])
	}
	var query Query
	for range 2 { // the first round's visits make the tree rebuild itself
		tree.AddVisits(query.Visits)
		tree.Refit()
		query.Visits = 0
		for i := range boxes {
			query.Overlapping(tree, &boxes[i], nil)
		}
	}
	if each := query.Visits / len(items); each > 12 {
		t.Errorf("a query visits %d nodes", each)
	}
}

func TestNewAABBRoundsOutwards(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		p := geom.Vec3{X: r.NormFloat64() * 1e5}
		if b := NewAABB(p, p); float64(b.Min[0]) > p.X || float64(b.Max[0]) < p.X {
			t.Fatalf("%v does not hold %v", b, p)
		}
	}
}
