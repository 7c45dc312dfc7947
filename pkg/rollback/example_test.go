package rollback_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"testing/fstest"
	"time"

	"github.com/lsd/lsd/pkg/rollback"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// load returns a game in which each of two seats can ring a bell.
func load() *runtime.World {
	registry := runtime.Registry{}.With(runtime.System{Name: "bell", Version: 1, Load: func(l *runtime.Loader) error {
		rang, buttons := runtime.NewEvent[int32](l, "rang"), []runtime.Button{l.Button(0, "ring"), l.Button(1, "ring")}
		l.On(runtime.Step, func(t *runtime.Tick) error {
			for seat, button := range buttons {
				if button.Pressed(t) {
					rang.Emit(t, scene.NoRow, scene.NoRow, int32(seat))
				}
			}
			return nil
		})
		return nil
	}})
	project, err := scene.Build("bell.csv", scene.Options{Roles: registry.Roles(), FS: fstest.MapFS{"bell.csv": {Data: []byte("oid\nbell\n")}}})
	check(err)
	world, err := runtime.Load(context.Background(), project.Bundle, registry, runtime.Options{})
	check(err)
	return world
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Two peers play in one process. Peer 1 hears of the other's button too late, and rolls back.
func Example() {
	var sessions [2]*rollback.Session
	for local := range sessions {
		config := rollback.Config{Peers: 2, Local: local}
		config.Transmit = func(peer int, packet []byte) { check(sessions[peer].Receive(packet)) }
		config.OnConfirm = func(c rollback.Confirmed) {
			for event := range c.Frame.Events() {
				fmt.Println("peer", local, "confirms:", event.Name, "at tick", c.Frame.Tick)
			}
		}
		world := load()
		defer world.Close()
		var err error
		sessions[local], err = rollback.New(world, config)
		check(err)
	}
	for frame := range 10 {
		if frame == 5 {
			check(sessions[0].Set("ring", 1))
		}
		for _, session := range sessions {
			_, err := session.Advance()
			check(err)
		}
	}
	fmt.Println("rollbacks:", sessions[1].Stats().Rollbacks)
	// Output:
	// peer 0 confirms: rang at tick 5
	// peer 1 confirms: rang at tick 5
	// rollbacks: 1
}

// play is one peer of a match for two over UDP.
func play(world *runtime.World, conn *net.UDPConn, local int, pressed func() float64, draw func(*runtime.World)) error {
	session, err := rollback.New(world, rollback.Config{
		Peers: 2, Local: local, InputDelay: 2, Trace: fmt.Sprintf("peer%d.lsdt", local),
		Transmit: func(_ int, packet []byte) { _, _ = conn.Write(packet) }, // a lost packet is sent again
	})
	if err != nil {
		return err
	}
	go func() {
		packet := make([]byte, rollback.MaxPacketBytes)
		for {
			n, err := conn.Read(packet)
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err == nil {
				err = session.Receive(packet[:n])
			}
			if errors.Is(err, rollback.ErrOtherScene) {
				log.Print(err)
			}
		}
	}()
	for frames := time.Tick(time.Second / 60); err == nil; <-frames {
		if world.Tick() >= 3600 {
			session.Finish()
		}
		check(session.Set("ring", pressed()))
		_, err = session.Advance()
		draw(world)
	}
	if errors.Is(err, rollback.ErrFinished) {
		err = nil
	}
	return errors.Join(err, session.Close())
}

// One peer of a match over UDP. The other swaps the two ports, and is peer 1.
func Example_udp() {
	loopback := net.IPv4(127, 0, 0, 1)
	conn, err := net.DialUDP("udp", &net.UDPAddr{IP: loopback, Port: 7000}, &net.UDPAddr{IP: loopback, Port: 7001})
	check(err)
	defer func() { check(conn.Close()) }()
	check(play(load(), conn, 0, func() float64 { return 0 }, func(*runtime.World) {}))
}
