package play

import (
	"context"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
)

// recording is a trace that is being written under its partial name.
type recording struct {
	*replay.Recorder
	file *outfile.File
}

// record starts to write the trace of a take that is at tick 0. An unset length means a live
// recording, which survives a crash.
func (g *game) record(t *take, path string, length scene.Moment) error {
	if err := outfile.CheckTraceOutput(path, t.project.Reads...); err != nil {
		return err
	}
	h := g.Header
	h.Settings.OwnInputs, h.Settings.Live, h.Settings.Length = true, !length.IsSet(), length
	if h.Settings.Example == "" {
		h.Settings.Scene = replay.ScenePath(path, t.project.Path)
	}
	file, err := outfile.Create(path)
	if err != nil {
		return err
	}
	recorder, err := replay.NewRecorder(t.world, file, h)
	if err != nil {
		file.Discard()
		return err
	}
	t.recording = &recording{recorder, file}
	return nil
}

// recordTrace starts to write the session's trace, if it has one. A stream cannot be started
// again after an edit, so it is written only at the end.
func (g *game) recordTrace(t *take) error {
	if g.Trace == "" || outfile.IsStream(g.Trace) {
		return nil
	}
	return g.record(t, g.Trace, scene.Moment{})
}

// commit gives a take's closed recording its final name.
func (t *take) commit() error {
	file := t.recording.file
	t.recording = nil
	return file.Commit()
}

// retireRecording ends the take's recording, and keeps its file as the backup.
func (g *game) retireRecording() {
	t := g.take
	if t.recording == nil || g.backup != nil { // a backup beside a recording has inputs that the take did not reach
		t.stopRecording()
		return
	}
	g.backup = t.recording.file
	t.recording = nil
	_ = g.backup.ClosePartial() // the inputs are in memory too, and writing the trace reports a bad disk
}

func (g *game) discardBackup() {
	if g.backup != nil {
		g.backup.Discard()
		g.backup = nil
	}
}

// finish writes the session's trace. A run that has gone back is played once more for that.
func (g *game) finish(ctx context.Context) (result Result, err error) {
	g.ghost.close()
	t, played := g.take, resultOf(g.take)
	if g.Trace == "" {
		return played, nil
	}
	if g.log.steps == 0 && played.Failure == nil {
		played.Warnings = append(played.Warnings, fault.New(fault.Usage, "nothing was played, so no trace is written").At(g.Trace).Hintf("play starts when the page has opened"))
		return played, nil
	}
	if cancelled := g.worlds.Err() != nil; t.recording == nil || cancelled {
		// A program's source may have been edited since it started, so its process is kept if it can be.
		if t.checkpoints != nil && !cancelled {
			err = t.rewind(0, &g.log)
		} else {
			t.close()
			t, err = loadTake(ctx, t.project, g.Options)
			defer t.close()
		}
		if err == nil {
			err = g.record(t, g.Trace, scene.Moment{})
		}
		if err == nil {
			err = t.playTo(g.log.steps, &g.log, t.step)
		}
	}
	if err == nil {
		err = t.recording.Close()
	}
	if err != nil {
		return played, err
	}
	result = resultOf(t)
	if played.Hashes != nil && (result.Hashes == nil || *result.Hashes != *played.Hashes) {
		result.Warnings = append(result.Warnings, errNotRepeatable())
	}
	if err := t.commit(); err != nil {
		return result, err
	}
	result.Trace = g.Trace
	if t.steps < g.log.steps {
		result.Warnings = append(result.Warnings, g.keepUnplayedInputs(ctx, t))
	} else {
		g.discardBackup()
	}
	return result, nil
}

// keepUnplayedInputs is for a take that an edit has made stop before its inputs do. It leaves the run
// from before that edit in a partial trace, and returns the warning that says so.
func (g *game) keepUnplayedInputs(ctx context.Context, stopped *take) *fault.Error {
	warning := fault.New(fault.Run, "the edited scene stops at tick %d, so the trace lacks the inputs from there to tick %d", stopped.world.Tick(), g.log.steps)
	stopped.close()
	if g.complete != nil && !outfile.IsStream(g.Trace) {
		if whole := g.recordAgain(ctx, g.complete); whole != nil {
			g.discardBackup()
			g.backup = whole
		}
	}
	if g.backup == nil {
		return warning.Hintf("another time, undo the edit before Ctrl-C")
	}
	return warning.Hintf("the run from before the edit is in %s", g.backup.Partial())
}

// recordAgain writes a partial trace of all the inputs on an earlier build. It returns nil if that
// does not play them all, as when the edit was to a program's source.
func (g *game) recordAgain(ctx context.Context, project *scene.Project) *outfile.File {
	t, err := loadTake(ctx, project, g.Options)
	defer t.close()
	if err == nil {
		err = g.recordTrace(t)
	}
	if err == nil {
		err = t.playTo(g.log.steps, &g.log, t.step)
	}
	if err == nil {
		err = t.recording.Interrupt()
	}
	if err == nil {
		err = t.recording.file.ClosePartial()
	}
	if err != nil || t.steps < g.log.steps {
		return nil
	}
	file := t.recording.file
	t.recording = nil
	return file
}

func resultOf(t *take) Result {
	r := Result{Ticks: t.world.Tick(), Failure: t.world.Failure()}
	if t.world.Whole() {
		r.Hashes = new(t.world.Hashes())
	}
	return r
}

func errNotRepeatable() *fault.Error {
	return fault.New(fault.Run, "the same inputs gave another run than the one that was played").Hintf("`lsd selftest` finds the system that does not repeat")
}
