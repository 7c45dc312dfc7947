// Package timeline animates objects from a table of keyframes.
//
// The keys of one property of one object form a track. A track's value depends only on play time, so
// the system keeps no state. A seek therefore takes constant time, unless an expression (params.time)
// gives a member's time, or an enabled track flickers (see seek.go).
package timeline

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/systems/playhead"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

const portName = "timeline"

type row struct {
	Object        scene.Row              `lsd:"oid,order" param:"object"`
	Time          scene.Seconds          `lsd:"time,order,required" since:"timestamp" min:"-1e9" max:"1e9" unit:"s"`
	Position      scene.Opt[geom.Vec3]   `lsd:"position" parts:"x y z,tx ty tz" unit:"m"`
	Rotation      scene.Opt[geom.Quat]   `lsd:"rotation" alias:"orientation" parts:"qx qy qz qw"`
	Scale         scene.Opt[geom.Vec3]   `lsd:"scale,uniform"`
	Enabled       scene.Opt[bool]        `lsd:"enabled"`
	Color         scene.Opt[scene.Color] `lsd:"color" alias:"colour"`
	Interpolation interpolation          `lsd:"interpolation" default:"linear" choices:"linear step cubic"`
}

type params struct {
	Object scene.Opt[scene.Row] `lsd:"object" label:"Object of the keys that name none"`
	Loop   bool                 `lsd:"loop" label:"Start over at the last key"`
	Time   string               `lsd:"time" label:"Expression for the time that the tracks are at" unit:"s"`
}

// System returns version 1.
func System() runtime.System {
	port, settings := scene.Table[row](portName), scene.Params[params]()
	return runtime.System{
		Name: "timeline", Version: 1, Rank: runtime.RankFirst, Ports: []scene.Port{port}, Params: settings, Trajectories: true,
		Description: "poses objects from keys over time",
		Load: func(l *runtime.Loader) error {
			var sequences []*sequence
			for _, m := range l.Members() {
				rows, err := port.Rows(m)
				l.Fail(err)
				p, err := settings.Of(m)
				l.Fail(err)
				sequences = append(sequences, newSequence(l, m, rows, p))
			}
			load(l, sequences)
			return nil
		},
	}
}

// sequence is one member's keys, and the timing that its tracks share.
type sequence struct {
	member    *scene.Member
	rows      []row
	rate      scene.Rate
	window    scene.Interval
	period    float64 // in ticks; 0 unless it loops
	tolerance float64 // a microsecond, in ticks
	clock     *clock  // nil unless params.time is set
}

func newSequence(l *runtime.Loader, m *scene.Member, rows []row, p params) *sequence {
	rate := l.Bundle().Rate
	seq := &sequence{member: m, rows: rows, rate: rate, window: m.Window.Ticks(rate), tolerance: playhead.Tolerance(rate)}
	last := 0.0
	for _, key := range rows {
		last = max(last, rate.Ticks(key.Time))
	}
	if p.Time != "" {
		seq.clock = newClock(l, seq, p.Time)
	}
	if p.Loop && last > seq.tolerance {
		seq.period = last
	} else if seq.clock == nil {
		l.Lasts(min(seq.window.Start+int64(math.Ceil(last)), seq.window.End))
	}
	return seq
}

// elapsed returns the sequence's time at a play tick, in ticks, before it is wrapped for looping.
func (seq *sequence) elapsed(play int64) float64 {
	if seq.clock != nil {
		return seq.clock.ticks
	}
	return float64(play - seq.window.Start)
}

// local returns the sequence's time at a play tick, in ticks, wrapped if it loops.
func (seq *sequence) local(play int64) float64 {
	t := seq.elapsed(play)
	if seq.period == 0 {
		return t
	}
	return playhead.Wrap(t, seq.period, seq.rate)
}

func load(l *runtime.Loader, sequences []*sequence) {
	enabledTracks := tracksOf(l, sequences, "enabled", func(r row) scene.Opt[bool] { return r.Enabled }, nil)
	if !slices.ContainsFunc(sequences, func(seq *sequence) bool { return seq.clock != nil }) && !slices.ContainsFunc(enabledTracks.Rows(), flickers) {
		l.Pure()
	}
	enabledTracks.bind(runtime.Enabled(), nil)
	positions := tracksOf(l, sequences, "position", func(r row) scene.Opt[geom.Vec3] { return r.Position }, vectors()).bind(runtime.Position(), &enabledTracks)
	rotationTracks := tracksOf(l, sequences, "rotation", func(r row) scene.Opt[geom.Quat] { return r.Rotation }, rotations()).bind(runtime.Rotation(), &enabledTracks)
	tracksOf(l, sequences, "scale", func(r row) scene.Opt[geom.Vec3] { return r.Scale }, vectors()).bind(runtime.Scale(), &enabledTracks)
	tracksOf(l, sequences, "color", func(r row) scene.Opt[scene.Color] { return r.Color }, colors()).bind(runtime.Color(), &enabledTracks)
	offerJumps(l, positions, rotationTracks)
}
