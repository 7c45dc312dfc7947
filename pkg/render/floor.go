package render

import (
	"math"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/render/stream"
	"github.com/lsd/lsd/pkg/scene"
)

const (
	flatness   = 0.15 // the largest ratio of a floor's thickness to its width
	floorShare = 0.4  // the smallest ratio of a floor's radius to the largest object's
)

// extentAlong returns an upper bound on how far a transformed shape extends from its centre along a direction.
func extentAlong(s *stream.Shape, m *stream.Matrix, direction geom.Vec3) float64 {
	own := geom.Vec3{X: math.Abs(m.Column(0).Dot(direction)), Y: math.Abs(m.Column(1).Dot(direction)), Z: math.Abs(m.Column(2).Dot(direction))}
	return min(own.Dot(s.Half), own.Len()*s.Radius)
}

func isFloor(s *stream.Shape, m *stream.Matrix, up geom.Vec3) bool {
	east := geom.Vec3{X: 1}
	return extentAlong(s, m, up) <= flatness*min(extentAlong(s, m, east), extentAlong(s, m, up.Cross(east)))
}

// findFloors finds the floors among the authored instances, and gives them their material.
func (r *Renderer) findFloors(shared []stream.Handle) {
	all, largest := r.scene.Instances(), 0.0
	for i := range all {
		largest = max(largest, all[i].Bounds.Radius)
	}
	r.floors = make([]bool, len(shared))
	for row, h := range shared {
		if h.Slot() >= 0 {
			in := &all[h.Slot()]
			r.floors[row] = in.Bounds.Radius >= floorShare*largest && isFloor(in.Shape, &in.Transform, r.bundle.Up.Vector())
			r.scene.SetMaterial(h, r.floorMaterial(row, in.Material))
		}
	}
}

// floorMaterial darkens a floor that has the default colour, and returns any other material unchanged.
// Otherwise the top of a box in the default colour would be shaded exactly like the floor under it.
func (r *Renderer) floorMaterial(row int, m stream.Material) stream.Material {
	if r.floors[row] && m.Color == appearance.DefaultColor() {
		m.Color = scene.Color{R: 0x8c / 255.0, G: 0x92 / 255.0, B: 0x9c / 255.0, A: 1}
	}
	return m
}
