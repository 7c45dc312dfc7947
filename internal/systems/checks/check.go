package checks

import (
	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// jobBatches is how many batches a worker takes at a time: enough to dwarf the cost of handing them out.
const jobBatches = 16

// record is what a check remembers of one object.
type history struct {
	Streak int64 // at how many ticks in a row the condition has been false
	Best   int64 // unseen, counted or satisfied
}

// The best that an object has done so far.
const (
	neverApplied = iota
	neverHeld
	hasHeld
)

// check is one row at work.
type check struct {
	name       string
	member     *scene.Member
	at         string
	graceTicks int64       // the ticks for which it may stay false
	objects    []scene.Row // just NoRow for a check about the world
	require    *expr.Program
	lo, hi     int // its part of the memory; empty if it needs none

	jobs []job
	work func(int)
	// What the jobs work on, during run.
	view      *runtime.View
	histories []history
}

type job struct {
	batches []expr.Batch
	first   int // of its objects, in the check's
	failed  int // the first of them to fail, or −1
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

// run returns which of the objects is the first to fail the run in this tick, or −1.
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
		holds := m.Run(c.view, b)[0]
		for i := range b.Len {
			if held := holds.At(i) != 0; (!held || c.histories != nil) && c.observe(first+i, held) && failed < 0 {
				failed = first + i
			}
		}
		first += b.Len
	}
	j.failed = failed
}

// fails takes note of the condition for the i-th object, and reports whether that ends the run.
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
		r.Streak, r.Best = r.Streak+1, max(r.Best, neverHeld)
		return c.at == always && r.Streak > c.graceTicks
	}
	return false
}

// verdict returns which of the objects is the first to fail at the run's end, or −1.
// A check that has never held for any fails, so none passes for want of looking.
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
