package collide_test

import (
	"math"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
)

// extentAlong measures how far a shape extends along d, from its AABB after d is rotated onto the x
// axis.
func extentAlong(s *collide.Shape, d vec) float64 {
	half := d.Add(v3(1, 0, 0)).Unit()
	return s.Bounds(geom.Pose{Rotation: geom.Quat{X: half.X, Y: half.Y, Z: half.Z}}).Max.X
}

func TestAHullContainsItsPoints(t *testing.T) {
	for i := range 2 * *cases {
		d := newGenerator(uint64(i))
		points := cornersOf(splat(0.1))
		for range d.IntN(50) {
			p := d.within(1)
			if i%2 == 0 { // a lattice, full of equal, collinear and coplanar points
				p = v3(math.Round(2*p.X), math.Round(2*p.Y), math.Round(2*p.Z)).Scale(0.5)
			}
			points = append(points, p)
		}
		place := geom.Pose{Position: d.within(3), Rotation: d.rotation()}
		squash, noise := v3(1, 1, []float64{1, 1, 0.01}[i%3]), []float64{0, 1e-12, 1e-7, 1e-4}[d.IntN(4)]
		for k, p := range points {
			points[k] = place.Apply(p.Mul(squash)).Add(d.within(noise))
		}
		shape, err := collide.Hull(points)
		if err != nil {
			t.Fatalf("case %d: %v", i, err)
		}
		for range 50 {
			n := d.direction()
			if got, want := extentAlong(shape, n), supportOf(points, n); !near(got, want, 1e-3) {
				t.Fatalf("case %d: the hull reaches %v along %v, and the points %v", i, got, n, want)
			}
			// The planes must close the hull as well.
			origin, center := at(0, 0, 0), shape.Mass().Center
			hit, ok := shape.Ray(&origin, center.AddScaled(n, 10), n.Neg(), 10)
			p := center.AddScaled(n, 10-hit.Distance)
			if !ok || p.Dot(n) > supportOf(points, n)+0.01 || !near(p.Dot(hit.Normal), supportOf(points, hit.Normal), 1e-3) {
				t.Fatalf("case %d: a ray along %v gave %+v, %v", i, n, hit, ok)
			}
		}
	}
}

func splat(x float64) vec { return v3(x, x, x) }

func TestAHullMergesFlatFaces(t *testing.T) {
	d := newGenerator(1)
	var points []vec
	for i := range 5 * 5 * 5 {
		points = append(points, v3(float64(i%5-2), float64(i/5%5-2), float64(i/25-2)).Scale(0.25).Add(d.within(2e-5)))
	}
	shape, err := collide.Hull(points)
	if err != nil {
		t.Fatal(err)
	}
	ground := body{model{Shape: collide.Plane(2)}, at(0, 0, -0.5)}
	m := collideBodies(ground, body{model{Shape: shape}, at(0, 0, 0)}, margin, new(collide.Cache), new(collide.Scratch))
	for _, p := range m.Points {
		if absolute(p.Offset).Sub(v3(0.5, 0.5, 0)).Len() > 1e-3 {
			t.Fatalf("a noisy cube stands on %+v", m)
		}
	}
}

func TestARoundHullIsReduced(t *testing.T) {
	for name, volume := range map[string]float64{"sphere": math.Pi / 6, "cylinder": math.Pi / 4} {
		shape, err := collide.Hull(mesh.Builtin(name, geom.UpZ).Vertices)
		if err != nil {
			t.Fatal(err)
		}
		if got := shape.Mass().Volume; got > volume || got < 0.85*volume || shape.InnerRadius() < 0.45 {
			t.Errorf("a %s has the volume %v of %v, and the inner radius %v", name, got, volume, shape.InnerRadius())
		}
	}
}

func TestHullErrors(t *testing.T) {
	tilt := geom.AxisAngle(v3(1, 2, 3), 1)
	var sheet, line []vec
	for i, p := range cornersOf(v3(1, 1, 1e-6)) {
		sheet = append(sheet, tilt.Rotate(p))
		line = append(line, tilt.Rotate(v3(float64(i), 0, 0)))
	}
	for _, c := range []struct {
		points []vec
		want   string
	}{
		{nil, "at least 4 points"}, {sheet, "flat"}, {line, "flat"}, {make([]vec, 9), "too small"},
		{cornersOf(splat(1e-7)), "too small"}, {cornersOf(splat(math.Inf(1))), "vertex 0"},
	} {
		if _, err := collide.Hull(c.points); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
