package runtime

import (
	"slices"
	"unsafe"

	"github.com/lsd/lsd/pkg/ecs"
)

// Bytes returns the field's rows, one after another, for reading only.
func (r RawField) Bytes() []byte { return r.f.column.Bytes() }

// Floats returns the field's values as a flat slice, row after row, for reading only. It returns
// nil unless every part is a float64. A per-object field is never reallocated, so its slice may be
// kept.
func (r RawField) Floats() []float64 {
	data := r.f.column.Bytes()
	if len(data) == 0 || slices.ContainsFunc(r.f.Layout, func(p ecs.Part) bool { return p.Kind != ecs.Float64 }) {
		return nil
	}
	return unsafe.Slice((*float64)(unsafe.Pointer(&data[0])), len(data)/8)
}
