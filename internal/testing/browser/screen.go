package browser

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

// Screen is a screenshot of the viewport.
type Screen struct {
	t     *testing.T
	image image.Image
}

func (b Tab) screenshot() []byte {
	b.T.Helper()
	b.Settle()
	var shot struct{ Data []byte }
	b.call("browsingContext.captureScreenshot", object{"context": b.context}, &shot)
	return shot.Data
}

// Screen takes a screenshot.
func (b Tab) Screen() Screen {
	b.T.Helper()
	picture, err := png.Decode(bytes.NewReader(b.screenshot()))
	check(b.T, err)
	return Screen{b.T, picture}
}

// Keep saves a screenshot for a person to look at, if $LSD_SCREENSHOTS names a folder.
func (b Tab) Keep(name string) {
	b.T.Helper()
	if folder := os.Getenv("LSD_SCREENSHOTS"); folder != "" {
		check(b.T, os.WriteFile(filepath.Join(folder, name+"-"+string(b.Kind)+".png"), b.screenshot(), 0o600))
	}
}

// RGB is a colour, from 0 to 255 in each channel.
type RGB [3]int

// Near reports whether two colours differ by at most so much in each channel.
func (c RGB) Near(d RGB, within int) bool {
	return max(c[0]-d[0], d[0]-c[0], c[1]-d[1], d[1]-c[1], c[2]-d[2], d[2]-c[2]) <= within
}

// Pixel returns the colour at a point.
func (s Screen) Pixel(p Point) RGB {
	c := color.RGBAModel.Convert(s.image.At(int(p.X), int(p.Y))).(color.RGBA)
	return RGB{int(c.R), int(c.G), int(c.B)}
}

// ExpectColor fails the test unless a point has a colour, give or take rounding.
func (s Screen) ExpectColor(what string, p Point, want RGB) {
	s.t.Helper()
	if got := s.Pixel(p); !got.Near(want, 3) {
		s.t.Errorf("%s, at %.0f, is %v, expected %v", what, p, got, want)
	}
}

// Find returns the number of pixels in a box that are close to a colour, and their centroid.
func (s Screen) Find(in Box, want RGB) (count int, middle Point) {
	for y := in.Y; y < in.Y+in.Height; y++ {
		for x := in.X; x < in.X+in.Width; x++ {
			if s.Pixel(Point{x, y}).Near(want, 24) {
				count, middle = count+1, Point{middle.X + x, middle.Y + y}
			}
		}
	}
	return count, Point{middle.X / float64(count), middle.Y / float64(count)}
}
