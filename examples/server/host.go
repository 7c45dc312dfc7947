package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

//go:embed scene.yaml
var files embed.FS

// game is what the players' goroutines share. None of them touches the world.
type game struct {
	live        *replay.Live
	publication *runtime.Publication
	seats       int
	news        news
	point       pointFunc
}

// host plays and records until ctx is done or the run fails.
func host(ctx context.Context, registry runtime.Registry, port int, path string, log io.Writer) error {
	project, err := scene.Build(scene.ManifestName, scene.Options{Roles: registry.Roles(), FS: files})
	if err != nil {
		return err
	}
	var point pointFunc
	// The world ignores ctx, so that Ctrl-C stops the game between two steps and never during one.
	world, err := runtime.Load(context.WithoutCancel(ctx), project.Bundle, registry.With(pointFuncBridge(&point)), runtime.Options{Profile: true})
	if err != nil {
		return err
	}
	defer world.Close()
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return err
	}
	defer listener.Close()
	live, err := replay.NewLive(world, path, trace.Header{})
	if err != nil {
		return err
	}
	fmt.Fprintln(log, "listening on", listener.Addr())

	g := game{live: live, publication: world.Publication(), seats: len(world.Schema().Seats()), point: point}
	g.news = relayEvents(world, g.seats)
	ctx, disconnect := context.WithCancelCause(ctx)
	var players sync.WaitGroup
	players.Go(func() { disconnect(g.accept(ctx, listener, &players)) })

	err = stepInRealTime(ctx, live, world, time.Duration(project.Bundle.Rate.Nanos(1)))
	err = errors.Join(err, live.Close()) // Close answers the commands that are still queued
	disconnect(nil)
	players.Wait()
	fmt.Fprintf(log, "recorded %d ticks in %s, state_hash %v\n", world.Tick(), live.Path(), world.Hashes().State)
	if cause := context.Cause(ctx); errors.As(cause, new(*net.OpError)) {
		return errors.Join(err, cause)
	}
	return err
}

// stepInRealTime takes one step each period. A server that falls behind plays slower, and skips no tick.
func stepInRealTime(ctx context.Context, live *replay.Live, world *runtime.World, period time.Duration) error {
	clock := time.NewTicker(period)
	defer clock.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-clock.C:
			if err := live.Step(); err != nil {
				return err
			}
			logSlowSystems(os.Stderr, world, period)
		}
	}
}

// logSlowSystems logs each system that took more than a period in the last step.
func logSlowSystems(log io.Writer, world *runtime.World, period time.Duration) {
	for _, system := range world.LastWake().Systems {
		if system.Time > period {
			_, _ = fmt.Fprintf(log, "tick %d was slow: %s took %v\n", world.Tick(), system.Name, system.Time)
		}
	}
}

// accept serves each connection on a goroutine of its own, until ctx is done.
func (g game) accept(ctx context.Context, listener net.Listener, players *sync.WaitGroup) error {
	context.AfterFunc(ctx, func() { listener.Close() })
	for {
		conn, err := listener.Accept()
		if err != nil {
			return err
		}
		players.Go(func() {
			defer conn.Close()
			defer context.AfterFunc(ctx, func() { conn.Close() })()
			g.serve(conn)
		})
	}
}
