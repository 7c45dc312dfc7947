package solver

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/physics/simd"
)

func TestNoRoundSharesADynamicBody(t *testing.T) {
	const dynamic, kinematic, links = 3000, 3, 12000
	r := rand.New(rand.NewPCG(5, 6))
	s := New(1.0/60, 4, false)
	s.ResizeBodies(dynamic, kinematic)
	s.ResizeManifolds(links + 1)
	for i := range s.Edges {
		l := Edge{A: simd.FirstBody + 1 + r.Int32N(dynamic-1), B: simd.FirstBody + r.Int32N(dynamic+kinematic), Points: uint8(1 + r.IntN(2))}
		switch l.Colour = uint8(r.IntN(256)); { // as a damaged capture might have it
		case i%50 == 0: // one body has more contacts of both kinds than there are colours
			l.B = simd.FirstBody
		case i%50 == 1:
			l.A, l.B = simd.FirstBody, simd.FixedBody
		case i%5 == 0 || l.A == l.B:
			l.B = simd.FixedBody
		}
		s.Edges[i] = l
	}
	used := []Range{{1, 500}, {500, links + 1}}
	s.arrange(used, s.paint(used))

	placed := 0
	for _, round := range s.rounds {
		owner := map[int32]int{}
		for job, b := range s.everyBatch[round.Lo:round.Hi] {
			var heads []*simd.Head
			for i := b.ones.lo; i < b.ones.hi; i++ {
				heads = append(heads, &s.ones[i].Head)
			}
			for i := b.fours.lo; i < b.fours.hi; i++ {
				heads = append(heads, &s.fours[i].Head)
			}
			for _, h := range heads {
				var inBundle []int32
				for lane := 0; lane < simd.Width && h.A[lane] != simd.IdleBody; lane++ {
					placed++
					written := []int32{h.A[lane], h.B[lane]}[:2-b.oneWay]
					if gives := h.B[lane] != simd.FixedBody && h.B[lane] < s.dynamic; gives == (b.oneWay == 1) {
						t.Fatalf("body %d is in the wrong half of the colours", h.B[lane])
					}
					for _, body := range written {
						if other, ok := owner[body]; ok && other != job || slices.Contains(inBundle, body) {
							t.Fatalf("body %d is solved twice at once", body)
						}
						owner[body], inBundle = job, append(inBundle, body)
					}
				}
			}
		}
	}
	if placed != links {
		t.Errorf("%d of %d links have a lane", placed, links)
	}
	before := slices.Clone(s.Edges)
	if s.arrange(used, s.paint(used)); !slices.Equal(before, s.Edges) {
		t.Error("links changed colour though nothing else did")
	}
}
