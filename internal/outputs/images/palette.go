package images

import (
	"cmp"
	"image/color"
	"maps"
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/geom"
)

type rgb [3]uint8

// census counts the pixels of each colour.
type histogram map[rgb]int

// palette is up to 255 colours after a transparent one, and which stands for each of a census.
type palette struct {
	colors color.Palette
	index  map[rgb]uint8
}

type weightedColor struct {
	rgb
	weight float64
}

func (s weightedColor) point() geom.Vec3 {
	return geom.Vec3{X: float64(s.rgb[0]), Y: float64(s.rgb[1]), Z: float64(s.rgb[2])}
}

// box is some swatches that share a colour of the palette.
type box struct {
	swatches []weightedColor
	mean     geom.Vec3
	variance [3]float64 // the weighted squares of their distance from it, by channel
}

func boxOf(swatches []weightedColor) box {
	b, total := box{swatches: swatches}, 0.0
	for _, s := range swatches {
		b.mean, total = b.mean.AddScaled(s.point(), s.weight), total+s.weight
	}
	b.mean = b.mean.Scale(1 / total)
	for _, s := range swatches {
		for k, mean := range [3]float64{b.mean.X, b.mean.Y, b.mean.Z} {
			off := float64(s.rgb[k]) - mean
			b.variance[k] += s.weight * off * off
		}
	}
	return b
}

func (b box) squaredError() float64 {
	if len(b.swatches) == 1 {
		return 0
	}
	return b.variance[0] + b.variance[1] + b.variance[2]
}

// palette cuts the box that loses most in two, at its mean, until there are enough.
// A colour weighs less than its count, or a floor would take all from a small object.
func (c histogram) palette() palette {
	var swatches []weightedColor
	for _, color := range slices.SortedFunc(maps.Keys(c), func(a, b rgb) int { return slices.Compare(a[:], b[:]) }) {
		count := float64(c[color])
		swatches = append(swatches, weightedColor{color, math.Sqrt(count * math.Sqrt(count))})
	}
	boxes := []box{boxOf(swatches)}
	for len(boxes) < min(255, len(swatches)) {
		slices.SortStableFunc(boxes, func(a, b box) int { return cmp.Compare(b.squaredError(), a.squaredError()) })
		b := boxes[0]
		k := slices.Index(b.variance[:], slices.Max(b.variance[:]))
		slices.SortStableFunc(b.swatches, func(s, t weightedColor) int { return cmp.Compare(s.rgb[k], t.rgb[k]) })
		mean := [3]float64{b.mean.X, b.mean.Y, b.mean.Z}[k]
		cut := min(max(slices.IndexFunc(b.swatches, func(s weightedColor) bool { return float64(s.rgb[k]) > mean }), 1), len(b.swatches)-1)
		boxes = append(boxes, boxOf(b.swatches[cut:]))
		boxes[0] = boxOf(b.swatches[:cut])
	}
	p := palette{color.Palette{color.RGBA{}}, make(map[rgb]uint8, len(swatches))}
	for _, b := range boxes {
		p.colors = append(p.colors, color.RGBA{uint8(b.mean.X + 0.5), uint8(b.mean.Y + 0.5), uint8(b.mean.Z + 0.5), 0xff})
	}
	for _, s := range swatches {
		least, nearest, point := math.Inf(1), 0, s.point()
		for i := range boxes {
			if d := boxes[i].mean.Sub(point).LenSq(); d < least {
				least, nearest = d, i
			}
		}
		p.index[s.rgb] = uint8(nearest + 1)
	}
	return p
}
