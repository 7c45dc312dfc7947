package rollback_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/rollback"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

type ruleRow struct {
	Object scene.Row `lsd:"oid,key"`
}

type note struct {
	Text string `lsd:"text"`
}

// rules returns a system that scores each seat's inputs on an object, and emits an event for each shot. It
// calls twist at the end of each step, with the scores.
func rules(twist func(t *runtime.Tick, scores *runtime.Column[float64], leans []float64)) runtime.System {
	port := scene.Table[ruleRow]("scored")
	return runtime.System{Name: "rules", Version: 1, Ports: []scene.Port{port}, Load: func(l *runtime.Loader) error {
		scores := runtime.PerObject[float64](runtime.Objects(l, port), "score", nil)
		shots, notes := runtime.NewEvent[int64](l, "shot"), runtime.NewTable[int64](l, "notes")
		var fire []runtime.Button
		var lean []runtime.Axis
		for seat := range 4 {
			fire, lean = append(fire, l.Button(seat, "fire")), append(lean, l.Axis(seat, "lean"))
		}
		l.On(runtime.After, func(t *runtime.Tick) error {
			var leans []float64
			for seat := range 4 {
				leans = append(leans, lean[seat].Value(t))
				*scores.At(t, scene.Row(seat)) += leans[seat]
				if fire[seat].Pressed(t) {
					shots.Emit(t, scene.Row(seat), scene.NoRow, t.Tick)
				}
			}
			if twist != nil {
				twist(t, scores, leans)
			}
			return nil
		})
		runtime.Command(l, "note", func(_ *runtime.View, n note) (runtime.Commit, error) {
			if notes.Len() >= 3 && n.Text != "" {
				return nil, errors.New("no room")
			}
			return func(t *runtime.Tick) error {
				if n.Text == "" {
					notes.Resize(t, 0)
				} else {
					notes.Append(t, int64(len(n.Text)))
				}
				return nil
			}, nil
		})
		return nil
	}}
}

// arena returns crates that fall, are thrown about, shot at and sleep, and a character who picks things up. The crates lie in two blocks of rows.
func arena(t testing.TB, game runtime.System) testscene.Scene {
	var table strings.Builder
	table.WriteString("oid,x,y,z,scale,mesh,body\nground,0,0,-1,\"[100,100,2]\",box,static\n")
	for i := range 6 {
		fmt.Fprintf(&table, "a%d,%d,0,%g,1,box,dynamic\nz%[1]d,%[2]d,0.2,%[4]g,1,box,dynamic\n", i, 2*i, 0.5, 1.6)
	}
	for i := range 130 {
		fmt.Fprintf(&table, "post%d,%d,30,0,0.5,box,static\n", i, i)
	}
	return testscene.Build(t, systems.Builtin().With(game), `
edition: 2
members:
- {id: scene, objects: all.csv}
- {id: physics, bodies: all.csv}
- {id: bullets, params: {copies: 3}, objects: [{oid: bullet, mesh: sphere, scale: 0.3}]}
- {id: bullet_bodies, bodies: [{oid: bullet, body: dynamic}]}
- {id: hero, objects: [{oid: hero, mesh: capsule, scale: [0.6, 0.6, 1.8], position: [-3, 0, 0.9]}]}
- id: hero_bodies
  bodies: [{oid: hero, body: dynamic, lock_rotation: true}]
  joints: [{name: grip, joint: fixed, a: z0, b: hero, enabled: false}]
- {id: player, actors: [{oid: hero}]}
- {id: rules, scored: [{oid: a0}, {oid: a1}, {oid: a2}, {oid: a3}]}`, "all.csv", table.String())
}

// weather is how a simulated link treats packets. Times are in frames. Jitter reorders them.
type weather struct {
	delay, jitter     int
	loss, duplication float64
}

type flight struct {
	due, to int
	packet  []byte
}

// peer is a session, and what the test has seen of it.
type peer struct {
	*rollback.Session
	world  *runtime.World
	config rollback.Config
	err    error
	idle   func(frame int) bool // its loop misses this frame

	taken     int64 // how many inputs it has taken
	scripted  int64 // the last tick whose input was given to it
	hashes    []state.Hashes
	events    []string
	refusals  int
	predicted int64 // the most ticks at once
}

