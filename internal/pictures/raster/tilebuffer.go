package raster

import (
	"math"
	"slices"
	"sort"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/render/stream"
)

const (
	tileSize        = 64 // pixels along a tile, and texels along a page of shadow
	msaaSamples     = 4  // samples in a pixel of colour, each on a line of its own
	idBits          = 28 // of a key: an entry, then a triangle of its cluster
	idMask          = 1<<idBits - 1
	clustersPerTile = 1 << idBits / stream.ClusterTriangles
)

// key is a sample: the bits of its closeness, the lowest of which give way to what is
// there. The larger of two keys is the closer, and 0 is nothing.
type sample = int64

// entry is a cluster that has been drawn.
type drawnCluster struct {
	*item
	cluster *stream.Cluster
}

// corner is a vertex in view space and, if past the near plane, on the canvas.
type viewVertex struct {
	geom.Vec3
	screenPoint
}

// canvas is the samples of one tile. A pixel's row has one line of samples, or [smooth] of them.
type tileBuffer struct {
	*Store
	proj      *projection
	triangles int // set up since the shot began
	cull      bool

	scale, left, top float64 // a point of the picture plane is at pixel X·scale − left, Y·scale − top
	pixelSize        float64 // 1/scale
	samplesPerPixel  int
	sampleX          [msaaSamples]float64 // where in its pixel the sample of each line is, from the left
	width, lines     int
	lodErrorPixels   float64 // the error of a level of detail that may show, in pixels

	samples       [tileSize * msaaSamples][tileSize]sample
	occludedLines [tileSize * msaaSamples / blockLines][tileSize / blockWidth]uint8 // see hidden
	drawnClusters []drawnCluster
	vertexCache   [256]viewVertex
}

func (c *tileBuffer) reset(scale, left, top float64, width, height, samples int) {
	c.scale, c.left, c.top, c.samplesPerPixel, c.width, c.lines = scale, left, top, samples, width, height*samples
	if c.sampleX = [msaaSamples]float64{0.5, 0.5, 0.5, 0.5}; samples == msaaSamples {
		c.sampleX = [msaaSamples]float64{0.375, 0.875, 0.125, 0.625} // a rotated grid
	}
	c.pixelSize, c.drawnClusters = 1/scale, c.drawnClusters[:0]
	clear(c.samples[:c.lines])
	clear(c.occludedLines[:])
}

// window is some pixels of some lines.
type sampleRect struct{ left, top, right, bottom int }

func (w sampleRect) empty() bool { return w.left >= w.right || w.top >= w.bottom }

// window returns the samples that a rectangle may hold.
func (c *tileBuffer) sampleBounds(r *rect) sampleRect {
	n := float64(c.samplesPerPixel)
	return sampleRect{
		ceilClamped(r.left*c.scale-c.left-0.9, c.width), ceilClamped((r.top*c.scale-c.top)*n-0.51, c.lines),
		ceilClamped(r.right*c.scale-c.left-0.1, c.width), ceilClamped((r.bottom*c.scale-c.top)*n-0.49, c.lines),
	}
}

