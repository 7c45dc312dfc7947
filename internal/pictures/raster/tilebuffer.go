package raster

import (
	"math"
	"slices"
	"sort"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/render/stream"
)

const (
	tileSize        = 64 // the side of a tile in pixels, and of a shadow page in texels
	msaaSamples     = 4  // samples in a pixel of colour, each on its own scanline
	idBits          = 28 // the low bits of a sample: an index into drawnClusters, then a triangle of that cluster
	idMask          = 1<<idBits - 1
	clustersPerTile = 1 << idBits / stream.ClusterTriangles
)

// sample is one element of the visibility buffer: the float64 bits of its closeness, with the
// lowest idBits replaced by a triangle ID. So the depth test is an integer max, and 0 means empty.
type sample = int64

// drawnCluster is a cluster that has been drawn into a tile, with its item.
type drawnCluster struct {
	*item
	cluster *stream.Cluster
}

// viewVertex is a vertex in view space. Its screenPoint is valid only if it is beyond the near plane.
type viewVertex struct {
	geom.Vec3
	screenPoint
}

// tileBuffer is the visibility buffer of one tile or shadow page. Each row of pixels has one scanline of samples, or [msaaSamples].
type tileBuffer struct {
	*Store
	proj      *projection
	triangles int // set up since the shot began
	cull      bool

	scale, left, top float64 // a point of the image plane is at pixel X·scale − left, Y·scale − top
	pixelSize        float64 // 1/scale
	samplesPerPixel  int
	sampleX          [msaaSamples]float64 // for each scanline of a pixel, the sample's offset from the pixel's left edge
	width, lines     int
	lodErrorPixels   float64 // the largest screen-space error that a level of detail (LOD) may have

	samples       [tileSize * msaaSamples][tileSize]sample
	occludedLines [tileSize * msaaSamples / blockLines][tileSize / blockWidth]uint8 // see occluded
	drawnClusters []drawnCluster
	vertexCache   [256]viewVertex
}

func (c *tileBuffer) reset(scale, left, top float64, width, height, samples int) {
	c.scale, c.pixelSize = scale, 1/scale
	c.left, c.top = left, top
	c.samplesPerPixel = samples
	c.width, c.lines = width, height*samples
	c.sampleX = [msaaSamples]float64{0.5, 0.5, 0.5, 0.5}
	if samples == msaaSamples {
		c.sampleX = [msaaSamples]float64{0.375, 0.875, 0.125, 0.625} // a rotated grid
	}
	c.drawnClusters = c.drawnClusters[:0]
	clear(c.samples[:c.lines])
	clear(c.occludedLines[:])
}

// sampleRect is a range of pixel columns and scanlines. right and bottom are exclusive.
type sampleRect struct{ left, top, right, bottom int }

func (w sampleRect) empty() bool { return w.left >= w.right || w.top >= w.bottom }

// sampleBounds returns the samples that a rectangle of the image plane may cover.
func (c *tileBuffer) sampleBounds(r *rect) sampleRect {
	n := float64(c.samplesPerPixel)
	return sampleRect{
		ceilClamped(r.left*c.scale-c.left-0.9, c.width), ceilClamped((r.top*c.scale-c.top)*n-0.51, c.lines),
		ceilClamped(r.right*c.scale-c.left-0.1, c.width), ceilClamped((r.bottom*c.scale-c.top)*n-0.49, c.lines),
	}
}

// ceilClamped rounds x up, and clamps the result to the range from 0 to most. NaN gives 0.
func ceilClamped(x float64, most int) int {
	const above = 1 << 16 // larger than any picture, so that truncating above-x rounds x up
	if !(x > 0) {
		return 0
	}
	if x >= float64(most) {
		return most
	}
	return above - int(above-x)
}

// draw rasterises an item at the level of detail that its size on screen calls for. It culls
// clusters that are outside the tile, back-facing or, if occlude is set, occluded.
// Occlusion culling needs the items to come front to back.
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

// lodTolerance converts the allowed screen-space error into the units of an item's mesh, at the item's nearest point.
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

// eyeInMeshSpace returns the eye as a homogeneous point in the space of an item's mesh, where normal
// cones are valid whatever the item's scale. closed reports whether back faces may be culled.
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
		return // the IDs have run out, and millions of nearer clusters are in this tile already
	}
	vertices, needsClipping := c.vertices[cluster.Vertices.Lo:cluster.Vertices.Hi], false
	for i := range vertices {
		v := &c.vertexCache[uint8(i)]
		v.Vec3 = it.toView(toVec3(&vertices[i].Position))
		if c.proj.orthographic || v.Z >= c.proj.near {
			v.screenPoint = c.project(v.Vec3)
		} else {
			needsClipping = true
		}
	}
	plane := depthPlane{depthMask: ^idMask, id: sample(len(c.drawnClusters) * stream.ClusterTriangles)}
	idStep := sample(1)
	if c.proj.orthographic {
		// A shadow page needs more depth precision and no triangle ID. Its low byte holds the caster's opacity instead.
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

// The size of a block, which is the unit of occlusion culling.
const (
	blockWidth = 8
	blockLines = 8
)

// occluded reports whether every sample of the blocks under a rectangle is closer than closest.
// From one call to the next, closest only falls and samples only rise. So a scanline that has passed
// the test will always pass it. Each block counts the lines that have passed, and never tests them again.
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
