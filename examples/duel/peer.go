package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"time"

	"github.com/lsd/lsd/pkg/rollback"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

//go:embed scene.yaml
var files embed.FS

// patience is for how long the other peer may be silent, by the clock on the wall.
const patience = 30 * time.Second

// peer is one player's side of a match.
type peer struct {
	seat      int
	conn      *net.UDPConn
	remote    *net.UDPAddr
	seed      uint64
	ticks     int64
	speed     int // how many times faster than real time
	lowDetail bool
	folder    string    // where the trace goes
	news      io.Writer // gets the confirmed hits and bursts
}

// play plays and records one match. The caller closes the socket.
func (p peer) play(ctx context.Context) (rollback.Stats, error) {
	game := registry(p.lowDetail)
	project, err := scene.Build(scene.ManifestName, scene.Options{Roles: game.Roles(), FS: files})
	if err != nil {
		return rollback.Stats{}, err
	}
	// The world ignores ctx, so that Ctrl-C stops the game between two frames and never during one.
	world, err := runtime.Load(context.WithoutCancel(ctx), project.Bundle, game, runtime.Options{Workers: 1})
	if err != nil {
		return rollback.Stats{}, err
	}
	defer world.Close()
	session, err := rollback.New(world, rollback.Config{
		Peers: 2, Local: p.seat, OnConfirm: p.announce,
		Transmit: func(_ int, packet []byte) { _, _ = p.conn.WriteTo(packet, p.remote) }, // a lost packet is sent again
		Trace:    filepath.Join(p.folder, fmt.Sprintf("peer%d.lsdt", p.seat)),
		Timeout:  patience * time.Duration(p.speed),
	})
	if err != nil {
		return rollback.Stats{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() { stop(p.receive(session)) }()

	err = p.loop(ctx, session, time.Duration(project.Bundle.Rate.Nanos(1))/time.Duration(p.speed))
	if errors.Is(err, rollback.ErrFinished) {
		err = nil
	}
	return session.Stats(), errors.Join(err, session.Close())
}

// loop is the game's loop, with one frame in each period. It returns why the match ended.
func (p peer) loop(ctx context.Context, session *rollback.Session, period time.Duration) error {
	frames := time.Tick(period)
	for tick := int64(0); ctx.Err() == nil; <-frames {
		if tick == p.ticks {
			session.Finish()
		}
		for _, held := range bot(p.seat, p.seed, tick) {
			if err := session.Set(held.Action, held.Value); err != nil {
				return err
			}
		}
		stepped, err := session.Advance()
		if err != nil {
			return err
		}
		if stepped {
			tick++
		}
	}
	return context.Cause(ctx)
}

// receive hands the other peer's packets to the session, until the socket closes or that peer proves
// to play another scene. Any other bad packet changes nothing, and is as good as lost.
func (p peer) receive(session *rollback.Session) error {
	packet := make([]byte, rollback.MaxPacketBytes)
	for {
		n, from, err := p.conn.ReadFromUDP(packet)
		if err == nil && from.IP.Equal(p.remote.IP) && from.Port == p.remote.Port {
			err = session.Receive(packet[:n])
		}
		if errors.Is(err, net.ErrClosed) || errors.Is(err, rollback.ErrOtherScene) {
			return err
		}
	}
}

// announce prints the game's own events, once no rollback can take them back.
func (p peer) announce(c rollback.Confirmed) {
	for event := range c.Frame.Events() {
		if event.System == "duel" {
			fmt.Fprintf(p.news, "tick %d: %s %s\n", c.Frame.Tick, event.Name, c.Frame.Bundle.OID(event.A))
		}
	}
}
