// Package workers is a parallel for loop. It runs numbered jobs on a pool of goroutines,
// with no allocation and with latency low enough for many calls in one tick.
//
// Which goroutine runs a job is not deterministic, so a job's result must depend only on its number.
// As far as the load allows, though, each worker takes the same share of the numbers in every call.
// Jobs that are numbered in the order of their data therefore find it in their own core's cache.
package workers

import (
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// An idle goroutine spins spinsPerYield times between yields. After idleYields yields,
// about a quarter of a millisecond in all, a helper exits and the caller of Run sleeps. That
// outlasts the serial parts of a large tick, after which a new helper would be late.
const (
	spinsPerYield = 256
	idleYields    = 1000
)

// If the caller of Run waits longer than stallThreshold, and longer than twice its own
// work, a helper was probably descheduled in the middle of a job. The machine is then
// oversubscribed, so one helper backs off for backoffFactor times the wait, up to
// longestBackoff.
const (
	stallThreshold = time.Millisecond
	backoffFactor  = 32
	longestBackoff = 200 * time.Millisecond
)

// Panic is the value that [Pool.Run] panics with when a job has panicked.
type Panic struct {
	Value any
	Stack []byte
	job   int
}

// Pool runs jobs on the goroutine that calls Run and on some helper goroutines. Idle
// helpers exit by themselves, so a pool needs no closing.
type Pool struct {
	shares  []share      // for each worker; the first is that of the caller of Run
	backoff atomic.Int64 // how many nanoseconds the next helper to see it must sleep

	_       [64]byte // padding against false sharing with the fields above
	pending atomic.Int32
	asleep  atomic.Bool // the caller of Run is asleep; the helper that clears this must send on wake
	running atomic.Bool // Run has not yet seen its last job finish
	wake    chan struct{}

	mu       sync.Mutex
	panicked *Panic
}

// share is one worker's range of the jobs. That worker takes them from the front. One that has
// finished its own steals from the back, so the jobs that change hands are always the same few.
type share struct {
	jobs        atomic.Uint64 // high 32 bits: the end of the range; low 32 bits: its start
	job         func(int)
	hasHelper   atomic.Bool
	startHelper func()
	_           [96]byte // padding against false sharing with the next share
}

// take removes the first or the last job from the share. It reports false if there is none.
func (s *share) take(last bool) (job int, ok bool) {
	for {
		jobs := s.jobs.Load()
		start, end := uint32(jobs), uint32(jobs>>32)
		if start == end {
			return 0, false
		}
		taken, rest := start, jobs+1
		if last {
			taken, rest = end-1, jobs-1<<32
		}
		if s.jobs.CompareAndSwap(jobs, rest) {
			return int(taken), true
		}
	}
}

func (s *share) isEmpty() bool {
	jobs := s.jobs.Load()
	return uint32(jobs) == uint32(jobs>>32)
}

// New returns a pool of the given size; a size below 1 means GOMAXPROCS.
func New(size int) *Pool {
	if size < 1 {
		size = runtime.GOMAXPROCS(0)
	}
	p := &Pool{shares: make([]share, size), wake: make(chan struct{}, 1)}
	for worker := 1; worker < size; worker++ {
		p.shares[worker].startHelper = func() { p.helperLoop(worker) }
	}
	return p
}

// Size returns how many jobs can run at once.
func (p *Pool) Size() int { return len(p.shares) }

// Run calls job for each number below n, and returns when all the calls have returned. If
// several jobs panic, it panics for the one with the lowest number, as a plain loop would.
//
// Only one goroutine may call Run at a time, and a job must not call it.
func (p *Pool) Run(n int, job func(int)) {
	if n < 2 || len(p.shares) < 2 {
		for i := range n {
			job(i)
		}
		return
	}
	start := time.Now()
	p.pending.Store(int32(n))
	p.running.Store(true)
	workers := min(len(p.shares), n)
	for worker := workers - 1; worker >= 0; worker-- {
		s := &p.shares[worker]
		s.job = job
		s.jobs.Store(uint64((worker+1)*n/workers)<<32 | uint64(worker*n/workers))
		if worker > 0 && !s.hasHelper.Load() {
			s.hasHelper.Store(true)
			go s.startHelper()
		}
	}
	p.runJobs(0)
	p.waitForJobs(start)
	p.running.Store(false)
	if panicked := p.panicked; panicked != nil {
		p.panicked = nil
		panic(panicked)
	}
}

// waitForJobs returns when no job is pending. It spins first, and then sleeps, so that a
// descheduled helper can have its core.
func (p *Pool) waitForJobs(start time.Time) {
	for spins := 1; p.pending.Load() != 0; spins++ {
		if spins >= spinsPerYield*idleYields {
			worked := time.Since(start)
			p.asleep.Store(true)
			if p.pending.Load() != 0 || !p.asleep.Swap(false) {
				<-p.wake
			}
			if waited := time.Since(start) - worked; waited > max(stallThreshold, 2*worked) {
				p.backoff.Store(int64(min(backoffFactor*waited, longestBackoff)))
			}
		} else if spins%spinsPerYield == 0 {
			runtime.Gosched()
		}
	}
}

// helperLoop runs jobs until it has been idle for a while.
func (p *Pool) helperLoop(worker int) {
	own := &p.shares[worker]
	defer own.hasHelper.Store(false)
	for idle := 1; idle < spinsPerYield*idleYields; idle++ {
		mustYield := idle%spinsPerYield == 0
		if own.isEmpty() && !mustYield { // to watch the other shares all the time would slow their workers
			continue
		}
		if p.backoff.Load() != 0 {
			time.Sleep(time.Duration(p.backoff.Swap(0)))
		}
		ranJobs := p.runJobs(worker)
		if ranJobs {
			idle = 0
		} else if mustYield {
			runtime.Gosched()
		}
	}
	// If the caller has still not noticed that its jobs are done, it was descheduled, probably
	// in favour of this helper. Back off.
	if p.pending.Load() == 0 && p.running.Load() {
		time.Sleep(backoffFactor * stallThreshold)
	}
}

// runJobs runs a worker's own jobs, and then what is left of the others'. It wakes the caller of Run
// after the last job, and reports whether it ran any.
func (p *Pool) runJobs(worker int) bool {
	var done int32
	for i := range p.shares {
		s := &p.shares[(worker+i)%len(p.shares)]
		for {
			job, ok := s.take(i > 0)
			if !ok {
				break
			}
			p.runJob(s.job, job)
			done++
		}
	}
	if done > 0 && p.pending.Add(-done) == 0 && p.asleep.Swap(false) {
		p.wake <- struct{}{}
	}
	return done > 0
}

// runJob runs one job, and records its panic if any.
func (p *Pool) runJob(run func(int), job int) {
	defer func() {
		if value := recover(); value != nil {
			p.mu.Lock()
			if p.panicked == nil || job < p.panicked.job {
				p.panicked = &Panic{Value: value, Stack: debug.Stack(), job: job}
			}
			p.mu.Unlock()
		}
	}()
	run(job)
}
