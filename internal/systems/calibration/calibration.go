// Package calibration compares a run with measurements of the real thing.
//
// A measurement is one value at one time: an object's position, a joint's speed, a field of the
// world. Its error is the distance to the simulated value, or for a rotation the angle. The residual
// is the root mean square of the errors of the measurements that the run has reached.
//
// The system only reads the world, and keeps its sums in unhashed fields. So it changes no hash, and
// a restore or a reset takes the residual back with everything else.
package calibration

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Name is the system's name, and the role of its members.
const Name = "calibration"

// Edition is the edition that introduced the system.
const Edition = 2

const (
	portName    = "measurements"
	totalsField = "totals"
	// largestError keeps the sum of squares finite when a simulation has blown up.
	largestError = 1e100
)

// row holds the columns that say when and of what a row was measured. Any other column is measured.
type row struct {
	Time   scene.Seconds        `lsd:"time,order,required" since:"timestamp" min:"0" unit:"s"`
	Object scene.Opt[scene.Row] `lsd:"oid" alias:"object" param:"object"`
	Joint  string               `lsd:"joint"`
}

type params struct {
	Object scene.Opt[scene.Row] `lsd:"object" label:"Object of the rows that name none"`
	Weight float64              `lsd:"weight" default:"1" min:"0" max:"1e12" label:"Factor on each error"`
}

// totals are the sums over the measurements that have been compared so far.
type totals struct {
	Squares float64 // of the errors
	Values  int64   // how many measurements there were
	Numbers int64   // how many numbers they had: three for a position or a rotation
	Play    int64   // the play tick at which the system last ran
}

// Record is what a fit needs to know of one run.
type Record struct {
	// Errors holds the simulated minus the measured numbers, weighted, in the order of time.
	Errors []float64
	// Spread is the widest range of any measured column, weighted. It says what counts as a small error.
	Spread float64
	// LastTick is the play tick at which the last measurement is compared.
	LastTick int64
}

type system struct {
	measurements []measurement // in the order of time
	totals       runtime.Value[totals]
	// earlier holds this tick's simulated numbers for the measurements that fall before the next tick.
	earlier runtime.Table[float64]
	record  *Record // nil except in a fit

	simulated, errors []float64 // scratch space
}

// System returns version 1.
func System() runtime.System { return Recording(nil) }

// Recording returns the system for one trial of a fit. It fills in record as its one world plays.
func Recording(record *Record) runtime.System {
	port, settings := scene.Table[row](portName).WithOtherColumns(), scene.Params[params]()
	return runtime.System{
		Name: Name, Version: 1, Rank: runtime.RankCalibration, Ports: []scene.Port{port}, Params: settings,
		Description: "compares the run with measurements",
		Load: func(l *runtime.Loader) error {
			hidden := runtime.Tags(`lsd:",hidden"`)
			s := &system{
				totals:  runtime.PerWorld(l, totalsField, totals{}, runtime.Unhashed(), hidden),
				earlier: runtime.NewTable[float64](l, "earlier", runtime.Unhashed(), hidden),
				record:  record,
			}
			l.Prepare(func() error { return s.prepare(l, port, settings) })
			l.OnLast(runtime.Start, s.step)
			l.OnLast(runtime.After, s.step)
			return nil
		},
	}
}

func (s *system) prepare(l *runtime.Loader, port scene.TablePort[row], settings scene.Parameters[params]) error {
	for _, m := range l.Members() {
		rows, rowsErr := port.Rows(m)
		p, paramsErr := settings.Of(m)
		if err := cmp.Or(rowsErr, paramsErr); err != nil {
			return err
		}
		log, err := newLogReader(l, m, p.Weight)
		if err != nil {
			return err
		}
		s.measurements = append(s.measurements, log.measurements(rows)...)
		if s.record != nil {
			s.record.Spread = max(s.record.Spread, log.spread())
		}
	}
	slices.SortStableFunc(s.measurements, func(a, b measurement) int { return cmp.Compare(a.ticks, b.ticks) })
	if s.record != nil && len(s.measurements) > 0 {
		s.record.LastTick = int64(min(math.Ceil(s.measurements[len(s.measurements)-1].ticks), scene.MaxTicks))
	}
	return nil
}

// step compares the measurements after the last tick, up to and including this one.
func (s *system) step(t *runtime.Tick) error {
	now := float64(t.Play)
	next := sort.Search(len(s.measurements), func(i int) bool { return s.measurements[i].ticks > now-1 })
	sums := s.totals.Write(t)
	earlier := s.earlier.Read()
	if sums.Play != t.Play-1 { // the system was paused, so those numbers are not of the tick before
		earlier = nil
	}
	sums.Play = t.Play
	for ; next < len(s.measurements) && s.measurements[next].ticks <= now; next++ {
		m := &s.measurements[next]
		if err := s.read(m); err != nil {
			return err
		}
		if m.ticks < now {
			if len(earlier) < len(s.simulated) {
				continue
			}
			m.probe.interpolate(s.simulated, earlier, m.ticks-(now-1))
			earlier = earlier[len(s.simulated):]
		}
		s.errors = m.appendErrors(s.errors[:0], s.simulated)
		s.add(sums, s.errors)
	}
	s.earlier.Resize(t, 0)
	for ; next < len(s.measurements) && s.measurements[next].ticks < now+1; next++ {
		if err := s.read(&s.measurements[next]); err != nil {
			return err
		}
		for _, x := range s.simulated {
			s.earlier.Append(t, x)
		}
	}
	return nil
}

// read puts the present value of what m measures in s.simulated.
func (s *system) read(m *measurement) (err error) {
	s.simulated, err = m.probe.appendSimulated(s.simulated[:0])
	return err
}

// add adds the errors of one measurement to the sums.
func (s *system) add(sums *totals, errors []float64) {
	for _, e := range errors {
		sums.Squares += float64(e * e)
	}
	if s.record != nil { // a reset takes sums.Numbers back, and the record with it
		s.record.Errors = append(s.record.Errors[:min(sums.Numbers, int64(len(s.record.Errors)))], errors...)
	}
	sums.Values++
	sums.Numbers += int64(len(errors))
}

// Plays reports whether this system plays in a world, and not a user's own of the same name.
func Plays(registry runtime.Registry, w *runtime.World) bool {
	s, found := registry.Find(Name, 0)
	return found && s.Builtin() && slices.ContainsFunc(w.Bundle().Members, isOurs)
}

func isOurs(m *scene.Member) bool { return m.Role == Name && m.Table(portName) != nil }

// Residual returns the root mean square error of the measurements that a world has reached. It
// returns nil if there are none.
func Residual(registry runtime.Registry, w *runtime.World) *float64 {
	if !Plays(registry, w) {
		return nil
	}
	sums, err := state.Read[totals](w.Frame(), Name, totalsField)
	if err != nil || len(sums) != 1 || sums[0].Values == 0 {
		return nil
	}
	return new(math.Sqrt(sums[0].Squares / float64(sums[0].Values)))
}