// ceilWithin rounds up to a number from 0 to most. NaN gives 0.
func ceilClamped(x float64, most int) int {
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
func (c *tileBuffer) draw(it *item, occlude bool) {
	closest := sample(math.Float64bits(it.closestDepth)) | idMask
	occlude = occlude && c.cull
	if w := c.sampleBounds(&it.rect); c.cull && w.empty() || occlude && c.occluded(w, closest) {
		return
	}
	clusters := c.clusters[it.Clusters.Lo:it.Clusters.Hi]
	if len(clusters) == 1 {
		c.drawCluster(it, &clusters[0])
		return
	}
	reach, tolerance := it.sphereExtents(), c.lodTolerance(it)
	eye, weight, closed := c.eyeInMeshSpace(it)
	first := sort.Search(len(clusters), func(i int) bool { return clusters[i].ParentError > tolerance })
	for i := first; i < len(clusters) && clusters[i].Error <= tolerance; i++ {
		cluster := &clusters[i]
		if c.cull {
			box := c.proj.projectAABB(it.toView(cluster.Bounds.Center), reach.Scale(cluster.Bounds.Radius))
			if w := c.sampleBounds(&box); w.empty() || closed && cluster.FacesAway(eye, weight) || occlude && c.occluded(w, closest) {
				continue
			}
		}
		c.drawCluster(it, cluster)
	}
}

// tolerated returns the canvas's tolerance in the units of an item's mesh, where that is nearest.
func (c *tileBuffer) lodTolerance(it *item) float64 {
	if c.lodErrorPixels == 0 {
		return 0
	}
	metres := c.lodErrorPixels / c.scale
	if !c.proj.orthographic {
		metres *= it.minZ
	}
	return min(metres/it.Transform.Stretch(), math.MaxFloat64)
}

// eyeIn returns the eye in the axes of an item's mesh, where cones hold whatever its
// scale, and whether the item has backs that nobody sees.
func (c *tileBuffer) eyeInMeshSpace(it *item) (eye geom.Vec3, weight float64, closed bool) {
	from := geom.Vec3{Z: -1}
	if !c.proj.orthographic {
		from, weight = it.center.Neg(), 1
	}
	yz, zx, xy := it.y.Cross(it.z), it.z.Cross(it.x), it.x.Cross(it.y)
	volume := yz.Dot(it.x)
	eye = geom.Vec3{X: yz.Dot(from), Y: zx.Dot(from), Z: xy.Dot(from)}.Scale(1 / volume)
	return eye, weight, it.Shape.Closed && volume != 0
}

func (c *tileBuffer) drawCluster(it *item, cluster *stream.Cluster) {
	if len(c.drawnClusters) == clustersPerTile {
		return // millions of nearer clusters are in this tile already
	}
	vertices, needsClipping := c.vertices[cluster.Vertices.Lo:cluster.Vertices.Hi], false
	for i := range vertices {
		v := &c.vertexCache[uint8(i)]
		if v.Vec3 = it.toView(toVec3(&vertices[i].Position)); c.proj.orthographic || v.Z >= c.proj.near {
			v.screenPoint = c.project(v.Vec3)
		} else {
			needsClipping = true
		}
	}
	plane := depthPlane{depthMask: ^idMask, id: sample(len(c.drawnClusters) * stream.ClusterTriangles)}
	idStep := sample(1)
	if c.proj.orthographic { // a shadow needs every bit of closeness, and of its caster only the opacity
		plane.depthMask, plane.id, idStep = ^0xff, sample(it.opacity()*0xff)&0xff, 0
	} else {
		c.drawnClusters = append(c.drawnClusters, drawnCluster{it, cluster})
	}
	c.triangles += cluster.Indices.Len() / 3
	for t := c.indices[cluster.Indices.Lo:cluster.Indices.Hi]; len(t) >= 3; t, plane.id = t[3:], plane.id+idStep {
		p, q, r := &c.vertexCache[t[0]], &c.vertexCache[t[1]], &c.vertexCache[t[2]]
		if needsClipping {
			c.drawClipped(it, &plane, p, q, r)
		} else if c.passesBackfaceTest(it, p.screenPoint, q.screenPoint, r.screenPoint) {
			c.fill(it, &plane, [3]*viewVertex{p, q, r}, p.screenPoint, q.screenPoint, r.screenPoint)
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
func (c *tileBuffer) occluded(w sampleRect, closest sample) bool {
	for y := w.top / blockLines; y <= (w.bottom-1)/blockLines; y++ {
		for x := w.left / blockWidth; x <= (w.right-1)/blockWidth; x++ {
			for passed := &c.occludedLines[y][x]; *passed < blockLines; *passed++ {
				line := y*blockLines + int(*passed)
				if line < c.lines && slices.Min(c.samples[line][x*blockWidth:min((x+1)*blockWidth, c.width)]) <= closest {
					return false
				}
			}
		}
	}
	return true
}
