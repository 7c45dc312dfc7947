// Package workers is a parallel for loop. It runs numbered jobs on a pool of goroutines,
// with no allocation and with latency low enough for many calls in one tick.
//
// Which goroutine runs a job is not deterministic, so a job's result must depend only on its number.
package workers

import (
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// An idle goroutine spins spinsPerYield times between yields. After idleYields yields,
// about a tenth of a millisecond in all, a helper exits and the caller of Run sleeps.
const (
	spinsPerYield = 256
	idleYields    = 400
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
	size        int
	startHelper func()
	helpers     atomic.Int32
	job         func(int)
	backoff     atomic.Int64 // how many nanoseconds the next helper to see it must sleep

	_       [64]byte      // padding against false sharing with the fields above
	queue   atomic.Uint64 // high 32 bits: the number of jobs; low 32 bits: the next job
	pending atomic.Int32
	asleep  atomic.Bool // the caller of Run is asleep; the helper that clears this must send on wake
	running atomic.Bool // Run has not yet seen its last job finish
	wake    chan struct{}

	mu       sync.Mutex
	panicked *Panic
}

// New returns a pool of the given size; a size below 1 means GOMAXPROCS.
func New(size int) *Pool {
	if size < 1 {
		size = runtime.GOMAXPROCS(0)
	}
	p := &Pool{size: size, wake: make(chan struct{}, 1)}
	p.startHelper = p.helperLoop
	return p
}

// Size returns how many jobs can run at once.
func (p *Pool) Size() int { return p.size }

// Run calls job for each number below n, and returns when all the calls have returned. If
// several jobs panic, it panics for the one with the lowest number, as a plain loop would.
//
// Only one goroutine may call Run at a time, and a job must not call it.
func (p *Pool) Run(n int, job func(int)) {
	if n < 2 || p.size < 2 {
		for i := range n {
			job(i)
		}
		return
	}
	start := time.Now()
	p.job = job
	p.pending.Store(int32(n))
	p.running.Store(true)
	p.queue.Store(uint64(n) << 32)
	for int(p.helpers.Load()) < min(p.size, n)-1 {
		p.helpers.Add(1)
		go p.startHelper()
	}
	for p.runNextJob() {
	}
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
func (p *Pool) helperLoop() {
	defer p.helpers.Add(-1)
	for idle := 1; idle < spinsPerYield*idleYields; idle++ {
		if p.backoff.Load() != 0 {
			time.Sleep(time.Duration(p.backoff.Swap(0)))
		}
		ranJob := p.runNextJob()
		if ranJob {
			idle = 0
		} else if idle%spinsPerYield == 0 {
			runtime.Gosched()
		}
	}
	// If the caller has still not noticed that its jobs are done, it was descheduled, probably
	// in favour of this helper. Back off.
	if p.pending.Load() == 0 && p.running.Load() {
		time.Sleep(backoffFactor * stallThreshold)
	}
}

// runNextJob runs the next job, and reports false if there is none.
func (p *Pool) runNextJob() bool {
	for {
		ticket := p.queue.Load()
		if uint32(ticket) >= uint32(ticket>>32) {
			return false
		}
		if p.queue.CompareAndSwap(ticket, ticket+1) {
			p.runJob(int(uint32(ticket)))
			return true
		}
	}
}

// runJob runs one job, records its panic if any, and wakes the caller after the last job.
func (p *Pool) runJob(job int) {
	defer func() {
		if value := recover(); value != nil {
			p.mu.Lock()
			if p.panicked == nil || job < p.panicked.job {
				p.panicked = &Panic{Value: value, Stack: debug.Stack(), job: job}
			}
			p.mu.Unlock()
		}
		if p.pending.Add(-1) == 0 && p.asleep.Swap(false) {
			p.wake <- struct{}{}
		}
	}()
	p.job(job)
}
