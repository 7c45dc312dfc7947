package program

import (
	"errors"
	"fmt"
	"io"
	"time"
)

// StderrHeading stands in an error between its message and the last lines of the program's stderr.
const StderrHeading = "\nthe end of its stderr:\n"

// signalLag is how long lsd waits for a signal of its own after one has ended a program. A service
// manager or a shutdown signals every process, in any order, and that is an interrupt and no crash.
const signalLag = 500 * time.Millisecond

func (c *session) hasExited() bool {
	select {
	case <-c.process.Exited():
		return true
	default:
		return false
	}
}

// awaitExit waits for the process to exit, for at most the given time, and reports whether it has.
func (c *session) awaitExit(patience time.Duration) bool {
	if c.process == nil {
		return false
	}
	select {
	case <-c.process.Exited():
	case <-c.ctx.Done():
	case <-time.After(patience):
	}
	return c.hasExited()
}

// exitsCleanly waits for the process until its timeout, and reports whether it exited with status 0.
func (c *session) exitsCleanly() bool {
	if !c.awaitExit(c.timeLeft()) {
		return false
	}
	clean, _ := c.process.Status()
	return clean
}

// explain ends the process after an error, and returns the error as a sentence with the end of the
// program's stderr. It returns nil for nil.
func (c *session) explain(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, errCutShort) {
		c.waitingFor = "the whole of " + c.waitingFor
	}
	if errors.Is(err, io.EOF) || errors.Is(err, errCutShort) {
		err = c.explainEnd()
	}
	if c.process == nil { // in live mode, the program is told by Close
		c.over = errors.Is(err, ErrGone)
	} else {
		c.kill()
	}
	switch {
	case c.ctx.Err() != nil:
		return c.ctx.Err()
	case errors.Is(err, ErrGone):
		return err
	case c.process == nil || c.process.Stderr() == "":
		return fmt.Errorf("the program %w", err)
	}
	return fmt.Errorf("the program %w%s%s", err, StderrHeading, c.process.Stderr())
}

// explainEnd says why the program's pipe has ended.
func (c *session) explainEnd() error {
	if c.process == nil {
		return ErrGone
	}
	if !c.awaitExit(c.timeLeft()) {
		return c.errTimeout()
	}
	if c.process.Interrupted() {
		select {
		case <-c.ctx.Done():
		case <-time.After(signalLag):
		}
	}
	_, how := c.process.Status()
	if c.over {
		return fmt.Errorf("%s after the end of its run", how)
	}
	return fmt.Errorf("%s before it sent %s", how, c.waitingFor)
}
