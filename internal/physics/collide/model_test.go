package collide_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
)

type vec = geom.Vec3

func v3(x, y, z float64) vec { return vec{X: x, Y: y, Z: z} }

func at(x, y, z float64) geom.Pose {
	return geom.Pose{Position: v3(x, y, z), Rotation: geom.Identity()}
}

// model is a shape with an independent description of it, from which tests get their expected
// values.
type model struct {
	*collide.Shape
	support  func(d vec) float64 // the support function, for a unit direction
	distance func(p vec) float64 // signed, negative inside; for a hull, an underestimate outside its edges
}

func sphere(r float64) model {
	return model{collide.Sphere(r), func(vec) float64 { return r }, func(p vec) float64 { return p.Len() - r }}
}

func absolute(v vec) vec { return v.Max(v.Neg()) }

func boxDistance(gap vec) float64 { return gap.Max(vec{}).Len() + min(max(gap.X, gap.Y, gap.Z), 0) }

func box(half vec) model {
	return model{collide.Box(half), func(d vec) float64 { return absolute(d).Dot(half) },
		func(p vec) float64 { return boxDistance(absolute(p).Sub(half)) }}
}

// split returns the lengths of v's components along and across axis 1 or 2.
func split(v vec, axis int) (along, across float64) {
	if axis == 1 {
		v.Y, v.Z = v.Z, v.Y
	}
	return math.Abs(v.Z), v3(v.X, v.Y, 0).Len()
}

func capsule(r, h float64, axis int) model {
	return model{collide.Capsule(r, h, axis),
		func(d vec) float64 { along, _ := split(d, axis); return r + h*along },
		func(p vec) float64 { along, across := split(p, axis); return v3(max(along-h, 0), across, 0).Len() - r }}
}

func cylinder(r, h float64, axis int) model {
	return model{collide.Cylinder(r, h, axis),
		func(d vec) float64 { along, across := split(d, axis); return r*across + h*along },
		func(p vec) float64 { along, across := split(p, axis); return boxDistance(v3(along-h, across-r, -1e9)) }}
}

func supportOf(points []vec, d vec) float64 {
	most := math.Inf(-1)
	for _, p := range points {
		most = max(most, p.Dot(d))
	}
	return most
}

// hull finds the model's planes by brute force, from every three points.
func hull(tb testing.TB, points []vec) model {
	tb.Helper()
	shape, err := collide.Hull(points)
	if err != nil {
		tb.Fatal(err)
	}
	var normals []vec
	var offsets []float64
	for i, a := range points {
		for j, b := range points[:i] {
			for _, c := range points[:j] {
				n := b.Sub(a).Cross(c.Sub(a)).Unit()
				for _, n := range []vec{n, n.Neg()} {
					if n != (vec{}) && supportOf(points, n) <= n.Dot(a)+1e-12 {
						normals = append(normals, n)
						offsets = append(offsets, n.Dot(a))
					}
				}
			}
		}
	}
	return model{shape, func(d vec) float64 { return supportOf(points, d) }, func(p vec) float64 {
		most := math.Inf(-1)
		for i, n := range normals {
			most = max(most, n.Dot(p)-offsets[i])
		}
		return most
	}}
}

func cornersOf(half vec) (points []vec) {
	for i := range 8 {
		points = append(points, v3(float64(i&1*2-1), float64(i&2-1), float64(i&4/2-1)).Mul(half))
	}
	return points
}

// body is a model at a pose.
type body struct {
	model
	pose geom.Pose
}

// extent returns how far the body reaches along d from the point origin.
func (b body) extent(d, origin vec) float64 {
	return b.pose.Position.Sub(origin).Dot(d) + b.support(b.pose.Rotation.Conj().Rotate(d))
}

func (b body) distanceTo(p vec) float64 {
	return b.distance(b.pose.Rotation.Conj().Rotate(p.Sub(b.pose.Position)))
}

func separationAlong(a, b body, n vec) float64 {
	return -b.extent(n.Neg(), a.pose.Position) - a.extent(n, a.pose.Position)
}

// generator draws random test cases, with the same bits on every platform.
type generator struct{ *rand.Rand }

func newGenerator(seed uint64) generator { return generator{rand.New(rand.NewPCG(seed, 1))} }

func (d generator) between(low, high float64) float64 { return low + float64((high-low)*d.Float64()) }

func (d generator) within(r float64) vec {
	return v3(d.between(-r, r), d.between(-r, r), d.between(-r, r))
}

