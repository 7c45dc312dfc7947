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
type census map[rgb]int

// palette is up to 255 colours after a transparent one, and which stands for each of a census.
type palette struct {
	colors color.Palette
	index  map[rgb]uint8
}

type swatch struct {
	rgb
	weight float64
}

func (s swatch) point() geom.Vec3 {
	return geom.Vec3{X: float64(s.rgb[0]), Y: float64(s.rgb[1]), Z: float64(s.rgb[2])}
}

// box is some swatches that share a colour of the palette.
type box struct {
	swatches []swatch
	mean     geom.Vec3
	spread   [3]float64 // the weighted squares of their distance from it, by channel
}

func boxOf(swatches []swatch) box {
	b, total := box{swatches: swatches}, 0.0
	for _, s := range swatches {
		b.mean, total = b.mean.AddScaled(s.point(), s.weight), total+s.weight
	}
	b.mean = b.mean.Scale(1 / total)
	for _, s := range swatches {
		for k, mean := range [3]float64{b.mean.X, b.mean.Y, b.mean.Z} {
			off := float64(s.rgb[k]) - mean
			b.spread[k] += s.weight * off * off
		}
	}
	return b
}

func (b box) loss() float64 {
	if len(b.swatches) == 1 {
		return 0
	}
	return b.spread[0] + b.spread[1] + b.spread[2]
}

// palette cuts the box that loses most in two, at its mean, until there are enough.
// A colour weighs less than its count, or a floor would take all from a small object.
func (c census) palette() palette {
	var swatches []swatch
	for _, color := range slices.SortedFunc(maps.Keys(c), func(a, b rgb) int { return slices.Compare(a[:], b[:]) }) {
		count := float64(c[color])
		swatches = append(swatches, swatch{color, math.Sqrt(count * math.Sqrt(count))})
	}
	boxes := []box{boxOf(swatches)}
	for len(boxes) < min(255, len(swatches)) {
		slices.SortStableFunc(boxes, func(a, b box) int { return cmp.Compare(b.loss(), a.loss()) })
		b := boxes[0]
		k := slices.Index(b.spread[:], slices.Max(b.spread[:]))
		slices.SortStableFunc(b.swatches, func(s, t swatch) int { return cmp.Compare(s.rgb[k], t.rgb[k]) })
		mean := [3]float64{b.mean.X, b.mean.Y, b.mean.Z}[k]
		cut := min(max(slices.IndexFunc(b.swatches, func(s swatch) bool { return float64(s.rgb[k]) > mean }), 1), len(b.swatches)-1)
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
