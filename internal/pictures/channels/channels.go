// Package channels handles the outputs of a picture: colour, depth and segmentation. It parses
// the options that choose them, and encodes each as a NumPy array or as an image.
//
// An array holds the exact values. An image of depth or segmentation is only a visualisation.
package channels

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/render"
	"github.com/lsd/lsd/pkg/scene"
)

// AOV (arbitrary output variable) is one output of a picture.
type AOV struct {
	Name   string
	Output render.Outputs
	DType  string // the NumPy dtype
}

func all() []AOV {
	return []AOV{{"color", render.Color, "|u1"}, {"depth", render.Depth, "<f4"}, {"segmentation", render.Segmentation, "<i4"}}
}

// Names returns the names that [Named] accepts.
func Names() (names []string) {
	for _, a := range all() {
		names = append(names, a.Name)
	}
	return names
}

// Named returns an output by its name.
func Named(name string) (AOV, error) {
	if i := slices.Index(Names(), name); i >= 0 {
		return all()[i], nil
	}
	err := fault.New(fault.Usage, "aov: there is no output %q", name)
	if meant, ok := map[string]string{"rgb": "color", "z": "depth", "seg": "segmentation", "mask": "segmentation"}[strings.ToLower(name)]; ok {
		return AOV{}, err.Hintf("did you mean %q?", meant)
	}
	return AOV{}, err.Suggest(name, Names())
}

// Objects returns the name for each ID in a segmentation: the objects, and then the keyed tables, as in "units/*".
func Objects(b *scene.Bundle) []string {
	names := make([]string, b.Len())
	for row := range names {
		names[row] = b.Ref(scene.Row(row))
	}
	for _, m := range b.Members {
		for _, table := range appearance.EntityTables(m) {
			names = append(names, table+"/*")
		}
	}
	return names
}

// ParseSize reads WxH, and checks it against the renderer's limit.
func ParseSize(text string) (width, height int, err error) {
	var sides [2]int
	w, h, _ := strings.Cut(strings.ToLower(text), "x")
	for i, side := range []string{w, h} {
		if strings.Trim(side, "0123456789") != "" || strings.Trim(side, "0") == "" {
			return 0, 0, fault.New(fault.Usage, "size: expected a width and a height in pixels, from 1, found %q", text).Hintf("write it as in 640x480")
		}
		sides[i], _ = strconv.Atoi(side) // too many digits give the largest int, which is past the limit
	}
	return sides[0], sides[1], render.Shot{Width: sides[0], Height: sides[1]}.Check()
}

// Shape returns the dimensions of the output's array, rows first.
func (a AOV) Shape(width, height int) []int {
	if a.Output == render.Color {
		return []int{height, width, 3}
	}
	return []int{height, width}
}

// Bytes returns the output's array, in C order.
func (a AOV) Bytes(p *render.Picture) []byte {
	b := make([]byte, 0, 4*p.Width*p.Height)
	switch a.Output {
	case render.Color:
		for pixel := range slices.Chunk(p.Color.Pix, 4) {
			b = append(b, pixel[0], pixel[1], pixel[2])
		}
	case render.Depth:
		for _, depth := range p.Depth {
			b = binary.LittleEndian.AppendUint32(b, math.Float32bits(depth))
		}
	case render.Segmentation:
		for _, row := range p.Segmentation {
			b = binary.LittleEndian.AppendUint32(b, uint32(row))
		}
	}
	return b
}

// WriteHeader writes the header of a version 1.0 .npy file, for an array of two or more dimensions.
func (a AOV) WriteHeader(w io.Writer, shape []int) error {
	const magic, alignment = "\x93NUMPY\x01\x00", 64
	sizes := make([]string, len(shape))
	for i, n := range shape {
		sizes[i] = strconv.Itoa(n)
	}
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", a.DType, strings.Join(sizes, ", "))
	text += strings.Repeat(" ", alignment-1-(len(magic)+2+len(text))%alignment) + "\n"
	_, err := w.Write(append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(text))), text...))
	return err
}

// WriteNPY writes one picture's output as a .npy file.
func (a AOV) WriteNPY(w io.Writer, p *render.Picture) error {
	if err := a.WriteHeader(w, a.Shape(p.Width, p.Height)); err != nil {
		return err
	}
	_, err := w.Write(a.Bytes(p))
	return err
}
