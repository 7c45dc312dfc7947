package solver

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
)

// archipelago has interleaved islands, some of them against fixed and kinematic bodies.
func archipelago() (*Solver, []Range) {
	const count, size, kinematic, links = 60, 12, 2, 1500
	r := rand.New(rand.NewPCG(1, 2))
	vec := func() geom.Vec3 { return geom.Vec3{X: r.Float64() - 0.5, Y: r.Float64() - 0.5, Z: r.Float64() - 0.5} }
	s := New(1.0/60, 4, false)
	s.ResizeBodies(count*size, kinematic)
	s.ResizeManifolds(links + 1)
	for i := simd.FirstBody; i < len(s.Bodies); i++ {
		s.Bodies[i] = simd.Body{Velocity: simd.Narrow(vec().Scale(5), 0), Spin: simd.Narrow(vec(), 0)}
		if i < int(s.dynamic) {
			s.Masses[i].Diagonal = simd.Quad{X: 1, Y: 1, Z: 1, W: 1}
			s.Forcings[i].Set(1, 1, geom.Vec3{Z: -0.04})
		}
	}
	for i := 1; i <= links; i++ {
		island, a := simd.FirstBody+r.Int32N(count), r.Int32N(size)
		l := Edge{A: island + count*a, B: island + count*((a+1+r.Int32N(size-1))%size), Colour: NoColour, Points: uint8(1 + 3*r.IntN(2))}
		switch i % 10 {
		case 0:
			l.B = simd.FixedBody
		case 1:
			l.B, l.Bouncy = s.dynamic+r.Int32N(kinematic), true
		case 2: // more contacts than there are colours
			l.A, l.B = simd.FirstBody, simd.FirstBody+count
		}
		m := &s.Manifolds[i]
		if m.Normal = simd.Narrow(vec().Unit(), 0.6); l.Bouncy {
			m.Apart.W = 0.5
		}
		for k := range m.Points {
			m.Points[k] = simd.Narrow(vec(), -0.001)
		}
		s.Edges[i] = l
	}
	return s, []Range{{1, links + 1}}
}

func TestParcelsChangeNoBit(t *testing.T) {
	whole, used := archipelago()
	whole.arrange(used, whole.paint(used))
	whole.play(alone{}, nil)
	parcelled, _ := archipelago()
	if parcelled.Solve(alone{}, used, nil); len(parcelled.packed) < 2 {
		t.Fatalf("there are %d parcels", len(parcelled.packed))
	}
	text := func(s *Solver) string { return fmt.Sprint(s.Bodies[simd.FirstBody:], s.Manifolds[1:], s.Edges) }
	if text(whole) != text(parcelled) {
		t.Error("the results differ")
	}
}
