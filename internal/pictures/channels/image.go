package channels

import (
	"image"
	"image/png"
	"io"
	"math"

	"github.com/lsd/lsd/pkg/render"
)

// Visualiser turns one output of a series of pictures into images. The first picture with
// any depth fixes the grey scale for all of them, so that an animation does not flicker.
type Visualiser struct {
	AOV
	farInverse, nearInverse float32 // the range of 1/depth that the grey scale covers
}

// Image returns colour unchanged, depth as greys from white (near) to dark (far), and
// segmentation with a colour for each object. The last two are black where nothing is hit.
func (a *Visualiser) Image(p *render.Picture) *image.RGBA {
	if a.Output == render.Color {
		return p.Color
	}
	if a.Output == render.Depth && a.nearInverse == 0 {
		a.farInverse = math.MaxFloat32
		for _, depth := range p.Depth {
			if 1/depth > 0 {
				a.farInverse, a.nearInverse = min(a.farInverse, 1/depth), max(a.nearInverse, 1/depth)
			}
		}
		a.farInverse = min(a.farInverse, a.nearInverse/2) // otherwise a first picture of uniform depth would give an empty range
	}
	img := image.NewRGBA(image.Rect(0, 0, p.Width, p.Height))
	for i := range p.Width * p.Height {
		pixel := [4]uint8{3: 0xff}
		if a.Output == render.Depth {
			grey := a.grey(1 / p.Depth[i])
			pixel = [4]uint8{grey, grey, grey, 0xff}
		} else if row := p.Segmentation[i]; row >= 0 {
			// Multiplying by an odd number permutes the 21 bits used, and gives neighbouring rows very different colours.
			bits := uint32(row+1) * 0x13c6ef
			pixel = [4]uint8{bright(bits >> 14), bright(bits >> 7), bright(bits), 0xff}
		}
		copy(img.Pix[4*i:], pixel[:])
	}
	return img
}

func bright(bits uint32) uint8 { return uint8(60 + bits&0x7f*3/2) }

func (a *Visualiser) grey(inverse float32) uint8 {
	const darkest, horizon = 40, 10
	switch {
	case !(inverse > 0):
		return 0
	case inverse >= a.nearInverse:
		return 0xff
	case inverse <= a.farInverse:
		return horizon + uint8((darkest-horizon)*inverse/a.farInverse)
	}
	return darkest + uint8((0xff-darkest)*(inverse-a.farInverse)/(a.nearInverse-a.farInverse))
}

// WritePNG writes [Visualiser.Image] as a PNG.
func (a *Visualiser) WritePNG(w io.Writer, p *render.Picture) error { return png.Encode(w, a.Image(p)) }
