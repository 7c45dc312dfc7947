package replay_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

// fencedWalker returns a scene at 64 Hz with an actor that moves at 4 m/s. A check fails once the
// actor is the given distance from the start along x.
func fencedWalker(t *testing.T, metres float64) *project {
	t.Helper()
	p := newProject(t, "scene.yaml", "rate: 64\nduration: 10m\nmembers: [{objects: [{oid: ball}]}, {actors: [{oid: ball}]}]")
	return p.with(system("fence", 1, func(l *runtime.Loader) {
		l.On(runtime.After, func(t *runtime.Tick) error {
			if math.Abs(t.Positions()[0].X) >= metres {
				t.FailCheck("inside", 0)
			}
			return nil
		})
	}))
}

func (p *project) recordPlan(plan replay.Plan) *trace.Reader {
	p.Helper()
	run, err := plan.Load(p.Context(), p.options())
	p.must(err)
	defer run.World.Close()
	var file bytes.Buffer
	if err := run.Record(&file); err != nil && run.World.Failure() == nil {
		p.Fatal(err)
	}
	return p.open(file.Bytes())
}

func TestRandomInputsFollowFromTheSeedAndNeverReset(t *testing.T) {
	p := fencedWalker(t, math.Inf(1))
	play := func(seed uint64) *trace.Reader {
		return p.recordPlan(replay.Plan{Project: p.build(trace.Settings{}), Seed: &seed})
	}
	r := play(1)
	if r.Ending() != play(1).Ending() || r.Ending().Hashes == play(2).Ending().Hashes || !p.verify(r, replay.Check{}).OK() {
		t.Error("the run does not follow from the seed")
	}
	cursor, err := r.From(0)
	p.must(err)
	changes := map[string]int{}
	for cursor.Next() {
		for _, s := range cursor.Record().Input.Samples {
			changes[s.Action]++
			if math.Abs(s.Value) > 1 {
				t.Fatalf("%+v", s)
			}
		}
	}
	if len(changes) != 2 || changes["move_x"] < 600 || changes["move_y"] < 600 {
		t.Errorf("ten minutes have the changes %v", changes)
	}
}

func TestAHuntFindsTheLowestFailingSeedOnAnyWorkers(t *testing.T) {
	p := fencedWalker(t, 20)
	plan := replay.Plan{Project: p.build(trace.Settings{}), Header: trace.Header{Settings: trace.Settings{Length: scene.Tick(1000)}}}
	want := uint64(0)
	for plan.Seed = &want; p.recordPlan(plan).Ending().Failure == nil; want++ {
	}
	if want == 0 {
		t.Fatal("the first seed fails, which shows nothing")
	}
	for _, workers := range []int{1, 7} {
		opts := replay.Options{Registry: p.registry, Workers: workers}
		if seed, found, err := replay.Hunt(t.Context(), plan, 0, math.MaxUint64, opts); err != nil || !found || seed != want {
			t.Errorf("%d workers find %d, %v, %v; want %d", workers, seed, found, err, want)
		}
		if _, found, err := replay.Hunt(t.Context(), plan, 0, want-1, opts); err != nil || found {
			t.Errorf("among seeds that pass: %v, %v", found, err)
		}
	}
}

func TestShrinkingFindsTheStraightWalk(t *testing.T) {
	p := fencedWalker(t, 50)
	plan := replay.Plan{Project: p.build(trace.Settings{})}
	seed, _, err := replay.Hunt(t.Context(), plan, 0, 100, p.options())
	p.must(err)
	plan.Seed = &seed
	r := p.recordPlan(plan)
	var first *replay.Shrunk
	for _, workers := range []int{1, 3} {
		got, err := replay.Shrink(t.Context(), r, replay.Options{Registry: p.registry, Workers: workers})
		p.must(err)
		// 50 m at 1/16 m a tick, with one change.
		if got.Before.Changes < 100 || got.After != (replay.Size{Ticks: 800, Changes: 1}) || !p.verify(p.recordPlan(got.Plan), replay.Check{}).Reproduced {
			t.Fatalf("got %+v", got)
		}
		if first == nil {
			first = got
		}
		if diff := cmp.Diff(first.Inputs, got.Inputs); diff != "" || first.Trials != got.Trials {
			t.Errorf("the workers change the result: %s", diff)
		}
	}
}

func TestShrinkingKeepsTheKindOfFailure(t *testing.T) {
	// Firing with the safety on is one failure, and firing after the safety came off another.
	p := sampleProject(t).with(system("gun", 1, func(l *runtime.Loader) {
		fire, armed := l.Button(0, "fire"), runtime.PerWorld(l, "armed", false)
		runtime.Command(l, "arm", func(*runtime.View, struct{}) (runtime.Commit, error) {
			return func(t *runtime.Tick) error { *armed.Write(t) = true; return nil }, nil
		})
		l.On(runtime.Step, func(t *runtime.Tick) error {
			if fire.Pressed(t) && armed.Read() {
				panic("bang")
			}
			if fire.Pressed(t) {
				t.FailCheck("safe", scene.NoRow)
			}
			return nil
		})
	}))
	p.write("inputs.csv", "tick,move_x,fire,command\n5,1,,\n9,,,pause\n20,,,resume\n90,,,gun.arm\n100,-1,,\n300,,1,\n")
	got, err := replay.Shrink(t.Context(), p.trace(trace.Hashes), p.options())
	p.must(err)
	expectJSON(t, got.Inputs, `[{"tick":0,"samples":[{"seat":0,"action":"fire","value":1}],"commands":[{"name":"gun.arm"}]}]`)

	if _, err := replay.Shrink(t.Context(), sampleProject(t).trace(trace.Hashes), p.options()); err == nil {
		t.Error("a trace that passes was shrunk")
	}
}

func TestARunThatWasCutShortDoesNotFailAtItsEnd(t *testing.T) {
	p := sampleProject(t).with(minLengthCheck(400))
	whole := p.record(trace.Header{CheckpointEvery: 60})
	_, r := p.recovered(whole[:len(whole)*2/3])
	if got, err := replay.Shrink(t.Context(), r, p.options()); err == nil {
		t.Errorf("got %+v", got.Failure)
	}
}
