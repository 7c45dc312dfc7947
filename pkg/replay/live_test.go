package replay_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

const liveSeats = 3

// liveTally holds the totals that the bank system keeps.
type liveTally struct {
	Joins, Leaves, Presses, Releases, Balance int64
	Lean                                      float64 // the sum of every seat's axis over every step
}

type livePayment struct {
	Amount int64  `lsd:"amount"`
	Trap   string `lsd:"trap" choices:"none panic error check" default:"none"`
}

// liveBank returns a system that counts its seats' inputs, and accepts payments that do not make
// its balance negative. It calls midStep in each step.
func liveBank(midStep func()) runtime.System {
	return runtime.System{Name: "bank", Version: 1, Load: func(l *runtime.Loader) error {
		tally := runtime.PerWorld(l, "tally", liveTally{})
		for seat := range liveSeats {
			connected, fire, lean := l.Button(seat, runtime.Connected), l.Button(seat, "fire"), l.Axis(seat, "lean")
			l.On(runtime.Before, func(t *runtime.Tick) error {
				n, one := tally.Write(t), map[bool]int64{true: 1}
				n.Joins, n.Leaves = n.Joins+one[connected.Pressed(t)], n.Leaves+one[connected.Released(t)]
				n.Presses, n.Releases = n.Presses+one[fire.Pressed(t)], n.Releases+one[fire.Released(t)]
				n.Lean += lean.Value(t)
				return nil
			})
		}
		l.On(runtime.Step, func(*runtime.Tick) error {
			midStep()
			return nil
		})
		runtime.Command(l, "pay", func(_ *runtime.View, p livePayment) (runtime.Commit, error) {
			if tally.Read().Balance+p.Amount < 0 {
				return nil, fmt.Errorf("%d is too much", -p.Amount)
			}
			return func(t *runtime.Tick) error {
				tally.Write(t).Balance += p.Amount
				switch p.Trap {
				case "panic":
					panic("the vault is empty")
				case "error":
					return errors.New("the vault is locked")
				case "check":
					t.FailCheck("audit", scene.NoRow)
				}
				return nil
			}, nil
		})
		return nil
	}}
}

// liveGame is a live recording of the bank.
type liveGame struct {
	*replay.Live
	t       *testing.T
	world   *runtime.World
	path    string
	midStep func()
}

func liveStart(ctx context.Context, t *testing.T) *liveGame {
	t.Helper()
	g := &liveGame{t: t, path: filepath.Join(t.TempDir(), "live.lsdt"), midStep: func() {}}
	s := testscene.Build(t, runtime.Registry{}.With(liveBank(func() { g.midStep() })), "members: [{id: scene, objects: [{oid: vault}]}]")
	var err error
	g.world, err = runtime.Load(ctx, s.Bundle, s.Registry, runtime.Options{})
	g.must(err)
	t.Cleanup(func() { g.must(g.world.Close()) })
	g.Live, err = replay.NewLive(g.world, g.path, trace.Header{})
	g.must(err)
	t.Cleanup(func() { g.must(g.Close()) })
	return g
}

func (g *liveGame) must(errs ...error) {
	g.t.Helper()
	if err := errors.Join(errs...); err != nil {
		g.t.Fatal(err)
	}
}

func (g *liveGame) expectError(err error, text string) {
	g.t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		g.t.Errorf("found %v, expected an error with %q", err, text)
	}
}

func (g *liveGame) connect(number int) *replay.Seat {
	g.t.Helper()
	seat, err := g.Connect(number)
	g.must(err)
	return seat
}

func (g *liveGame) pay(amount int, trap string) <-chan error {
	return g.Send(state.Command{Name: "bank.pay", Payload: fmt.Appendf(nil, `{"amount": %d, "trap": %q}`, amount, trap)})
}

// answer returns a command's answer, which must have arrived already.
func (g *liveGame) answer(c <-chan error) error {
	g.t.Helper()
	if len(c) != 1 {
		g.t.Fatal("a command has no answer")
	}
	return <-c
}

