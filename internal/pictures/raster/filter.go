package raster

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// How far, in texels, a receiver is lifted off its own surface. A curved one strays
// from its plane, and its caster may be of another level of detail.
const (
	flatLift   = 0.35
	curvedLift = 1.5
)

// clearance is how much nearer to the sun a caster must be, in texels. With less, the
// filter would find the floor from the foot of a lit wall, and draw a dotted line there.
const clearance = 2.5

// sunlight returns the share of the sun that reaches a point of a facet.
func (p *painter) sunlight(f *facet, point geom.Vec3) float32 {
	s, slant := &p.shadows, &f.lit.slant
	level := int64(math.Float64bits(point.Z*s.texel)>>52) - 1023
	if level < -200 || level > 200 { // also where z is negative or NaN
		return 1
	}
	texel, perMetre, lift := power(level), power(-level), flatLift
	if f.curved {
		lift = curvedLift
	}
	at := s.turn(point).AddScaled(slant.normal, lift*texel)
	u, v := at.X*perMetre, at.Y*perMetre
	g := p.lastPage
	if g == nil || g.level != level || !g.holds(u, v) {
		if g = p.pageAt(level, u, v); !g.holds(u, v) {
			return 1 // too far out for float64 to tell texels apart
		}
	}
	if g.lone != nil && g.lone.Instance == f.Instance {
		return 1
	}
	g.drawn.Do(func() { p.drawPage(g) })
	var t taps
	t.set(u-g.left, v-g.top, at.Z-clearance*texel, slant.u*texel, slant.v*texel)
	light := float32(1)
	if g.solid != nil {
		light -= t.shade(g.solid)
	}
	if g.veil != nil {
		light *= 1 - t.tint(g.veil, g.opacity)
	}
	return light
}

func (g *page) holds(u, v float64) bool {
	u, v = u-g.left, v-g.top
	return u >= 1 && u < side-1 && v >= 1 && v < side-1
}

func (p *painter) pageAt(level int64, u, v float64) *page {
	perMetre := power(-level)
	at := address{level, int64(math.Floor((u + p.shadows.eyeU*perMetre) / inner)), int64(math.Floor((v + p.shadows.eyeV*perMetre) / inner))}
	slot := &p.pages[uint64(at.u+8*at.v+29*level)%uint64(len(p.pages))]
	if *slot == nil || (*slot).address != at {
		*slot = p.shadows.find(at)
	}
	p.lastPage = *slot
	return *slot
}

// taps is the three by three texels round a point, weighted by a quadratic B-spline.
// Each is compared with the receiver's own plane at that texel, not with the point,
// so a slanting surface does not shade itself.
type taps struct {
	x, y      int     // of the first
	u, v      float32 // where in the middle one the point is
	z, du, dv float32 // the receiver at the first, and its rise from one to the next
}

func (t *taps) set(u, v, z, du, dv float64) {
	x, y := int(u), int(v)
	u, v = u-float64(x), v-float64(y)
	t.x, t.y, t.u, t.v = x-1, y-1, float32(u), float32(v)
	t.z, t.du, t.dv = float32(z-(u+0.5)*du-(v+0.5)*dv), float32(du), float32(dv)
}

// nearer returns a bit for each texel, row by row, that is nearer to the sun than the receiver.
func (t *taps) nearer(depths *texels) (bits uint32) {
	z := t.z
	for j := range 3 {
		line := (*[3]float32)(depths[t.y+j][t.x:])
		bits |= (sign(line[0]-z) | sign(line[1]-z-t.du)<<1 | sign(line[2]-z-t.du-t.du)<<2) << (3 * j)
		z += t.dv
	}
	return bits
}

func sign(x float32) uint32 { return math.Float32bits(x) >> 31 }

func spline(t float32) (first, middle, last float32) {
	first, last = (1-t)*(1-t)*0.5, t*t*0.5
	return first, 1 - first - last, last
}

// shade returns the weight of the texels that are nearer.
func (t *taps) shade(depths *texels) float32 {
	switch bits := t.nearer(depths); bits {
	case 0:
		return 0
	case 1<<9 - 1:
		return 1
	default:
		a, b, c := spline(t.u)
		rows := [8]float32{0, a, b, a + b, c, a + c, b + c, 1}
		a, b, c = spline(t.v)
		return a*rows[bits&7] + b*rows[bits>>3&7] + c*rows[bits>>6&7]
	}
}

// tint is shade for casters that let some light through.
func (t *taps) tint(depths, opacity *texels) (sum float32) {
	var across, down [3]float32
	across[0], across[1], across[2] = spline(t.u)
	down[0], down[1], down[2] = spline(t.v)
	for n, bits := 0, t.nearer(depths); bits != 0; n, bits = n+1, bits>>1 {
		sum += float32(bits&1) * across[n%3] * down[n/3] * opacity[t.y+n/3][t.x+n%3]
	}
	return sum
}
