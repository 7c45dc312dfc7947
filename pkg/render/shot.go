package render

import (
	"image"

	"github.com/lsd/lsd/pkg/fault"
)

// The size of a picture, in pixels.
const (
	DefaultWidth  = 640
	DefaultHeight = 480
	MaxSide       = 8192 // at which each output takes 256 MiB
)

// Outputs is a set of the images that a picture can hold.
type Outputs uint32

// The outputs.
const (
	Color        Outputs = 1 << iota // [Picture.Color]
	Depth                            // [Picture.Depth]
	Segmentation                     // [Picture.Segmentation]
)

// Shot says what picture to draw. Any field may be left zero.
type Shot struct {
	Camera        Camera  // by default the [Framing] of the authored scene
	Width, Height int     // by default 640 by 480
	Outputs       Outputs // by default Color
}

// Check returns the error, if any, that [Env.Commit] would return for the shot.
func (s Shot) Check() error {
	_, err := s.withDefaults()
	return err
}

func (s Shot) withDefaults() (Shot, error) {
	if s.Width == 0 && s.Height == 0 {
		s.Width, s.Height = DefaultWidth, DefaultHeight
	}
	if s.Outputs == 0 {
		s.Outputs = Color
	}
	switch {
	case s.Width < 1 || s.Height < 1:
		return s, fault.New(fault.Usage, "expected a picture of at least 1x1 pixels, found %dx%d", s.Width, s.Height).Hintf("give both a width and a height")
	case s.Width > MaxSide || s.Height > MaxSide:
		return s, fault.New(fault.Limit, "a picture of %dx%d pixels is past the limit of %d a side", s.Width, s.Height, MaxSide).Hintf("ask for a smaller size")
	case s.Outputs > Color|Depth|Segmentation:
		return s, fault.New(fault.Usage, "there are no outputs %#b", s.Outputs).Hintf("join Color, Depth and Segmentation with |")
	case s.Camera == Camera{}:
		return s, nil
	}
	return s, s.Camera.check()
}

// Picture holds the outputs of a shot, and is read-only. Outputs that were not asked for are nil. Pixel (x, y)
// is counted from the top left, and is at index y*Width + x in Depth and Segmentation. Those two
// are sampled at the pixel's centre, and include every object that is not fully transparent.
type Picture struct {
	Tick          int64 // of the frame that it shows, or [Authored]
	Camera        Camera
	Width, Height int
	Color         *image.RGBA // sRGB, opaque
	Depth         []float32   // metres along the view axis; +Inf for no hit
	Segmentation  []int32     // the object's row; −1 for none; the number of objects plus n for a row of the nth keyed table
}
