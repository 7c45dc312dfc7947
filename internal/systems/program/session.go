package program

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/lsd/lsd/internal/systems/program/child"
)

// graceTime is how long a program gets to exit by itself when its result is no longer needed, so
// that it can print a traceback or flush its output.
const graceTime = 2 * time.Second

// ErrGone says that a program which started lsd has closed its pipe without ending its run.
var ErrGone = errors.New("the program has gone without closing its run")

// session is the conversation with one process. After any error the process is gone, and only Close
// may be called.
type session struct {
	settings
	pipes   child.Pipes
	process *child.Process // nil in live mode, where the program has started lsd
	in      reader
	out     []byte // memory for the next message

	declared string // the body of its D message
	decl     *declarations
	reply    *reply
	steps    int64 // the program's own tick
	fresh    bool  // it has got nothing since its hello
	ahead    bool  // it has been sent an I, and its answer has not been read
	over     bool  // it has closed or been sent E, or has failed

	// The exchange that is under way.
	ctx        context.Context
	began      time.Time
	waitingFor string
	exitSeen   bool
}

// connect greets a program and reads up to its tick 0. process is nil in live mode.
func connect(ctx context.Context, s settings, pipes child.Pipes, process *child.Process) (*session, error) {
	c := &session{settings: s, pipes: pipes, process: process, fresh: true}
	c.in = reader{source: pipes, keepWaiting: c.keepWaiting}
	if err := c.explain(c.greet(ctx)); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *session) greet(ctx context.Context) error {
	c.begin(ctx, "its hello; does it use lsd's SDK?")
	if err := c.send(c.hello); err != nil {
		return err
	}
	_, hello, err := c.receive(kindHello)
	switch {
	case err != nil:
		return err
	case len(hello) < len(magic)+2 || string(hello[:len(magic)]) != magic:
		return errors.New("sent a hello that does not start with " + magic + " and a version")
	case binary.LittleEndian.Uint16(hello[len(magic):]) != protocolVersion:
		return fmt.Errorf("speaks version %d of the protocol, and this lsd speaks version %d; use an SDK and an lsd of one release",
			binary.LittleEndian.Uint16(hello[len(magic):]), protocolVersion)
	case len(hello) > len(magic)+2:
		return fmt.Errorf("sent a malformed H message of %d bytes", len(hello))
	}
	c.waitingFor = "its declarations"
	_, body, err := c.receive(kindDeclarations)
	if err != nil {
		return err
	}
	c.declared = string(body)
	c.decl, err = parseDeclarations(body)
	if err != nil {
		return fmt.Errorf("sent declarations that lsd cannot take: %w", err)
	}
	c.reply = newReply(c.decl)
	c.waitingFor = "tick 0"
	return c.readReply(kindTick, kindEvent, kindFailure)
}

// beginStep sends an I message, and leaves its answer for step to read.
func (c *session) beginStep(ctx context.Context, message []byte) error {
	c.begin(ctx, "its next tick")
	c.fresh, c.ahead = false, true
	return c.explain(c.send(message))
}

// step sends an I message, unless beginStep has, and reads the answer into c.reply.
func (c *session) step(ctx context.Context, message []byte) error {
	c.begin(ctx, "its next tick")
	var err error
	if !c.ahead {
		err = c.send(message)
	}
	c.fresh, c.ahead = false, false
	if err == nil {
		err = c.readReply(kindTick, kindEvent, kindFailure, kindOffer, kindPacket, kindClose)
	}
	if errors.Is(err, io.EOF) && c.exitsCleanly() {
		c.reply.closed = true
		err = nil
	}
	c.over = c.reply.closed
	if err == nil && !c.over {
		c.steps++
	}
	return c.explain(err)
}

// readReply reads messages of the given kinds, up to a tick or a close.
func (c *session) readReply(kinds ...kind) error {
	c.reply.reset()
	for range maxNotices + 1 {
		k, body, err := c.receive(kinds...)
		switch {
		case err != nil:
			return err
		case k == kindTick:
			return c.reply.setTick(body)
		case k == kindClose && len(body) == 0:
			c.reply.closed = true
			return nil
		}
		if err := c.reply.addNotice(k, body); err != nil {
			return err
		}
		if err := c.checkTime(); err != nil {
			return err
		}
	}
	return fmt.Errorf("sent more than the limit of %d events, offers and checks in one step", maxNotices)
}

// savestate asks the program for its state. The bytes are valid until the next call.
func (c *session) savestate(ctx context.Context) ([]byte, error) {
	c.begin(ctx, "its savestate")
	if err := c.send(beginMessage(c.out, kindSavestate)); err != nil {
		return nil, c.explain(err)
	}
	_, body, err := c.receive(kindSavestate)
	return body, c.explain(err)
}

