package rollback_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/rollback"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

var rough = weather{delay: 3, jitter: 4, loss: 0.2, duplication: 0.1}

func alike(s testscene.Scene, peers int) []testscene.Scene {
	return slices.Repeat([]testscene.Scene{s}, peers)
}

func noInput(int, int64) state.Input { return state.Input{} }

func TestConfirmedTicksAreThoseOfAPlainRun(t *testing.T) {
	s := arena(t, rules(nil))
	var rollbacks int64
	var refusals int
	for seed := range uint64(24) {
		r := rand.New(rand.NewPCG(seed, 7))
		w := weather{delay: r.IntN(10), jitter: r.IntN(8), loss: r.Float64() / 2, duplication: r.Float64() / 3}
		m := newMatch(t, seed, w, alike(s, 2+int(seed%3)), func(c *rollback.Config) {
			c.InputDelay, c.MaxPrediction = r.IntN(4), 1+r.IntN(12)
			c.Header.Detail = []trace.Detail{trace.Checkpoints, trace.Frames, trace.Hashes, ""}[seed%4]
		})
		late := r.IntN(30)
		m.peers[1].idle = func(frame int) bool { return frame < late || frame%17 == 0 }
		m.play()
		want := m.expectPlain(s)
		refusals += want.refusals
		for i, p := range m.peers {
			if !errors.Is(p.err, rollback.ErrFinished) || p.world.Tick() != m.ticks || p.world.Hashes() != want.world.Hashes() {
				t.Fatalf("seed %d: peer %d ends at tick %d with %v", seed, i, p.world.Tick(), p.err)
			}
			if p.predicted > int64(p.config.MaxPrediction) {
				t.Errorf("seed %d: peer %d predicted %d ticks, past its limit of %d", seed, i, p.predicted, p.config.MaxPrediction)
			}
			rollbacks += p.Stats().Rollbacks
		}
	}
	if rollbacks < 1000 || refusals == 0 {
		t.Errorf("%d rollbacks and %d refusals test too little", rollbacks, refusals)
	}
}

func TestInputDelayThatCoversTheLinkNeedsNoRollback(t *testing.T) {
	s := arena(t, rules(nil))
	for delay, expectsAny := range map[int]bool{2: true, 5: false} {
		m := newMatch(t, 1, weather{delay: 4}, alike(s, 2), func(c *rollback.Config) { c.InputDelay = delay })
		script := m.script
		m.script = func(peer int, tick int64) state.Input { return state.Input{Samples: script(peer, tick).Samples} }
		m.play()
		if stats := m.peers[1].Stats(); stats.Rollbacks > 0 != expectsAny || stats.Waits > 0 || math.Abs(stats.RoundTrip-8)+math.Abs(stats.Lead) > 0.1 {
			t.Errorf("a delay of %d on a link of 4 frames: %+v", delay, stats)
		}
	}
}

func TestRightPredictionNeedsNoRollback(t *testing.T) {
	m := newMatch(t, 1, rough, alike(arena(t, rules(nil)), 2), nil)
	m.script = func(peer int, _ int64) state.Input {
		return state.Input{Samples: []state.Sample{{Seat: peer, Action: "lean", Value: 1}}}
	}
	m.play()
	if stats := m.peers[0].Stats(); stats.Rollbacks != 1 { // for the first sample
		t.Errorf("a stick that is held: %+v", stats)
	}
}

func TestPeerWithAFasterClockWaits(t *testing.T) {
	m := newMatch(t, 1, weather{delay: 4, jitter: 2, loss: 0.1}, alike(arena(t, rules(nil)), 2), func(c *rollback.Config) { c.MaxPrediction = 100 })
	m.script, m.ticks = noInput, math.MaxInt64
	// It is slower by a twentieth, and hangs once.
	m.peers[1].idle = func(frame int) bool { return frame%20 == 0 || frame > 30 && frame < 60 }
	for range 1000 {
		m.step()
		if lead := m.peers[0].world.Tick() - m.peers[1].world.Tick(); m.frame > 400 && (lead > 3 || lead < -1) {
			t.Fatalf("in frame %d the lead is %d ticks", m.frame, lead)
		}
	}
	if slow := m.peers[1].Stats(); slow.Waits > 5 {
		t.Errorf("the slower peer waited too: %+v", slow)
	}
}

