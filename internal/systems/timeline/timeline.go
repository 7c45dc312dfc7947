// Package timeline poses objects from keys over time.
//
// Each property of each object is a track. A track is a function of play time
// alone, so the system keeps no state and seeks at once, unless an expression
// drives a member's clock.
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
			var reels []*reel
			for _, m := range l.Members() {
				rows, err := port.Rows(m)
				l.Fail(err)
				p, err := settings.Of(m)
				l.Fail(err)
				reels = append(reels, newReel(l, m, rows, p))
			}
			load(l, reels)
			return nil
		},
	}
}

// reel is one member's keys, and the clock that they share.
type reel struct {
	member *scene.Member
	rows   []row
	rate   scene.Rate
	window scene.Interval
	period float64 // in ticks; 0 unless it loops
	slack  float64 // a microsecond, in ticks
	clock  *clock  // nil where play time drives it
}

func newReel(l *runtime.Loader, m *scene.Member, rows []row, p params) *reel {
	rate := l.Bundle().Rate
	r := &reel{member: m, rows: rows, rate: rate, window: m.Window.Ticks(rate), slack: playhead.Slack(rate)}
	last := 0.0
	for _, key := range rows {
		last = max(last, rate.Ticks(key.Time))
	}
	if p.Time != "" {
		r.clock = newClock(l, r, p.Time)
	}
	if p.Loop && last > r.slack {
		r.period = last
	} else if r.clock == nil {
		l.Lasts(min(r.window.Start+int64(math.Ceil(last)), r.window.End))
	}
	return r
}

// elapsed returns a play tick as the ticks that the reel has run for.
func (r *reel) elapsed(play int64) float64 {
	if r.clock != nil {
		return r.clock.ticks
	}
	return float64(play - r.window.Start)
}

// local returns a play tick as the reel's own time, in ticks.
func (r *reel) local(play int64) float64 {
	t := r.elapsed(play)
	if r.period == 0 {
		return t
	}
	return playhead.Wrap(t, r.period, r.rate)
}

func load(l *runtime.Loader, reels []*reel) {
	switches := tracksOf(l, reels, "enabled", func(r row) scene.Opt[bool] { return r.Enabled }, nil)
	if !slices.ContainsFunc(reels, func(r *reel) bool { return r.clock != nil }) && !slices.ContainsFunc(switches.Rows(), flickers) {
		l.Pure()
	}
	switches.bind(runtime.Enabled(), nil)
	positions := tracksOf(l, reels, "position", func(r row) scene.Opt[geom.Vec3] { return r.Position }, vectors()).bind(runtime.Position(), &switches)
	turns := tracksOf(l, reels, "rotation", func(r row) scene.Opt[geom.Quat] { return r.Rotation }, rotations()).bind(runtime.Rotation(), &switches)
	tracksOf(l, reels, "scale", func(r row) scene.Opt[geom.Vec3] { return r.Scale }, vectors()).bind(runtime.Scale(), &switches)
	tracksOf(l, reels, "color", func(r row) scene.Opt[scene.Color] { return r.Color }, colors()).bind(runtime.Color(), &switches)
	offerJumps(l, positions, turns)
}
