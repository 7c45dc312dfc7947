package raster

import (
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/render/stream"
)

// lodTolerance is the screen-space error, in pixels, that a level of detail may have in colour and shadows.
const lodTolerance = 0.35

// worker is one thread's scratch memory for drawing tiles.
type worker struct {
	*Rasteriser

	opaque, translucent layer // the translucent layer holds one item at a time
	shadowTile          tileBuffer
	pageCache           [64]*page // direct-mapped, to avoid the shadow map's lock
	lastPage            *page
	colors              [tileSize][tileSize]rgb

	x, y, width, height int // of the tile, in pixels
}

// layer is a tile buffer with a direct-mapped cache of the triangles that were set up for shading.
type layer struct {
	tileBuffer
	shadingCache [512]shadingTriangle
	tileStamp    sample // counts tiles in the bits above an ID, which invalidates the cache for each new tile
}

func (wk *worker) beginShot() {
	wk.pageCache, wk.lastPage = [64]*page{}, nil
	for _, c := range []*tileBuffer{&wk.opaque.tileBuffer, &wk.translucent.tileBuffer, &wk.shadowTile} {
		c.Store, c.proj = &wk.Store, &wk.view.projection
		c.triangles = 0
		c.cull = !wk.shot.NoCulling
		c.lodErrorPixels = lodTolerance
		if wk.shot.FullDetail {
			c.lodErrorPixels = 0
		}
	}
	wk.shadowTile.proj = &wk.shadowMap.projection
}

func (wk *worker) drawTile(tile int) {
	wk.x, wk.y = tile%wk.tilesPerRow*tileSize, tile/wk.tilesPerRow*tileSize
	wk.width, wk.height = min(tileSize, wk.shot.Width-wk.x), min(tileSize, wk.shot.Height-wk.y)
	if wk.shot.Depth != nil || wk.shot.Segmentation != nil {
		wk.drawDepthAndSegmentation(wk.bins[tile])
	}
	if wk.shot.Color != nil {
		wk.drawColor(wk.bins[tile])
	}
}

func (wk *worker) beginLayer(l *layer, samples int) {
	l.tileStamp += 1 << idBits
	l.reset(wk.shot.Focal, float64(wk.x)-float64(wk.shot.Width)/2, float64(wk.y)-float64(wk.shot.Height)/2, wk.width, wk.height, samples)
}

// ray returns the view ray through a position in the tile, scaled so that its z is 1.
func (c *tileBuffer) ray(x, y float64) geom.Vec3 {
	return geom.Vec3{X: (x + c.left) * c.pixelSize, Y: (y + c.top) * c.pixelSize, Z: 1}
}

// triangle returns the item and the vertices of a sample's triangle.
func (c *tileBuffer) triangle(k sample) (it *item, vertices [3]*stream.Vertex) {
	e := c.drawnClusters[k&idMask/stream.ClusterTriangles]
	for i, index := range c.indices[e.cluster.Indices.Lo+3*int(k&idMask%stream.ClusterTriangles):][:3] {
		vertices[i] = &c.vertices[e.cluster.Vertices.Lo+int(index)]
	}
	return e.item, vertices
}

// drawDepthAndSegmentation takes one sample at each pixel's centre. It uses full detail, and treats every surface as opaque.
func (wk *worker) drawDepthAndSegmentation(items []int32) {
	c, shot := &wk.opaque.tileBuffer, wk.shot
	wk.beginLayer(&wk.opaque, 1)
	c.lodErrorPixels = 0
	for _, i := range items {
		c.draw(&wk.view.items[i], true)
	}
	c.lodErrorPixels = wk.translucent.lodErrorPixels
	var f shadingTriangle
	for y := range wk.height {
		for x, k := range c.samples[y][:wk.width] {
			depth, row := math.Inf(1), int32(-1)
			if k != 0 {
				if f.item == nil || f.id != k&idMask {
					f.id = k & idMask
					f.setPlane(c.triangle(k))
				}
				depth, row = 1/f.plane.Dot(c.ray(float64(x)+0.5, float64(y)+0.5)), f.row
			}
			at := (wk.y+y)*shot.Width + wk.x + x
			if shot.Depth != nil {
				shot.Depth[at] = float32(depth)
			}
			if shot.Segmentation != nil {
				shot.Segmentation[at] = row
			}
		}
	}
}

