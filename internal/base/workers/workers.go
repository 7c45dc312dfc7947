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
	looks  = 256
	yields = 400
)

// A wait of more than stall, and of more than twice the caller's own work, is
// taken for a helper that lost its core in mid-job. The cores are then too few,
// and a helper stands down for restPerStall times the wait, up to longestRest.
const (
	stall        = time.Millisecond
	restPerStall = 32
	longestRest  = 200 * time.Millisecond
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
	size    int
	help    func()
	helping atomic.Int32
	job     func(int)
	rest    atomic.Int64 // the nanoseconds for which a helper is to stand down

	_       [64]byte      // keeps the counters off the cache line of what is only read
	ticket  atomic.Uint64 // the number of jobs in the high half, the next to take in the low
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
	c := &Pool{size: size, wake: make(chan struct{}, 1)}
	c.help = c.helpOut
	return c
}

// Size returns how many jobs can run at once.
func (c *Pool) Size() int { return c.size }

// Run calls job for each number below n and returns when all have returned. If
// some panic, it panics for the lowest of them, as a plain loop would have. One
// goroutine at a time may call it, and a job may not.
func (c *Pool) Run(n int, job func(int)) {
	if n < 2 || c.size < 2 {
		for i := range n {
			job(i)
		}
		return
	}
	start := time.Now()
	c.job = job
	c.pending.Store(int32(n))
	c.running.Store(true)
	c.ticket.Store(uint64(n) << 32)
	for int(c.helping.Load()) < min(c.size, n)-1 {
		c.helping.Add(1)
		go c.help()
	}
	for c.takeJob() {
	}
	c.await(start)
	c.running.Store(false)
	if p := c.panicked; p != nil {
		c.panicked = nil
		panic(p)
	}
}

// await returns when no job is pending. A long wait may be for a helper that has
// lost its core, so it sleeps and leaves its own core free for that helper.
func (c *Pool) await(start time.Time) {
	for spins := 1; c.pending.Load() != 0; spins++ {
		if spins >= looks*yields {
			worked := time.Since(start)
			c.asleep.Store(true)
			if c.pending.Load() != 0 || !c.asleep.Swap(false) {
				<-c.wake
			}
			if waited := time.Since(start) - worked; waited > max(stall, 2*worked) {
				c.rest.Store(int64(min(restPerStall*waited, longestRest)))
			}
		} else if spins%looks == 0 {
			runtime.Gosched()
		}
	}
}

func (c *Pool) helpOut() {
	defer c.helping.Add(-1)
	for idle := 1; idle < looks*yields; idle++ {
		if c.rest.Load() != 0 {
			time.Sleep(time.Duration(c.rest.Swap(0)))
		}
		if c.takeJob() {
			idle = 0
		} else if idle%looks == 0 {
			runtime.Gosched()
		}
	}
	// A caller that has not seen its jobs end in all that time has lost its core, likely to this helper.
	if c.pending.Load() == 0 && c.running.Load() {
		time.Sleep(restPerStall * stall)
	}
}

// takeJob runs the next job, and reports false if there is none.
func (c *Pool) takeJob() bool {
	for {
		ticket := c.ticket.Load()
		if uint32(ticket) >= uint32(ticket>>32) {
			return false
		}
		if c.ticket.CompareAndSwap(ticket, ticket+1) {
			c.do(int(uint32(ticket)))
			return true
		}
	}
}

func (c *Pool) do(job int) {
	defer func() {
		if value := recover(); value != nil {
			c.mu.Lock()
			if c.panicked == nil || job < c.panicked.job {
				c.panicked = &Panic{Value: value, Stack: debug.Stack(), job: job}
			}
			c.mu.Unlock()
		}
		if c.pending.Add(-1) == 0 && c.asleep.Swap(false) {
			c.wake <- struct{}{}
		}
	}()
	c.job(job)
}
