package raster

import (
	"math"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/render/stream"
)

// facet is a triangle made ready to shade, in view space.
type facet struct {
	*item
	id     key
	plane  geom.Vec3 // its dot product with a ray is 1/z
	albedo rgb
	curved bool
	turns  [3]geom.Vec3 // if curved, the normal along a ray is X·turns[0] + Y·turns[1] + turns[2], to scale
	lit    lit          // if not, its light is the same all over
}

func (f *facet) setPlane(it *item, vertices [3]*stream.Vertex) (corners [3]geom.Vec3) {
	for i, v := range vertices {
		corners[i] = it.point(widened(&v.Position))
	}
	n := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0]))
	f.item, f.plane = it, n.Scale(1/n.Dot(corners[0]))
	return corners
}

func (p *painter) facet(l *layer, k key) *facet {
	id := k & idMask
	f := &l.facets[(id+id/stream.ClusterTriangles*13)&key(len(l.facets)-1)]
	if f.id != id|l.tile {
		f.id = id | l.tile
		p.setFacet(f, l, k)
	}
	return f
}

func (p *painter) setFacet(f *facet, l *layer, k key) {
	it, vertices := l.triangle(k)
	corners := f.setPlane(it, vertices)
	f.albedo = p.lighting.decode(it.Material.Color)
	if f.curved = vertices[0].Normal != vertices[1].Normal || vertices[0].Normal != vertices[2].Normal; !f.curved {
		p.light(&f.lit, unit(f.plane).Neg(), f.albedo)
		return
	}
	// A corner's weight along a ray is the volume that the ray spans with the other two,
	// and a normal turns by the cofactors. Both are to scale, so the sign is mended after.
	yz, zx, xy := it.y.Cross(it.z), it.z.Cross(it.x), it.x.Cross(it.y)
	f.turns = [3]geom.Vec3{}
	var middle geom.Vec3
	for i, v := range vertices {
		own := widened(&v.Normal)
		n := unit(yz.Scale(own.X).AddScaled(zx, own.Y).AddScaled(xy, own.Z))
		w := corners[(i+1)%3].Cross(corners[(i+2)%3])
		f.turns = [3]geom.Vec3{f.turns[0].AddScaled(n, w.X), f.turns[1].AddScaled(n, w.Y), f.turns[2].AddScaled(n, w.Z)}
		middle = middle.AddScaled(n, w.Dot(corners[i]))
	}
	if middle.Dot(f.plane) > 0 {
		f.turns = [3]geom.Vec3{f.turns[0].Neg(), f.turns[1].Neg(), f.turns[2].Neg()}
	}
}

// unit is quicker than [geom.Vec3.Unit], for lengths that cannot overflow.
func unit(v geom.Vec3) geom.Vec3 {
	return v.Scale(1 / math.Sqrt(v.LenSq()+math.SmallestNonzeroFloat64))
}

// lit is the light on a surface that depends on its normal alone.
type lit struct {
	normal    geom.Vec3
	base, sun rgb // what it gives back in shadow, and what the sun that casts shadows adds
	sunny     bool
	slant     slant
}

func (p *painter) light(out *lit, normal geom.Vec3, albedo rgb) {
	g := &p.lighting
	sum := g.ambient.times(float32(1 - appearance.AmbientFade*(1-normal.Dot(g.up))))
	for _, sun := range g.fills {
		if facing := normal.Dot(sun.at); facing > 0 {
			sum = sum.plus(sun.color.times(float32(facing)))
		}
	}
	facing := normal.Dot(g.sun.at)
	out.normal, out.base, out.sunny = normal, sum.by(albedo), facing > 0
	if out.sunny {
		out.sun, out.slant = g.sun.color.by(albedo).times(float32(facing)), p.shadows.slantOf(normal)
	}
}

// gloss is how much of the sun the highlight on a curved surface gives back.
const gloss = 0.2

// shade returns the colour of a facet along a ray.
func (p *painter) shade(f *facet, ray geom.Vec3) rgb {
	g, l := &p.lighting, &f.lit
	if f.curved {
		p.light(l, unit(f.turns[2].AddScaled(f.turns[0], ray.X).AddScaled(f.turns[1], ray.Y)), f.albedo)
		if l.sunny {
			shine := l.normal.Dot(unit(g.sun.at.Sub(unit(ray))))
			for range 6 {
				shine *= shine
			}
			l.sun = l.sun.plus(g.sun.color.times(float32(gloss * shine * min(4*l.normal.Dot(g.sun.at), 1))))
		}
	}
	color := l.base
	if !l.sunny && len(g.points) == 0 {
		return color.clamped()
	}
	point := ray.Scale(1 / f.plane.Dot(ray))
	if l.sunny {
		color = color.plus(l.sun.times(p.sunlight(f, point)))
	}
	for _, lamp := range g.points {
		way := lamp.at.Sub(point)
		if facing := way.Dot(l.normal); facing > 0 {
			color = color.plus(lamp.color.by(f.albedo).times(float32(facing / math.Sqrt(way.LenSq()) * falloff(way.LenSq()))))
		}
	}
	return color.clamped()
}