func (d generator) direction() vec { return d.within(1).Unit() }

// rotation returns an axis-aligned or nearly axis-aligned rotation half of the time, and otherwise
// an arbitrary one.
func (d generator) rotation() geom.Quat {
	square := geom.EulerDegrees(v3(float64(90*d.IntN(4)), float64(90*d.IntN(4)), float64(45*d.IntN(8))))
	switch d.IntN(4) {
	case 0:
		return square
	case 1:
		return geom.AxisAngle(d.direction(), geom.Pow(10, d.between(-12, -1))).Mul(square)
	}
	return geom.AxisAngle(d.direction(), d.between(0, 6))
}

func (d generator) size() float64 {
	if d.IntN(3) == 0 {
		return 0.5
	}
	return d.between(0.1, 1)
}

func convexKinds() []collide.Kind {
	return []collide.Kind{collide.KindSphere, collide.KindBox, collide.KindCapsule, collide.KindCylinder, collide.KindHull}
}

func (d generator) model(tb testing.TB, kind collide.Kind) model {
	tb.Helper()
	switch kind {
	case collide.KindSphere:
		return sphere(d.size())
	case collide.KindBox:
		return box(v3(d.size(), d.size(), d.size()))
	case collide.KindCapsule:
		return capsule(d.size(), d.size(), 1+d.IntN(2))
	case collide.KindCylinder:
		return cylinder(d.size(), d.size(), 1+d.IntN(2))
	}
	if d.IntN(3) == 0 {
		return hull(tb, cornersOf(v3(d.size(), d.size(), d.size())))
	}
	points, shift := cornersOf(v3(0.1, 0.1, 0.1))[3:7], d.within(0.3)
	for range 2 + d.IntN(10) {
		points = append(points, d.within(0.8).Add(shift))
	}
	return hull(tb, points)
}

// searchSeparation searches at random for the direction of greatest separation, which is the
// distance or minus the penetration depth. The result is a lower bound.
func (d generator) searchSeparation(a, b body) (best vec, most float64) {
	most = math.Inf(-1)
	try := func(n vec) {
		if gap := separationAlong(a, b, n); gap > most {
			best, most = n, gap
		}
	}
	for range 150 {
		try(d.direction())
	}
	for step := 0.5; step > 1e-5; step *= 0.975 {
		try(best.Add(d.within(step)).Unit())
	}
	return best, most
}

// floor returns a square of n × n cells at the given heights, with its vertices
// unshared and its triangles wound at random, as a careless file might be.
func (d generator) floor(tb testing.TB, n int, cell float64, height func(x, y float64) float64) (*collide.Shape, [][3]vec) {
	tb.Helper()
	var triangles [][3]vec
	node := func(i, j int) vec {
		x, y := float64(float64(i-n/2)*cell), float64(float64(j-n/2)*cell)
		return v3(x, y, height(x, y))
	}
	for i := range n {
		for j := range n {
			q := [4]vec{node(i, j), node(i+1, j), node(i+1, j+1), node(i, j+1)}
			k := d.IntN(2)
			triangles = append(triangles, [3]vec{q[k], q[k+1], q[k+2]}, [3]vec{q[k], q[(k+3)%4], q[k+2]})
		}
	}
	return meshOf(tb, triangles), triangles
}

func flat(_, _ float64) float64 { return 0 }

func hills(x, y float64) float64 { return 0.3 * geom.Sin(2*x) * geom.Cos(1.5*y) }

func meshOf(tb testing.TB, triangles [][3]vec) *collide.Shape {
	tb.Helper()
	var vertices []vec
	var indices [][3]int32
	for i, corners := range triangles {
		k := int32(3 * i)
		vertices = append(vertices, corners[:]...)
		indices = append(indices, [3]int32{k, k + 1, k + 2})
	}
	shape, err := collide.Mesh(vertices, indices)
	if err != nil {
		tb.Fatal(err)
	}
	return shape
}

// describe formats manifolds for a failure message.
func describe(manifolds ...collide.Manifold) (text string) {
	for _, m := range manifolds {
		text += fmt.Sprintf("[%d points along %.3f, down to %.4f]", m.Count, m.Normal, deepest(m))
	}
	return text
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

func deepest(manifolds ...collide.Manifold) float64 {
	least := math.Inf(1)
	for _, m := range manifolds {
		for _, p := range m.Points[:m.Count] {
			least = min(least, p.Separation)
		}
	}
	return least
}
