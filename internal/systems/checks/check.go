package checks

import (
	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// jobBatches is how many batches make one parallel job. It is large enough that the cost of dispatch
// is negligible.
const jobBatches = 16

// history is what a check remembers about one object.
type history struct {
	Streak int64 // for how many consecutive ticks the condition has been false
	Best   int64 // neverApplied, neverHeld or hasHeld
}

// The values of history.Best, from worst to best. Captures store these numbers.
const (
	neverApplied = iota // the check has skipped the object in every tick
	neverHeld           // the condition has been false whenever the check applied
	hasHeld             // the condition has been true at least once
)

// check is one compiled row of the checks table.
type check struct {
	name       string
	member     *scene.Member
	at         string
	graceTicks int64       // how long the condition may stay false
	objects    []scene.Row // only NoRow for a check without objects
	require    *expr.Program
	lo, hi     int // its range in the system's histories; empty if it needs none

	jobs []job
	work func(int)
	// The inputs of the jobs. They are set only during run.
	view      *runtime.View
	histories []history
}

// job is the share of a check's objects that one worker evaluates at a time.
type job struct {
	batches []expr.Batch
	first   int // the index of its first object in check.objects
	failed  int // the index there of its first object that failed, or −1
}

func (c *check) makeJobs() {
	batches := expr.Batches(c.objects)
	if c.objects == nil {
		c.objects, batches = []scene.Row{scene.NoRow}, []expr.Batch{{Len: 1}}
	}
	first := 0
	for n, b := range batches {
		if n%jobBatches == 0 {
			c.jobs = append(c.jobs, job{batches: batches[n:min(n+jobBatches, len(batches))], first: first})
		}
		first += b.Len
	}
	c.work = c.runJob
}

// run evaluates the condition for this tick. It returns the lowest index of an object that fails the run, or −1.
func (c *check) run(t *runtime.Tick, histories []history) int {
	c.require.Begin(t.View)
	c.view, c.histories = t.View, histories
	t.Parallel(len(c.jobs), c.work)
	c.view, c.histories = nil, nil
	t.Count(len(c.objects))
	for _, j := range c.jobs {
		if j.failed >= 0 {
			return j.failed
		}
	}
	return -1
}

func (c *check) runJob(n int) {
	j := &c.jobs[n]
	m := c.require.Acquire(j.batches[0].First)
	defer m.Release()
	first, failed := j.first, -1
	for _, b := range j.batches {
		if c.require.Skips(b) {
			c.endStreaks(first, first+b.Len)
			first += b.Len
			continue
		}
		holds := m.Run(c.view, b)[0]
		for i := range b.Len {
			held := holds.At(i) != 0
			if held && c.histories == nil {
				continue // nothing fails, and there is nothing to record
			}
			fails := c.observe(first+i, held)
			if fails && failed < 0 {
				failed = first + i
			}
		}
		first += b.Len
	}
	j.failed = failed
}

// endStreaks is observe for the objects from lo to below hi, of which none is alive.
func (c *check) endStreaks(lo, hi int) {
	for i := lo; i < min(hi, len(c.histories)); i++ {
		c.histories[i].Streak = 0
	}
}

// observe records whether the condition held for the i-th object, and reports whether that fails the run.
func (c *check) observe(i int, held bool) bool {
	object := c.objects[i]
	applies := object == scene.NoRow || c.require.ReadsAlive || c.view.Alive(object)
	if c.histories == nil {
		return applies && !held
	}
	switch r := &c.histories[i]; {
	case !applies:
		r.Streak = 0
	case held:
		*r = history{Best: hasHeld}
	default:
		r.Streak++
		r.Best = max(r.Best, neverHeld)
		return c.at == always && r.Streak > c.graceTicks
	}
	return false
}

// firstFailureAtEnd returns the index of the first object that fails when the run ends, or −1. A check
// whose condition never held for any object fails too, so that it cannot pass without having been
// evaluated.
func (c *check) firstFailureAtEnd(histories []history) int {
	best := 0
	for i, r := range histories {
		if r.Best == neverHeld && (c.at == ever || r.Streak > 0) || c.at == atEnd && r.Streak > c.graceTicks {
			return i
		}
		if r.Best > histories[best].Best {
			best = i
		}
	}
	if histories[best].Best != hasHeld {
		return best
	}
	return -1
}
