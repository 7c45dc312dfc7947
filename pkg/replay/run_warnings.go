package replay

import (
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

// lateStartWarnings warns about inputs and windows that start after the run has ended.
func (r *Run) lateStartWarnings() (warnings []*fault.Error) {
	const hint = "raise the manifest's ticks or duration, or give --ticks or --duration"
	if tick, ok := firstLateInput(r.inputs, r.Ticks); ok {
		warnings = append(warnings, fault.New(fault.Scene, "the run ends at tick %d, so the inputs from tick %d on are never played", r.Ticks, tick).Hintf(hint))
	}
	b := r.World.Bundle()
	for _, m := range b.Members {
		if start := m.Window.Ticks(b.Rate).Start; start > r.Ticks {
			warnings = append(warnings, fault.New(fault.Scene, "the run ends at tick %d, before the window of %s starts at tick %d", r.Ticks, m.ID, start).Hintf(hint))
		}
	}
	return warnings
}

// firstLateInput returns the first tick whose input is never played by a run that ends at tick end.
// An action that returns to 0 exactly at the end does not count, because nothing is lost.
func firstLateInput(inputs inputSource, end int64) (int64, bool) {
	late := func(tick int64, in state.Input) bool {
		counts := func(s state.Sample) bool { return tick > end || s.Value != 0 }
		return tick >= end && (len(in.Commands) > 0 || slices.ContainsFunc(in.Samples, counts))
	}
	switch inputs := inputs.(type) {
	case script:
		for _, e := range inputs {
			if late(e.tick, e.input) {
				return e.tick, true
			}
		}
	case *traceInputs:
		if inputs.end() <= end {
			break
		}
		// Read errors are ignored, because damage past the end of the run does not affect it.
		for cursor, err := inputs.reader.From(end); err == nil && cursor.Next(); {
			if record := cursor.Record(); late(record.Tick, record.Input) {
				return record.Tick, true
			}
		}
	}
	return 0, false
}
