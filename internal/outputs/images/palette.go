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

// histogram counts the pixels of each colour.
type histogram map[rgb]int

// palette is a transparent colour followed by up to 255 opaque ones. index maps each colour of a histogram to its nearest entry.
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

// box is a group of colours that will share one palette entry.
type box struct {
	colors   []weightedColor
	mean     geom.Vec3
	variance [3]float64 // by channel, the weighted sum of squared distances from the mean
}

func boxOf(colors []weightedColor) box {
	b, total := box{colors: colors}, 0.0
	for _, s := range colors {
		b.mean = b.mean.AddScaled(s.point(), s.weight)
		total += s.weight
	}
	b.mean = b.mean.Scale(1 / total)
	for _, s := range colors {
		for k, mean := range [3]float64{b.mean.X, b.mean.Y, b.mean.Z} {
			off := float64(s.rgb[k]) - mean
			b.variance[k] += s.weight * off * off
		}
	}
	return b
}

func (b box) squaredError() float64 {
	if len(b.colors) == 1 {
		return 0
	}
	return b.variance[0] + b.variance[1] + b.variance[2]
}

// palette quantises the colours with a variant of median cut. It repeatedly splits the box with the largest squared
// error, at the mean of the channel that varies most. A colour's weight is its count to the power of 3/4,
// because otherwise a large floor would take all the entries from a small object.
func (c histogram) palette() palette {
	var colors []weightedColor
	for _, color := range slices.SortedFunc(maps.Keys(c), func(a, b rgb) int { return slices.Compare(a[:], b[:]) }) {
		count := float64(c[color])
		colors = append(colors, weightedColor{color, math.Sqrt(count * math.Sqrt(count))})
	}
	boxes := []box{boxOf(colors)}
	for len(boxes) < min(255, len(colors)) {
		slices.SortStableFunc(boxes, func(a, b box) int { return cmp.Compare(b.squaredError(), a.squaredError()) })
		b := boxes[0]
		k := slices.Index(b.variance[:], slices.Max(b.variance[:]))
		slices.SortStableFunc(b.colors, func(s, t weightedColor) int { return cmp.Compare(s.rgb[k], t.rgb[k]) })
		mean := [3]float64{b.mean.X, b.mean.Y, b.mean.Z}[k]
		cut := min(max(slices.IndexFunc(b.colors, func(s weightedColor) bool { return float64(s.rgb[k]) > mean }), 1), len(b.colors)-1)
		boxes = append(boxes, boxOf(b.colors[cut:]))
		boxes[0] = boxOf(b.colors[:cut])
	}
	p := palette{color.Palette{color.RGBA{}}, make(map[rgb]uint8, len(colors))}
	for _, b := range boxes {
		p.colors = append(p.colors, color.RGBA{uint8(b.mean.X + 0.5), uint8(b.mean.Y + 0.5), uint8(b.mean.Z + 0.5), 0xff})
	}
	for _, s := range colors {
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
