// Package recording writes the trace of a world as it is stepped. It holds the recorder behind those
// of pkg/replay, and what that shares with pkg/rollback, so that the same run gives the same trace
// through either.
package recording

import (
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// maxParityBytes is the widest row that has parity. A field's parity is as large
// as one row, so for a wider one a trace would be much like one of frames.
const maxParityBytes = 4096

// KeepParity makes a world keep the parity that a trace stores, which is nil at the detail hashes.
// There is none for what the trace stores at every tick anyway, nor for a solver's own tables, whose
// rows are wide and never differ alone.
func KeepParity(w *runtime.World, detail trace.Detail) []state.Parity {
	if detail == trace.Hashes {
		return nil
	}
	return w.KeepParity(func(f *state.Field) bool {
		stored := detail == trace.Frames && f.Framed()
		solverTable := f.SolverMemory && f.Extent == state.Table
		return !stored && !solverTable && f.Layout.Size() <= maxParityBytes
	})
}

// CopyParity copies a tick's parity into the memory of an earlier copy, which may be nil.
func CopyParity(into, from []state.Parity) []state.Parity {
	into = slices.Grow(into[:0], len(from))[:len(from)]
	for i, p := range from {
		into[i] = state.Parity{XOR: append(into[i].XOR[:0], p.XOR...), Check: p.Check}
	}
	return into
}
