package export

import (
	"cmp"
	"encoding/json"

	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/state"
)

// joints writes each joint's readings at each tick. Version 1 of physics has only the first three.
func (j *job) joints() error {
	names, err := joint.Names(j.header.Bundle)
	if err != nil {
		return err
	}
	s := j.out
	tick, time, name, values := s.ints("tick"), s.ints("time_us"), s.texts("name"), s.floatColumns("position", "speed", "force")
	_, hasExtras := j.header.Schema.Index(physics.System, joint.ExtraField)
	var extraValues []*column
	var enabledColumn *column
	if hasExtras {
		extraValues, enabledColumn = s.floatColumns("motor_force", "twist"), s.bools("enabled")
	}
	if names == nil {
		return nil
	}
	if i, found := j.header.Schema.Index(physics.System, joint.Field); found && !j.header.Schema.Fields[i].Framed() {
		j.unframed = append(j.unframed, &j.header.Schema.Fields[i])
	}
	return j.eachFrame(func(f *state.Frame) error {
		readings, err := jointRows[joint.Reading](f, joint.Field, len(names))
		if err != nil {
			return err
		}
		var extras []joint.ExtraReading
		var enabled []bool
		if hasExtras {
			var extrasErr error
			extras, extrasErr = jointRows[joint.ExtraReading](f, joint.ExtraField, len(names))
			enabled, err = jointRows[bool](f, joint.EnabledField, len(names))
			if extrasErr != nil || err != nil {
				return cmp.Or(extrasErr, err)
			}
		}
		for i, r := range readings {
			tick.int(f.Tick)
			time.int(f.Micros())
			name.text(names[i])
			putFloats(values, r.Position, r.Speed, r.Force)
			if hasExtras {
				putFloats(extraValues, extras[i].MotorForce, extras[i].Twist)
				enabledColumn.bool(enabled[i])
			}
			if err := s.endRow(); err != nil {
				return err
			}
		}
		return nil
	})
}

// jointRows reads one of physics' tables that have a row for each joint.
func jointRows[T any](f *state.Frame, field string, joints int) ([]T, error) {
	rows, err := state.Read[T](f, physics.System, field)
	if err == nil && len(rows) != joints {
		return nil, fault.New(fault.Trace, "tick %d has %d joints, and the scene has %d", f.Tick, len(rows), joints).Hintf("`lsd replay` checks the trace")
	}
	return rows, err
}

// eventData returns an event's data as JSON. A joint that broke is given by its name, from names.
func eventData(e state.Event, names []string) ([]byte, error) {
	if e.System != physics.System || e.Name != physics.JointBreak || len(e.Data.Layout) != 2 {
		return e.Data.MarshalJSON()
	}
	row := e.Data.Float(0)
	if !(row >= 0 && row < float64(len(names))) {
		return e.Data.MarshalJSON()
	}
	return json.Marshal(struct {
		Joint string  `json:"joint"`
		Force float64 `json:"force"`
	}{names[int(row)], e.Data.Float(1)})
}
