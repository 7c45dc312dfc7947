package raster

import (
	"math"
	"slices"
	"sync"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/render/stream"
)

// The sun's shadow map has no edges and no one resolution. It is pages of texels, whose
// side is a power of two metres, and a pixel asks the page whose texels are about its
// own size. A page is drawn when it is first asked, so shadows are as sharp on a floor
// of kilometres as on a table. The grid is fixed in the world, so they do not crawl.
const (
	inner      = side - 2 // texels that a page answers for; the filter reaches one farther
	texelWidth = 1.7      // a texel is at most so many pixels wide, and at least half that
	finestRows = 1200     // of a picture; a larger one has no more texels
	steepest   = 6        // slope of a receiver that the filter follows
)

type address struct{ level, u, v int64 }

type page struct {
	address
	listed, drawn sync.Once
	casters       []int32 // closest first
	left, top     float64 // its corner, in texels from the eye
	solid, veil   *texels // the z of the nearest opaque caster, and of the nearest translucent one, if any
	opacity       *texels // of that one
	lone          *item   // its only caster, if that cannot shade itself
}

type texels [side][side]float32

type shadows struct {
	view
	fromCamera [3]geom.Vec3 // the sun's axes in the camera's view space
	eyeU, eyeV float64      // the eye from the world's origin, along the first two
	texel      float64      // the widest, for each metre of depth
	width      float64      // of the scene
	rects      []rect       // of the items, close together for the many searches

	mu     sync.Mutex
	pages  map[address]*page
	sheets []*texels // all that were ever made; the first used are in pages
	used   int
}

func (s *shadows) set(r *Rasteriser) {
	camera, toSun := &r.view.lens, r.lighting.sun.at
	if toSun == (geom.Vec3{}) {
		return
	}
	ahead := r.lighting.travel
	right := ahead.Cross(geom.Vec3{X: 0.28, Y: 0.96}) // askew, so that few edges run along the texels
	if right.LenSq() < 0.01 {
		right = ahead.Cross(geom.Vec3{Z: 1})
	}
	right = right.Unit()
	bounds := stream.Enclose(func(yield func(stream.Sphere) bool) {
		for row := range r.shot.Slots {
			if in := r.drawn(row); in != nil && !yield(in.Bounds) {
				return
			}
		}
	})
	s.lens = lens{origin: camera.origin, right: right, down: ahead.Cross(right), ahead: ahead, parallel: true}
	s.far, s.width = bounds.Center.Sub(s.origin).Dot(ahead)+2*bounds.Radius, 2*bounds.Radius
	s.fromCamera = [3]geom.Vec3{camera.turned(s.right), camera.turned(s.down), camera.turned(s.ahead)}
	s.eyeU, s.eyeV = s.origin.Dot(s.right), s.origin.Dot(s.down)
	s.texel = texelWidth / r.shot.Focal * max(1, float64(r.shot.Height)/finestRows)
	s.pages, s.used = make(map[address]*page, len(s.pages)), 0
	r.place(&s.view, rect{-farthest, -farthest, farthest, farthest})
	s.rects = resized(s.rects, len(s.items))
	for _, i := range s.order {
		s.rects[i] = s.items[i].rect
	}
}

func (s *shadows) turn(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: v.Dot(s.fromCamera[0]), Y: v.Dot(s.fromCamera[1]), Z: v.Dot(s.fromCamera[2])}
}

// slant is a receiver as the sun sees it.
type slant struct {
	normal geom.Vec3
	u, v   float64 // how its z rises along each axis
}

func (s *shadows) slantOf(normal geom.Vec3) slant {
	n := s.turn(normal)
	rise := 1 / max(-n.Z, 1.0/steepest)
	return slant{n, n.X * rise, n.Y * rise}
}

func power(level int64) float64 { return math.Float64frombits(uint64(level+1023) << 52) }

// find returns a page with its casters listed: those of the next coarser page that reach it.
func (s *shadows) find(at address) *page {
	s.mu.Lock()
	g := s.pages[at]
	if g == nil {
		g = &page{address: at}
		s.pages[at] = g
	}
	s.mu.Unlock()
	g.listed.Do(func() {
		texel, from := power(at.level), s.order
		if inner*texel < s.width {
			from = s.find(address{at.level + 1, at.u >> 1, at.v >> 1}).casters
		}
		g.left, g.top = float64(at.u)*inner-1-s.eyeU/texel, float64(at.v)*inner-1-s.eyeV/texel
		area := rect{g.left * texel, g.top * texel, (g.left + side) * texel, (g.top + side) * texel}
		misses := func(i int32) bool { return !s.rects[i].meets(&area) }
		if g.casters = from; slices.ContainsFunc(from, misses) {
			g.casters = slices.DeleteFunc(slices.Clone(from), misses)
		}
		if len(g.casters) == 1 && s.items[g.casters[0]].Shape.Convex {
			g.lone = &s.items[g.casters[0]]
		}
	})
	return g
}

func (s *shadows) sheet() *texels {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.used++; s.used > len(s.sheets) {
		s.sheets = append(s.sheets, new(texels))
	}
	return s.sheets[s.used-1]
}

func (p *painter) drawPage(g *page) {
	s, c := &p.shadows, &p.page
	draw := func(opaque bool) *texels {
		var sheet *texels
		for _, i := range g.casters {
			if it := &s.items[i]; it.opacity() >= 1 == opaque {
				if sheet == nil {
					sheet = s.sheet()
					c.reset(power(-g.level), g.left, g.top, side, side, 1)
				}
				c.draw(it, true)
			}
		}
		for y := 0; sheet != nil && y < side; y++ {
			for x, k := range &c.keys[y] {
				sheet[y][x] = float32(s.far - math.Float64frombits(uint64(k)))
			}
		}
		return sheet
	}
	g.solid = draw(true)
	if g.veil = draw(false); g.veil != nil {
		g.opacity = s.sheet()
		for y := range side {
			for x, k := range &c.keys[y] {
				g.opacity[y][x] = float32(k&0xff) / 0xff
			}
		}
	}
}
