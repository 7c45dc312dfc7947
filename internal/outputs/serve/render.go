package serve

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/lsd/lsd/internal/pictures/channels"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/render"
)

// renderKeys holds the keys of a render request.
type renderKeys struct {
	AOV    names            `json:"aov"`
	Camera *channels.Choice `json:"camera"`
	Size   *size            `json:"size"`
	Format string           `json:"format"`
}

func (p *renderKeys) given() bool {
	return p.AOV != nil || p.Camera != nil || p.Size != nil || p.Format != ""
}

// size is "WxH" or [W, H].
type size struct{ width, height int }

func (s *size) UnmarshalJSON(text []byte) (err error) {
	var dimensions string
	var sides []json.Number
	if json.Unmarshal(text, &sides) == nil && len(sides) == 2 {
		dimensions = string(sides[0] + "x" + sides[1])
	} else if json.Unmarshal(text, &dimensions) != nil {
		dimensions = string(text)
	}
	s.width, s.height, err = channels.ParseSize(dimensions)
	return err
}

// applyDefaults fills in the keys that were left out, and validates the others.
func (p *renderKeys) applyDefaults() error {
	formats := []string{"raw", "png", "npy"}
	p.AOV, p.Format = orElse(p.AOV, "color"), cmp.Or(p.Format, "raw")
	p.Camera, p.Size = cmp.Or(p.Camera, &channels.Choice{}), cmp.Or(p.Size, &size{render.DefaultWidth, render.DefaultHeight})
	if !slices.Contains(formats, p.Format) {
		return fault.New(fault.Usage, "there is no format %q", p.Format).Suggest(p.Format, formats)
	}
	if len(p.AOV) == 0 {
		return fault.New(fault.Usage, "aov: the list is empty").Hintf("name color, depth or segmentation")
	}
	for _, name := range p.AOV {
		if _, err := channels.Named(name); err != nil {
			return err
		}
	}
	return nil
}

// limitPixels rejects the render requests of a line that would take its reply past [MaxReplyPixels].
func limitPixels(calls []call) {
	left := MaxReplyPixels
	for i := range calls {
		c := &calls[i]
		if c.reply != nil || c.Op != "render" {
			continue
		}
		if pixels := len(c.AOV) * c.Size.width * c.Size.height; pixels <= left {
			left -= pixels
		} else {
			c.reply = errorReply(fault.New(fault.Limit, "the images of one line would have more than %d pixels", MaxReplyPixels).Hintf("ask for smaller ones, or for fewer on a line"))
		}
	}
}

type image struct {
	Format string `json:"format"`
	DType  string `json:"dtype,omitempty"`
	Shape  []int  `json:"shape"`
	Data   []byte `json:"data"` // in base64
}

// render draws the world. The renderer is updated only here, so the steps between two renders cost it nothing.
func (e *env) render(p *renderKeys, rep *reply) error {
	renderer, err := e.variant.renderer()
	if err != nil {
		return err
	}
	frame := e.world.Frame()
	name, camera, err := p.Camera.In(frame)
	if err != nil {
		return err
	}
	shot := render.Shot{Camera: camera, Width: p.Size.width, Height: p.Size.height}
	outputs := make([]channels.AOV, len(p.AOV))
	for i, name := range p.AOV {
		outputs[i], _ = channels.Named(name) // applyDefaults has validated it
		shot.Outputs |= outputs[i].Output
	}
	slot := e.number
	if e.variant != e.session.base { // the renderer is this world's alone
		slot = 0
	}
	renderEnv := renderer.Env(slot)
	if err := cmp.Or(renderEnv.Update(frame), renderEnv.Commit(shot)); err != nil {
		return err
	}
	picture := renderEnv.Read()
	rep.Camera, rep.Images = channels.Describe(name, picture.Camera), map[string]image{}
	for _, a := range outputs {
		rep.Images[a.Name], err = imageOf(a, picture, p.Format)
		if err != nil {
			return err
		}
	}
	return nil
}

func imageOf(a channels.AOV, p *render.Picture, format string) (_ image, err error) {
	img := image{Format: format, DType: a.DType, Shape: a.Shape(p.Width, p.Height)}
	var data bytes.Buffer
	switch format {
	case "png":
		img.DType, img.Shape = "", []int{p.Height, p.Width, 3}
		err = (&channels.Visualiser{AOV: a}).WritePNG(&data, p)
	case "npy":
		err = a.WriteNPY(&data, p)
	default:
		data = *bytes.NewBuffer(a.Bytes(p))
	}
	img.Data = data.Bytes()
	return img, err
}
