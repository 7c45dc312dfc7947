package runtime_test

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

type tally struct{ Held, Pressed, Released, Steered float64 }

// player adds up what seat 1 does.
func player(name string) runtime.System {
	return system(name, func(l *runtime.Loader) {
		steer, fire := l.Axis(1, "steer"), l.Button(1, "fire")
		sums := runtime.PerWorld(l, "tally", tally{})
		count := map[bool]float64{true: 1}
		on(l, runtime.Step, func(t *runtime.Tick) {
			s := sums.Write(t)
			*s = tally{s.Held + count[fire.Held(t)], s.Pressed + count[fire.Pressed(t)], s.Released + count[fire.Released(t)], s.Steered + steer.Value(t)}
		})
	})
}

func samples(action string, values ...float64) state.Input {
	var in state.Input
	for _, v := range values {
		in.Samples = append(in.Samples, state.Sample{Seat: 1, Action: action, Value: v})
	}
	return in
}

func TestEdgesCountOnceAndValuesHold(t *testing.T) {
	script := []struct {
		in   state.Input
		want tally
	}{
		{samples("fire", 1, 0), tally{1, 1, 1, 0}},
		{samples("fire"), tally{1, 1, 1, 0}},
		{samples("fire", 1, 0, 1, 0), tally{2, 2, 2, 0}},
		{samples("fire", -0.5), tally{3, 3, 2, 0}},
		{samples("fire", 7), tally{4, 3, 2, 0}},
		{samples("steer", 9, -3), tally{5, 3, 2, -3}},
		{samples("fire", 0, 1), tally{6, 4, 3, -6}},
		{samples("fire", 0), tally{6, 4, 4, -9}},
		{samples("fire", 0), tally{6, 4, 4, -12}},
	}
	load := func() *runtime.World { return testScene{}.load(t, player("a"), player("b")) }
	w := load()
	for _, step := range script {
		ok(t, w.Step(step.in))
		equal(t, "the first reader", read[tally](t, w, "a", "tally")[0], step.want)
		equal(t, "the second reader", read[tally](t, w, "b", "tally")[0], step.want)
	}
	checkRestorable(t, load, int64(len(script)), func(tick int64) state.Input { return script[tick].in })
}

func TestSeatsOutlastAResetAndACapture(t *testing.T) {
	w := testScene{}.load(t, player("p"))
	in := state.Input{Samples: slices.Concat(samples("fire", 1).Samples, samples("steer", 2).Samples), Commands: []state.Command{{Name: "reset"}}}
	ok(t, w.Step(in))
	fresh := testScene{}.load(t, player("p"))
	ok(t, fresh.Restore(w.Capture()))
	for _, w := range []*runtime.World{w, fresh} {
		equal(t, "actions", w.Actions(), []runtime.ActionState{
			{Action: state.Action{Seat: 1, Name: "fire", Kind: state.Button}, Value: 1, Pressed: true},
			{Action: state.Action{Seat: 1, Name: "steer", Kind: state.Axis}, Value: 2},
		})
		ok(t, w.Step(samples("fire", 1)))
		equal(t, "held, and not pressed again", read[tally](t, w, "p", "tally")[0], tally{Held: 1, Steered: 2})
	}
}

func TestBytesOfTheSeats(t *testing.T) {
	w, idle := testScene{}.load(t, player("p")), testScene{}.load(t, player("p"), system("more", func(l *runtime.Loader) { l.Axis(0, "unused") }))
	ok(t, w.Step(samples("steer", math.Copysign(0, -1))))
	ok(t, idle.Step(state.Input{}))
	equal(t, "actions at rest change no hash", w.Hashes(), idle.Hashes())
	equal(t, "a negative zero is latched", math.Signbit(w.Actions()[1].Value), false)

	ok(t, w.Step(state.Input{Samples: slices.Concat(samples("steer", 0.5).Samples, samples("fire", 1, 0).Samples)}))
	want, err := binary.Append(nil, binary.LittleEndian, []struct {
		Name        uint64
		Value       float64
		Seat, Edges int32
	}{{xxh3.HashString("fire"), 0, 1, 3}, {xxh3.HashString("steer"), 0.5, 1, 0}})
	ok(t, err)
	equal(t, "bytes", w.Frame().Column("runtime", "seats").Bytes(), want)
}

func TestLaterSystemsReadTheSamplesWithoutUsingThemUp(t *testing.T) {
	var raw []state.Sample
	var seat []runtime.ActionState
	w := testScene{}.load(t, player("p"), system("camera", func(l *runtime.Loader) {
		l.Button(0, runtime.Connected)
		on(l, runtime.After, func(t *runtime.Tick) { raw, seat = t.Samples(), slices.Collect(t.Seat(1)) })
	}))
	in := samples("fire", 1, 0)
	ok(t, w.Step(in))
	equal(t, "samples", raw, in.Samples)
	equal(t, "seat", seat, []runtime.ActionState{
		{Action: state.Action{Seat: 1, Name: "fire", Kind: state.Button}, Pressed: true, Released: true},
		{Action: state.Action{Seat: 1, Name: "steer", Kind: state.Axis}},
	})
}

func TestABadSampleChangesNothing(t *testing.T) {
	w := testScene{}.load(t, player("p"))
	before := w.Hashes()
	for words, bad := range map[string]state.Sample{
		`"stear" of seat 1`: {Seat: 1, Action: "stear"},
		`"steer" of seat 0`: {Action: "steer"},
		"found NaN":         {Seat: 1, Action: "steer", Value: math.NaN()},
		"found -Inf":        {Seat: 1, Action: "fire", Value: math.Inf(-1)},
	} {
		wantFault(t, w.Step(state.Input{Samples: append(samples("fire", 1).Samples, bad)}), fault.Usage, words)
	}
	equal(t, "hashes", w.Hashes(), before)
	ok(t, w.Step(state.Input{}))
	equal(t, "tally", read[tally](t, w, "p", "tally")[0], tally{})
}
