package raster

import (
	"math"
	"slices"
	"sort"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/render/stream"
)

const (
	side    = 64 // pixels along a tile, and texels along a page of shadow
	smooth  = 4  // samples in a pixel of colour, each on a line of its own
	idBits  = 28 // of a key: an entry, then a triangle of its cluster
	idMask  = 1<<idBits - 1
	entries = 1 << idBits / stream.ClusterTriangles
)

// key is a sample: the bits of its closeness, the lowest of which give way to what is
// there. The larger of two keys is the closer, and 0 is nothing.
type key = int64

// entry is a cluster that has been drawn.
type entry struct {
	*item
	cluster *stream.Cluster
}

// corner is a vertex in view space and, if past the near plane, on the canvas.
type corner struct {
	geom.Vec3
	spot
}

// canvas is the samples of one tile. A pixel's row has one line of samples, or [smooth] of them.
type canvas struct {
	*Store
	lens      *lens
	triangles int // set up since the shot began
	cull      bool

	scale, left, top float64 // a point of the picture plane is at pixel X·scale − left, Y·scale − top
	pixel            float64 // 1/scale
	samples          int
	shifts           [smooth]float64 // where in its pixel the sample of each line is, from the left
	width, lines     int
	tolerance        float64 // the error of a level of detail that may show, in pixels

	keys    [side * smooth][side]key
	blocks  [side * smooth / blockLines][side / blockWidth]uint8 // see hidden
	entries []entry
	corners [256]corner
}

func (c *canvas) reset(scale, left, top float64, width, height, samples int) {
	c.scale, c.left, c.top, c.samples, c.width, c.lines = scale, left, top, samples, width, height*samples
	if c.shifts = [smooth]float64{0.5, 0.5, 0.5, 0.5}; samples == smooth {
		c.shifts = [smooth]float64{0.375, 0.875, 0.125, 0.625} // a rotated grid
	}
	c.pixel, c.entries = 1/scale, c.entries[:0]
	clear(c.keys[:c.lines])
	clear(c.blocks[:])
}

// window is some pixels of some lines.
type window struct{ left, top, right, bottom int }

func (w window) empty() bool { return w.left >= w.right || w.top >= w.bottom }

// window returns the samples that a rectangle may hold.
func (c *canvas) window(r *rect) window {
	n := float64(c.samples)
	return window{
		ceilWithin(r.left*c.scale-c.left-0.9, c.width), ceilWithin((r.top*c.scale-c.top)*n-0.51, c.lines),
		ceilWithin(r.right*c.scale-c.left-0.1, c.width), ceilWithin((r.bottom*c.scale-c.top)*n-0.49, c.lines),
	}
}

// ceilWithin rounds up to a number from 0 to most. NaN gives 0.
func ceilWithin(x float64, most int) int {
	const above = 1 << 16 // any picture's side
	if !(x > 0) {
		return 0
	}
	if x >= float64(most) {
		return most
	}
	return above - int(above-x)
}

// draw adds the clusters of an item that may show. Where it culls, items must come closest first.
func (c *canvas) draw(it *item, occlude bool) {
	closest := key(math.Float64bits(it.closest)) | idMask
	occlude = occlude && c.cull
	if w := c.window(&it.rect); c.cull && w.empty() || occlude && c.hidden(w, closest) {
		return
	}
	clusters := c.clusters[it.Clusters.Lo:it.Clusters.Hi]
	if len(clusters) == 1 {
		c.drawCluster(it, &clusters[0])
		return
	}
	reach, tolerance := it.reach(), c.tolerated(it)
	eye, weight, solid := c.eyeIn(it)
	first := sort.Search(len(clusters), func(i int) bool { return clusters[i].ParentError > tolerance })
	for i := first; i < len(clusters) && clusters[i].Error <= tolerance; i++ {
		cluster := &clusters[i]
		if c.cull {
			box := c.lens.cover(it.point(cluster.Bounds.Center), reach.Scale(cluster.Bounds.Radius))
			if w := c.window(&box); w.empty() || solid && cluster.FacesAway(eye, weight) || occlude && c.hidden(w, closest) {
				continue
			}
		}
		c.drawCluster(it, cluster)
	}
}

// tolerated returns the canvas's tolerance in the units of an item's mesh, where that is nearest.
func (c *canvas) tolerated(it *item) float64 {
	if c.tolerance == 0 {
		return 0
	}
	metres := c.tolerance / c.scale
	if !c.lens.parallel {
		metres *= it.nearest
	}
	return min(metres/it.Transform.Stretch(), math.MaxFloat64)
}

// eyeIn returns the eye in the axes of an item's mesh, where cones hold whatever its
// scale, and whether the item has backs that nobody sees.
func (c *canvas) eyeIn(it *item) (eye geom.Vec3, weight float64, solid bool) {
	from := geom.Vec3{Z: -1}
	if !c.lens.parallel {
		from, weight = it.at.Neg(), 1
	}
	yz, zx, xy := it.y.Cross(it.z), it.z.Cross(it.x), it.x.Cross(it.y)
	volume := yz.Dot(it.x)
	eye = geom.Vec3{X: yz.Dot(from), Y: zx.Dot(from), Z: xy.Dot(from)}.Scale(1 / volume)
	return eye, weight, it.Shape.Closed && volume != 0
}

func (c *canvas) drawCluster(it *item, cluster *stream.Cluster) {
	if len(c.entries) == entries {
		return // millions of nearer clusters are in this tile already
	}
	vertices, cut := c.vertices[cluster.Vertices.Lo:cluster.Vertices.Hi], false
	for i := range vertices {
		v := &c.corners[uint8(i)]
		if v.Vec3 = it.point(widened(&vertices[i].Position)); c.lens.parallel || v.Z >= c.lens.near {
			v.spot = c.project(v.Vec3)
		} else {
			cut = true
		}
	}
	pen := pen{keep: ^idMask, id: key(len(c.entries) * stream.ClusterTriangles)}
	step := key(1)
	if c.lens.parallel { // a shadow needs every bit of closeness, and of its caster only the opacity
		pen.keep, pen.id, step = ^0xff, key(it.opacity()*0xff)&0xff, 0
	} else {
		c.entries = append(c.entries, entry{it, cluster})
	}
	c.triangles += cluster.Indices.Len() / 3
	for t := c.indices[cluster.Indices.Lo:cluster.Indices.Hi]; len(t) >= 3; t, pen.id = t[3:], pen.id+step {
		p, q, r := &c.corners[t[0]], &c.corners[t[1]], &c.corners[t[2]]
		if cut {
			c.drawCut(it, &pen, p, q, r)
		} else if c.faces(it, p.spot, q.spot, r.spot) {
			c.fill(it, &pen, [3]*corner{p, q, r}, p.spot, q.spot, r.spot)
		}
	}
}

// The samples of a block are tested for occlusion together.
const (
	blockWidth = 8
	blockLines = 8
)

// hidden reports whether every sample of the blocks under a window is closer than
// closest. That only falls from one call to the next, and keys only rise, so a line
// that has passed stays so: each block remembers how far it got, and no line passes twice.
func (c *canvas) hidden(w window, closest key) bool {
	for y := w.top / blockLines; y <= (w.bottom-1)/blockLines; y++ {
		for x := w.left / blockWidth; x <= (w.right-1)/blockWidth; x++ {
			for passed := &c.blocks[y][x]; *passed < blockLines; *passed++ {
				line := y*blockLines + int(*passed)
				if line < c.lines && slices.Min(c.keys[line][x*blockWidth:min((x+1)*blockWidth, c.width)]) <= closest {
					return false
				}
			}
		}
	}
	return true
}