func (g *liveGame) tally() liveTally {
	rows, err := state.Read[liveTally](g.world.Frame(), "bank", "tally")
	g.must(err)
	return rows[0]
}

// expectStep takes one step and checks the tally after it.
func (g *liveGame) expectStep(want liveTally) {
	g.t.Helper()
	g.must(g.Step())
	if diff := cmp.Diff(want, g.tally()); diff != "" {
		g.t.Fatalf("tick %d (-want +got):\n%s", g.world.Tick(), diff)
	}
}

// expectReplay closes the recording, and checks that its replay ends at the world's tick without
// diverging.
func (g *liveGame) expectReplay() (*replay.Result, *trace.Reader) {
	g.t.Helper()
	g.must(g.Close())
	reader, err := trace.OpenFile(g.Path())
	g.must(err)
	g.t.Cleanup(func() { reader.Close() })
	result, err := replay.Verify(g.t.Context(), reader, replay.Check{}, replay.Options{Registry: runtime.Registry{}.With(liveBank(func() {}))})
	g.must(err)
	if result.Divergence != nil || result.Checked != g.world.Tick()+1 {
		g.t.Fatalf("the replay of %d ticks gives %+v", g.world.Tick(), result)
	}
	return result, reader
}

func TestLiveLatchesAtTheEdgeOfATick(t *testing.T) {
	g := liveStart(t.Context(), t)
	seat := g.connect(1)
	g.must(seat.Set("lean", 100), seat.Set("lean", 2))
	var late <-chan error
	g.midStep = sync.OnceFunc(func() {
		g.must(seat.Set("lean", 30), seat.Set("fire", 1))
		late = g.pay(7, "none")
	})
	g.expectStep(liveTally{Joins: 1, Lean: 2})
	if len(late) != 0 {
		t.Error("a command that came in the middle of a step was answered by it")
	}
	g.expectStep(liveTally{Joins: 1, Lean: 32, Presses: 1, Balance: 7})
	g.must(g.answer(late))
	g.expectStep(liveTally{Joins: 1, Lean: 62, Presses: 1, Balance: 7})
	g.expectReplay()
}

// Every short sequence of values between two ticks is tried, from both states of the button.
func TestLiveKeepsEachEdgeOfAButtonOnce(t *testing.T) {
	g := liveStart(t.Context(), t)
	seat, want, down := g.connect(0), liveTally{Joins: 1}, false
	for run := 1; run < 1<<7; run++ {
		for _, values := range []int{0b10, run, 0b11, run} { // read from the lowest bit; the highest ends the run
			var pressed, released int64
			for ; values > 1; values >>= 1 {
				now := values&1 == 1
				g.must(seat.Set("fire", -2.5*float64(values&1))) // any number but 0 is down
				if now && !down {
					pressed = 1
				} else if down && !now {
					released = 1
				}
				down = now
			}
			want.Presses, want.Releases = want.Presses+pressed, want.Releases+released
			g.expectStep(want)
		}
	}
	g.expectReplay()
}

func TestLiveRecordsOnlyWhatChanges(t *testing.T) {
	g := liveStart(t.Context(), t)
	seat := g.connect(2)
	g.must(seat.Set("lean", 0.5), g.Step())
	g.must(seat.Set("lean", 9), seat.Set("lean", 0.5), seat.Set("fire", 0), g.Step())
	for range 1000 {
		g.must(seat.Set("fire", 1), seat.Set("fire", 0))
	}
	g.must(g.Step())
	_, reader := g.expectReplay()
	cursor, err := reader.From(0)
	g.must(err)
	var got []string
	for cursor.Next() {
		got = append(got, fmt.Sprint(cursor.Record().Input.Samples))
	}
	if diff := cmp.Diff([]string{"[{2 connected 1} {2 lean 0.5}]", "[]", "[{2 fire 1} {2 fire 0}]", "[]"}, got); diff != "" {
		t.Errorf("the samples of each tick (-want +got):\n%s", diff)
	}
	if !reader.Header().Settings.Live || reader.Ending().Outcome != trace.Complete {
		t.Errorf("the trace has %+v and %+v", reader.Header().Settings, reader.Ending())
	}
}