func TestDiffNamesADesync(t *testing.T) {
	good := arena(t, rules(nil))
	bad := arena(t, rules(func(t *runtime.Tick, scores *runtime.Column[float64], _ []float64) {
		if t.Tick == 77 { // two rows, which parity alone could not tell
			*scores.At(t, 2) += 0.5
			*scores.At(t, 3) += 0.25
		}
	}))
	for seed := range uint64(4) {
		m := newMatch(t, seed, rough, []testscene.Scene{good, bad, good}[:2+seed%2], nil)
		m.play()
		for i, p := range m.peers {
			var desync *rollback.Desync
			if !errors.As(p.err, &desync) || *desync != (rollback.Desync{Tick: 77, Peer: 1 - i%2}) || p.open(t).Ending().Tick != 77 {
				t.Fatalf("peer %d ends with %v", i, p.err)
			}
			if ending := p.open(t).Ending(); ending.Outcome != trace.Interrupted || ending.Reason != desync.Error() {
				t.Errorf("the trace of peer %d ends with %+v", i, ending)
			}
		}
		for _, registry := range []runtime.Registry{systems.Builtin(), good.Registry} {
			c, err := replay.Diff(t.Context(), m.peers[0].open(t), m.peers[1].open(t), replay.Options{Registry: registry, Workers: 1})
			must(t, err)
			d := c.Divergence
			if d == nil || d.Tick != 77 || !slices.Equal(d.Systems, []string{"rules"}) || len(d.Differences) != 2 || *d.ValuesTick != 77 {
				t.Fatalf("the diff is %+v", d)
			}
			if first := fmt.Sprintf("%+v", d.Differences); !strings.Contains(first, "a2") || !strings.Contains(first, "score") {
				t.Errorf("the differences are %s", first)
			}
		}
	}
}

// Both seats start to lean at tick 40, so each peer predicts that only one does.
func TestOnlyAConfirmedFailureEndsTheMatch(t *testing.T) {
	for name, fail := range map[string]func(*runtime.Tick, *runtime.Column[float64]){
		"check": func(t *runtime.Tick, _ *runtime.Column[float64]) { t.FailCheck("balance", scene.NoRow) },
		"panic": func(*runtime.Tick, *runtime.Column[float64]) { panic("it tipped over") },
		"NaN":   func(t *runtime.Tick, scores *runtime.Column[float64]) { *scores.At(t, 0) = math.NaN() },
	} {
		failures := 0
		s := arena(t, rules(func(t *runtime.Tick, scores *runtime.Column[float64], leans []float64) {
			if leans[0] != leans[1] {
				failures++
				fail(t, scores)
			}
		}))
		m := newMatch(t, 3, rough, alike(s, 2), nil)
		m.script = func(peer int, tick int64) (in state.Input) {
			if tick == 40 || tick == 90 && peer == 1 {
				in.Samples = []state.Sample{{Seat: peer, Action: "lean", Value: float64(tick)}}
			}
			return in
		}
		for m.peers[0].Stats().Confirmed < 50 {
			m.step()
			if !m.peers[0].world.Whole() || m.peers[0].err != nil {
				t.Fatalf("%s: a predicted failure left the world broken: %v", name, m.peers[0].err)
			}
		}
		if failures == 0 {
			t.Fatalf("%s: no failure was predicted", name)
		}
		m.play()
		want := m.expectPlain(s)
		for _, p := range m.peers {
			var failure *state.Failure
			if !errors.As(p.err, &failure) || failure.Tick != 90 || !failure.Same(want.world.Failure()) {
				t.Errorf("%s: the match ends with %v", name, p.err)
			}
		}
	}
}

func TestFailureOnOnePeerIsADesync(t *testing.T) {
	bad := arena(t, rules(func(t *runtime.Tick, _ *runtime.Column[float64], _ []float64) {
		if t.Tick == 30 {
			panic("only here")
		}
	}))
	m := newMatch(t, 1, rough, []testscene.Scene{arena(t, rules(nil)), bad}, nil)
	m.play()
	for _, p := range m.peers {
		var desync *rollback.Desync
		if !errors.As(p.err, &desync) || desync.Tick != 30 {
			t.Errorf("the match ends with %v", p.err)
		}
	}
	if failure := m.peers[1].open(t).Ending().Failure; failure == nil || failure.Message != "only here" {
		t.Errorf("the trace has the failure %v", failure)
	}
}

func TestPeersThatFinishTogetherEndAtTheEarlierTick(t *testing.T) {
	s := arena(t, rules(nil))
	m := newMatch(t, 5, rough, alike(s, 3), func(c *rollback.Config) { c.InputDelay = 2 - c.Local })
	for m.peers[2].taken < 60 {
		m.step()
	}
	for _, p := range m.peers {
		p.Finish()
		m.ticks = min(m.ticks, p.taken+int64(p.config.InputDelay))
	}
	m.play()
	m.expectPlain(s)
}

