package play

import (
	"context"
	"slices"
	"time"

	"github.com/lsd/lsd/internal/base/hostfs"
	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/internal/outputs/view"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

const (
	// catchUp is how far play may fall behind the clock and still make that up. Beyond it, a slow
	// scene plays as fast as it can, and does not race when it becomes lighter.
	catchUp = 100 * time.Millisecond
	// burst is how long steps may follow each other before the pages' requests get a turn.
	burst = 10 * time.Millisecond
	// longStep is how long a step may take before the pages are told of it.
	longStep = time.Second
	// unattended is how long play goes on after the last page has closed.
	unattended = 30 * time.Second
)

// game is the state of the goroutine that plays. Others use only its controls, status, requests and live.
type game struct {
	Config
	worlds   context.Context
	live     *view.Live
	status   *latestStatus
	controls controls
	requests chan request
	watcher  *watcher

	log       inputLog
	abandoned inputLog // as it was before play last went on from an earlier tick
	take      *take
	ghost     *take // the take before the last edit, or nil
	actions   []action
	player    string   // the object that seat 0 moves, if that is known
	notes     []string // of the take
	edited    time.Time
	editErr   error // why the files on disk are not those that play
	// complete is the last build before the take's that played all the inputs.
	complete *scene.Project
	// backup is the partial trace of an earlier run. It stays while no recording has the inputs so far.
	backup *outfile.File

	playing bool
	waiting bool // for a page, and then plays
	speed   float64
	due     time.Time // of the next step
	pages   int
	alone   time.Time // since when there has been no page
	behind  time.Time // when play last fell behind the clock

	contactWatchers []*connection // the pages that show contacts
}

func (g *game) start() (err error) {
	began := time.Now()
	project, err := g.Build(hostfs.FS{})
	if err != nil {
		return err
	}
	t, err := g.open(project)
	if err != nil {
		return err
	}
	g.adopt(t)
	g.watcher, err = newWatcher()
	if err != nil {
		return err
	}
	g.watch(began, filesOf(project))
	g.publish("")
	return nil
}

// run plays until ctx ends. An error means that the session cannot go on, as when the disk is full.
func (g *game) run(ctx context.Context) error {
	clock := time.NewTimer(0)
	defer clock.Stop()
	for {
		clock.Stop()
		if g.playing {
			clock.Reset(time.Until(g.due))
		}
		var err error
		select {
		case <-ctx.Done():
			return nil
		case <-clock.C:
			err = g.playDueSteps()
		case r := <-g.requests:
			err = g.handle(r)
		case <-g.watcher.saved():
			g.reload(ctx)
		}
		if err != nil && ctx.Err() == nil {
			return err
		}
		g.publish("")
	}
}

func (g *game) playDueSteps() error {
	began := time.Now()
	if g.pages == 0 && began.Sub(g.alone) > unattended {
		g.playing, g.waiting = false, true
	}
	if began.Sub(g.due) > catchUp {
		g.due, g.behind = began, began
	}
	tick := time.Duration(g.take.project.Bundle.Rate.Seconds(1) / g.speed * float64(time.Second))
	for g.playing && !g.due.After(began) && time.Since(began) < burst {
		g.due = g.due.Add(tick)
		if err := g.step(); err != nil {
			return err
		}
	}
	return nil
}

// step takes one step with what the pages ask for. The ghost takes it too, if it has kept up.
func (g *game) step() error {
	_, outdated := g.status.read()
	defer time.AfterFunc(longStep, func() { g.status.markBusy(outdated, "A step is taking long. Keys and edits wait for it…") }).Stop()
	if g.whyNoStep() == nil {
		in := g.controls.nextInput(g.take.world.Actions())
		if err := g.take.stepShown(in); err != nil {
			return err
		}
		g.log.cutBack(g.take.steps - 1) // an edit may have ended the run before its inputs did
		g.log.add(in)
		g.stepGhost()
	}
	g.playing = g.playing && g.whyNoStep() == nil
	return nil
}

func (g *game) whyNoStep() error {
	if g.log.from(g.take.steps) >= maxSamples {
		return fault.New(fault.Limit, "the run has %d changes of input, which is all that a session holds", maxSamples).Hintf("save it, and start another")
	}
	return g.take.ended
}

func (g *game) stepGhost() {
	ghost := g.ghost
	if ghost == nil || ghost.steps != g.take.steps-1 {
		return
	}
	if err := ghost.playTo(g.take.steps, &g.log, ghost.stepShown); err != nil {
		ghost.close()
	}
}

// goBack drops everything after a tick, so that play goes on from there. If the world cannot get
// there, the inputs and the frames stay.
func (g *game) goBack(tick int64) error {
	if tick >= g.take.steps {
		g.cutGhost(g.take.steps)
		return nil
	}
	g.publish("Going back…")
	var err error
	if g.take.checkpoints != nil {
		g.retireRecording()
		err = g.take.rewind(tick, &g.log)
	} else {
		err = g.restart(tick)
	}
	if err != nil {
		return err
	}
	g.abandoned = inputLog{slices.Clone(g.log.samples), g.log.steps}
	g.log.cutBack(g.take.steps)
	g.take.shown.CutBack(g.take.world.Tick())
	g.cutGhost(g.take.steps)
	return nil
}

// restart plays a new world to a tick, and only then lets it replace the old one.
func (g *game) restart(tick int64) error {
	t, err := loadTake(g.worlds, g.take.project, g.Options)
	if err == nil {
		err = g.recordTrace(t)
	}
	if err == nil {
		err = t.playTo(tick, &g.log, t.step)
	}
	if err != nil {
		t.close()
		return err
	}
	t.shown = g.take.shown
	g.take.close()
	g.take = t
	g.discardBackup()
	return nil
}

// cutGhost takes the ghost back to a tick. One with no checkpoints only loses its later frames.
func (g *game) cutGhost(tick int64) {
	ghost := g.ghost
	if ghost == nil || ghost.steps <= tick {
		return
	}
	ghost.shown.CutBack(tick)
	ghost.steps = tick
	if ghost.checkpoints == nil {
		return
	}
	if err := ghost.rewind(tick, &g.log); err != nil {
		ghost.close()
	}
}

func (g *game) close() {
	g.take.close()
	g.ghost.close()
	if g.watcher != nil {
		g.watcher.close()
	}
}
