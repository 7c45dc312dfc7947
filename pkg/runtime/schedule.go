package runtime

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
)

// workQueue holds the calls that other goroutines have scheduled.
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

// Schedule queues fn to run at the start of the next wake, on the goroutine that steps the world.
// Any goroutine may call it. Only the newest function for each key is kept, so frequent calls build
// up no backlog.
//
// fn is not recorded, so it may write only derived fields. It returns whether it changed the frame.
// During a seek, after a failure and once the world is closed, Schedule drops fn and returns false.
func (w *World) Schedule(key string, fn func(*Tick) bool) bool {
	return w.workQueue.post(scheduledCall{key, w.runtimeLoader, fn})
}

// Schedule is like [World.Schedule] for a system's own goroutines, with a separate set of keys.
// Unlike the rest of the loader, it may be used after the load.
func (l *Loader) Schedule(key string, fn func(*Tick) bool) bool {
	return l.w.workQueue.post(scheduledCall{key, l, fn})
}

func (q *workQueue) post(next scheduledCall) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return false
	}
	if i := slices.IndexFunc(q.pending, func(old scheduledCall) bool { return old.key == next.key && old.owner == next.owner }); i >= 0 {
		q.pending[i] = next
	} else {
		q.pending = append(q.pending, next)
	}
	q.hasPending.Store(true)
	return true
}

func (q *workQueue) setClosed(closed bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = closed
}

// runScheduled runs the queued calls. A panic in one is an error of this wake, but not a failure of
// the run, because the call cannot have changed state.
func (w *World) runScheduled() (changed bool, err error) {
	q := &w.workQueue
	if !q.hasPending.Load() {
		return false, nil
	}
	q.mu.Lock()
	calls := q.pending
	q.pending = nil
	q.hasPending.Store(false)
	q.mu.Unlock()
	return w.runCalls(calls)
}

func (w *World) runCalls(calls []scheduledCall) (changed bool, err error) {
	for _, call := range calls {
		err = errors.Join(err, outsideStepError(w.runGuarded(func() error {
			w.running, w.derivedOnly = call.owner, true
			changed = call.fn(&call.owner.tick) || changed
			return nil
		})))
	}
	return changed, err
}
