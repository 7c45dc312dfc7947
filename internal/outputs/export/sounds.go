package export

import (
	"slices"

	"github.com/lsd/lsd/internal/systems/audio"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// sounds writes a row for each voice that starts. Its gain is as the listener hears it, in the nearer ear.
func (j *job) sounds() error {
	chosen, err := j.selectedRows()
	if err != nil {
		return err
	}
	s := j.out
	tick, time, name, oid, gain := s.ints("tick"), s.ints("time_us"), s.texts("name"), s.texts("oid"), s.floats("gain")
	bank, err := audio.BankOf(j.header.Bundle, j.header.Schema)
	if err != nil || bank == nil {
		return err
	}
	var voices []audio.Voice
	warned := false
	return j.eachFrame(func(f *state.Frame) error {
		var crowded bool
		voices, crowded = bank.Voices(voices[:0], f)
		if crowded && !warned {
			j.warnings, warned = append(j.warnings, audio.CrowdedWarning(f.Tick)), true
		}
		for _, v := range voices {
			if _, found := slices.BinarySearch(chosen, v.Object); v.Age > 0 || !found && j.Object != "" {
				continue
			}
			object := ""
			if v.Object != scene.NoRow {
				object = f.Bundle.OID(v.Object)
			}
			tick.int(f.Tick)
			time.int(f.Micros())
			name.text(bank[v.Sound].Name)
			oid.textOrEmpty(object)
			gain.float(v.Gain())
			if err := s.endRow(); err != nil {
				return err
			}
		}
		return nil
	})
}