// drawColor draws the opaque items front to back and shades them. It then blends the translucent items back to front.
func (wk *worker) drawColor(items []int32) {
	wk.beginLayer(&wk.opaque, msaaSamples)
	for _, i := range items {
		if it := &wk.view.items[i]; it.opacity() >= 1 {
			wk.opaque.draw(it, true)
		}
	}
	for y := range wk.height {
		sky, lines := skyColor((float32(wk.y+y)+0.5)/float32(wk.shot.Height)), (*[msaaSamples][tileSize]sample)(wk.opaque.samples[msaaSamples*y:])
		for x := range wk.width {
			sum, covered := wk.resolve(&wk.opaque, lines[0][x], lines[1][x], lines[2][x], lines[3][x], x, y)
			wk.colors[y][x] = sum.add(sky.scale(1 - covered))
		}
	}
	opened := false
	for _, i := range slices.Backward(items) {
		if it := &wk.view.items[i]; it.opacity() < 1 {
			if !opened {
				wk.beginLayer(&wk.translucent, msaaSamples)
			}
			opened = true
			wk.blend(it)
		}
	}
	for y := range wk.height {
		out := wk.shot.Color.Pix[wk.shot.Color.PixOffset(wk.x, wk.y+y):]
		for x, c := range wk.colors[y][:wk.width] {
			*(*[4]uint8)(out[4*x:]) = [4]uint8{wk.lighting.encode(c.r), wk.lighting.encode(c.g), wk.lighting.encode(c.b), 0xff}
		}
	}
}

// resolve is the MSAA resolve of one pixel. It shades each distinct triangle among the samples once,
// and returns the sum of their colours weighted by coverage, and the total coverage.
func (wk *worker) resolve(l *layer, a, b, c, d sample, x, y int) (sum rgb, covered float32) {
	if ((a^b)|(a^c)|(a^d))&idMask == 0 && min(a, b, c, d) != 0 {
		return wk.shade(wk.shadingTriangle(l, a), l.ray(float64(x)+0.5, float64(y)+0.5)), 1
	}
	keys := [msaaSamples]sample{a, b, c, d}
	for i, k := range &keys {
		if k == 0 {
			continue
		}
		share := float32(1.0 / msaaSamples)
		for j := i + 1; j < msaaSamples; j++ {
			if keys[j] != 0 && (keys[j]^k)&idMask == 0 {
				keys[j] = 0
				share += 1.0 / msaaSamples
			}
		}
		// Shade at a covered sample: the pixel's centre may be off the triangle, or even beyond its plane's horizon.
		ray := l.ray(float64(x)+l.sampleX[i], float64(y)+(float64(i)+0.5)/msaaSamples)
		sum = sum.add(wk.shade(wk.shadingTriangle(l, k), ray).scale(share))
		covered += share
	}
	return sum, covered
}

// blend alpha-blends the nearest surface of a translucent item over the tile. It leaves the translucent layer empty.
func (wk *worker) blend(it *item) {
	wk.translucent.draw(it, false)
	w := wk.translucent.sampleBounds(&it.rect)
	for y := w.top / msaaSamples; y*msaaSamples < w.bottom; y++ {
		for x := w.left; x < w.right; x++ {
			var keys [msaaSamples]sample
			for i := range keys {
				line := y*msaaSamples + i
				if k := wk.translucent.samples[line][x]; k|idMask >= wk.opaque.samples[line][x] {
					keys[i] = k
				}
				wk.translucent.samples[line][x] = 0
			}
			sum, covered := wk.resolve(&wk.translucent, keys[0], keys[1], keys[2], keys[3], x, y)
			wk.colors[y][x] = wk.colors[y][x].scale(1 - covered*it.opacity()).add(sum.scale(it.opacity()))
		}
	}
}