// restore sends an R message for the given tick. appendState appends the rest of its body.
func (c *session) restore(ctx context.Context, steps int64, appendState func([]byte) []byte) error {
	c.begin(ctx, "it to take a restored state")
	c.fresh, c.steps = false, steps
	c.out = appendState(binary.LittleEndian.AppendUint64(beginMessage(c.out, kindRestore), uint64(steps)))
	return c.explain(c.send(finishMessage(c.out)))
}

// end tells the program that the run is over, unless it has closed, and waits for it to exit. A check
// that failed at the end is left in c.reply.
func (c *session) end(ctx context.Context) error {
	c.begin(ctx, "its exit at the end of the run")
	var err error
	if !c.over {
		c.over = true
		err = c.send(beginMessage(c.out, kindEnd))
		if err == nil {
			err = c.readReply(kindFailure, kindClose)
		}
	}
	if (err == nil || errors.Is(err, io.EOF)) && (c.process == nil || c.exitsCleanly()) {
		return nil
	}
	if err == nil {
		err = io.EOF
	}
	return c.explain(err)
}

// Close ends the process. One that has played gets the end of its run first. One that was started
// only to be looked at is killed at once, so that it does none of the work that follows its loop.
// So is one in the middle of a step.
func (c *session) Close() error {
	if c.ahead && c.process != nil {
		c.kill()
	}
	if !c.over && (!c.fresh || c.process == nil) {
		c.begin(context.Background(), "")
		_, _ = c.pipes.Write(beginMessage(c.out, kindEnd)) // a program that does not take it is killed below
	}
	if !c.fresh {
		c.awaitExit(graceTime)
	}
	c.kill()
	return nil
}

// kill ends the process at once, and closes the pipes.
func (c *session) kill() {
	c.over = true
	if c.process != nil {
		c.process.Kill()
	}
	_ = c.pipes.Close() // nothing more is wanted of them
}

// begin starts an exchange. waitingFor says what the program owes, for errors.
func (c *session) begin(ctx context.Context, waitingFor string) {
	c.ctx, c.began, c.waitingFor = ctx, time.Time{}, waitingFor
}

// timeLeft returns what is left of the timeout. The clock starts at the first call in an exchange,
// so a quick answer costs no reading of it.
func (c *session) timeLeft() time.Duration {
	if c.began.IsZero() {
		c.began = time.Now()
	}
	return c.timeout - time.Since(c.began)
}

// send writes a message. A program that has closed its pipe is no error here, because what it has
// sent, or how it has exited, says more.
func (c *session) send(message []byte) error {
	for {
		n, err := c.pipes.Write(message)
		message = message[n:]
		if err != nil || len(message) == 0 || c.process != nil && c.hasExited() {
			return nil
		}
		if err := c.keepWaiting(); err != nil {
			return err
		}
	}
}

// receive returns the next message, which must be of one of the given kinds. Its body is valid until
// the next call.
func (c *session) receive(kinds ...kind) (kind, []byte, error) {
	k, length, err := c.in.header()
	switch {
	case err != nil:
	case k != kindError && !slices.Contains(kinds, k):
		err = fmt.Errorf("sent a message of the kind %v in place of %s", k, c.waitingFor)
	case length > int64(k.limit()):
		err = fmt.Errorf("sent a %v message of %d bytes, past the limit of %d", k, length, k.limit())
	case k == kindTick:
		err = c.decl.checkTickLength(length)
	}
	if err != nil {
		return 0, nil, err
	}
	body, err := c.in.take(int(length))
	if err == nil && k == kindError {
		c.awaitExit(graceTime)
		return 0, nil, errors.New("cannot go on: " + strings.TrimSpace(validText(body)))
	}
	return k, body, err
}

// keepWaiting returns an error if there is no point in waiting for the pipes any longer.
func (c *session) keepWaiting() error {
	if c.process != nil && c.hasExited() {
		// Its pipes usually close with it, but a process that has left its group may hold them. Read
		// what it wrote before it exited, and then stop.
		if c.exitSeen && c.in.idle {
			return io.EOF
		}
		c.exitSeen = true
	}
	return c.checkTime()
}

func (c *session) checkTime() error {
	if err := c.ctx.Err(); err != nil {
		return err
	}
	if c.process != nil && c.timeLeft() < 0 {
		return c.errTimeout()
	}
	return nil
}

func (c *session) errTimeout() error {
	return fmt.Errorf("was killed after its timeout of %v, spent waiting for %s", c.timeout, c.waitingFor)
}
