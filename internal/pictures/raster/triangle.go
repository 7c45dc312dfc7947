package raster

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// spot is a place on a canvas: x in pixels, and y such that line n is at n.
type spot struct{ x, y float64 }

func (c *canvas) project(p geom.Vec3) spot {
	scale := c.scale
	if !c.lens.parallel {
		scale /= p.Z
	}
	return spot{p.X*scale - c.left, (p.Y*scale-c.top)*float64(c.samples) - 0.5}
}

// pen is what a triangle writes: its closeness, base + x·across + y·down, with id in the bits not kept.
type pen struct {
	base, across, down float64
	keep, id           key
}

// faces reports whether a triangle shows a side that is drawn.
func (c *canvas) faces(it *item, p, q, r spot) bool {
	clockwise := (q.x-p.x)*(r.y-p.y) > (q.y-p.y)*(r.x-p.x)
	return clockwise == it.mirrored || !it.Shape.Closed
}

// drawCut draws the part of a triangle that is past the near plane.
func (c *canvas) drawCut(it *item, pen *pen, p, q, r *corner) {
	whole, near := [3]*corner{p, q, r}, c.lens.near
	kept := make([]spot, 0, 4)
	for i, from := range whole {
		to := whole[(i+1)%3]
		if from.Z >= near {
			kept = append(kept, from.spot)
		}
		if (from.Z >= near) != (to.Z >= near) {
			if from.Z < near { // always from the same end, so that two triangles cut their edge alike
				from, to = to, from
			}
			crossing := from.Lerp(to.Vec3, (from.Z-near)/(from.Z-to.Z))
			crossing.Z = near
			kept = append(kept, c.project(crossing))
		}
	}
	if away := q.Sub(p.Vec3).Cross(r.Sub(p.Vec3)).Dot(p.Vec3) > 0; away != it.mirrored && it.Shape.Closed {
		return
	}
	for i := 2; i < len(kept); i++ {
		c.fill(it, pen, whole, kept[0], kept[i-1], kept[i])
	}
}

// slope sets the pen to a triangle's plane, and reports false if that is seen edge on.
func (c *canvas) slope(it *item, pen *pen, t [3]*corner) bool {
	n := t[1].Sub(t[0].Vec3).Cross(t[2].Sub(t[0].Vec3))
	offset := n.Dot(t[0].Vec3)
	var plane geom.Vec3 // closeness is X·plane.X + Y·plane.Y + plane.Z
	if c.lens.parallel {
		if n.Z*n.Z <= edgeOn*edgeOn*n.LenSq() {
			return false
		}
		plane = geom.Vec3{X: n.X, Y: n.Y, Z: -offset}.Scale(1 / n.Z)
		plane.Z += c.lens.far
	} else {
		if offset*offset <= edgeOn*edgeOn*n.LenSq()*t[0].LenSq() {
			return false
		}
		plane = n.Scale(it.bias / offset)
	}
	pixel, line := c.pixel, 1/float64(c.samples)
	pen.across, pen.down = plane.X*pixel, plane.Y*pixel*line
	pen.base = plane.Z + pen.across*c.left + plane.Y*pixel*(c.top+line/2)
	return true
}

// edgeOn is the angle in radians below which rounding would decide a plane's depth.
const edgeOn = 1e-12

// edge is a side of a triangle, from its upper end. Two triangles that share it get
// the same bits from it, so every sample along it belongs to just one of them.
type edge struct {
	spot
	slope float64
}

func edgeOf(top, bottom spot) edge {
	slope := (bottom.x - top.x) / (bottom.y - top.y)
	if math.Abs(bottom.y) < math.Abs(top.y) { // an end cut at the near plane can be billions of pixels off
		return edge{bottom, slope}
	}
	return edge{top, slope}
}

// fill draws the triangle p, q, r, which lies in the plane of whole.
func (c *canvas) fill(it *item, pen *pen, whole [3]*corner, p, q, r spot) {
	if q.y < p.y {
		p, q = q, p
	}
	if r.y < q.y {
		if q, r = r, q; q.y < p.y {
			p, q = q, p
		}
	}
	top, bottom, width := ceilWithin(p.y, c.lines), ceilWithin(r.y, c.lines), float64(c.width)
	if top == bottom || p.x < 0 && q.x < 0 && r.x < 0 || p.x > width && q.x > width && r.x > width || !c.slope(it, pen, whole) {
		return
	}
	middle, long := ceilWithin(q.y, c.lines), edgeOf(p, r)
	if top < middle {
		c.fillLines(pen, top, middle, long, edgeOf(p, q))
	}
	if middle < bottom {
		c.fillLines(pen, middle, bottom, long, edgeOf(q, r))
	}
}

func (c *canvas) fillLines(pen *pen, top, bottom int, a, b edge) {
	across, keep, id, width := pen.across, pen.keep, pen.id, c.width
	for line := top; line < bottom; line++ {
		y, shift := float64(line), c.shifts[line&(smooth-1)]
		from, to := ceilWithin(a.x+(y-a.y)*a.slope-shift, width), ceilWithin(b.x+(y-b.y)*b.slope-shift, width)
		from, to = min(from, to), max(from, to)
		closeness := pen.base + y*pen.down + (float64(from)+shift)*across
		keys := c.keys[uint8(line)][from:to]
		for i, old := range keys {
			keys[i] = max(old, key(math.Float64bits(closeness))&keep|id)
			closeness += across
		}
	}
}
