package play

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/outputs/view"
	"github.com/lsd/lsd/pkg/runtime"
)

// status is what every message tells a page beside the frames. page/live_data.js documents each key.
type status struct {
	Playing bool      `json:"playing"`
	Speed   float64   `json:"speed"`
	Slow    bool      `json:"slow,omitempty"`
	Busy    string    `json:"busy,omitempty"`
	Player  string    `json:"player,omitempty"`
	Actions []action  `json:"actions"`
	Values  []float64 `json:"values"`
	Notes   []string  `json:"notes"`
	Edit    []problem `json:"edit,omitempty"`
	Ended   *problem  `json:"ended,omitempty"`
	Failure *failure  `json:"failure,omitempty"`
	Undo    int64     `json:"undo,omitempty"`
	Answer  *answer   `json:"answer,omitempty"`

	// shown has the run that all this is about, and then the ghost, if any. A page is sent these runs,
	// so it never has one scene with the actions of another.
	shown []*view.LiveRun
}

// failure says where a run has failed.
type failure struct {
	Tick    int64 `json:"tick"`
	Objects []int `json:"objects"`
}

// answer is the outcome of one page's request, if there is something to say.
type answer struct {
	Op      string   `json:"op"`
	Saved   string   `json:"saved,omitempty"`
	Ticks   int64    `json:"ticks,omitempty"`
	Exists  bool     `json:"exists,omitempty"`
	Problem *problem `json:"problem,omitempty"`
}

// publish tells the pages how things stand. busy, unless empty, says what is about to take a while.
func (g *game) publish(busy string) {
	t := g.take
	s := status{Playing: g.playing, Speed: g.speed, Busy: busy, Player: g.player, Actions: g.actions, Values: []float64{}, Notes: []string{}, Edit: problemsOf(g.editErr)}
	s.shown = []*view.LiveRun{t.shown}
	if g.ghost != nil {
		s.shown = append(s.shown, g.ghost.shown)
	}
	s.Undo = g.abandoned.steps
	s.Slow = g.playing && time.Since(g.behind) < 2*time.Second
	for _, a := range t.world.Actions() {
		if a.Seat == 0 && a.Name != runtime.Connected {
			s.Values = append(s.Values, a.Value)
		}
	}
	for _, note := range g.notes {
		s.Notes = append(s.Notes, report.EscapeControls(note))
	}
	if length, rate := t.project.Length, t.project.Bundle.Rate; length.IsSet() && t.world.Tick() > length.Floor(rate) {
		s.Notes = append(s.Notes, fmt.Sprintf("The scene's duration ended at tick %d. Play goes on, and the trace has all of it.", length.Floor(rate)))
	}
	switch failed, why := t.world.Failure(), g.whyNoStep(); {
	case failed != nil:
		s.Ended = &problemsOf(failed.Fault())[0]
		s.Failure = &failure{failed.Tick, t.shown.ObjectsOf(failed)}
	case errors.Is(why, runtime.ErrEnded):
		s.Ended = &problem{Message: fmt.Sprintf("The program closed at tick %d.", t.world.Tick())}
	case why != nil:
		s.Ended = &problemsOf(why)[0]
	}
	g.status.post(s)
}

// latestStatus holds the status that was posted last. Posting never waits for a reader.
type latestStatus struct {
	mu     sync.Mutex
	status status
	next   chan struct{} // closed by the next post
}

func newLatestStatus() *latestStatus { return &latestStatus{next: make(chan struct{})} }

func (l *latestStatus) post(s status) {
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.next)
	l.status, l.next = s, make(chan struct{})
}

// markBusy adds what is taking a while to a status that read has returned, unless that is outdated.
func (l *latestStatus) markBusy(outdated <-chan struct{}, busy string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.next == outdated {
		close(l.next)
		l.status.Busy, l.next = busy, make(chan struct{})
	}
}

func (l *latestStatus) read() (s status, outdated <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.status, l.next
}
