package raster

import (
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/render/stream"
)

// tolerance is the error of a level of detail that colour and shadows put up with, in pixels.
const tolerance = 0.35

// painter is one worker's memory.
type painter struct {
	*Rasteriser

	solid, veil layer // what is opaque; one translucent item at a time
	page        canvas
	pages       [64]*page // lately used
	lastPage    *page
	colors      [side][side]rgb

	x, y, width, height int // of the tile, in pixels
}

// layer is a canvas and the facets lately seen in it.
type layer struct {
	canvas
	facets [512]facet
	tile   key // rises with each tile, above the bits of an id
}

func (p *painter) begin() {
	p.pages, p.lastPage = [64]*page{}, nil
	for _, c := range []*canvas{&p.solid.canvas, &p.veil.canvas, &p.page} {
		c.Store, c.lens, c.triangles, c.cull, c.tolerance = &p.Store, &p.view.lens, 0, !p.shot.NoCulling, tolerance
		if p.shot.FullDetail {
			c.tolerance = 0
		}
	}
	p.page.lens = &p.shadows.lens
}

func (p *painter) paint(tile int) {
	p.x, p.y = tile%p.across*side, tile/p.across*side
	p.width, p.height = min(side, p.shot.Width-p.x), min(side, p.shot.Height-p.y)
	if p.shot.Depth != nil || p.shot.Rows != nil {
		p.measure(p.bins[tile])
	}
	if p.shot.Color != nil {
		p.color(p.bins[tile])
	}
}

func (p *painter) open(l *layer, samples int) {
	l.tile += 1 << idBits
	l.reset(p.shot.Focal, float64(p.x)-float64(p.shot.Width)/2, float64(p.y)-float64(p.shot.Height)/2, p.width, p.height, samples)
}

// ray returns the point of the picture plane at a place in the tile, as a direction whose z is 1.
func (c *canvas) ray(x, y float64) geom.Vec3 {
	return geom.Vec3{X: (x + c.left) * c.pixel, Y: (y + c.top) * c.pixel, Z: 1}
}

// triangle returns the item and the vertices that a key names.
func (c *canvas) triangle(k key) (it *item, vertices [3]*stream.Vertex) {
	e := c.entries[k&idMask/stream.ClusterTriangles]
	for i, index := range c.indices[e.cluster.Indices.Lo+3*int(k&idMask%stream.ClusterTriangles):][:3] {
		vertices[i] = &c.vertices[e.cluster.Vertices.Lo+int(index)]
	}
	return e.item, vertices
}

// measure fills depth and rows from the centre of each pixel, in full detail and with every surface solid.
func (p *painter) measure(items []int32) {
	c, shot := &p.solid.canvas, p.shot
	p.open(&p.solid, 1)
	c.tolerance = 0
	for _, i := range items {
		c.draw(&p.view.items[i], true)
	}
	c.tolerance = p.veil.tolerance
	var f facet
	for y := range p.height {
		for x, k := range c.keys[y][:p.width] {
			depth, row := math.Inf(1), int32(-1)
			if k != 0 {
				if f.item == nil || f.id != k&idMask {
					f.id = k & idMask
					f.setPlane(c.triangle(k))
				}
				depth, row = 1/f.plane.Dot(c.ray(float64(x)+0.5, float64(y)+0.5)), f.row
			}
			at := (p.y+y)*shot.Width + p.x + x
			if shot.Depth != nil {
				shot.Depth[at] = float32(depth)
			}
			if shot.Rows != nil {
				shot.Rows[at] = row
			}
		}
	}
}

func (p *painter) color(items []int32) {
	p.open(&p.solid, smooth)
	for _, i := range items {
		if it := &p.view.items[i]; it.opacity() >= 1 {
			p.solid.draw(it, true)
		}
	}
	for y := range p.height {
		sky, lines := backdrop((float32(p.y+y)+0.5)/float32(p.shot.Height)), (*[smooth][side]key)(p.solid.keys[smooth*y:])
		for x := range p.width {
			sum, covered := p.resolve(&p.solid, lines[0][x], lines[1][x], lines[2][x], lines[3][x], x, y)
			p.colors[y][x] = sum.plus(sky.times(1 - covered))
		}
	}
	opened := false
	for _, i := range slices.Backward(items) {
		if it := &p.view.items[i]; it.opacity() < 1 {
			if !opened {
				p.open(&p.veil, smooth)
			}
			opened = true
			p.blend(it)
		}
	}
	for y := range p.height {
		out := p.shot.Color.Pix[p.shot.Color.PixOffset(p.x, p.y+y):]
		for x, c := range p.colors[y][:p.width] {
			*(*[4]uint8)(out[4*x:]) = [4]uint8{p.lighting.encode(c.r), p.lighting.encode(c.g), p.lighting.encode(c.b), 0xff}
		}
	}
}

// resolve shades each triangle among a pixel's samples once. It returns their colours,
// weighted by their share of the pixel, and the sum of those shares.
func (p *painter) resolve(l *layer, a, b, c, d key, x, y int) (sum rgb, covered float32) {
	if ((a^b)|(a^c)|(a^d))&idMask == 0 && min(a, b, c, d) != 0 {
		return p.shade(p.facet(l, a), l.ray(float64(x)+0.5, float64(y)+0.5)), 1
	}
	keys := [smooth]key{a, b, c, d}
	for i, k := range &keys {
		if k == 0 {
			continue
		}
		share := float32(1.0 / smooth)
		for j := i + 1; j < smooth; j++ {
			if keys[j] != 0 && (keys[j]^k)&idMask == 0 {
				keys[j], share = 0, share+1.0/smooth
			}
		}
		// The pixel's centre may be off the triangle, even past its horizon.
		ray := l.ray(float64(x)+l.shifts[i], float64(y)+(float64(i)+0.5)/smooth)
		sum, covered = sum.plus(p.shade(p.facet(l, k), ray).times(share)), covered+share
	}
	return sum, covered
}

// blend lays the nearest surface of a translucent item over the tile, and leaves the veil clear.
func (p *painter) blend(it *item) {
	p.veil.draw(it, false)
	w := p.veil.window(&it.rect)
	for y := w.top / smooth; y*smooth < w.bottom; y++ {
		for x := w.left; x < w.right; x++ {
			var keys [smooth]key
			for i := range keys {
				line := y*smooth + i
				if k := p.veil.keys[line][x]; k|idMask >= p.solid.keys[line][x] {
					keys[i] = k
				}
				p.veil.keys[line][x] = 0
			}
			sum, covered := p.resolve(&p.veil, keys[0], keys[1], keys[2], keys[3], x, y)
			p.colors[y][x] = p.colors[y][x].times(1 - covered*it.opacity()).plus(sum.times(it.opacity()))
		}
	}
}
