// Server is a small game server that records all that its players do.
//
//	server host [-port N] [-o TRACE]
//
// plays on 127.0.0.1 until Ctrl-C. With any other verb it is lsd with the game's
// system, so that `server replay TRACE` proves the recording. See docs/live.md.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

func registry() runtime.Registry { return systems.Builtin().With(arena()) }

func main() {
	if len(os.Args) < 2 || os.Args[1] != "host" {
		cli.Main(registry())
	}
	if err := hostUntilInterrupted(registry(), os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(2)
	}
}

func hostUntilInterrupted(registry runtime.Registry, args []string) error {
	flags := flag.NewFlagSet("host", flag.ExitOnError)
	port := flags.Int("port", 7777, "listen on this port of 127.0.0.1; 0 for any free one")
	path := flags.String("o", "arena.lsdt", "record to this file")
	_ = flags.Parse(args) // it exits on an error
	if flags.NArg() > 0 {
		return fmt.Errorf("expected no argument, found %q", flags.Arg(0))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interrupt ends the process
	return host(ctx, registry, *port, *path, os.Stdout)
}
