// Package workers runs numbered jobs on several goroutines, with no allocation and
// little enough delay that one tick can hand out work many times.
//
// Which goroutine takes a job is left to chance, so a job's result must depend
// on its number alone.
package workers

import (
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// An idle goroutine looks for work this often before it yields its processor,
// and yields this often before it ends or sleeps: about a tenth of a millisecond in all.
const (
	spinsPerYield = 256
	idleYields    = 400
)

// A wait of more than stall, and of more than twice the caller's own work, is
// taken for a helper that lost its core in mid-job. The cores are then too few,
// and a helper stands down for backoffFactor times the wait, up to longestBackoff.
const (
	stallThreshold = time.Millisecond
	backoffFactor  = 32
	longestBackoff = 200 * time.Millisecond
)

// Panic is what [Pool.Run] panics with when a job did.
type Panic struct {
	Value any
	Stack []byte
	job   int
}

// Pool is the goroutine that calls Run, and some that help it. Those end by
// themselves when there is no work, so a pool needs no closing.
type Pool struct {
	size        int
	startHelper func()
	helpers     atomic.Int32
	job         func(int)
	backoff     atomic.Int64 // the nanoseconds for which a helper is to stand down

	_       [64]byte      // keeps the counters off the cache line of what is only read
	queue   atomic.Uint64 // the number of jobs in the high half, the next to take in the low
	pending atomic.Int32
	asleep  atomic.Bool // whoever clears it for the caller of Run sends on wake
	running atomic.Bool // Run has yet to see its jobs end
	wake    chan struct{}

	mu       sync.Mutex
	panicked *Panic
}

// New returns a pool of the given size; below 1 means one for each processor.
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

// Run calls job for each number below n and returns when all have returned. If
// some panic, it panics for the lowest of them, as a plain loop would have. One
// goroutine at a time may call it, and a job may not.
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

// waitForJobs returns when no job is pending. A long wait may be for a helper that has
// lost its core, so it sleeps and leaves its own core free for that helper.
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
	// A caller that has not seen its jobs end in all that time has lost its core, likely to this helper.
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
