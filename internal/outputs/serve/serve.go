// Package serve lets another program step worlds over JSON Lines. Each input line is a
// request or an array of them, and gets one line in reply. A bad request gets an
// error reply and changes nothing.
//
// For training, one binary request steps all worlds. The op layout says what its numbers are (layout.go,
// catalog.go), and arrays.go serves it.
package serve

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/lsd/lsd/internal/base/charset"
	"github.com/lsd/lsd/internal/base/workers"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/render"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Limits of a session, each far above real use.
const (
	MaxEnvs         = 4096                            // each holds a world, and with a trace an open file
	MaxRequestBytes = 16 << 20                        // a line with a step for each of MaxEnvs takes under a megabyte
	MaxObservation  = 1 << 16                         // numbers for each world in a binary reply, which is in memory whole
	MaxNameBytes    = 4096                            // of a name or a glob in a layout; the time to find one grows with the square of its length
	MaxCaptureBytes = 4 << 30                         // of all the captures that have not been released
	MaxReplyPixels  = render.MaxSide * render.MaxSide // of all the images in the reply to one line, which is in memory whole
)

// Config says what to serve.
type Config struct {
	Bundle *scene.Bundle
	// Build builds the scene again, with these overrides in place of Header.Settings.Sets. Several
	// goroutines may call it at once.
	Build func(sets []string) (*scene.Project, error)
	// Warnings are those of Bundle's build. A reset tells only of others, and with Strict is refused for them.
	Warnings []*fault.Error
	Strict   bool
	Length   scene.Moment // the manifest's
	Registry runtime.Registry
	Envs     int
	Workers  int
	// Trace, unless empty, is where to record, with Header.
	Trace  string
	Header trace.Header
}

// Session holds one or more worlds of the same scene, and the captures taken from them.
type Session struct {
	ctx    context.Context
	config Config
	pool   *workers.Pool
	envs   []*env
	base   *variant // the scene that all worlds start with
	seeded []string // the members that take a seed
	rows   []byte   // of the last binary reply

	captures     map[int64]state.Command
	lastCapture  int64
	captureBytes int64
}

// Open loads the worlds and starts their traces. The caller closes the session.
func Open(ctx context.Context, config Config) (*Session, error) {
	if config.Envs < 1 || config.Envs > MaxEnvs {
		return nil, fault.New(fault.Usage, "--envs: expected a number from 1 to %d, found %d", MaxEnvs, config.Envs).Hintf("start several servers for more")
	}
	s := &Session{ctx: ctx, config: config, pool: workers.New(config.Workers), captures: map[int64]state.Command{}}
	s.base, s.seeded = newVariant(config.Bundle, config.Header.Settings.Sets, config.Envs, config.Workers), seededMembers(config.Bundle)
	for i := range config.Envs {
		e := &env{session: s, number: i, variant: s.base, observers: map[string]*observer{}}
		if err := e.load(); err != nil {
			return nil, errors.Join(err, s.Close(false))
		}
		s.envs = append(s.envs, e)
	}
	return s, nil
}

// Serve answers requests until the input ends. An error means that it could not go on.
func (s *Session) Serve(in io.Reader, out io.Writer) error {
	lines, writer := readLines(s.ctx, in), bufio.NewWriter(out)
	for {
		var l line
		select {
		case l = <-lines:
		case <-s.ctx.Done():
			return s.ctx.Err()
		}
		if text := bytes.TrimSpace(charset.TrimBOM(l.text)); l.tooLong {
			_, _ = writer.Write(errorReply(fault.New(fault.Limit, "the request is longer than %d bytes", MaxRequestBytes).Hintf("send fewer requests in one array")))
			_ = writer.WriteByte('\n') // Flush has any error
		} else if l.arrays != nil {
			head, rows := s.answerArrays(l.arrays)
			_, _ = writer.Write(append(head, '\n'))
			_, _ = writer.Write(rows)
		} else if len(text) > 0 {
			s.answer(text, writer)
		}
		if err := writer.Flush(); err != nil {
			return fault.File("write", "standard output", err)
		}
		for _, e := range s.envs {
			if e.fatal != nil {
				return e.fatal
			}
		}
		if errors.Is(l.err, io.EOF) {
			return nil
		}
		if l.err != nil {
			return fault.File("read", "standard input", l.err)
		}
	}
}

// answer writes the reply to one line: a request, or an array of them.
func (s *Session) answer(text []byte, out *bufio.Writer) {
	open, texts, end := "", []json.RawMessage{text}, "\n"
	if text[0] == '[' {
		var elements []json.RawMessage
		// A malformed array is treated as one request, which parse then rejects.
		if err := json.Unmarshal(text, &elements); err == nil {
			open, texts, end = "[", elements, "]\n"
		}
	}
	calls := make([]call, len(texts))
	s.pool.Run(len(calls), func(i int) { calls[i] = s.parse(texts[i]) })
	limitPixels(calls)
	for rest := calls; len(rest) > 0; {
		n := 1
		for n < len(rest) && !rest[0].exclusive() && !rest[n].exclusive() {
			n++
		}
		s.runParallel(rest[:n])
		rest = rest[n:]
	}
	_, _ = out.WriteString(open) // Flush has any error
	for i, c := range calls {
		if i > 0 {
			_ = out.WriteByte(',')
		}
		_, _ = out.Write(c.reply)
	}
	_, _ = out.WriteString(end)
}

// runParallel serves each world's calls in order, and different worlds in parallel.
func (s *Session) runParallel(calls []call) {
	var busy []*env
	for i := range calls {
		if c := &calls[i]; c.reply == nil {
			if len(c.env.calls) == 0 {
				busy = append(busy, c.env)
			}
			c.env.calls = append(c.env.calls, c)
		}
	}
	s.pool.Run(len(busy), func(i int) {
		e := busy[i]
		for _, c := range e.calls {
			c.reply = e.serve(&c.request)
		}
		e.calls = e.calls[:0]
	})
}

// Traces returns the files that have been recorded to.
func (s *Session) Traces() []string {
	var paths []string
	for _, e := range s.envs {
		paths = append(paths, e.traces...)
	}
	return paths
}

// Failure returns the failure of the first world whose run has failed and not been restarted, or nil.
// With a layout it is always nil: in training, a failure is an ordinary end of an episode.
func (s *Session) Failure() *state.Failure {
	if s.envs[0].layout != nil {
		return nil
	}
	for _, e := range s.envs {
		if failure := e.world.Failure(); failure != nil {
			return failure
		}
	}
	return nil
}

// Close ends the traces, as complete or as interrupted, and closes the worlds.
func (s *Session) Close(complete bool) error {
	var first error
	for _, e := range s.envs {
		first = cmp.Or(first, e.close(complete))
		e.removeUnusedTrace()
	}
	return first
}