func TestLiveSeatsComeAndGo(t *testing.T) {
	g := liveStart(t.Context(), t)
	first := g.connect(0)
	_, err := g.Connect(0)
	g.expectError(err, "seat 0 is taken")
	_, err = g.Connect(liveSeats)
	g.expectError(err, "nothing reads seat 3")
	g.expectError(first.Set("fier", 1), `nothing reads "fier"`)
	g.expectError(first.Set("lean", math.Inf(1)), "finite")
	g.expectError(first.Set(runtime.Connected, 0), "cannot be set")
	g.must(first.Set("fire", 1), first.Set("lean", 1))
	g.expectStep(liveTally{Joins: 1, Presses: 1, Lean: 1})

	first.Leave()
	second := g.connect(0)
	g.expectStep(liveTally{Joins: 2, Leaves: 1, Presses: 1, Releases: 1, Lean: 1})

	g.must(second.Set("lean", 10))
	first.Leave()
	g.expectError(first.Set("lean", 5), "has been left")
	g.expectStep(liveTally{Joins: 2, Leaves: 1, Presses: 1, Releases: 1, Lean: 11})

	g.connect(1).Leave()
	g.expectStep(liveTally{Joins: 3, Leaves: 2, Presses: 1, Releases: 1, Lean: 21})
	g.expectReplay()
}

func TestLiveAnswersEachCommand(t *testing.T) {
	g := liveStart(t.Context(), t)
	g.expectError(g.answer(g.Send(state.Command{Name: "bank.rob"})), `no command "bank.rob"`)
	g.expectError(g.answer(g.pay(1, "door")), "trap")

	payload := []byte(`{"amount": 5}`)
	in := g.Send(state.Command{Name: "bank.pay", Payload: payload})
	copy(payload, `{"amount": 9}`) // the sender may reuse its buffer
	over, out := g.pay(-6, "none"), g.pay(-4, "none")
	g.expectStep(liveTally{Balance: 1})
	g.must(g.answer(in), g.answer(out))
	g.expectError(g.answer(over), "6 is too much")

	for range replay.MaxWaitingCommands {
		g.pay(1, "none")
	}
	if err := g.answer(g.pay(1, "none")); err == nil || fault.From(err, fault.Run).Code != fault.Limit {
		t.Errorf("one command too many is answered with %v", err)
	}
	g.expectStep(liveTally{Balance: 1 + replay.MaxWaitingCommands})
	g.pay(-1, "none")
	g.expectStep(liveTally{Balance: replay.MaxWaitingCommands})
	g.expectReplay()
}

func TestLiveCloseRenamesTheFileAndRejectsLaterCalls(t *testing.T) {
	g := liveStart(t.Context(), t)
	seat := g.connect(0)
	g.must(g.Step())
	if _, err := os.Stat(g.path); err == nil || g.Path() != g.path+".partial" {
		t.Errorf("an open recording is at %s", g.Path())
	}
	waiting := g.pay(1, "none")
	g.expectReplay()
	if g.Path() != g.path {
		t.Errorf("a closed recording is at %s", g.Path())
	}
	_, err := g.Connect(1)
	for _, err := range []error{err, g.answer(waiting), g.answer(g.pay(1, "none")), seat.Set("fire", 1), g.Step()} {
		g.expectError(err, "closed")
	}
	seat.Leave()
}

