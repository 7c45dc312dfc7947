package outfile

import (
	"io"
	"sync"
	"time"
)

// Coalescer joins writes that follow each other quickly, to save system calls. A write that comes
// after a pause is passed on at once. Others are held for at most its interval, even if no more follow.
type Coalescer struct {
	w        io.Writer
	interval time.Duration

	mu      sync.Mutex
	holding bool // a timer is running, and writes wait for it
	held    []byte
	err     error // of an earlier write, which every later call returns
}

// coalescedBytes is the most that a Coalescer holds.
const coalescedBytes = 1 << 18

// Coalesce returns a [Coalescer] that writes to w. Call Flush before w is closed.
func Coalesce(w io.Writer, interval time.Duration) *Coalescer {
	return &Coalescer{w: w, interval: interval}
}

func (c *Coalescer) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.holding && len(c.held)+len(p) <= coalescedBytes && c.err == nil {
		c.held = append(c.held, p...)
		return len(p), nil
	}
	c.sendHeld()
	c.send(p)
	if c.err != nil {
		return 0, c.err
	}
	if !c.holding {
		c.holding = true
		time.AfterFunc(c.interval, c.release)
	}
	return len(p), nil
}

// release ends a time of holding.
func (c *Coalescer) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.holding = false
	c.sendHeld()
}

// Flush passes on what is held.
func (c *Coalescer) Flush() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sendHeld()
	return c.err
}

func (c *Coalescer) sendHeld() {
	c.send(c.held)
	c.held = c.held[:0]
}

func (c *Coalescer) send(p []byte) {
	if len(p) > 0 && c.err == nil {
		_, c.err = c.w.Write(p)
	}
}
