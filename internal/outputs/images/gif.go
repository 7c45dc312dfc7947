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

// MaxGIFPixels limits the total pixels of a GIF. Its pictures stay in memory until the end,
// when the palette can be computed. The limit is nearly a minute at 640 by 480.
const MaxGIFPixels = 1 << 29

const (
	gifRate  = 30 // the highest frame rate, in pictures a second, if --every is not given
	minDelay = 2  // hundredths of a second; browsers replace a shorter delay by ten
)

// gifWriter writes an animated GIF with one global palette and no dithering, so that static
// areas do not flicker. Each GIF frame holds only the pixels that changed.
type gifWriter struct {
	singleFile
	visualiser *channels.Visualiser
	rate       scene.Rate

	last      *image.RGBA
	deltas    [][]byte // for each picture, its bytes XOR the previous picture's, compressed
	ticks     []int64
	histogram histogram
}

func (w *gifWriter) add(p *render.Picture) error {
	img := w.visualiser.Image(p)
	if w.last == nil {
		w.last, w.histogram = image.NewRGBA(img.Rect), histogram{}
	}
	change := make([]byte, len(img.Pix))
	subtle.XORBytes(change, img.Pix, w.last.Pix)
	for i := 0; i < len(change); i += 4 {
		if [4]byte(change[i:]) != [4]byte{} {
			w.histogram[rgb(img.Pix[i:])]++
		}
	}
	w.last = img
	w.ticks = append(w.ticks, p.Tick)
	w.deltas = append(w.deltas, append([]byte(nil), s2.Encode(nil, change)...)) // copied to drop Encode's spare capacity
	return nil
}

func (w *gifWriter) close() error {
	bounds, palette := w.last.Rect, w.histogram.palette()
	out := &gif.GIF{Config: image.Config{ColorModel: palette.colors, Width: bounds.Dx(), Height: bounds.Dy()}, Delay: w.delays()}
	pixels, change, shown := make([]byte, len(w.last.Pix)), make([]byte, len(w.last.Pix)), make([]uint8, len(w.last.Pix)/4)
	for i, packed := range w.deltas {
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
				shown[at], frame.Pix[at] = index, index
				changed = changed.Union(image.Rect(x, y, x+1, y+1))
			}
		}
		out.Image = append(out.Image, cropped(frame, changed))
		out.Disposal = append(out.Disposal, gif.DisposalNone)
		w.deltas[i] = nil
	}
	if err := gif.EncodeAll(w.file, out); err != nil {
		return err
	}
	return w.singleFile.close()
}

// cropped returns a copy of a rectangle of an image, or of one pixel if the rectangle is empty.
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

// delays returns each frame's delay. It rounds the timestamps and not the delays, so that rounding errors do not accumulate.
func (w *gifWriter) delays() []int {
	const longest = 1<<16 - 1
	hundredths := func(tick int64) int64 { return (w.rate.Micros(tick-w.ticks[0]) + 5000) / 10000 }
	delays := make([]int, len(w.ticks))
	for i := 1; i < len(delays); i++ {
		delays[i-1] = int(min(max(hundredths(w.ticks[i])-hundredths(w.ticks[i-1]), minDelay), longest))
		delays[i] = delays[i-1]
	}
	return delays
}
