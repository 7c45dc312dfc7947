package play

import (
	"context"
	"errors"
	"slices"

	"github.com/lsd/lsd/internal/outputs/view"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// A take keeps at most maxCheckpoints captures to go back to, in at most maxCheckpointBytes.
const (
	maxCheckpoints     = 128
	maxCheckpointBytes = 64 << 20
)

// take is one build of the scene, and a world that plays it.
type take struct {
	project *scene.Project
	world   *runtime.World
	shown   *view.LiveRun // nil for a take that is only recorded
	// steps counts the steps that were tried. If the last was not completed, it is one more than the world's tick.
	steps int64
	ended error // why no step can follow: a failure, or a program that has closed
	// recording is nil unless the world has been recorded since tick 0.
	recording *recording

	checkpoints []*state.Frame // of the ticks that are multiples of every; none if the world is not restorable
	every       int64
}

func loadTake(ctx context.Context, project *scene.Project, opts replay.Options) (*take, error) {
	w, err := runtime.Load(ctx, project.Bundle, opts.Registry, runtime.Options{Workers: opts.Workers})
	if err != nil {
		return nil, err
	}
	t := &take{project: project, world: w, ended: w.Err(), every: max(int64(project.Bundle.Rate.Hz()), 1)}
	t.checkpoint()
	return t, nil
}

// step takes one step. The end of the run is no error; see ended.
func (t *take) step(in state.Input) error {
	step := t.world.Step
	if t.recording != nil {
		step = t.recording.Step
	}
	err := step(in)
	if err != nil && t.world.Failure() == nil && !errors.Is(err, runtime.ErrEnded) {
		return err
	}
	t.steps++
	t.ended = err
	t.checkpoint()
	return nil
}

// stepShown takes one step, and gives the pages its frame.
func (t *take) stepShown(in state.Input) error {
	err := t.step(in)
	if err == nil && t.world.Tick() == t.steps && t.world.Whole() {
		t.shown.Add(in, t.world.Frame())
	}
	return err
}

// showContacts gives the pages the contacts of the last tick, if they lack them.
func (t *take) showContacts() {
	if t.world.Whole() {
		t.shown.AddContacts(t.world.Frame())
	}
}

// playTo plays the inputs of a log with step, up to a tick or the end of the run.
func (t *take) playTo(tick int64, log *inputLog, step func(state.Input) error) error {
	for t.steps < tick && t.ended == nil {
		if err := step(log.at(t.steps, t.world)); err != nil {
			return err
		}
	}
	return nil
}

func (t *take) checkpoint() {
	if t.steps%t.every != 0 || t.ended != nil || !t.world.Restorable() {
		return
	}
	capture, bytes := t.world.Capture(), 0
	for _, column := range capture.Columns {
		if column != nil {
			bytes += len(column.Bytes())
		}
	}
	t.checkpoints = append(t.checkpoints, capture)
	if n := len(t.checkpoints); n > maxCheckpoints || n > 2 && n*bytes > maxCheckpointBytes {
		t.every *= 2
		t.checkpoints = slices.DeleteFunc(t.checkpoints, func(c *state.Frame) bool { return c.Tick%t.every != 0 })
	}
}

// rewind goes back to a tick, by way of the last checkpoint that is not after it. The take must have checkpoints.
func (t *take) rewind(tick int64, log *inputLog) error {
	t.checkpoints = slices.DeleteFunc(t.checkpoints, func(c *state.Frame) bool { return c.Tick > tick })
	capture := t.checkpoints[len(t.checkpoints)-1]
	t.stopRecording()
	t.ended = t.world.Restore(capture)
	t.steps = capture.Tick
	if t.ended != nil {
		return t.ended
	}
	return t.playTo(tick, log, t.step)
}

func (t *take) stopRecording() {
	if t.recording != nil {
		t.recording.file.Discard()
		t.recording = nil
	}
}

// close ends the world, and leaves the frames that are shown. It takes nil.
func (t *take) close() {
	if t == nil {
		return
	}
	t.stopRecording()
	t.checkpoints, t.ended = nil, runtime.ErrEnded
	_ = t.world.Close() // nothing more is read from it
}
