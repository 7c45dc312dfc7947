package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// maxLine bounds a request, and with it what one command adds to the trace.
const maxLine = 1024

// serve gives a player a seat, and answers each line with one that starts with ok or error.
func (g game) serve(conn io.ReadWriter) {
	seat, err := g.freeSeat()
	if err != nil {
		reply(conn, "", err)
		return
	}
	defer seat.Leave()
	g.news.take(seat.Number()) // discard the events from before the player joined
	g.point(seat.Number(), spot{})
	reply(conn, fmt.Sprint("seat ", seat.Number()), nil)
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		answer, err := g.handleRequest(seat, strings.TrimSpace(lines.Text()))
		reply(conn, answer, err)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		reply(conn, "", fmt.Errorf("a line may have %d bytes", maxLine))
	}
}

// reply writes one line. It ignores write errors, because the next read reports a broken connection.
func reply(conn io.Writer, answer string, err error) {
	line := "ok " + answer
	if err != nil {
		line = "error " + err.Error()
	}
	fmt.Fprintln(conn, strings.Join(strings.Fields(line), " "))
}

func (g game) freeSeat() (*replay.Seat, error) {
	for number := range g.seats {
		if seat, err := g.live.Connect(number); err == nil {
			return seat, nil
		}
	}
	return nil, errors.New("no seat is free")
}

// handleRequest executes one line from a player, and returns the answer.
func (g game) handleRequest(seat *replay.Seat, line string) (string, error) {
	verb, rest, _ := strings.Cut(line, " ")
	name, argument, _ := strings.Cut(rest, " ")
	switch verb {
	case "set":
		value, err := strconv.ParseFloat(argument, 64)
		if err != nil {
			return "", fmt.Errorf("expected a number, found %q", argument)
		}
		return "", seat.Set(name, value)
	case "send":
		if !strings.HasPrefix(name, "arena.") { // the built-in ones could pause the game, or move another player
			return "", errors.New("a player may send only the arena's commands")
		}
		return "", <-g.live.Send(state.Command{Name: name, Payload: []byte(argument)})
	case "poses":
		return g.poses()
	case "point":
		var at spot
		if _, err := fmt.Sscan(rest, &at.X, &at.Y); err != nil || !(math.Abs(at.X) <= 10 && math.Abs(at.Y) <= 10) {
			return "", fmt.Errorf("expected two numbers from -10 to 10, found %q", rest)
		}
		g.point(seat.Number(), at)
		return "", nil
	case "pointers":
		return g.pointers()
	case "news":
		return g.news.take(seat.Number()), nil
	}
	return "", errors.New("expected set ACTION VALUE, send COMMAND JSON, point X Y, poses, pointers or news")
}

// poses returns the last completed tick, and the position and rotation of each object that is alive in it, by oid.
func (g game) poses() (string, error) {
	var tick int64
	poses := map[string][7]float64{}
	g.publication.Read(func(f *state.Frame) {
		tick = f.Tick
		for row, alive := range f.Alive() {
			if alive {
				p, q := f.Positions()[row], f.Rotations()[row]
				poses[f.Bundle.OID(scene.Row(row))] = [7]float64{p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W}
			}
		}
	})
	text, err := json.Marshal(poses)
	return fmt.Sprintf("%d %s", tick, text), err
}
