package ui

import (
	"unsafe"

	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/state"
)

// Place is where one part of a readout is stored, as a float64 that is 0 outside the readout's window.
type Place struct {
	Name   string // of the readout, followed by .x and so on if it has parts
	Field  int    // in the schema
	Offset int    // in the field's bytes
}

// Places lists the parts of the readouts of a world's frame, for code that reads them at every tick. A
// readout that is outside its window has no type, and counts as a number.
func Places(f *state.Frame) (places []Place) {
	for n := 0; ; n++ {
		field, found := f.Schema.Index(name, fieldName(n))
		rows, err := state.Read[fieldValue](f, name, fieldName(n))
		if !found || err != nil {
			return places
		}
		reading := Reading{Type: expr.Type(rows[0].Type)}
		for k := range reading.Type.Width() {
			p := Place{Name: f.Schema.Fields[field].Info.Label, Field: field, Offset: int(unsafe.Offsetof(rows[0].Bits)) + 8*k}
			if part := reading.Part(k); part != "" {
				p.Name += "." + part
			}
			places = append(places, p)
		}
	}
}
