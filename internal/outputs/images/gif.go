package images

import (
	"crypto/subtle"
	"image"
	"image/gif"

	"github.com/klauspost/compress/s2"

	"github.com/lsd/lsd/internal/pictures/channels"
	"github.com/lsd/lsd/pkg/render"
	"github.com/lsd/lsd/pkg/scene"
)

// MaxGIFPixels is of all a GIF's pictures, which are in memory until the last gives
// the palette. It is nearly a minute of 640 by 480.
const MaxGIFPixels = 1 << 29

const (
	gifRate    = 30 // pictures a second at most, where no --every is given
	leastDelay = 2  // hundredths of a second; browsers show a shorter one as ten
)

// animation is a GIF with one palette for all its pictures and no dither, so what
// does not move does not change. Each picture holds only the pixels that do.
type animation struct {
	single
	painter *channels.Painter
	rate    scene.Rate

	last    *image.RGBA
	changes [][]byte // of each picture: its bytes XOR those of the one before, compressed
	ticks   []int64
	census  census
}

func (a *animation) add(p *render.Picture) error {
	img := a.painter.Image(p)
	if a.last == nil {
		a.last, a.census = image.NewRGBA(img.Rect), census{}
	}
	change := make([]byte, len(img.Pix))
	subtle.XORBytes(change, img.Pix, a.last.Pix)
	for i := 0; i < len(change); i += 4 {
		if [4]byte(change[i:]) != [4]byte{} {
			a.census[rgb(img.Pix[i:])]++
		}
	}
	a.last, a.ticks = img, append(a.ticks, p.Tick)
	a.changes = append(a.changes, append([]byte(nil), s2.Encode(nil, change)...)) // without the room that Encode took
	return nil
}

func (a *animation) close() error {
	bounds, palette := a.last.Rect, a.census.palette()
	out := &gif.GIF{Config: image.Config{ColorModel: palette.colors, Width: bounds.Dx(), Height: bounds.Dy()}, Delay: a.delays()}
	pixels, change, shown := make([]byte, len(a.last.Pix)), make([]byte, len(a.last.Pix)), make([]uint8, len(a.last.Pix)/4)
	for i, packed := range a.changes {
		if _, err := s2.Decode(change, packed); err != nil {
			return err
		}
		subtle.XORBytes(pixels, pixels, change)
		frame, changed := image.NewPaletted(bounds, palette.colors), image.Rectangle{}
		for at := range shown {
			if [4]byte(change[4*at:]) == [4]byte{} {
				continue
			}
			if index := palette.index[rgb(pixels[4*at:])]; index != shown[at] {
				x, y := at%bounds.Dx(), at/bounds.Dx()
				shown[at], frame.Pix[at], changed = index, index, changed.Union(image.Rect(x, y, x+1, y+1))
			}
		}
		out.Image, out.Disposal, a.changes[i] = append(out.Image, cropped(frame, changed)), append(out.Disposal, gif.DisposalNone), nil
	}
	if err := gif.EncodeAll(a.file, out); err != nil {
		return err
	}
	return a.single.close()
}

// cropped returns a copy of a part, or of one pixel if that is empty.
func cropped(whole *image.Paletted, part image.Rectangle) *image.Paletted {
	if part.Empty() {
		part = image.Rect(0, 0, 1, 1)
	}
	img := image.NewPaletted(part, whole.Palette)
	for y := part.Min.Y; y < part.Max.Y; y++ {
		copy(img.Pix[img.PixOffset(part.Min.X, y):][:part.Dx()], whole.Pix[whole.PixOffset(part.Min.X, y):])
	}
	return img
}

// delays rounds the time of each picture, not each wait, so that the whole keeps real time.
func (a *animation) delays() []int {
	const longest = 1<<16 - 1
	hundredths := func(tick int64) int64 { return (a.rate.Micros(tick-a.ticks[0]) + 5000) / 10000 }
	delays := make([]int, len(a.ticks))
	for i := 1; i < len(delays); i++ {
		delays[i-1] = int(min(max(hundredths(a.ticks[i])-hundredths(a.ticks[i-1]), leastDelay), longest))
		delays[i] = delays[i-1]
	}
	return delays
}
