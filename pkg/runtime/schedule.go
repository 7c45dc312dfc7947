package runtime

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
)

// mailbox holds the work that other goroutines have scheduled.
type workQueue struct {
	mu         sync.Mutex
	closed     bool
	pending    []scheduledCall
	hasPending atomic.Bool // lets a wake skip the lock
}

type scheduledCall struct {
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
	return w.workQueue.post(scheduledCall{key, w.runtimeLoader, fn})
}

// Schedule is [World.Schedule] for a system's own goroutines, with keys of its
// own. Unlike the rest of the loader, it may be used after the load.
func (l *Loader) Schedule(key string, fn func(*Tick) bool) bool {
	return l.w.workQueue.post(scheduledCall{key, l, fn})
}

func (m *workQueue) post(next scheduledCall) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return false
	}
	if i := slices.IndexFunc(m.pending, func(old scheduledCall) bool { return old.key == next.key && old.owner == next.owner }); i >= 0 {
		m.pending[i] = next
	} else {
		m.pending = append(m.pending, next)
	}
	m.hasPending.Store(true)
	return true
}

func (m *workQueue) setClosed(closed bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = closed
}

// runScheduled runs the waiting work. A panic in it is an error of this wake
// and no failure of the run, since it cannot have touched state.
func (w *World) runScheduled() (redrawn bool, err error) {
	m := &w.workQueue
	if !m.hasPending.Load() {
		return false, nil
	}
	m.mu.Lock()
	calls := m.pending
	m.pending = nil
	m.hasPending.Store(false)
	m.mu.Unlock()
	return w.runCalls(calls)
}

func (w *World) runCalls(calls []scheduledCall) (redrawn bool, err error) {
	for _, l := range calls {
		err = errors.Join(err, outsideStepError(w.runGuarded(func() error {
			w.running, w.derivedOnly = l.owner, true
			redrawn = l.fn(&l.owner.tick) || redrawn
			return nil
		})))
	}
	return redrawn, err
}
