package raster

// taps is the three by three texels round a point, weighted by a quadratic B-spline.
// Each is compared with the receiver's own plane at that texel, not with the point,
// so a slanting surface does not shade itself and needs next to no bias.
type taps struct {
	x, y         int // of the first
	across, down [3]float32
	z, du, dv    float32 // the receiver at the first, and its rise from one to the next
}

func tapsAt(u, v, z, du, dv float64) taps {
	x, y := int(u), int(v)
	u, v = u-float64(x), v-float64(y)
	return taps{x - 1, y - 1, spline(float32(u)), spline(float32(v)), float32(z - (u+0.5)*du - (v+0.5)*dv), float32(du), float32(dv)}
}

func spline(t float32) [3]float32 {
	first, last := (1-t)*(1-t)/2, t*t/2
	return [3]float32{first, 1 - first - last, last}
}

// shade returns the weight of the texels that are nearer to the sun than the receiver.
func (t *taps) shade(depths *texels) (sum float32) {
	z := t.z
	for j, weight := range &t.down {
		line := (*[3]float32)(depths[t.y+j][t.x:])
		if line[0] < z {
			sum += weight * t.across[0]
		}
		if line[1] < z+t.du {
			sum += weight * t.across[1]
		}
		if line[2] < z+t.du+t.du {
			sum += weight * t.across[2]
		}
		z += t.dv
	}
	return sum
}

// tint is shade for casters that let some light through.
func (t *taps) tint(depths, opacity *texels) (sum float32) {
	for j, down := range &t.down {
		for i, across := range &t.across {
			if depths[t.y+j][t.x+i] < t.z+float32(i)*t.du+float32(j)*t.dv {
				sum += down * across * opacity[t.y+j][t.x+i]
			}
		}
	}
	return sum
}
