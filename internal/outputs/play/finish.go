package play

import (
	"context"
	"os"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// finish writes the session's trace. A run that has gone back is played once more for that.
func (g *game) finish(ctx context.Context) (result Result, err error) {
	g.ghost.close()
	t, played := g.take, resultOf(g.take)
	if g.Trace == "" {
		return played, nil
	}
	existing, _ := os.Stat(g.Trace) // nil if there is nothing to lose
	if g.log.steps == 0 && played.Failure == nil && existing != nil && existing.Mode().IsRegular() {
		played.Warnings = append(played.Warnings, fault.New(fault.Usage, "nothing was played, so the file is left as it is").At(g.Trace).Hintf("play starts when the page has opened"))
		return played, nil
	}
	t.stopRecordingIfRemoved()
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
	if err != nil || t.steps < g.log.steps {
		return nil
	}
	file, _ := t.interruptRecording() // the caller has the backup to fall back on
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
