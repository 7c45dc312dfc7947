package collide

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// Mass is a shape's mass properties, at density 1 and in its local space.
type Mass struct {
	Volume  float64
	Center  geom.Vec3
	Inertia [3]geom.Vec3 // the rows of the inertia tensor about Center
}

func diagonalMass(volume float64, moments vec) Mass {
	return Mass{Volume: volume, Inertia: [3]vec{{X: moments.X}, {Y: moments.Y}, {Z: moments.Z}}}
}

func axialMass(volume, along, sideways float64, axis int) Mass {
	moments := toArray(splat(sideways))
	moments[axis] = along
	return diagonalMass(volume, fromArray(moments))
}

func sphereMass(r float64) Mass {
	volume := float64(4 * math.Pi / 3 * r * r * r)
	return diagonalMass(volume, splat(0.4*volume*r*r))
}

func boxMass(half vec) Mass {
	volume := 8 * half.X * half.Y * half.Z
	q := half.Mul(half)
	return diagonalMass(volume, vec{X: q.Y + q.Z, Y: q.Z + q.X, Z: q.X + q.Y}.Scale(volume/3))
}

func cylinderMass(r, h float64, axis int) Mass {
	volume := float64(2 * math.Pi * r * r * h)
	return axialMass(volume, volume*r*r/2, volume*(float64(r*r/4)+float64(h*h/3)), axis)
}

// capsuleMass adds two hemispheres to a cylinder. A hemisphere's centre of mass is 3r/8 from its
// flat side. By the parallel axis theorem, moving that side h from the centre adds (h + 3r/8)² −
// (3r/8)² = h² + 3hr/4 to its transverse moment, per unit of mass.
func capsuleMass(r, h float64, axis int) Mass {
	tube, ball := cylinderMass(r, h, axis), sphereMass(r)
	moved := float64(ball.Volume * h * (h + float64(0.75*r)))
	along := float64(tube.Volume*r*r/2) + ball.Inertia[0].X
	return axialMass(tube.Volume+ball.Volume, along, tube.Inertia[(axis+1)%3].Len()+ball.Inertia[0].X+moved, axis)
}

// solidMass integrates over the volume inside a closed surface of outward-facing triangles. Each
// triangle forms a tetrahedron with a point o near the surface. Let its corners be at a, b and c
// relative to o, and s = a + b + c. Its volume is V = a·(b × c)/6, and
//
//	∫x = V·s/4    and    ∫x xᵀ = V·(a aᵀ + b bᵀ + c cᵀ + s sᵀ)/20.
//
// The second moment C is then shifted to the centre of mass, and the inertia tensor is tr(C)·1 − C.
func solidMass(vertices []vec, triangles [][3]int, o vec) Mass {
	var volume float64
	var first, squares, products vec // products holds yz, zx and xy
	second := func(v vec, weight float64) {
		squares = squares.AddScaled(v.Mul(v), weight)
		products = products.AddScaled(vec{X: v.Y, Y: v.Z, Z: v.X}.Mul(vec{X: v.Z, Y: v.X, Z: v.Y}), weight)
	}
	for _, t := range triangles {
		a, b, c := vertices[t[0]].Sub(o), vertices[t[1]].Sub(o), vertices[t[2]].Sub(o)
		v, s := a.Dot(b.Cross(c))/6, a.Add(b).Add(c)
		volume += v
		first = first.AddScaled(s, v/4)
		for _, p := range [...]vec{a, b, c, s} {
			second(p, v/20)
		}
	}
	center := first.Scale(1 / volume)
	second(center, -volume)
	return Mass{volume, o.Add(center), [3]vec{
		{X: squares.Y + squares.Z, Y: -products.Z, Z: -products.Y},
		{X: -products.Z, Y: squares.Z + squares.X, Z: -products.X},
		{X: -products.Y, Y: -products.X, Z: squares.X + squares.Y},
	}}
}
