package recording

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Header completes a header with a world's schema and bundle, and with the defaults of its scene.
func Header(w *runtime.World, h trace.Header) trace.Header {
	h.Schema, h.Bundle, h.FirstTick = w.Schema(), w.Bundle(), 0
	if h.Bundle.HasProgram() { // nobody else could play the trace to see its state
		h.Detail = cmp.Or(h.Detail, trace.Frames)
	}
	if compare := h.Bundle.Compare; compare.IsSet() {
		h.Detail = cmp.Or(h.Detail, trace.Frames)
		h.CheckpointEvery = cmp.Or(h.CheckpointEvery, compare.Resync)
	}
	if tables := UnframedTolerantTables(h.Schema, h.Bundle.Compare); tables != nil && h.Detail == trace.Frames {
		framed := *h.Schema
		framed.Fields = slices.Clone(framed.Fields)
		for _, i := range tables {
			framed.Fields[i].EveryFrame = true
		}
		h.Schema = &framed
	}
	return h
}

// UnframedTolerantTables returns the tables that have a tolerance and are not in every frame. Their
// marks say nothing about a tolerance, so they could be compared only at checkpoints.
func UnframedTolerantTables(s *state.Schema, compare scene.Compare) (tables []int) {
	for i := range s.Fields {
		f := &s.Fields[i]
		tolerant := func(c fieldview.Column) bool {
			_, given := fieldview.Tolerance(f, c, compare)
			return given
		}
		if !f.Framed() && slices.ContainsFunc(fieldview.Columns(f), tolerant) {
			tables = append(tables, i)
		}
	}
	return tables
}
