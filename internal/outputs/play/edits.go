package play

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lsd/lsd/internal/base/hostfs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// sameEdit is the time within which two saves count as one edit, as when an editor writes several
// files or a formatter follows it. The ghost then stays the run from before both.
const sameEdit = 700 * time.Millisecond

// open loads a build of the scene, for the pages and for the trace.
func (g *game) open(project *scene.Project) (*take, error) {
	t, err := loadTake(g.worlds, project, g.Options)
	if err != nil {
		return nil, err
	}
	t.shown, err = g.live.NewRun(t.world.Frame())
	if err == nil {
		err = g.recordTrace(t)
	}
	if err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

// replay opens a build of the scene, and plays the inputs of a log on it.
func (g *game) replay(ctx context.Context, project *scene.Project, log *inputLog) (*take, error) {
	t, err := g.open(project)
	if err != nil {
		return nil, err
	}
	err = t.playTo(log.steps, log, func(in state.Input) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return t.stepShown(in)
	})
	if err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

// undo swaps the inputs so far for those from before the user last played on from an earlier tick.
// The ghost goes, because it has had the other inputs.
func (g *game) undo() error {
	if g.abandoned.steps == 0 {
		return fault.New(fault.Usage, "no run has been dropped")
	}
	g.playing, g.waiting = false, false
	g.publish("Bringing the run back…")
	t, err := g.replay(g.worlds, g.take.project, &g.abandoned)
	if err != nil {
		return err
	}
	g.log, g.abandoned = g.abandoned, g.log
	g.discardBackup()
	g.take.close()
	g.dismissGhost()
	g.adopt(t)
	return nil
}

func (g *game) dismissGhost() {
	g.ghost.close()
	g.ghost = nil
}

// reload plays the inputs so far on the scene's files, if they have changed. If that fails, the old
// take plays on.
func (g *game) reload(ctx context.Context) {
	began := time.Now()
	if !g.watcher.changed() {
		return
	}
	g.publish("Playing the edited scene…")
	var tried hostfs.Log
	project, err := g.Build(hostfs.FS{Log: &tried})
	files := slices.Concat(filesOf(g.take.project), filesTried(&tried))
	var t *take
	if err == nil {
		files = filesOf(project)
		t, err = g.replay(ctx, project, &g.log)
	}
	if err != nil {
		g.watch(began, files)
		if ctx.Err() == nil {
			g.editErr = err
			g.report("", err)
		}
		return
	}
	if g.take.steps == g.log.steps {
		g.complete = g.take.project
	}
	g.retireRecording()
	if t.steps == g.log.steps {
		g.discardBackup()
	}
	if g.ghost != nil && (began.Sub(g.edited) < sameEdit || t.shown.LooksLike(g.take.shown)) {
		g.take.close()
	} else {
		g.ghost.close()
		g.ghost = g.take
		if g.ghost.project.Bundle.HasProgram() { // two of its processes might compete for a port or a file
			g.ghost.close()
		}
	}
	g.adopt(t)
	g.watch(began, files)
	g.editErr, g.edited, g.due = nil, time.Now(), time.Now()
	g.playing = g.playing && t.ended == nil
	g.report(fmt.Sprintf("played the edited scene to tick %d", t.world.Tick()), nil)
}

// adopt makes a take the one that is played.
func (g *game) adopt(t *take) {
	g.notes = nil
	for _, w := range t.project.Warnings {
		g.notes = append(g.notes, strings.TrimSuffix(w.Error()+"; "+w.Hint, "; "))
	}
	g.notes = append(g.notes, notesOf(t.project, t.world.Schema())...)
	if names := g.log.unread(t.world); names != nil {
		g.notes = append(g.notes, fmt.Sprintf("Nothing reads %s now. Those inputs are kept, in case an edit brings that back.", strings.Join(names, ", ")))
	}
	if rate := t.project.Bundle.Rate; g.take != nil && g.take.project.Bundle.Rate != rate {
		g.notes = append(g.notes, fmt.Sprintf("The inputs so far were played tick for tick at %s.", rate.Label()))
	}
	g.take, g.actions = t, actionsOf(t.project, t.world.Schema())
	g.player = playerOf(t.project.Bundle)
	g.controls.declare(g.actions)
}

// watch watches the files of a build that began at some time, and notes any that it cannot.
func (g *game) watch(began time.Time, files []string) {
	if err := g.watcher.watch(files, began); err != nil {
		e := fault.New(fault.IO, "some edits will not be noticed: %w", err).Hintf("on Linux, raise fs.inotify.max_user_watches")
		g.notes = append(g.notes, e.Error())
		g.report("", e)
	}
}

func (g *game) report(text string, err error) {
	if g.Report != nil {
		g.Report(text, err)
	}
}