func TestSilentPeerTimesOut(t *testing.T) {
	s := arena(t, rules(nil))
	m := newMatch(t, 1, weather{delay: 2}, alike(s, 2), func(c *rollback.Config) { c.Timeout = time.Second })
	m.peers[1].idle = func(frame int) bool { return frame < 200 || frame > 250 } // waiting for it to join is no timeout
	p := m.peers[0]
	for p.err == nil && m.frame < 1000 {
		m.step()
	}
	if !errors.Is(p.err, rollback.ErrTimeout) || m.frame != 250+2+61 {
		t.Fatalf("frame %d: %v", m.frame, p.err)
	}
	must(t, p.Close())
	result, err := replay.Verify(t.Context(), p.open(t), replay.Check{}, replay.Options{Registry: s.Registry, Workers: 1})
	if err != nil || !result.OK() || result.Tick != p.Stats().Confirmed || result.Tick < 40 {
		t.Errorf("the replay gives %+v, %v", result, err)
	}
}

func TestReceiveFromAnotherGoroutine(t *testing.T) {
	s := arena(t, rules(nil))
	var m *match
	var deliveries sync.WaitGroup
	m = newMatch(t, 1, weather{}, alike(s, 2), func(c *rollback.Config) {
		c.Transmit = func(to int, packet []byte) {
			deliveries.Wait()
			packet = slices.Clone(packet)
			deliveries.Go(func() {
				if err := m.peers[to].Receive(packet); err != nil {
					t.Error(err)
				}
			})
		}
	})
	m.play()
	deliveries.Wait()
	m.expectPlain(s)
}

func TestMisuseIsAnError(t *testing.T) {
	s := arena(t, rules(nil))
	expect := func(err error, text string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("found %v, expected an error with %q", err, text)
		}
	}
	drop := func(int, []byte) {}
	w := s.Load(t, 1)
	for text, c := range map[string]rollback.Config{
		"Peers": {Peers: 1, Transmit: drop}, "Local": {Peers: 2, Local: 2, Transmit: drop}, "Transmit": {Peers: 2},
		"InputDelay": {Peers: 2, InputDelay: -1, Transmit: drop}, "MaxPrediction": {Peers: 2, MaxPrediction: 241, Transmit: drop},
		"Timeout": {Peers: 2, Timeout: -1, Transmit: drop}, "folder": {Peers: 2, Trace: t.TempDir(), Transmit: drop},
	} {
		_, err := rollback.New(w.World, c)
		expect(err, text)
	}
	var session *rollback.Session
	session, err := rollback.New(w.World, rollback.Config{Peers: 2, Transmit: func(int, []byte) { expect(session.Close(), "callbacks") }})
	must(t, err)
	expect(session.Set("leen", 1), "nothing reads")
	expect(session.Set("lean", math.NaN()), "finite")
	expect(session.Send(state.Command{Name: "nope"}), "no command")
	expect(session.Send(state.Command{Name: "rules.note", Payload: fmt.Appendf(nil, `{"text": "%065536d"}`, 0)}), "limit")
	w.To(1)
	_, err = session.Advance()
	expect(err, "behind its session")
	_, err = rollback.New(w.World, rollback.Config{Peers: 2, Transmit: drop})
	expect(err, "tick 0")
}

func TestALinkThatWorksInOneDirectionTimesOut(t *testing.T) {
	m := newMatch(t, 1, weather{delay: 2}, alike(arena(t, rules(nil)), 2), func(c *rollback.Config) {
		c.Timeout = time.Second
		if c.Local == 0 {
			c.Transmit = func(int, []byte) {}
		}
	})
	for range 100 {
		m.step()
	}
	if !errors.Is(m.peers[0].err, rollback.ErrTimeout) || m.peers[1].err != nil {
		t.Errorf("the peer that is not heard has %v, and the one that waits for it %v", m.peers[0].err, m.peers[1].err)
	}
}

// A peer whose first packets are lost is heard from before its first input is known.
func TestAMatchBeginsOnlyWithEveryFirstInput(t *testing.T) {
	s := arena(t, rules(nil))
	var m *match
	m = newMatch(t, 1, weather{delay: 1}, alike(s, 3), func(c *rollback.Config) {
		transmit, local, lastFrame := c.Transmit, c.Local, 0
		c.Transmit = func(to int, packet []byte) {
			if local == 2 && to == 0 && m.frame < 30 && m.frame > lastFrame { // only the later pieces of a backlog arrive
				lastFrame = m.frame
				return
			}
			transmit(to, packet)
		}
	})
	m.peers[1].idle = func(frame int) bool { return frame > 1 && frame < 15 }
	script := m.script
	m.script = func(peer int, tick int64) state.Input {
		if peer == 2 && tick == 1 {
			return state.Input{Commands: []state.Command{{Name: "rules.note", Payload: []byte(`{"text": "` + strings.Repeat("x", 3000) + `"}`)}}}
		}
		return script(peer, tick)
	}
	m.play()
	m.expectPlain(s)
}
