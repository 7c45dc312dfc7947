package raster

import (
	"math"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/render/stream"
)

// shadingTriangle is a triangle set up for shading, in view space.
type shadingTriangle struct {
	*item
	id          sample
	plane       geom.Vec3 // its dot product with a ray is 1/z
	albedo      rgb
	smooth      bool         // its vertex normals differ, and are interpolated
	normalBasis [3]geom.Vec3 // if smooth, the unnormalised normal along a ray is X·[0] + Y·[1] + [2]
	diffuse     diffuseTerms // computed once for a flat triangle, and at each pixel for a smooth one
}

func (f *shadingTriangle) setPlane(it *item, vertices [3]*stream.Vertex) (corners [3]geom.Vec3) {
	for i, v := range vertices {
		corners[i] = it.toView(toVec3(&v.Position))
	}
	n := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0]))
	f.item, f.plane = it, n.Scale(1/n.Dot(corners[0]))
	return corners
}

// shadingTriangle returns a sample's triangle from the layer's cache, and sets it up on a miss.
func (wk *worker) shadingTriangle(l *layer, k sample) *shadingTriangle {
	id := k & idMask
	f := &l.shadingCache[(id+id/stream.ClusterTriangles*13)&sample(len(l.shadingCache)-1)]
	if f.id != id|l.tileStamp {
		f.id = id | l.tileStamp
		wk.setUpShading(f, l, k)
	}
	return f
}

func (wk *worker) setUpShading(f *shadingTriangle, l *layer, k sample) {
	it, vertices := l.triangle(k)
	corners := f.setPlane(it, vertices)
	f.albedo = wk.lighting.decode(it.Material.Color)
	f.smooth = vertices[0].Normal != vertices[1].Normal || vertices[0].Normal != vertices[2].Normal
	if !f.smooth {
		wk.computeDiffuse(&f.diffuse, unit(f.plane).Neg(), f.albedo)
		return
	}
	// A vertex's barycentric weight along a ray is the volume that the ray spans with the other two vertices.
	// Normals transform by the cofactor matrix. Both are known only up to a factor, so the sign is corrected afterwards.
	yz, zx, xy := it.y.Cross(it.z), it.z.Cross(it.x), it.x.Cross(it.y)
	f.normalBasis = [3]geom.Vec3{}
	var middle geom.Vec3
	for i, v := range vertices {
		own := toVec3(&v.Normal)
		n := unit(yz.Scale(own.X).AddScaled(zx, own.Y).AddScaled(xy, own.Z))
		w := corners[(i+1)%3].Cross(corners[(i+2)%3])
		f.normalBasis = [3]geom.Vec3{f.normalBasis[0].AddScaled(n, w.X), f.normalBasis[1].AddScaled(n, w.Y), f.normalBasis[2].AddScaled(n, w.Z)}
		middle = middle.AddScaled(n, w.Dot(corners[i]))
	}
	if middle.Dot(f.plane) > 0 {
		f.normalBasis = [3]geom.Vec3{f.normalBasis[0].Neg(), f.normalBasis[1].Neg(), f.normalBasis[2].Neg()}
	}
}

// unit normalises v faster than [geom.Vec3.Unit] does. Its squared length must not overflow.
func unit(v geom.Vec3) geom.Vec3 {
	return v.Scale(1 / math.Sqrt(v.LenSq()+math.SmallestNonzeroFloat64))
}

// diffuseTerms is the part of a surface's lighting that depends only on its normal.
type diffuseTerms struct {
	normal    geom.Vec3
	base, sun rgb // its colour in shadow, and what the shadow-casting sun adds
	facesSun  bool
	receiver  receiverPlane
}

func (wk *worker) computeDiffuse(out *diffuseTerms, normal geom.Vec3, albedo rgb) {
	g := &wk.lighting
	sum := g.ambient.scale(float32(1 - appearance.AmbientFade*(1-normal.Dot(g.up))))
	for _, sun := range g.otherSuns {
		if facing := normal.Dot(sun.vector); facing > 0 {
			sum = sum.add(sun.color.scale(float32(facing)))
		}
	}
	facing := normal.Dot(g.sun.vector)
	out.normal, out.base, out.facesSun = normal, sum.mul(albedo), facing > 0
	if out.facesSun {
		out.sun, out.receiver = g.sun.color.mul(albedo).scale(float32(facing)), wk.shadowMap.receiverPlaneOf(normal)
	}
}

// specularStrength is the fraction of the sun's light in the Blinn-Phong highlight. Only smooth triangles have one.
const specularStrength = 0.2

// shade returns the linear colour of a triangle along a view ray.
func (wk *worker) shade(f *shadingTriangle, ray geom.Vec3) rgb {
	g, l := &wk.lighting, &f.diffuse
	if f.smooth {
		wk.computeDiffuse(l, unit(f.normalBasis[2].AddScaled(f.normalBasis[0], ray.X).AddScaled(f.normalBasis[1], ray.Y)), f.albedo)
		if l.facesSun {
			shine := l.normal.Dot(unit(g.sun.vector.Sub(unit(ray))))
			for range 6 { // raises it to the power of 64
				shine *= shine
			}
			l.sun = l.sun.add(g.sun.color.scale(float32(specularStrength * shine * min(4*l.normal.Dot(g.sun.vector), 1))))
		}
	}
	color := l.base
	if !l.facesSun && len(g.points) == 0 {
		return color.clamped()
	}
	point := ray.Scale(1 / f.plane.Dot(ray))
	if l.facesSun {
		color = color.add(l.sun.scale(wk.sunVisibility(f, point)))
	}
	for _, lamp := range g.points {
		toLight := lamp.vector.Sub(point)
		if facing := toLight.Dot(l.normal); facing > 0 {
			color = color.add(lamp.color.mul(f.albedo).scale(float32(facing / math.Sqrt(toLight.LenSq()) * falloff(toLight.LenSq()))))
		}
	}
	return color.clamped()
}
