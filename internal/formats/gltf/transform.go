package gltf

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// Transform is a scale, then a rotation, then a translation.
type Transform struct {
	Translation geom.Vec3
	Rotation    geom.Quat
	Scale       geom.Vec3
}

// HasUniformScale reports whether the transform has a uniform scale, ignoring signs.
func (t Transform) HasUniformScale() bool {
	x := math.Abs(t.Scale.X)
	return x == math.Abs(t.Scale.Y) && x == math.Abs(t.Scale.Z)
}

// WorldTransform is the product of the transforms of a node's ancestors and its
// own. Translation is always exact. Rotation and Scale are exact too, unless a non-uniform
// scale above a rotated node shears it. A pose cannot hold shear, so Rotation then ignores
// the scales, and Scale is measured along the rotated axes.
type WorldTransform struct {
	Transform
	axes       [3]geom.Vec3 // the columns of the world matrix, including any shear
	signs      geom.Vec3    // −1 along each axis that is mirrored, else 1
	nonUniform bool         // the node or an ancestor has a non-uniform scale
}

// Origin returns the identity, which is the parent of every root node.
func Origin() WorldTransform {
	one := geom.Vec3{X: 1, Y: 1, Z: 1}
	return WorldTransform{Transform: Transform{Rotation: geom.Identity(), Scale: one}, axes: unitAxes(), signs: one}
}

// Apply transforms a point from the node's local coordinates to the world.
func (p *WorldTransform) Apply(point geom.Vec3) geom.Vec3 {
	return p.Translation.Add(p.applyLinear(point))
}

func (p *WorldTransform) applyLinear(v geom.Vec3) geom.Vec3 {
	return p.axes[0].Scale(v.X).AddScaled(p.axes[1], v.Y).AddScaled(p.axes[2], v.Z)
}

func (p *WorldTransform) mirrored() bool { return p.signs.X*p.signs.Y*p.signs.Z < 0 }

// Child returns the world transform of a child with a local transform.
func (p *WorldTransform) Child(local Transform) WorldTransform {
	// Under a reflection, a rotation's axis is reflected and its direction is reversed.
	q, s := local.Rotation, local.Scale
	axis := geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}.Mul(p.signs)
	if p.mirrored() {
		axis = axis.Neg()
	}
	c := WorldTransform{nonUniform: p.nonUniform || !local.HasUniformScale(), signs: p.signs.Mul(geom.Vec3{X: sign(s.X), Y: sign(s.Y), Z: sign(s.Z)})}
	c.Translation = p.Apply(local.Translation)
	c.Rotation = p.Rotation.Mul(geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: q.W}).Canonical()
	for i, along := range [3]geom.Vec3{{X: s.X}, {Y: s.Y}, {Z: s.Z}} {
		c.axes[i] = p.applyLinear(q.Rotate(along))
	}
	c.Scale = p.Scale.Mul(s)
	if p.nonUniform {
		back := c.Rotation.Conj()
		c.Scale = geom.Vec3{X: back.Rotate(c.axes[0]).X, Y: back.Rotate(c.axes[1]).Y, Z: back.Rotate(c.axes[2]).Z}
	}
	c.Scale = c.Scale.Add(geom.Vec3{}) // −0 + 0 is +0
	return c
}

func sign(x float64) float64 {
	if x < 0 {
		return -1
	}
	return 1
}

// RestPose returns the world transform of every node when no clip plays.
func (m *Model) RestPose() []WorldTransform {
	all, origin := make([]WorldTransform, len(m.Nodes)), Origin()
	for _, i := range m.Order {
		parent := &origin
		if m.Nodes[i].Parent >= 0 {
			parent = &all[m.Nodes[i].Parent]
		}
		all[i] = parent.Child(m.Nodes[i].Local)
	}
	return all
}

// convertToZUp converts the whole model so that the new z is the old y, and the new y is
// the old −z. It only swaps and negates numbers, so nothing is rounded.
func (m *Model) convertToZUp() {
	toZUp := func(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: v.X, Y: 0 - v.Z, Z: v.Y} }
	for _, mesh := range m.Meshes {
		for i, v := range mesh.Vertices {
			mesh.Vertices[i] = toZUp(v)
		}
	}
	for i := range m.Nodes {
		t := &m.Nodes[i].Local
		t.Translation = toZUp(t.Translation)
		t.Rotation.Y, t.Rotation.Z = 0-t.Rotation.Z, t.Rotation.Y
		t.Scale.Y, t.Scale.Z = t.Scale.Z, t.Scale.Y
	}
	for _, clip := range m.Clips {
		for _, c := range clip.Channels {
			for i, v := range c.Values {
				c.Values[i][1], c.Values[i][2] = 0-v[2], v[1]
				if c.Path == Scale {
					c.Values[i][1] = v[2]
				}
			}
		}
	}
}
