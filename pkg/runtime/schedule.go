package runtime

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
)

// mailbox holds the work that other goroutines have scheduled.
type mailbox struct {
	mu      sync.Mutex
	closed  bool
	pending []letter
	waiting atomic.Bool // lets a wake skip the lock
}

type letter struct {
	key   string
	owner *Loader
	fn    func(*Tick) bool
}

// Schedule has fn run at the start of the next wake, on the goroutine that
// steps the world. Any goroutine may call it. Each key holds one function, the
// newest, so calling it far more often than the world wakes builds up no backlog.
//
// fn is not recorded, so it may write only derived fields. It reports whether a
// frame would now look different. Schedule reports false, and drops fn, during
// a seek, after a failure and once the world is closed.
func (w *World) Schedule(key string, fn func(*Tick) bool) bool {
	return w.mailbox.post(letter{key, w.own, fn})
}

// Schedule is [World.Schedule] for a system's own goroutines, with keys of its
// own. Unlike the rest of the loader, it may be used after the load.
func (l *Loader) Schedule(key string, fn func(*Tick) bool) bool {
	return l.w.mailbox.post(letter{key, l, fn})
}

func (m *mailbox) post(next letter) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return false
	}
	if i := slices.IndexFunc(m.pending, func(old letter) bool { return old.key == next.key && old.owner == next.owner }); i >= 0 {
		m.pending[i] = next
	} else {
		m.pending = append(m.pending, next)
	}
	m.waiting.Store(true)
	return true
}

func (m *mailbox) shut(closed bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = closed
}

// runScheduled runs the waiting work. A panic in it is an error of this wake
// and no failure of the run, since it cannot have touched state.
func (w *World) runScheduled() (redrawn bool, err error) {
	m := &w.mailbox
	if !m.waiting.Load() {
		return false, nil
	}
	m.mu.Lock()
	letters := m.pending
	m.pending = nil
	m.waiting.Store(false)
	m.mu.Unlock()
	return w.runLetters(letters)
}

func (w *World) runLetters(letters []letter) (redrawn bool, err error) {
	for _, l := range letters {
		err = errors.Join(err, aside(w.guarded(func() error {
			w.running, w.sealed = l.owner, true
			redrawn = l.fn(&l.owner.tick) || redrawn
			return nil
		})))
	}
	return redrawn, err
}
