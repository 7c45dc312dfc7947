package playclient

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
)

// patience is how long a page waits for something before its test fails.
const patience = 30 * time.Second

// Page holds what a page knows.
type Page struct {
	Socket *websocket.Conn
	Scene  Scene
	Scenes int       // how many it has been sent
	Runs   []*Frames // the run that is played, and then the ghost
	Status Status
	Bytes  int // of all updates so far
	t      testing.TB
}

// Scene is the part of a page's data that says where values are.
type Scene struct {
	Objects []string
	Meshes  []struct{ Vertices, Indices int }
	Runs    []struct {
		Width   int
		Objects []int
		Fields  []struct{ At int }
	}
}

// Frames are the frames of one run.
type Frames struct {
	ID       int
	Ticks    []int64
	Contacts map[int64]int // how many there are, at the ticks of which the page knows that
	cells    map[int64][]float64
}

// Status is how play stands.
type Status struct {
	Playing bool
	Busy    string
	Actions []Action
	Values  []float64
	Notes   []string
	Edit    []Problem
	Ended   *Problem
	Failure *struct {
		Tick    int64
		Objects []int
	}
	Undo   int64
	Answer *Answer
}

// Action is an action of seat 0.
type Action struct {
	Name            string
	Rest, Low, High float64
	Stays           bool
}

// Problem is a fault as the page shows it.
type Problem struct{ Place, Message, Hint, Stderr string }

// Answer is the outcome of a request.
type Answer struct {
	Saved   string
	Exists  bool
	Problem *Problem
}

// SocketURL returns the address of the session's WebSocket.
func (s *Session) SocketURL() string {
	return strings.NewReplacer("http:", "ws:", "/play", "/socket").Replace(s.URL)
}

// Connect connects a page, which takes the first update and does not say that it is ready.
func (s *Session) Connect(t testing.TB) *Page {
	t.Helper()
	socket, _, err := websocket.Dial(t.Context(), s.SocketURL(), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.CloseNow() })
	socket.SetReadLimit(-1)
	p := &Page{Socket: socket, t: t}
	p.Receive()
	return p
}

// Send sends a request, whose JSON is formatted as by fmt.
func (p *Page) Send(format string, args ...any) {
	p.t.Helper()
	p.must(p.Socket.Write(p.t.Context(), websocket.MessageText, fmt.Appendf(nil, format, args...)))
}

// Until takes updates until a condition holds.
func (p *Page) Until(holds func() bool) {
	p.t.Helper()
	for began := time.Now(); !holds(); p.Receive() {
		if time.Since(began) > patience {
			p.t.Fatalf("still waiting at tick %d, with %+v", p.Last(), p.Status)
		}
	}
}

// Ask sends a request that has an answer, and returns that.
func (p *Page) Ask(format string, args ...any) Answer {
	p.t.Helper()
	p.Status.Answer = nil
	p.Send(format, args...)
	p.Until(func() bool { return p.Status.Answer != nil })
	return *p.Status.Answer
}

// Step takes some steps from the last tick, and waits for them.
func (p *Page) Step(steps int64) {
	p.t.Helper()
	to := p.Last() + steps
	for range steps {
		p.Send(`{"op": "step"}`)
	}
	p.Until(func() bool { return p.Last() == to })
}

// Last returns the last tick of the run that is played.
func (p *Page) Last() int64 { return p.Runs[0].Ticks[len(p.Runs[0].Ticks)-1] }

// Position returns where an object is at a tick of a run, and whether it is alive.
func (p *Page) Position(run int, object string, tick int64) (position [3]float64, alive bool) {
	p.t.Helper()
	layout, cells := p.Scene.Runs[run], p.Runs[run].cells[tick]
	slot := slices.Index(layout.Objects, slices.Index(p.Scene.Objects, object))
	if slot < 0 || cells == nil {
		p.t.Fatalf("run %d has no %s at tick %d", run, object, tick)
	}
	return [3]float64(cells[layout.Fields[0].At+3*slot:]), cells[layout.Fields[4].At+slot] == 1
}

// Receive takes one update, and asks for more.
func (p *Page) Receive() {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	_, data, err := p.Socket.Read(ctx)
	if err != nil {
		p.t.Fatalf("%v, with %+v", err, p.Status)
	}
	p.Bytes += len(data)
	message := bytes.NewBuffer(data)
	var update struct {
		Scene *Scene
		Runs  []struct {
			ID          int
			Keep, Ticks []int64
			Contacts    []*struct{ List []json.RawMessage }
		}
		Clips    []struct{ Bytes int }
		Entities struct {
			First int
			Names []string
		}
		Status Status
	}
	p.must(json.Unmarshal(message.Next(p.uvarint(message)), &update))
	if update.Scene != nil {
		p.Scene = *update.Scene
		p.Scenes++
		for _, m := range p.Scene.Meshes {
			message.Next(24*m.Vertices + 4*m.Indices)
		}
	}
	for _, clip := range update.Clips {
		message.Next(clip.Bytes)
	}
	copy(p.Scene.Objects[update.Entities.First:], update.Entities.Names)
	before := p.Runs
	p.Runs, p.Status = nil, update.Status
	for i, u := range update.Runs {
		run := &Frames{ID: u.ID, Contacts: map[int64]int{}, cells: map[int64][]float64{}}
		if at := slices.IndexFunc(before, func(r *Frames) bool { return r.ID == u.ID }); at >= 0 {
			run = before[at]
		}
		if u.Keep != nil {
			run.Ticks = u.Keep
			maps.DeleteFunc(run.cells, func(tick int64, _ []float64) bool { _, kept := slices.BinarySearch(u.Keep, tick); return !kept })
		}
		for _, tick := range u.Ticks {
			p.readFrame(message, run, tick, p.Scene.Runs[i].Width)
		}
		for frame, contacts := range u.Contacts {
			if contacts != nil {
				run.Contacts[u.Ticks[frame]] = len(contacts.List)
			}
		}
		p.Runs = append(p.Runs, run)
	}
	p.Send(`{"op": "more"}`)
}

func (p *Page) readFrame(message *bytes.Buffer, run *Frames, tick int64, width int) {
	const blockCells = 64
	cells := make([]float64, width)
	if len(run.Ticks) > 0 {
		copy(cells, run.cells[run.Ticks[len(run.Ticks)-1]])
	}
	for block := p.uvarint(message); block > 0; block = p.uvarint(message) {
		for i := (block - 1) * blockCells; i < min(block*blockCells, width); i++ {
			cells[i] = math.Float64frombits(binary.LittleEndian.Uint64(message.Next(8)))
		}
	}
	run.Ticks, run.cells[tick] = append(run.Ticks, tick), cells
}

func (p *Page) uvarint(message *bytes.Buffer) int {
	n, err := binary.ReadUvarint(message)
	p.must(err)
	return int(n)
}

func (p *Page) must(err error) {
	if err != nil {
		p.t.Helper()
		p.t.Fatal(err)
	}
}
