package runtime_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func TestDescribe(t *testing.T) {
	survey := ranked(20, system("survey", func(l *runtime.Loader) {
		rows := l.Counter("rows")
		setOf(l, 0, 2, 3).Each(runtime.After, func(s *runtime.Span[scene.Row]) { rows.Add(len(s.Rows)) })
		on(l, runtime.Start, func(*runtime.Tick) {})
		l.Describe(func() any { return map[string]string{"mood": "calm"} })
		l.Pure()
	}))
	survey.Description = "counts rows"
	w := testScene{}.load(t, bank(), sparks(t, three, untouched), survey)
	ok(t, w.Wake(1, nil))
	send(t, w, "pause", `{"system": "survey"}`)
	d, err := w.Describe()
	ok(t, err)
	ok(t, w.Wake(3, nil))

	equal(t, "system", d.Systems[0], runtime.SystemInfo{
		System: state.System{Name: "survey", Version: 1}, Description: "counts rows", Rank: 20, Phases: []string{"start", "after"},
		Pure: true, Paused: true, StateHash: 0x2d06800538d394c2, // XXH3 of no bytes
		Counters: map[string]int64{"rows": 3}, Detail: json.RawMessage(`{"mood":"calm"}`),
	})
	take := d.Commands[0]
	equal(t, "command", []any{take.Name, take.Payload[0].Name, *take.Payload[0].Min}, []any{"bank.take", "amount", 1.0})
	objects, inner := d.Worlds[0], d.Worlds[1]
	equal(t, "entities", []any{objects.Name, objects.Entities, inner.Name, inner.Entities}, []any{"scene", 4, "sparks", 6})
	equal(t, "component", []any{objects.Components[4].Name, objects.Components[4].Bytes}, []any{"scene.rotation", int64(4 * 32)})
	equal(t, "query", objects.Queries[0].Matches, 3)
	equal(t, "attached systems", []string{inner.Systems[0].Name, inner.Systems[1].Name}, []string{"fade", "spawn"})
	_, err = json.Marshal(d)
	ok(t, err)
}

func TestABrokenDescriptionDoesNotEndTheRun(t *testing.T) {
	for words, describe := range map[string]func() any{"unsupported type": func() any { return make(chan int) }, "boom": func() any { panic("boom") }} {
		w := testScene{}.load(t, system("odd", func(l *runtime.Loader) { l.Describe(describe) }))
		_, err := w.Describe()
		wantFault(t, err, fault.Run, "system odd", words)
		noFailure(t, w, err)
	}
}

// untimed returns timings without their times, and the sum of those.
func untimed(timings []runtime.Timing) (counts []runtime.Timing, sum time.Duration) {
	for _, timing := range timings {
		sum += timing.Time
		timing.Time = 0
		timing.Attached, _ = untimed(timing.Attached)
		counts = append(counts, timing)
	}
	return counts, sum
}

func TestProfile(t *testing.T) {
	walker := system("walker", func(l *runtime.Loader) {
		set := setOf(l, 0, 1)
		on(l, runtime.Before, func(t *runtime.Tick) {
			for range set.Spans(t) {
				t.Count(10)
			}
		})
	})
	w := testScene{options: runtime.Options{Profile: true}}.load(t, lift(), walker, sparks(t, three, untouched))
	ok(t, w.Wake(2, nil))
	hashed := w.Profile().Hashing.Calls
	send(t, w, "disable", `{"object": "o3"}`)
	w.Hashes()

	systems, bySystem := untimed(w.Profile().Systems)
	equal(t, "systems", systems, []runtime.Timing{
		{Name: "lift", Calls: 3, Entities: 4 + 4 + 3}, {Name: "walker", Calls: 3, Entities: 3 * 12},
		{Name: "fire", Calls: 3, Entities: 0 + 3 + 6, Attached: []runtime.Timing{{Name: "sparks.fade", Calls: 3, Entities: 9}, {Name: "sparks.spawn", Calls: 3}}},
	})
	phases, byPhase := untimed(w.Profile().Phases)
	equal(t, "phases", phases, []runtime.Timing{{Name: "before", Calls: 3, Entities: 36}, {Name: "step", Calls: 6, Entities: 20}, {Name: "after"}, {Name: "render"}})
	equal(t, "the time of all phases", byPhase, bySystem)
	equal(t, "hashing", w.Profile().Hashing.Calls, hashed+1)

	systems, _ = untimed(w.LastWake().Systems)
	equal(t, "the last wake", systems, []runtime.Timing{
		{Name: "lift", Calls: 1, Entities: 3}, {Name: "walker", Calls: 1, Entities: 12},
		{Name: "fire", Calls: 1, Entities: 6, Attached: []runtime.Timing{{Name: "sparks.fade", Calls: 1, Entities: 6}, {Name: "sparks.spawn", Calls: 1}}},
	})
	equal(t, "its changes", w.LastWake().Changes, ecs.Counters{Created: 3, Destroyed: 1, Added: 6, Removed: 4})
}

func TestNoProfileUnlessAsked(t *testing.T) {
	w := testScene{}.load(t, lift())
	ok(t, w.Wake(2, nil))
	equal(t, "profiles", []runtime.Profile{w.Profile(), w.LastWake()}, make([]runtime.Profile, 2))
}
