package export

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// joints writes each joint's position, speed and force at each tick.
func (j *job) joints() error {
	members := slices.DeleteFunc(slices.Clone(j.header.Bundle.Members), func(m *scene.Member) bool { return m.Role != physics.System })
	names, err := joint.Names(scene.Table[joint.Row]("joints"), members)
	if err != nil {
		return err
	}
	s := j.out
	tick, time, name, values := s.ints("tick"), s.ints("time_us"), s.texts("name"), s.floatColumns("position", "speed", "force")
	if names == nil {
		return nil
	}
	if i, found := j.header.Schema.Index(physics.System, joint.Field); found && !j.header.Schema.Fields[i].Framed() {
		j.unframed = append(j.unframed, &j.header.Schema.Fields[i])
	}
	return j.eachFrame(func(f *state.Frame) error {
		readings, err := state.Read[joint.Reading](f, physics.System, joint.Field)
		if err != nil {
			return err
		}
		if len(readings) != len(names) {
			return fault.New(fault.Trace, "tick %d has %d joints, and the scene has %d", f.Tick, len(readings), len(names)).Hintf("`lsd replay` checks the trace")
		}
		for i, r := range readings {
			tick.int(f.Tick)
			time.int(f.Micros())
			name.text(names[i])
			putFloats(values, r.Position, r.Speed, r.Force)
			if err := s.endRow(); err != nil {
				return err
			}
		}
		return nil
	})
}
