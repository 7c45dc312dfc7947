//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// TestMain lets the test binary act as the server when it is started as a child process.
func TestMain(m *testing.M) {
	switch os.Getenv("SERVER_TEST_CHILD") {
	case "":
		m.Run()
	case "plain":
		main()
	case "stalling":
		hang := func(tick int64) {
			fmt.Println("stalled in the step to tick", tick)
			_, _ = io.Copy(io.Discard, os.Stdin) // blocks until the test process exits
			os.Exit(1)
		}
		fmt.Println(hostUntilInterrupted(registry().With(stall(hang)), os.Args[2:]))
	}
}

// stall calls fn in the middle of each step in which seat 0 presses stall.
func stall(fn func(tick int64)) runtime.System {
	return runtime.System{Name: "stall", Version: 1, Load: func(l *runtime.Loader) error {
		button := l.Button(0, "stall")
		l.On(runtime.Step, func(t *runtime.Tick) error {
			if button.Pressed(t) {
				fn(t.Tick)
			}
			return nil
		})
		return nil
	}}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// server is a child process.
type server struct {
	*exec.Cmd
	log           *bufio.Scanner
	address, path string
}

func start(t *testing.T, kind string) *server {
	s := &server{path: filepath.Join(t.TempDir(), "game.lsdt")}
	self, err := os.Executable()
	must(t, err)
	s.Cmd = exec.CommandContext(t.Context(), self, "host", "-port", "0", "-o", s.path)
	s.Env, s.Stderr = append(os.Environ(), "SERVER_TEST_CHILD="+kind), os.Stderr
	_, err = s.StdinPipe()
	must(t, err)
	out, err := s.StdoutPipe()
	must(t, err)
	must(t, s.Start())
	t.Cleanup(func() { _ = s.Wait() })
	s.log = bufio.NewScanner(out)
	var port int
	s.expect(t, "listening on 127.0.0.1:%d", &port)
	s.address = fmt.Sprint("127.0.0.1:", port)
	return s
}

func (s *server) expect(t *testing.T, format string, into ...any) {
	t.Helper()
	s.log.Scan()
	if _, err := fmt.Sscanf(s.log.Text(), format, into...); err != nil {
		t.Fatalf("the server said %q, expected %q", s.log.Text(), format)
	}
}

// interrupt sends Ctrl-C, and returns the state hash that the server ended with.
func (s *server) interrupt(t *testing.T) (hash string) {
	t.Helper()
	must(t, s.Process.Signal(os.Interrupt))
	s.log.Scan()
	_, hash, _ = strings.Cut(s.log.Text(), "state_hash ")
	must(t, s.Wait())
	return hash
}

type client struct {
	net.Conn
	t        *testing.T
	lines    *bufio.Scanner
	greeting string
}

func (s *server) dial(t *testing.T) *client {
	conn, err := net.Dial("tcp4", s.address)
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	must(t, conn.SetDeadline(time.Now().Add(2*time.Minute))) // only so that a hang ends
	c := &client{Conn: conn, t: t, lines: bufio.NewScanner(conn)}
	c.greeting = c.read()
	return c
}

func (c *client) read() string {
	c.t.Helper()
	if !c.lines.Scan() {
		c.t.Fatalf("the server hung up: %v", c.lines.Err())
	}
	return c.lines.Text()
}

// say sends a line, and expects an answer that starts with want.
func (c *client) say(line, want string) string {
	c.t.Helper()
	fmt.Fprintln(c, line)
	answer := c.read()
	rest, ok := strings.CutPrefix(answer, want)
	if !ok {
		c.t.Fatalf("%s: the answer is %q, expected %q", line, answer, want)
	}
	return rest
}

type poses map[string][7]float64

func (p poses) has(oid string) bool {
	_, ok := p[oid]
	return ok
}

// watch asks for poses until they meet a condition.
func (c *client) watch(until func(poses) bool) (int64, poses) {
	c.t.Helper()
	for ; ; time.Sleep(time.Millisecond) {
		number, text, _ := strings.Cut(c.say("poses", "ok "), " ")
		var p poses
		must(c.t, json.Unmarshal([]byte(text), &p))
		if until(p) {
			tick, err := strconv.ParseInt(number, 10, 64)
			must(c.t, err)
			return tick, p
		}
	}
}

func TestPlayersPlayAndTheTraceReplays(t *testing.T) {
	s := start(t, "plain")
	red, blue := s.dial(t), s.dial(t)
	if red.greeting != "ok seat 0" || blue.greeting != "ok seat 1" {
		t.Fatalf("the greetings are %q and %q", red.greeting, blue.greeting)
	}
	if _, p := red.watch(func(p poses) bool { return p.has("blue") }); !p.has("red") || p.has("green") || p.has("flag") {
		t.Errorf("with two players, these are alive: %v", p)
	}

	red.say(`send arena.plant {"x": 5, "y": 0}`, "error blue is in the way")
	red.say(`send arena.plant {"x": 2, "y": 3}`, "ok")
	if _, p := blue.watch(func(poses) bool { return true }); p["flag"] != [7]float64{2, 3, 1, 0, 0, 0, 1} {
		t.Errorf("once the command is answered, the flag is at %v", p["flag"])
	}

	blue.say("set move_y 1", "ok")
	tick, seen := red.watch(func(p poses) bool { return p["blue"][1] > 0.2 })
	if steps := seen["blue"][1] / (4.0 / 60); math.Abs(steps-math.Round(steps)) > 1e-9 || seen["blue"][0] != 5 {
		t.Errorf("blue is at %v, which is no whole number of steps along y", seen["blue"])
	}

	blue.Close()
	red.watch(func(p poses) bool { return !p.has("blue") })
	if next := s.dial(t); next.greeting != "ok seat 1" {
		t.Errorf("the next player is told %q", next.greeting)
	}
	if _, p := red.watch(func(p poses) bool { return p.has("blue") }); p["blue"] != [7]float64{5, 0, 0.5, 0, 0, 0, 1} {
		t.Errorf("the next player starts at %v", p["blue"])
	}

	red.say("set reset 1", "ok")
	red.watch(func(p poses) bool { return !p.has("flag") && p.has("red") && p.has("blue") })

	hash := s.interrupt(t)
	if red.lines.Scan() {
		t.Errorf("after Ctrl-C a player still reads %q", red.lines.Text())
	}
	var out bytes.Buffer
	if status := cli.Run(t.Context(), registry(), []string{"replay", s.path, "--strict"}, &out, &out); status != 0 || !strings.Contains(out.String(), "state_hash  "+hash+"\n") {
		t.Fatalf("the server ended with the hash %s, and its replay exits %d:\n%s", hash, status, &out)
	}

	reader, err := trace.OpenFile(s.path)
	must(t, err)
	defer reader.Close()
	player := replay.NewPlayer(t.Context(), reader, replay.Options{Registry: registry()})
	defer player.Close()
	frame, err := player.Frame(tick)
	must(t, err)
	for row, p := range frame.Positions() {
		oid := frame.Bundle.OID(scene.Row(row))
		if want := seen[oid]; frame.Alive()[row] != seen.has(oid) || seen.has(oid) && [3]float64{p.X, p.Y, p.Z} != [3]float64(want[:3]) {
			t.Errorf("at tick %d a player saw %s at %v, and the trace has it at %v", tick, oid, want, p)
		}
	}
}

func TestBadRequestsLeaveTheGameRunning(t *testing.T) {
	s := start(t, "plain")
	c := s.dial(t)
	for _, request := range [][2]string{
		{"dance", "error expected set ACTION VALUE"},
		{"", "error expected set ACTION VALUE"},
		{"set move_x fast", `error expected a number, found "fast"`},
		{"set move_x NaN", "error move_x of seat 0: expected a finite number"},
		{"set fly 1", `error nothing reads "fly" of seat 0`},
		{"set connected 0", "error connected follows from Connect and Leave"},
		{"send pause", "error a player may send only"},
		{"send arena.win", `error there is no command "arena.win"`},
		{`send arena.plant {"x": 11, "y": 0}`, "error payload of arena.plant"},
		{`send arena.plant {"x":`, "error payload of arena.plant"},
		{"set move_x 1e308", "ok"},
		{"set move_y -1e308\r", "ok"},
		{`send arena.plant {"x": 9, "y": 9}`, "ok"},
	} {
		c.say(request[0], request[1])
	}
	for range 3 {
		s.dial(t)
	}
	if fifth := s.dial(t); fifth.greeting != "error no seat is free" || fifth.lines.Scan() {
		t.Errorf("a fifth player is told %q, and then %q", fifth.greeting, fifth.lines.Text())
	}
	fmt.Fprint(c, strings.Repeat("x", maxLine))
	if answer := c.read(); answer != "error a line may have 1024 bytes" {
		t.Errorf("a long line is answered with %q", answer)
	}
	s.interrupt(t)
}

func TestAKilledServerLeavesTheInputsOfItsLastStep(t *testing.T) {
	s := start(t, "stalling")
	c := s.dial(t)
	c.say(`send arena.plant {"x": 2, "y": 3}`, "ok")
	fmt.Fprintln(c, "set stall 1")
	var tick int64
	s.expect(t, "stalled in the step to tick %d", &tick)
	must(t, s.Process.Kill())
	if err := s.Wait(); err == nil || err.Error() != "signal: killed" {
		t.Fatalf("the server ended with %v", err)
	}

	if _, err := os.Stat(s.path); err == nil {
		t.Error("a killed recording has its final name")
	}
	left, err := os.ReadFile(s.path + ".partial")
	must(t, err)
	reader, err := trace.Salvage(bytes.NewReader(left), int64(len(left)))
	must(t, err)
	if end := reader.Ending(); end.Tick != tick-1 || end.Commands != 1 {
		t.Fatalf("killed in the step to tick %d, the file ends with %+v", tick, end)
	}
	cursor, err := reader.From(tick - 1)
	must(t, err)
	if !cursor.Next() || !cursor.Record().Stepped {
		t.Fatalf("the last step is not in the file: %v", cursor.Err())
	}
	if diff := cmp.Diff([]state.Sample{{Seat: 0, Action: "stall", Value: 1}}, cursor.Record().Input.Samples); diff != "" {
		t.Errorf("the inputs of the last step (-want +got):\n%s", diff)
	}

	var met []int64
	again := registry().With(stall(func(tick int64) { met = append(met, tick) }))
	result, err := replay.Verify(t.Context(), reader, replay.Check{}, replay.Options{Registry: again})
	must(t, err)
	if result.Divergence != nil || result.Checked != tick || !slices.Equal(met, []int64{tick}) {
		t.Errorf("the replay checked %d of %d ticks, met the stall at %v, and diverged: %+v", result.Checked, tick, met, result.Divergence)
	}
}