func TestLiveFailureEndsInATraceThatReproducesIt(t *testing.T) {
	for trap, kind := range map[string]state.FailureKind{"panic": state.Panicked, "error": state.Errored, "check": state.FailedCheck} {
		t.Run(trap, func(t *testing.T) {
			g := liveStart(t.Context(), t)
			seat := g.connect(0)
			g.must(g.Step())
			fatal := g.pay(1, trap)
			var failure *state.Failure
			if err := g.Step(); !errors.As(err, &failure) || failure.Kind != kind || failure.Tick != 2 {
				t.Fatalf("the step returns %v", err)
			}
			if err := g.answer(fatal); (err == nil) != (kind == state.FailedCheck) { // a failed check still completes its tick
				t.Errorf("the command is answered with %v", err)
			}
			_, err := g.Connect(1)
			for _, err := range []error{err, g.answer(g.pay(1, "none")), seat.Set("fire", 1), g.Step()} {
				if !errors.Is(err, failure) {
					t.Errorf("after the failure, a call returns %v", err)
				}
			}
			if result, _ := g.expectReplay(); !result.Reproduced || g.Path() != g.path {
				t.Errorf("the replay of %s gives %+v", g.Path(), result)
			}
		})
	}
}

func TestLiveStopsForGoodOnceItsWorldIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	g := liveStart(ctx, t)
	g.must(g.Step())
	cancel()
	waiting := g.pay(1, "panic")
	for _, err := range []error{g.Step(), g.answer(waiting), g.Step()} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("found %v, expected the cancellation", err)
		}
	}
	if result, reader := g.expectReplay(); !result.OK() || reader.Ending().Outcome != trace.Interrupted {
		t.Errorf("the trace ends with %+v, and its replay gives %+v", reader.Ending(), result)
	}
}

// Each player waits for its payment before it leaves. So every visit includes the start of a step,
// and its button press cannot be merged with another player's.
func TestLiveTakesManyGoroutines(t *testing.T) {
	const players, tries = 12, 60
	g := liveStart(t.Context(), t)
	publication := g.world.Publication()
	var visits, paid, playing atomic.Int64
	var holders [liveSeats]atomic.Int32
	playing.Store(players)
	for player := range players {
		go func() {
			defer playing.Add(-1)
			random := rand.New(rand.NewPCG(1, uint64(player)))
			for range tries {
				seat, err := g.Connect(random.IntN(liveSeats))
				if err == nil {
					visits.Add(1)
					if err := errors.Join(seat.Set("lean", random.Float64()), seat.Set("fire", 1), seat.Set("fire", 0)); err != nil || holders[seat.Number()].Add(1) != 1 {
						t.Errorf("seat %d is not one player's alone: %v", seat.Number(), err)
					}
				}
				amount := random.IntN(21) - 12
				if err := <-g.pay(amount, "none"); err == nil {
					paid.Add(int64(amount))
				}
				publication.Read(func(f *state.Frame) {
					rows, _ := state.Read[liveTally](f, "bank", "tally")
					if n := rows[0]; n.Balance < 0 || !slices.IsSorted([]int64{n.Leaves, n.Releases, n.Presses, n.Joins, n.Leaves + liveSeats}) {
						t.Errorf("tick %d is published with %+v", f.Tick, n)
					}
				})
				if seat != nil {
					holders[seat.Number()].Add(-1)
					seat.Leave()
				}
			}
		}()
	}
	for playing.Load() > 0 {
		if err := g.Step(); err != nil {
			t.Error(err) // later input is rejected, so the players still finish
		}
	}
	g.must(g.Step())
	n := visits.Load()
	if got := g.tally(); n == 0 || got != (liveTally{Joins: n, Leaves: n, Presses: n, Releases: n, Balance: paid.Load(), Lean: got.Lean}) {
		t.Errorf("%d visits paid %d, and the tally is %+v", n, paid.Load(), got)
	}
	if result, _ := g.expectReplay(); result.Hashes != g.world.Hashes() {
		t.Errorf("the replay ends with %v and the game with %v", result.Hashes, g.world.Hashes())
	}
}
