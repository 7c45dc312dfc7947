package describe

import (
	"context"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Query says at which tick to look (the first if unset), and at which object, if any.
type Query struct {
	At     scene.Moment
	Object string
}

// Trace is the part of a report that applies only to a trace.
type Trace struct {
	Format          int               `json:"format"`
	Detail          trace.Detail      `json:"detail"`
	CheckpointEvery int64             `json:"checkpoint_every"`
	FirstTick       int64             `json:"first_tick,omitzero"`
	Ticks           int64             `json:"ticks"`
	Bytes           int64             `json:"bytes"`
	Outcome         trace.Outcome     `json:"outcome"`
	Reason          string            `json:"reason,omitempty"`
	Failure         *state.Failure    `json:"failure,omitempty"`
	End             state.Hashes      `json:"end"`
	Stores          string            `json:"stores"`
	Commands        int64             `json:"commands"`
	Scene           string            `json:"scene,omitempty"`
	Example         string            `json:"example,omitempty"`
	Sets            []string          `json:"sets,omitempty"`
	Live            bool              `json:"live"`
	Imported        bool              `json:"imported,omitempty"`
	Labels          map[string]string `json:"labels"`
	Lacks           []string          `json:"lacks,omitempty"`
}

// OfRun describes a scene, played with its inputs to the tick asked for.
func OfRun(run *replay.Run, registry runtime.Registry, q Query) (*Report, error) {
	w := run.World
	tick := q.At.Floor(w.Bundle().Rate)
	if err := run.PlayTo(tick); err != nil && (w.Tick() != tick || !w.Whole()) {
		return nil, err
	}
	r, err := OfWorld(w, registry, q)
	if err == nil {
		r.Scene.Ticks = run.Ticks
		if run.OpenEnded() {
			r.Scene.Ticks, r.Scene.OpenEnded = 0, true
		}
	}
	return r, err
}

// OfWorld describes a world at its current tick.
func OfWorld(w *runtime.World, registry runtime.Registry, q Query) (*Report, error) {
	r := newReport(w.Bundle(), w.Schema(), registry)
	if err := r.addWorld(w); err != nil {
		return nil, err
	}
	return r, r.addFrame(w.Frame(), q)
}

// OfTrace describes a trace. If this program cannot replay it, the report has
// what the trace stores, and a warning says why.
func OfTrace(ctx context.Context, reader *trace.Reader, opts replay.Options, q Query) (*Report, []*fault.Error, error) {
	h, ending := reader.Header(), reader.Ending()
	tick, err := replay.TickOf(reader, q.At)
	if err != nil {
		return nil, nil, err
	}
	player := replay.NewPlayer(ctx, reader, opts)
	defer player.Close()
	r := newReport(h.Bundle, h.Schema, opts.Registry)
	r.Scene.Ticks = ending.Tick
	r.Trace = &Trace{
		Format: h.Format(), FirstTick: h.FirstTick, Detail: h.Detail, CheckpointEvery: h.CheckpointEvery, Ticks: ending.Tick, Bytes: reader.Size(),
		Outcome: ending.Outcome, Reason: ending.Reason, Failure: ending.Failure, End: ending.Hashes, Stores: player.StoredTicks(), Commands: ending.Commands,
		Scene: h.Settings.Scene, Example: h.Settings.Example, Sets: h.Settings.Sets, Live: h.Settings.Live, Imported: h.Settings.Imported,
		Labels: map[string]string{}, Lacks: player.Lacks(),
	}
	for _, label := range h.Labels {
		r.Trace.Labels[label.Key] = label.Value
	}
	w, unplayable := player.World(tick)
	switch {
	case unplayable == nil:
		if err := r.addWorld(w); err != nil {
			return nil, nil, err
		}
		return r, nil, r.addFrame(w.Frame(), q)
	case ctx.Err() != nil || !player.Stores(tick) && (q.At.IsSet() || q.Object != ""):
		return nil, nil, unplayable
	}
	var warnings []*fault.Error
	if r.Trace.Lacks == nil {
		warnings = append(warnings, fault.From(unplayable, fault.Run))
	}
	if player.Stores(tick) {
		frame, err := player.Frame(tick)
		if err == nil {
			err = r.addFrame(frame, q)
		}
		return r, warnings, err
	}
	cursor, err := reader.From(h.FirstTick)
	if err != nil {
		return nil, nil, err
	}
	if cursor.Next() {
		r.Hashes = cursor.Record().Hashes
	}
	r.addFields(&state.Frame{Bundle: h.Bundle, Schema: h.Schema, Columns: make([]*ecs.Column, len(h.Schema.Fields))})
	return r, warnings, cursor.Err()
}

func (r *Report) addFrame(frame *state.Frame, q Query) (err error) {
	r.Tick, r.TimeUS, r.Hashes = frame.Tick, frame.Micros(), frame.Hashes
	r.addFields(frame)
	r.Readouts = readoutsOf(frame)
	if q.Object != "" {
		r.Object, err = objectOf(frame, q.Object)
	}
	return err
}
