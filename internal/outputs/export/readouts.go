package export

import (
	"slices"

	"github.com/lsd/lsd/internal/systems/ui"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// readouts writes a row for each readout that is inside its window. A readout with several
// parts gets a row for each part. A bool is written as 0 or 1.
func (j *job) readouts() error {
	chosen, err := j.selectedRows()
	if err != nil {
		return err
	}
	s := j.out
	tick, time, name, member, oid, value := s.ints("tick"), s.ints("time_us"), s.texts("name"), s.texts("member"), s.texts("oid"), s.floats("value")
	if !slices.ContainsFunc(j.header.Schema.Systems, func(s state.System) bool { return s.Name == "ui" }) {
		return nil
	}
	return j.eachFrame(func(f *state.Frame) error {
		for _, r := range ui.Read(f) {
			if _, found := slices.BinarySearch(chosen, r.Object); !found && j.Object != "" {
				continue
			}
			var of, object string
			if r.Object != scene.NoRow {
				of, object = f.Bundle.MemberOf(r.Object).ID, f.Bundle.OID(r.Object)
			}
			for k := range r.Type.Width() {
				tick.int(f.Tick)
				time.int(f.Micros())
				if part := r.Part(k); part == "" {
					name.text(r.Name)
				} else {
					name.text(r.Name + "." + part)
				}
				member.textOrEmpty(of)
				oid.textOrEmpty(object)
				value.float(r.Parts[k])
				if err := s.endRow(); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
