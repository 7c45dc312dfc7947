package child

import (
	"io"
	"time"
)

// patience is the longest that one call on the pipes waits.
const patience = 50 * time.Millisecond

// Pipes are the two pipes to another process, for use by one goroutine. Read and Write move as many
// bytes as they can. Unlike those of package io, they return 0 and no error if the other side has
// done nothing for some tens of milliseconds. The caller then repeats the call, or gives up and
// only closes the pipes.
type Pipes interface {
	io.ReadWriteCloser
}

// Inherited returns the pipes to the process that has started this one.
func Inherited(in io.Reader, out io.Writer) Pipes {
	if pipes := pollable(in, out); pipes != nil {
		return pipes
	}
	return newBlockingPipes(in, out)
}

// blockingPipes serves streams that cannot be polled, such as pipes on Windows. Each blocking call
// is made on a goroutine, which the caller can stop waiting for.
type blockingPipes struct {
	in               io.Reader
	out              io.Writer
	reading, writing blockingCall
	timer            *time.Timer
}

// blockingCall is one direction of the pipes.
type blockingCall struct {
	busy bool
	done chan callResult
}

type callResult struct {
	n   int
	err error
}

func newBlockingPipes(in io.Reader, out io.Writer) *blockingPipes {
	p := &blockingPipes{in: in, out: out, timer: time.NewTimer(patience)}
	p.reading.done, p.writing.done = make(chan callResult, 1), make(chan callResult, 1)
	return p
}

func (p *blockingPipes) Read(data []byte) (int, error) { return p.await(&p.reading, p.in.Read, data) }

func (p *blockingPipes) Write(data []byte) (int, error) {
	return p.await(&p.writing, p.out.Write, data)
}

// await starts a call, unless the same one is still under way, and waits a while for its result.
func (p *blockingPipes) await(c *blockingCall, call func([]byte) (int, error), data []byte) (int, error) {
	if !c.busy {
		c.busy = true
		go func() {
			n, err := call(data)
			c.done <- callResult{n, err}
		}()
	}
	p.timer.Reset(patience)
	select {
	case result := <-c.done:
		c.busy = false
		return result.n, result.err
	case <-p.timer.C:
		return 0, nil
	}
}

// Close closes the streams that can be closed. It does not wait for that, because closing a file on
// Windows waits for a read that is under way.
func (p *blockingPipes) Close() error {
	if in, ok := p.in.(io.Closer); ok {
		go in.Close()
	}
	if out, ok := p.out.(io.Closer); ok {
		go out.Close()
	}
	return nil
}
