package ui

import (
	"encoding/binary"
	"math"

	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Reading is one readout at one tick.
type Reading struct {
	Name   string
	Object scene.Row // or scene.NoRow
	Type   expr.Type
	Parts  expr.Value
}

// Read returns a frame's readouts in the order that they were authored. It leaves out those outside their windows.
func Read(f *state.Frame) (readings []Reading) {
	for n := 0; ; n++ {
		i, found := f.Schema.Index(name, fieldName(n))
		if !found {
			return readings
		}
		rows, err := state.Read[fieldValue](f, name, fieldName(n))
		if err != nil || len(rows) != 1 {
			continue
		}
		s := rows[0]
		if s.Type == 0 || s.Type > uint32(expr.Color) || s.Object < scene.NoRow || int(s.Object) >= f.Bundle.Len() {
			continue
		}
		r := Reading{Name: f.Schema.Fields[i].Info.Label, Object: s.Object, Type: expr.Type(s.Type)}
		for k, bits := range s.Bits {
			r.Parts[k] = math.Float64frombits(bits)
		}
		readings = append(readings, r)
	}
}

// Value converts the reading to a [state.Value], so that it prints and marshals like a row of a field.
func (r Reading) Value() (v state.Value) {
	if r.Type == expr.Bool {
		v = state.Value{Layout: ecs.Layout{{Kind: ecs.Bool}}, Bytes: []byte{0}}
		if r.Parts[0] != 0 {
			v.Bytes[0] = 1
		}
		return v
	}
	for k := range r.Type.Width() {
		v.Layout = append(v.Layout, ecs.Part{Name: r.Part(k), Kind: ecs.Float64})
		v.Bytes = binary.LittleEndian.AppendUint64(v.Bytes, math.Float64bits(r.Parts[k]))
	}
	return v
}

// Part returns the letter of the k-th part, or "" for a number or a bool.
func (r Reading) Part(k int) string {
	if letters := r.Type.Parts(); letters != "" {
		return letters[k : k+1]
	}
	return ""
}
