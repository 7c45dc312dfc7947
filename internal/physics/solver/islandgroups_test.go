package solver

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
)

// manyIslands has interleaved islands, some of them against fixed and kinematic bodies.
func manyIslands() (*Solver, []Range) {
	const count, size, kinematic, edges = 60, 12, 2, 1500
	r := rand.New(rand.NewPCG(1, 2))
	vec := func() geom.Vec3 { return geom.Vec3{X: r.Float64() - 0.5, Y: r.Float64() - 0.5, Z: r.Float64() - 0.5} }
	s := New(1.0/60, 4, false)
	s.ResizeBodies(count*size, kinematic)
	s.ResizeManifolds(edges + 1)
	for i := simd.FirstBody; i < len(s.Bodies); i++ {
		s.Bodies[i] = simd.Body{Velocity: simd.Narrow(vec().Scale(5), 0), Spin: simd.Narrow(vec(), 0)}
		if i < int(s.dynamic) {
			s.Masses[i].Diagonal = simd.Quad{X: 1, Y: 1, Z: 1, W: 1}
			s.Forcings[i].Set(1, 1, geom.Vec3{Z: -0.04})
		}
	}
	for i := 1; i <= edges; i++ {
		island, a := simd.FirstBody+r.Int32N(count), r.Int32N(size)
		e := Edge{A: island + count*a, B: island + count*((a+1+r.Int32N(size-1))%size), Colour: NoColour, Points: uint8(1 + 3*r.IntN(2))}
		switch i % 10 {
		case 0:
			e.B = simd.FixedBody
		case 1:
			e.B, e.Flags = s.dynamic+r.Int32N(kinematic), Bouncy
		case 2: // more contacts than there are colours
			e.A, e.B = simd.FirstBody, simd.FirstBody+count
		}
		m := &s.Manifolds[i]
		m.Normal = simd.Narrow(vec().Unit(), 0.6)
		if e.Flags == Bouncy {
			m.Offset.W = 0.5
		}
		for k := range m.Points {
			m.Points[k] = simd.Narrow(vec(), -0.001)
		}
		s.Edges[i] = e
	}
	return s, []Range{{1, edges + 1}}
}

func TestIslandGroupsChangeNoBit(t *testing.T) {
	whole, used := manyIslands()
	whole.colour(used)
	whole.assignLanes(serial{})
	whole.runSubsteps(serial{}, nil)
	grouped, _ := manyIslands()
	grouped.Solve(serial{}, used, nil)
	if len(grouped.groups) < 2 {
		t.Fatalf("there are %d groups", len(grouped.groups))
	}
	text := func(s *Solver) string { return fmt.Sprint(s.Bodies[simd.FirstBody:], s.Manifolds[1:], s.Edges) }
	if text(whole) != text(grouped) {
		t.Error("the results differ")
	}
}
