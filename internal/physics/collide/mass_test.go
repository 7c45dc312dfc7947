package collide_test

import (
	"math"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
)

func TestMassAgreesWithASumOverCells(t *testing.T) {
	const cells = 50
	for _, kind := range convexKinds() {
		for i := range 4 {
			d := newGenerator(uint64(i))
			m := d.model(t, kind)
			bounds, mass := m.Bounds(at(0, 0, 0)), m.Mass()
			cell, axis := bounds.Max.Sub(bounds.Min).Scale(1.0/cells), d.direction()
			var volume, moment float64
			var first vec
			for k := range cells * cells * cells {
				p := bounds.Min.Add(v3(float64(k%cells)+d.Float64(), float64(k/cells%cells)+d.Float64(), float64(k/cells/cells)+d.Float64()).Mul(cell))
				if m.distance(p) < 0 {
					dv := cell.X * cell.Y * cell.Z
					volume, first, moment = volume+dv, first.AddScaled(p, dv), moment+dv*p.Sub(mass.Center).Cross(axis).LenSq()
				}
			}
			got := v3(mass.Inertia[0].Dot(axis), mass.Inertia[1].Dot(axis), mass.Inertia[2].Dot(axis)).Dot(axis)
			if !near(mass.Volume/volume, 1, 0.01) || mass.Center.Sub(first.Scale(1/volume)).Len() > 0.005 || !near(got/moment, 1, 0.015) {
				t.Errorf("%v %d: got %+v and a moment of %v, want %v, %v and %v", kind, i, mass, got, volume, first.Scale(1/volume), moment)
			}
		}
	}
}

func TestBoundsAndRadiiAreTight(t *testing.T) {
	for _, kind := range convexKinds() {
		for i := range *cases / 4 {
			d := newGenerator(uint64(i))
			b := body{d.model(t, kind), geom.Pose{Position: d.within(1e5), Rotation: d.rotation()}}
			bounds := b.Bounds(b.pose)
			for _, axis := range []vec{{X: 1}, {Y: 1}, {Z: 1}} {
				if !near(bounds.Max.Dot(axis), b.extent(axis, vec{}), 1e-4) || !near(-bounds.Min.Dot(axis), b.extent(axis.Neg(), vec{}), 1e-4) {
					t.Fatalf("%v %d: the bounds %v are wrong along %v", kind, i, bounds, axis)
				}
			}
			center, outer := b.Mass().Center, math.Inf(-1)
			for range 2000 {
				n := d.direction()
				outer = max(outer, b.support(n)-center.Dot(n))
			}
			if !near(b.InnerRadius(), -b.distance(center), 1e-3) || outer > b.OuterRadius()+1e-9 || outer < 0.98*b.OuterRadius() {
				t.Fatalf("%v %d: the radii are %v and %v, want %v and %v", kind, i, b.InnerRadius(), b.OuterRadius(), -b.distance(center), outer)
			}
		}
	}
}
