package raster

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// screenPoint is a position in a tile: x in pixels, and y in scanlines, with scanline n at exactly n.
type screenPoint struct{ x, y float64 }

func (c *tileBuffer) project(p geom.Vec3) screenPoint {
	scale := c.scale
	if !c.proj.orthographic {
		scale /= p.Z
	}
	return screenPoint{p.X*scale - c.left, (p.Y*scale-c.top)*float64(c.samplesPerPixel) - 0.5}
}

// depthPlane is what a triangle writes to a sample. The closeness is base + x·dx + y·dy.
// Its bits in depthMask are kept, and id fills the others.
type depthPlane struct {
	base, dx, dy  float64
	depthMask, id sample
}

// passesBackfaceTest reports whether a triangle is front-facing, or belongs to an open mesh, which is double-sided.
func (c *tileBuffer) passesBackfaceTest(it *item, p, q, r screenPoint) bool {
	clockwise := (q.x-p.x)*(r.y-p.y) > (q.y-p.y)*(r.x-p.x)
	return clockwise == it.mirrored || !it.Shape.Closed
}

// drawClipped clips a triangle against the near plane, and draws what remains.
func (c *tileBuffer) drawClipped(it *item, plane *depthPlane, p, q, r *viewVertex) {
	corners, near := [3]*viewVertex{p, q, r}, c.proj.near
	kept := make([]screenPoint, 0, 4)
	for i, from := range corners {
		to := corners[(i+1)%3]
		if from.Z >= near {
			kept = append(kept, from.screenPoint)
		}
		if (from.Z >= near) != (to.Z >= near) {
			if from.Z < near { // always interpolate from the same end, so that neighbours get the same point and no crack
				from, to = to, from
			}
			crossing := from.Lerp(to.Vec3, (from.Z-near)/(from.Z-to.Z))
			crossing.Z = near
			kept = append(kept, c.project(crossing))
		}
	}
	backFacing := q.Sub(p.Vec3).Cross(r.Sub(p.Vec3)).Dot(p.Vec3) > 0
	if backFacing != it.mirrored && it.Shape.Closed {
		return
	}
	for i := 2; i < len(kept); i++ {
		c.fill(it, plane, corners, kept[0], kept[i-1], kept[i])
	}
}

// setDepthPlane computes a triangle's depth plane. It reports false if the triangle is seen edge on.
func (c *tileBuffer) setDepthPlane(it *item, out *depthPlane, t [3]*viewVertex) bool {
	n := t[1].Sub(t[0].Vec3).Cross(t[2].Sub(t[0].Vec3))
	offset := n.Dot(t[0].Vec3)
	var plane geom.Vec3 // closeness is X·plane.X + Y·plane.Y + plane.Z
	if c.proj.orthographic {
		if n.Z*n.Z <= edgeOn*edgeOn*n.LenSq() {
			return false
		}
		plane = geom.Vec3{X: n.X, Y: n.Y, Z: -offset}.Scale(1 / n.Z)
		plane.Z += c.proj.far
	} else {
		if offset*offset <= edgeOn*edgeOn*n.LenSq()*t[0].LenSq() {
			return false
		}
		plane = n.Scale(it.bias / offset)
	}
	pixel, line := c.pixelSize, 1/float64(c.samplesPerPixel)
	out.dx, out.dy = plane.X*pixel, plane.Y*pixel*line
	out.base = plane.Z + out.dx*c.left + plane.Y*pixel*(c.top+line/2)
	return true
}

// edgeOn is the viewing angle, in radians, below which rounding errors would dominate a plane's depth.
const edgeOn = 1e-12

// edge is a triangle's edge, as a point and the slope dx/dy. Two triangles that share an edge compute
// the same bits for it, so rasterisation is watertight: each sample along it belongs to exactly one.
type edge struct {
	screenPoint
	slope float64
}

func edgeOf(top, bottom screenPoint) edge {
	slope := (bottom.x - top.x) / (bottom.y - top.y)
	if math.Abs(bottom.y) < math.Abs(top.y) { // use the end nearer the tile, since a clipped end can be billions of pixels away
		return edge{bottom, slope}
	}
	return edge{top, slope}
}

// fill scan-converts the triangle p, q, r. Depth comes from corners, the triangle as it was before clipping.
func (c *tileBuffer) fill(it *item, plane *depthPlane, corners [3]*viewVertex, p, q, r screenPoint) {
	if q.y < p.y {
		p, q = q, p
	}
	if r.y < q.y {
		q, r = r, q
		if q.y < p.y {
			p, q = q, p
		}
	}
	top, bottom, width := ceilClamped(p.y, c.lines), ceilClamped(r.y, c.lines), float64(c.width)
	if top == bottom || p.x < 0 && q.x < 0 && r.x < 0 || p.x > width && q.x > width && r.x > width {
		return
	}
	visible := c.setDepthPlane(it, plane, corners)
	if !visible {
		return
	}
	middle, long := ceilClamped(q.y, c.lines), edgeOf(p, r)
	if top < middle {
		c.fillScanlines(plane, top, middle, long, edgeOf(p, q))
	}
	if middle < bottom {
		c.fillScanlines(plane, middle, bottom, long, edgeOf(q, r))
	}
}

func (c *tileBuffer) fillScanlines(plane *depthPlane, top, bottom int, a, b edge) {
	across, keep, id, width := plane.dx, plane.depthMask, plane.id, c.width
	for line := top; line < bottom; line++ {
		y, shift := float64(line), c.sampleX[line&(msaaSamples-1)]
		from, to := ceilClamped(a.x+(y-a.y)*a.slope-shift, width), ceilClamped(b.x+(y-b.y)*b.slope-shift, width)
		from, to = min(from, to), max(from, to)
		closeness := plane.base + y*plane.dy + (float64(from)+shift)*across
		keys := c.samples[uint8(line)][from:to]
		for i, old := range keys {
			keys[i] = max(old, sample(math.Float64bits(closeness))&keep|id)
			closeness += across
		}
	}
}
