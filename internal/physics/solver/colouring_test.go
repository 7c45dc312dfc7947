package solver

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/physics/simd"
)

func TestNoColourSharesADynamicBody(t *testing.T) {
	const dynamic, kinematic, edges = 3000, 3, 12000
	r := rand.New(rand.NewPCG(5, 6))
	s := New(1.0/60, 4, false)
	s.ResizeBodies(dynamic, kinematic)
	s.ResizeManifolds(edges + 1)
	for i := range s.Edges {
		e := Edge{A: simd.FirstBody + 1 + r.Int32N(dynamic-1), B: simd.FirstBody + r.Int32N(dynamic+kinematic), Points: uint8(1 + r.IntN(2))}
		switch e.Colour = uint8(r.IntN(256)); { // as a damaged capture might have it
		case i%50 == 0: // one body has more contacts of both kinds than there are colours
			e.B = simd.FirstBody
		case i%50 == 1:
			e.A, e.B = simd.FirstBody, simd.FixedBody
		case i%5 == 0 || e.A == e.B:
			e.B = simd.FixedBody
		}
		s.Edges[i] = e
	}
	for i := 7; i < edges; i += 7 {
		s.Edges[i].Flags, s.Edges[i].Colour = Tracked, NoColour
	}
	s.SetOptions(Options{Recollide: func(int32, *simd.Body, *simd.Body) {}})
	used := []Range{{1, 500}, {500, 503}, {503, 7001}, {7001, edges + 1}}
	s.colour(used)
	s.assignLanes(serial{})

	placed := 0
	for _, round := range s.colourBatches {
		owner := map[int32]int{}
		for job, b := range s.allBatches[round.Lo:round.Hi] {
			var heads []*simd.Head
			for i := b.ones.lo; i < b.ones.hi; i++ {
				heads = append(heads, &s.ones[i].Head)
			}
			for i := b.fours.lo; i < b.fours.hi; i++ {
				heads = append(heads, &s.fours[i].Head)
			}
			for _, h := range heads {
				var inLanes []int32
				for lane := 0; lane < simd.Width && h.A[lane] != simd.IdleBody; lane++ {
					placed++
					if s.Edges[h.Manifold[lane]].Flags != s.Edges[h.Manifold[0]].Flags {
						t.Fatal("a tracked contact shares a wide contact with one that is not")
					}
					written := []int32{h.A[lane], h.B[lane]}[:2-b.oneWay]
					if gives := h.B[lane] != simd.FixedBody && h.B[lane] < s.dynamic; gives == (b.oneWay == 1) {
						t.Fatalf("body %d is in the wrong half of the colours", h.B[lane])
					}
					for _, body := range written {
						if other, ok := owner[body]; ok && other != job || slices.Contains(inLanes, body) {
							t.Fatalf("body %d is solved twice at once", body)
						}
						owner[body], inLanes = job, append(inLanes, body)
					}
				}
			}
		}
	}
	if placed != edges {
		t.Errorf("%d of %d edges have a lane", placed, edges)
	}
	before := slices.Clone(s.Edges)
	s.colour(used)
	s.assignLanes(serial{})
	if !slices.Equal(before, s.Edges) {
		t.Error("edges changed colour though nothing else did")
	}
}