// match is some peers on a simulated link.
type match struct {
	t      testing.TB
	peers  []*peer
	random *rand.Rand
	weather
	frame   int
	flights []flight
	script  func(peer int, tick int64) state.Input // the input of the step to a tick
	ticks   int64                                  // at which peer 0 finishes
}

func newMatch(t testing.TB, seed uint64, w weather, scenes []testscene.Scene, adjust func(*rollback.Config)) *match {
	m := &match{t: t, random: rand.New(rand.NewPCG(seed, 1)), weather: w, script: randomScript(seed), ticks: 150}
	for i, s := range scenes {
		p := &peer{world: s.Load(t, 1).World, idle: func(int) bool { return false }}
		p.config = rollback.Config{
			Peers: len(scenes), Local: i, Transmit: m.transmit, Trace: filepath.Join(t.TempDir(), "match.lsdt"),
			Header: trace.Header{CheckpointEvery: 64},
			OnConfirm: func(c rollback.Confirmed) {
				if c.Frame.Tick != int64(len(p.hashes)) || c.Frame.Rehash() != c.Frame.Hashes {
					t.Fatalf("peer %d confirms tick %d after %d ticks, or with other state than was hashed", i, c.Frame.Tick, len(p.hashes))
				}
				p.hashes, p.events = append(p.hashes, c.Frame.Hashes), appendEvents(p.events, c.Frame)
				p.refusals += len(c.Refusals)
			},
		}
		if adjust != nil {
			adjust(&p.config)
		}
		var err error
		p.Session, err = rollback.New(p.world, p.config)
		must(t, err)
		t.Cleanup(func() { must(t, p.Close()) })
		m.peers = append(m.peers, p)
	}
	return m
}

func appendEvents(events []string, frame *state.Frame) []string {
	for e := range frame.Events() {
		events = append(events, fmt.Sprint(frame.Tick, e.Name, e.A, e.B, string(e.Data.Bytes)))
	}
	return events
}

// randomScript leans, taps, throws crates, shoots, and sends notes, some of which fill several packets.
func randomScript(seed uint64) func(int, int64) state.Input {
	return func(peer int, tick int64) (in state.Input) {
		r := rand.New(rand.NewPCG(seed+uint64(peer)<<32, uint64(tick)*0x9e3779b97f4a7c15))
		if r.IntN(6) == 0 {
			in.Samples = append(in.Samples, state.Sample{Seat: peer, Action: "fire", Value: 1}, state.Sample{Seat: peer, Action: "fire"})
		}
		if r.IntN(5) == 0 {
			in.Samples = append(in.Samples, state.Sample{Seat: peer, Action: "lean", Value: r.NormFloat64()})
		}
		if peer == 0 && r.IntN(10) == 0 {
			in.Samples = append(in.Samples, state.Sample{Action: "move_x", Value: r.Float64()})
		}
		send := func(name, format string, args ...any) {
			in.Commands = append(in.Commands, state.Command{Name: name, Payload: fmt.Appendf(nil, format, args...)})
		}
		switch r.IntN(60) {
		case 0:
			send("teleport", `{"object": "z%d", "position": [%d, 0, 2]}`, r.IntN(6), r.IntN(12))
		case 1:
			send([]string{"enable", "disable"}[r.IntN(2)], `{"object": "a%d"}`, 4+r.IntN(2))
		case 6, 7:
			send("spawn", `{"prefab": "bullets", "position": [%d, -3, 1], "velocity": [0, 20, 0]}`, 2*r.IntN(6))
		case 8, 9:
			send("despawn", `{"object": "bullet@%d"}`, r.IntN(3))
		case 10:
			send("physics.joint", `{"name": "grip", "a": %q, "enabled": true}`, []string{"z1", "bullet@0", "bullet@1"}[r.IntN(3)])
		case 11:
			send("physics.joint", `{"name": "grip", "enabled": false}`)
		case 12:
			send("physics.set", `{"object": "a%d", "mass": %d}`, r.IntN(4), 10+r.IntN(500))
		case 2, 3, 4, 5:
			send("rules.note", `{"text": %q}`, strings.Repeat("x", []int{0, 1, 7, 3000, 12000}[r.IntN(5)]))
		}
		return in
	}
}

