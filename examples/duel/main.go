// Duel is a shooter for two over UDP, with rollback. Bots stand in for the players.
//
//	duel match                                     both peers, on free ports of 127.0.0.1
//	duel peer -seat N -listen ADDR -remote ADDR    one of them
//
// With any other verb it is lsd with the game's system. See docs/games.md.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"sync"

	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/rollback"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

func registry(lowDetail bool) runtime.Registry { return systems.Builtin().With(rules(lowDetail)) }

func main() {
	if len(os.Args) < 2 || os.Args[1] != "match" && os.Args[1] != "peer" {
		cli.Main(registry(false))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1], os.Args[2:], os.Stdout)
	stop()
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "error:", err)
	if errors.As(err, new(*rollback.Desync)) {
		os.Exit(1)
	}
	os.Exit(2)
}

// run carries out the verb match or peer.
func run(ctx context.Context, verb string, args []string, news io.Writer) error {
	p := peer{news: news}
	flags := flag.NewFlagSet(verb, flag.ExitOnError)
	flags.Uint64Var(&p.seed, "seed", 1, "the bots' seed")
	flags.Int64Var(&p.ticks, "ticks", 180, "the length of the match")
	flags.IntVar(&p.speed, "speed", 1, "play this many times faster than real time, up to 100")
	flags.BoolVar(&p.lowDetail, "low-detail", false, "spawn fewer shards, which is a bug; in a match, on peer 1 alone")
	flags.StringVar(&p.folder, "o", ".", "write peer0.lsdt and peer1.lsdt to this folder")
	var listen, remote string
	if verb == "peer" {
		flags.IntVar(&p.seat, "seat", 0, "0 for red, 1 for blue")
		flags.StringVar(&listen, "listen", "", "this peer's address, as in 127.0.0.1:7000")
		flags.StringVar(&remote, "remote", "", "the other peer's address")
	}
	_ = flags.Parse(args) // it exits on an error
	switch {
	case flags.NArg() > 0:
		return fmt.Errorf("expected no argument, found %q", flags.Arg(0))
	case p.ticks < 1:
		return fmt.Errorf("-ticks: expected at least 1, found %d", p.ticks)
	case p.speed < 1 || p.speed > 100:
		return fmt.Errorf("-speed: expected 1 to 100, found %d", p.speed)
	case verb == "match":
		_, err := match(ctx, p)
		return err
	case listen == "" || remote == "":
		return errors.New("expected both -listen and -remote, as in -listen 127.0.0.1:7000 -remote 127.0.0.1:7001")
	}
	return join(ctx, p, listen, remote)
}

// join plays one peer against another process.
func join(ctx context.Context, p peer, listen, remote string) error {
	local, err := net.ResolveUDPAddr("udp", listen)
	if err != nil {
		return fmt.Errorf("-listen: %w", err)
	}
	p.remote, err = net.ResolveUDPAddr("udp", remote)
	if err != nil {
		return fmt.Errorf("-remote: %w", err)
	}
	if p.remote.IP == nil || p.remote.IP.IsUnspecified() {
		return fmt.Errorf("-remote: expected the address that the other peer sends from, as in 127.0.0.1:7001, found %q", remote)
	}
	p.conn, err = net.ListenUDP("udp", local)
	if err != nil {
		return err
	}
	defer func() { _ = p.conn.Close() }()
	_, err = p.play(ctx)
	return err
}

// match plays both peers, each with a world and a socket of its own. Only peer 0 prints the news.
func match(ctx context.Context, settings peer) (stats [2]rollback.Stats, err error) {
	peers := [2]peer{settings, settings}
	peers[0].lowDetail = false
	peers[1].news = io.Discard
	for seat := range peers {
		conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return stats, err
		}
		defer func() { _ = conn.Close() }()
		peers[seat].seat, peers[seat].conn = seat, conn
		peers[1-seat].remote = conn.LocalAddr().(*net.UDPAddr)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var errs [2]error
	var playing sync.WaitGroup
	for seat, p := range peers {
		playing.Go(func() {
			stats[seat], errs[seat] = p.play(ctx)
			if errs[seat] != nil && !errors.As(errs[seat], new(*rollback.Desync)) {
				stop(errs[seat]) // or the other would wait for a peer that never started
			}
		})
	}
	playing.Wait()
	return stats, cmp.Or(errs[0], errs[1])
}
