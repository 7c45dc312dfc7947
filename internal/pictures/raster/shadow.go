package raster

import (
	"math"
	"slices"
	"sync"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/render/stream"
)

// The sun has a virtual shadow map, with no bounds and no single resolution. It is made of pages
// at many levels, and a texel at level n is 2ⁿ metres wide. A pixel samples the level whose texels
// are about its own size. A page is drawn when it is first sampled, so shadows are as sharp on a floor
// of kilometres as on a table. The texel grid is fixed in world space, so shadows do not shimmer.
const (
	pageInterior       = tileSize - 2 // texels across a page, without the border of one that the filter needs
	texelPixels        = 1.7          // a texel's greatest width in pixels; its least is half of that
	fullResolutionRows = 1200         // a taller picture gets no finer shadows
	steepestSlope      = 6            // limits the receiver-plane depth bias
)

type pageAddress struct{ level, u, v int64 }

type page struct {
	pageAddress
	listed, drawn       sync.Once
	casters             []int32 // the items that overlap it, nearest to the sun first
	left, top           float64 // its corner, in texels from the eye
	opaque, translucent *texels // the z of the nearest opaque caster, and of the nearest translucent one, if any
	opacity             *texels // of the nearest translucent caster
	soleConvexCaster    *item   // its only caster, if that is convex and so cannot shadow itself
}

type texels [tileSize][tileSize]float32

type shadowMap struct {
	view
	fromCamera    [3]geom.Vec3 // the sun's axes in the camera's view space
	eyeU, eyeV    float64      // the eye's world position along the sun's right and down axes
	texelPerDepth float64      // the widest allowed texel, per metre of distance from the camera
	sceneDiameter float64
	rects         []rect // a compact copy of the items' rectangles, which find scans often

	mu      sync.Mutex
	pages   map[pageAddress]*page
	buffers []*texels // a pool that outlives the shot; buffers[:used] belong to pages
	used    int
}

func (s *shadowMap) set(r *Rasteriser) {
	camera, toSun := &r.view.projection, r.lighting.sun.vector
	if toSun == (geom.Vec3{}) {
		return
	}
	ahead := r.lighting.sunDirection
	right := ahead.Cross(geom.Vec3{X: 0.28, Y: 0.96}) // at an odd angle, so that few edges line up with the texel grid
	if right.LenSq() < 0.01 {
		right = ahead.Cross(geom.Vec3{Z: 1})
	}
	right = right.Unit()
	bounds := stream.Enclose(func(yield func(stream.Sphere) bool) {
		for row := range r.shot.Slots {
			if in := r.drawable(row); in != nil && !yield(in.Bounds) {
				return
			}
		}
	})
	s.projection = projection{origin: camera.origin, right: right, down: ahead.Cross(right), forward: ahead, orthographic: true}
	s.far = bounds.Center.Sub(s.origin).Dot(ahead) + 2*bounds.Radius
	s.sceneDiameter = 2 * bounds.Radius
	s.fromCamera = [3]geom.Vec3{camera.toView(s.right), camera.toView(s.down), camera.toView(s.forward)}
	s.eyeU, s.eyeV = s.origin.Dot(s.right), s.origin.Dot(s.down)
	s.texelPerDepth = texelPixels / r.shot.Focal * max(1, float64(r.shot.Height)/fullResolutionRows)
	s.pages, s.used = make(map[pageAddress]*page, len(s.pages)), 0
	r.cullAndSort(&s.view, rect{-drawDistance, -drawDistance, drawDistance, drawDistance})
	s.rects = resized(s.rects, len(s.items))
	for _, i := range s.order {
		s.rects[i] = s.items[i].rect
	}
}

func (s *shadowMap) toLightSpace(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: v.Dot(s.fromCamera[0]), Y: v.Dot(s.fromCamera[1]), Z: v.Dot(s.fromCamera[2])}
}

// receiverPlane is the tangent plane of a surface that receives shadows, in light space.
type receiverPlane struct {
	normal geom.Vec3
	u, v   float64 // dz/du and dz/dv
}

func (s *shadowMap) receiverPlaneOf(normal geom.Vec3) receiverPlane {
	n := s.toLightSpace(normal)
	rise := 1 / max(-n.Z, 1.0/steepestSlope)
	return receiverPlane{n, n.X * rise, n.Y * rise}
}

func exp2(level int64) float64 { return math.Float64frombits(uint64(level+1023) << 52) }

// find returns a page with its casters listed. They are the casters of the next coarser page that overlap it.
func (s *shadowMap) find(at pageAddress) *page {
	s.mu.Lock()
	pg := s.pages[at]
	if pg == nil {
		pg = &page{pageAddress: at}
		s.pages[at] = pg
	}
	s.mu.Unlock()
	pg.listed.Do(func() {
		texel, from := exp2(at.level), s.order
		if pageInterior*texel < s.sceneDiameter {
			from = s.find(pageAddress{at.level + 1, at.u >> 1, at.v >> 1}).casters
		}
		pg.left, pg.top = float64(at.u)*pageInterior-1-s.eyeU/texel, float64(at.v)*pageInterior-1-s.eyeV/texel
		area := rect{pg.left * texel, pg.top * texel, (pg.left + tileSize) * texel, (pg.top + tileSize) * texel}
		misses := func(i int32) bool { return !s.rects[i].overlaps(&area) }
		pg.casters = from
		if slices.ContainsFunc(from, misses) {
			pg.casters = slices.DeleteFunc(slices.Clone(from), misses)
		}
		if len(pg.casters) == 1 && s.items[pg.casters[0]].Shape.Convex {
			pg.soleConvexCaster = &s.items[pg.casters[0]]
		}
	})
	return pg
}

func (s *shadowMap) allocTexels() *texels {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.used++
	if s.used > len(s.buffers) {
		s.buffers = append(s.buffers, new(texels))
	}
	return s.buffers[s.used-1]
}

func (wk *worker) drawPage(pg *page) {
	s, c := &wk.shadowMap, &wk.shadowTile
	draw := func(opaque bool) *texels {
		var depths *texels
		for _, i := range pg.casters {
			if it := &s.items[i]; it.opacity() >= 1 == opaque {
				if depths == nil {
					depths = s.allocTexels()
					c.reset(exp2(-pg.level), pg.left, pg.top, tileSize, tileSize, 1)
				}
				c.draw(it, true)
			}
		}
		for y := 0; depths != nil && y < tileSize; y++ {
			for x, k := range &c.samples[y] {
				depths[y][x] = float32(s.far - math.Float64frombits(uint64(k)))
			}
		}
		return depths
	}
	pg.opaque = draw(true)
	pg.translucent = draw(false)
	if pg.translucent != nil {
		pg.opacity = s.allocTexels()
		for y := range tileSize {
			for x, k := range &c.samples[y] {
				pg.opacity[y][x] = float32(k&0xff) / 0xff
			}
		}
	}
}
