// Package play plays a scene in real time for the viewer's page, with that page's keys as seat 0.
//
// One goroutine steps the world (game.go). It keeps the inputs so far (inputlog.go), from which any
// tick can be had again: to go back, to play an edited scene, and to write a trace. A take is one
// build of the scene with its world (take.go). The server (server.go) passes the pages' requests in
// through the controls and a channel, and their updates out through a [view.Live]. No page is
// ever waited for.
package play

import (
	"cmp"
	"context"
	"io/fs"
	"time"

	"github.com/lsd/lsd/internal/base/hostfs"
	"github.com/lsd/lsd/internal/outputs/view"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// closingTime is how long a step may still take after an interrupt.
const closingTime = 3 * time.Second

// Config says what to play.
type Config struct {
	// Build builds the scene from its files as they are now. An error at the start ends the session.
	Build   func(hostfs.FS) (*scene.Project, error)
	Options replay.Options
	// Header is that of the traces. Its scene's path is filled in for each, unless it names an example.
	Header   trace.Header
	Trace    string // where to write what was played; may be empty
	Goldens  string // the folder in which a page saves goldens
	Examples fs.FS  // where the gate finds the scene of a golden of an example
	Port     int    // 0 for any free one
	// Report, unless nil, is told of each edit and each golden: a sentence, or else an error.
	Report func(text string, err error)
}

// Result is how a session ended.
type Result struct {
	Ticks    int64
	Hashes   *state.Hashes // nil if the last step was aborted
	Failure  *state.Failure
	Trace    string // empty if none was written
	Warnings []*fault.Error
}

// Session is a scene that is loaded, and a server that listens.
type Session struct {
	game   *game
	server *server
	cancel context.CancelFunc // stops the worlds
}

// Open loads the scene and starts to listen. The caller closes the session.
func Open(ctx context.Context, config Config) (*Session, error) {
	worlds, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, cancel)()
	g := &game{Config: config, worlds: worlds, live: &view.Live{}, status: newLatestStatus(), requests: make(chan request, waitingRequests), speed: 1, waiting: true}
	s := &Session{game: g, cancel: cancel}
	var err error
	s.server, err = listen(config.Port, g)
	if err == nil {
		err = g.start()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// URL returns the page's address, with its token.
func (s *Session) URL() string { return s.server.url }

// Play serves the page and plays until ctx ends, and then writes the trace.
func (s *Session) Play(ctx context.Context) (Result, error) {
	go s.server.serve()
	stopped := make(chan struct{})
	defer context.AfterFunc(ctx, func() {
		select {
		case <-time.After(closingTime):
			s.cancel()
		case <-stopped:
		}
	})()
	err := s.game.run(ctx)
	close(stopped)
	s.server.close()
	result, finishErr := s.game.finish(context.WithoutCancel(ctx))
	return result, cmp.Or(finishErr, err)
}

// Close stops listening, ends the programs, and removes a trace that has not been finished.
func (s *Session) Close() {
	if s.server != nil {
		s.server.close()
	}
	s.game.close()
	s.cancel()
}
