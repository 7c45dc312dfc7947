package solver

import (
	"testing"

	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
)

func TestOnlyARowThatRisesIsAColumn(t *testing.T) {
	const boxes = 30
	for _, c := range []struct {
		name     string
		apart    geom.Vec3
		isColumn bool
	}{
		{"upright", geom.Vec3{Z: 1}, true},
		{"staggered, from the top down", geom.Vec3{X: 0.4, Z: -0.5}, true},
		{"fallen dominoes", geom.Vec3{X: 1, Z: 0.05}, false},
	} {
		s := New(1.0/60, 4, false)
		s.ResizeBodies(boxes, 0)
		s.ResizeManifolds(boxes)
		for i := range int32(boxes) {
			body := simd.FirstBody + i
			s.Masses[body].Diagonal = simd.Quad{X: 6, Y: 6, Z: 6, W: 1} // a cube of 1 m
			s.Forcings[body].Set(1, 1, geom.Vec3{Z: -0.04})
			if i > 0 {
				s.Edges[i], s.Manifolds[i].Offset = Edge{A: body - 1, B: body, Colour: NoColour, Points: 4}, simd.Narrow(c.apart, 0)
			}
		}
		used := []Range{{1, boxes}}
		s.colour(used)
		found := s.hasTallColumns(used)
		s.weighIslands(used, nil)
		if split := s.splits(simd.FirstBody, true) > 0; found != c.isColumn || split != c.isColumn {
			t.Errorf("%s: found as a column: %v; split beside another column: %v", c.name, found, split)
		}
	}
}
