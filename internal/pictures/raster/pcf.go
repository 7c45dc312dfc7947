package raster

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// The normal offsets, in texels, that prevent shadow acne. A smooth surface needs more: it departs
// from its tangent plane, and the shadow map may have drawn it at another level of detail.
const (
	flatNormalOffset   = 0.35
	smoothNormalOffset = 1.5
)

// depthBias is how much nearer to the sun a caster must be, in texels. With less, the floor
// would shadow the foot of a lit wall, and draw a dotted line there.
const depthBias = 2.5

// sunVisibility returns the fraction of the sun's light that reaches a view-space point on a triangle.
func (wk *worker) sunVisibility(f *shadingTriangle, point geom.Vec3) float32 {
	s, receiver := &wk.shadowMap, &f.diffuse.receiver
	level := int64(math.Float64bits(point.Z*s.texelPerDepth)>>52) - 1023
	if level < -200 || level > 200 { // also where z is negative or NaN
		return 1
	}
	texel, perMetre, normalOffset := exp2(level), exp2(-level), flatNormalOffset
	if f.smooth {
		normalOffset = smoothNormalOffset
	}
	at := s.toLightSpace(point).AddScaled(receiver.normal, normalOffset*texel)
	u, v := at.X*perMetre, at.Y*perMetre
	pg := wk.lastPage
	if pg == nil || pg.level != level || !pg.contains(u, v) {
		pg = wk.pageAt(level, u, v)
		if !pg.contains(u, v) {
			return 1 // too far out for float64 to tell texels apart
		}
	}
	if pg.soleConvexCaster != nil && pg.soleConvexCaster.Instance == f.Instance {
		return 1
	}
	pg.drawn.Do(func() { wk.drawPage(pg) })
	var t pcfKernel
	t.set(u-pg.left, v-pg.top, at.Z-depthBias*texel, receiver.u*texel, receiver.v*texel)
	light := float32(1)
	if pg.opaque != nil {
		light -= t.occlusion(pg.opaque)
	}
	if pg.translucent != nil {
		light *= 1 - t.translucentOcclusion(pg.translucent, pg.opacity)
	}
	return light
}

func (pg *page) contains(u, v float64) bool {
	u, v = u-pg.left, v-pg.top
	return u >= 1 && u < tileSize-1 && v >= 1 && v < tileSize-1
}

func (wk *worker) pageAt(level int64, u, v float64) *page {
	perMetre := exp2(-level)
	at := pageAddress{level, int64(math.Floor((u + wk.shadowMap.eyeU*perMetre) / pageInterior)), int64(math.Floor((v + wk.shadowMap.eyeV*perMetre) / pageInterior))}
	slot := &wk.pageCache[uint64(at.u+8*at.v+29*level)%uint64(len(wk.pageCache))]
	if *slot == nil || (*slot).pageAddress != at {
		*slot = wk.shadowMap.find(at)
	}
	wk.lastPage = *slot
	return *slot
}

// pcfKernel does percentage-closer filtering (PCF) over the 3×3 texels around a point, with quadratic
// B-spline weights. Each texel is compared with the receiver plane's depth at that texel, not
// with the point's, so that a sloping surface does not shadow itself.
type pcfKernel struct {
	x, y      int     // the top left texel
	u, v      float32 // the point's position within the middle texel
	z, du, dv float32 // the receiver's depth at the top left texel, and its change per texel
}

func (t *pcfKernel) set(u, v, z, du, dv float64) {
	x, y := int(u), int(v)
	u, v = u-float64(x), v-float64(y)
	t.x, t.y, t.u, t.v = x-1, y-1, float32(u), float32(v)
	t.z, t.du, t.dv = float32(z-(u+0.5)*du-(v+0.5)*dv), float32(du), float32(dv)
}

// compare returns a bit for each texel, row by row, that is nearer to the sun than the receiver.
func (t *pcfKernel) compare(depths *texels) (bits uint32) {
	z := t.z
	for j := range 3 {
		line := (*[3]float32)(depths[t.y+j][t.x:])
		bits |= (signBit(line[0]-z) | signBit(line[1]-z-t.du)<<1 | signBit(line[2]-z-t.du-t.du)<<2) << (3 * j)
		z += t.dv
	}
	return bits
}

func signBit(x float32) uint32 { return math.Float32bits(x) >> 31 }

func splineWeights(t float32) (first, middle, last float32) {
	first, last = (1-t)*(1-t)*0.5, t*t*0.5
	return first, 1 - first - last, last
}

// occlusion returns the total weight of the texels that are nearer to the sun than the receiver.
func (t *pcfKernel) occlusion(depths *texels) float32 {
	switch bits := t.compare(depths); bits {
	case 0:
		return 0
	case 1<<9 - 1:
		return 1
	default:
		a, b, c := splineWeights(t.u)
		rows := [8]float32{0, a, b, a + b, c, a + c, b + c, 1}
		a, b, c = splineWeights(t.v)
		return a*rows[bits&7] + b*rows[bits>>3&7] + c*rows[bits>>6&7]
	}
}

// translucentOcclusion is like occlusion, but also weights each texel by its caster's opacity.
func (t *pcfKernel) translucentOcclusion(depths, opacity *texels) (sum float32) {
	var across, down [3]float32
	across[0], across[1], across[2] = splineWeights(t.u)
	down[0], down[1], down[2] = splineWeights(t.v)
	for n, bits := 0, t.compare(depths); bits != 0; n, bits = n+1, bits>>1 {
		sum += float32(bits&1) * across[n%3] * down[n/3] * opacity[t.y+n/3][t.x+n%3]
	}
	return sum
}
