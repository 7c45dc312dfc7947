package mesh

import "github.com/lsd/lsd/pkg/geom"

// affine is a transform that may scale, shear and mirror. It holds the columns of its matrix.
type affine struct {
	axes   [3]geom.Vec3
	origin geom.Vec3
}

func identity() affine { return scaling(geom.Vec3{X: 1, Y: 1, Z: 1}) }

func scaling(s geom.Vec3) affine { return affine{axes: [3]geom.Vec3{{X: s.X}, {Y: s.Y}, {Z: s.Z}}} }

func rotation(q geom.Quat) affine {
	t := identity()
	for i, axis := range t.axes {
		t.axes[i] = q.Rotate(axis)
	}
	return t
}

func (t affine) applyLinear(v geom.Vec3) geom.Vec3 {
	return t.axes[0].Scale(v.X).AddScaled(t.axes[1], v.Y).AddScaled(t.axes[2], v.Z)
}

func (t affine) apply(point geom.Vec3) geom.Vec3 { return t.origin.Add(t.applyLinear(point)) }

// mul returns the transform that applies inner first, and then t.
func (t affine) mul(inner affine) affine {
	product := affine{origin: t.apply(inner.origin)}
	for i, axis := range inner.axes {
		product.axes[i] = t.applyLinear(axis)
	}
	return product
}

// mirrors reports whether the transform turns a surface inside out.
func (t affine) mirrors() bool { return t.axes[0].Cross(t.axes[1]).Dot(t.axes[2]) < 0 }