func (m *match) transmit(to int, packet []byte) {
	if len(packet) > rollback.MaxPacketBytes {
		m.t.Fatalf("a packet has %d bytes", len(packet))
	}
	for again := true; again; again = m.random.Float64() < m.duplication {
		if m.random.Float64() >= m.loss {
			m.flights = append(m.flights, flight{m.frame + m.delay + m.random.IntN(m.jitter+1), to, slices.Clone(packet)})
		}
	}
}

// step delivers the packets that are due, and gives each peer a frame.
func (m *match) step() {
	m.frame++
	for _, f := range m.flights {
		if f.due <= m.frame {
			must(m.t, m.peers[f.to].Receive(f.packet))
		}
	}
	m.flights = slices.DeleteFunc(m.flights, func(f flight) bool { return f.due <= m.frame })
	for i, p := range m.peers {
		if p.err != nil || p.idle(m.frame) {
			continue
		}
		tick := p.taken + int64(p.config.InputDelay) + 1
		if i == 0 && tick > m.ticks {
			p.Finish()
		} else if tick > p.scripted {
			p.scripted = tick
			in := m.script(i, tick)
			for _, s := range in.Samples {
				must(m.t, p.Set(s.Action, s.Value))
			}
			for _, c := range in.Commands {
				if err := p.Send(c); err != nil && !strings.Contains(err.Error(), "too late") {
					m.t.Fatal(err)
				}
			}
		}
		var stepped bool
		stepped, p.err = p.Advance()
		if stepped {
			p.taken++
		}
		p.predicted = max(p.predicted, p.world.Tick()-p.Stats().Confirmed)
	}
}

// play goes on until every peer has stopped, and closes them.
func (m *match) play() {
	for slices.ContainsFunc(m.peers, func(p *peer) bool { return p.err == nil }) {
		m.step()
		if m.frame > 10_000 {
			m.t.Fatal("the match never ends")
		}
	}
	for _, p := range m.peers {
		must(m.t, p.Close())
	}
}

// plain plays the script on one world with no session, and returns what a peer should have seen, and the trace.
func (m *match) plain(s testscene.Scene) (*peer, []byte) {
	p := &peer{world: s.Load(m.t, 1).World}
	var file bytes.Buffer
	header := m.peers[0].config.Header
	header.Settings = trace.Settings{Live: true, OwnInputs: true}
	recorder, err := replay.NewRecorder(p.world, &file, header)
	must(m.t, err)
	p.hashes = append(p.hashes, p.world.Hashes())
	for tick := int64(1); tick <= m.ticks && p.err == nil; tick++ {
		var in state.Input
		for i, other := range m.peers {
			if tick > int64(other.config.InputDelay) {
				in.Samples = append(in.Samples, m.script(i, tick).Samples...)
				in.Commands = append(in.Commands, m.script(i, tick).Commands...)
			}
		}
		p.err = recorder.Step(in)
		if p.world.Whole() {
			p.hashes, p.events = append(p.hashes, p.world.Hashes()), appendEvents(p.events, p.world.Frame())
			p.refusals += len(p.world.Refusals())
		}
	}
	must(m.t, recorder.Close())
	return p, file.Bytes()
}

// expectPlain checks that every peer confirmed and recorded what a plain run gives.
func (m *match) expectPlain(s testscene.Scene) *peer {
	m.t.Helper()
	want, wantFile := m.plain(s)
	for i, p := range m.peers {
		if !slices.Equal(p.hashes, want.hashes) || !slices.Equal(p.events, want.events) || p.refusals != want.refusals {
			m.t.Fatalf("peer %d confirmed %d ticks, %d events and %d refusals that are not the plain run's %d, %d and %d: %v",
				i, len(p.hashes), len(p.events), p.refusals, len(want.hashes), len(want.events), want.refusals, p.err)
		}
		file, err := os.ReadFile(p.config.Trace)
		must(m.t, err)
		if !bytes.Equal(file, wantFile) {
			m.t.Fatalf("the trace of peer %d is not that of the plain run", i)
		}
	}
	return want
}

func (p *peer) open(t testing.TB) *trace.Reader {
	r, err := trace.OpenFile(p.config.Trace)
	must(t, err)
	t.Cleanup(func() { r.Close() })
	return r
}
