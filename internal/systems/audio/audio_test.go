package audio_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lsd/lsd/internal/formats/wav"
	"github.com/lsd/lsd/internal/systems/audio"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// beep lasts 3 ticks at 60 Hz.
func beep() string { return string(wav.Header(8000, 1, 400)) + strings.Repeat("\x00", 800) }

const (
	pair   = "{id: scene, objects: [{oid: a, position: [0, 4, 0]}, {oid: b, position: [0, 0.5, 0]}]}"
	camera = "{id: cameras, cameras: [{name: main, position: [0, 0, 0], look_at: [0, 1, 0]}, {name: far, position: [0, -6, 0], look_at: [0, 1, 0]}]}"
	shots  = "{id: shot, objects: [{oid: shot}], params: {copies: 2}}"
	drop   = `{id: scene, objects: [{oid: floor, position: [0, 0, -0.5], scale: [9, 9, 1]}, {oid: ball, mesh: sphere, position: [0, 0, 5.5]}]},
	 {id: physics, bodies: [{oid: floor, body: static}, {oid: ball, body: dynamic, mass: 2, restitution: 0}], params: {gravity: 10}}`
)

// sounds returns an audio member. Each row gets the file beep.wav.
func sounds(rows ...string) string {
	return "{id: audio, sounds: [{file: beep.wav, " + strings.Join(rows, "}, {file: beep.wav, ") + "}]}"
}

func manifest(edition int, members ...string) string {
	return strings.ReplaceAll(fmt.Sprintf("edition: %d\nmembers: [%s]", edition, strings.Join(members, ", ")), "\t", "")
}

func load(t *testing.T, members ...string) *testscene.World {
	t.Helper()
	return testscene.Build(t, systems.Builtin(), manifest(2, members...), "beep.wav", beep()).Load(t, 1)
}

func voices(t *testing.T, w *testscene.World) (audio.Bank, []audio.Voice) {
	t.Helper()
	bank, err := audio.BankOf(w.Bundle(), w.Frame().Schema)
	if err != nil {
		t.Fatal(err)
	}
	all, _ := bank.Voices(nil, w.Frame())
	return bank, all
}

// expectHeard plays up to a tick. Each of want is a voice, as "first-last name oid gain".
func expectHeard(t *testing.T, w *testscene.World, last int64, want ...string) {
	t.Helper()
	var got []string
	var before []audio.Voice
	lineOf := map[int64]int{}
	for tick := w.Tick(); tick <= last; tick++ {
		bank, now := voices(t, w.To(tick))
		for _, v := range now {
			line := lineOf[v.ID]
			continues := false
			for _, old := range before {
				continues = continues || v.Continues(old, 1)
			}
			if !continues {
				oid := "-"
				if v.Object != scene.NoRow {
					oid = w.Bundle().OID(v.Object)
				}
				line, got = len(got), append(got, fmt.Sprintf("%d-0 %s %s %.3g", tick, bank[v.Sound].Name, oid, v.Gain()))
				lineOf[v.ID] = line
			}
			first, rest, _ := strings.Cut(got[line], "-")
			got[line] = fmt.Sprintf("%s-%d%s", first, tick, strings.TrimLeft(rest, "0123456789"))
		}
		before = now
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAConditionSoundsOnItsRisingEdge(t *testing.T) {
	expectHeard(t, load(t, pair, sounds("name: s, when: tick % 10 < 6, gain: 1 + tick")), 25, "0-2 s - 1", "10-12 s - 11", "20-22 s - 21")
	expectHeard(t, load(t, pair, sounds("name: s, object: '*', when: tick >= 2 + index")), 9, "2-4 s a 1", "3-5 s b 1")
}

func TestALoopLastsWhileItsConditionHolds(t *testing.T) {
	expectHeard(t, load(t, pair, sounds("name: s, when: tick % 10 >= 4, loop: true", "name: music, loop: true")), 15, "0-15 music - 1", "4-9 s - 1", "14-15 s - 1")
}

func TestGainFallsWithDistanceFromTheNamedCamera(t *testing.T) {
	member := sounds("name: s, object: '*', when: true, gain: 2")
	expectHeard(t, load(t, pair, camera, member), 0, "0-0 s a 0.5", "0-0 s b 2")
	expectHeard(t, load(t, pair, camera, strings.Replace(member, "sounds:", "params: {camera: far}, sounds:", 1)), 0, "0-0 s a 0.2", "0-0 s b 0.308")
}

func TestAVoiceFollowsItsObjectFromEarToEar(t *testing.T) {
	w := load(t, "{id: scene, objects: [{oid: a, position: [-3, 4, 0]}]}", camera, "{id: motion, motion: [{oid: a, velocity: [6, 0, 0]}]}", sounds("name: s, object: a, loop: true"))
	for i, want := range [][2]float64{{1. / 5, 0.4 / 5}, {0.25, 0.25}, {0.4 / 5, 1. / 5}} {
		_, now := voices(t, w.To(30*int64(i)))
		if got := now[0].Levels; math.Hypot(got[0]-want[0], got[1]-want[1]) > 1e-9 {
			t.Errorf("at tick %d the levels are %v, expected %v", w.Tick(), got, want)
		}
	}
	w.ExpectNoAllocations()
}

// The ball has 2 kg, and falls 5 m to land after a second at 10 m/s.
func TestAContactScalesWithItsImpact(t *testing.T) {
	for _, c := range []struct {
		edition int
		row     string
		want    float64
	}{{1, "on: contact_begin, gain: speed", 10}, {2, "on: physics.contact_begin, gain: speed * abs(normal.z)", 10}, {2, "on: contact_impulse, gain: impulse", 20}} {
		w := testscene.Build(t, systems.Builtin(), manifest(c.edition, drop, sounds("name: s, object: ball, "+c.row)), "beep.wav", beep()).Load(t, 1)
		if _, now := voices(t, w.To(58)); now != nil {
			t.Errorf("%s: in the air there is %v", c.row, now)
		}
		if _, now := voices(t, w.To(62)); len(now) == 0 || now[0].Object != w.Row("ball") || math.Abs(now[0].Gain()/c.want-1) > 0.05 {
			t.Errorf("%s: expected a gain of %v, found %v", c.row, c.want, now)
		}
	}
}

func TestAUsersEventSounds(t *testing.T) {
	gong := runtime.System{Name: "gong", Version: 1, Load: func(l *runtime.Loader) error {
		struck := runtime.NewEvent[float64](l, "struck")
		l.On(runtime.After, func(t *runtime.Tick) error {
			if t.Play <= 3 {
				struck.Emit(t, scene.Row(t.Play-2), scene.NoRow, float64(t.Play)/4)
			}
			return nil
		})
		return nil
	}}
	s := testscene.Build(t, systems.Builtin().With(gong), manifest(1, pair, sounds("name: any, on: struck, gain: value", "name: own, object: b, on: struck")), "beep.wav", beep())
	expectHeard(t, s.Load(t, 1), 9, "1-3 any - 0.25", "2-4 any - 0.5", "3-5 any - 0.75", "3-5 own b 1")
}

func TestEachLifeOfACopySounds(t *testing.T) {
	w := load(t, pair, camera, shots, sounds("name: bang, object: shot, when: true", "name: hum, object: shot, on: spawned, loop: true", "name: end, object: shot, when: not alive"))
	w.Send(1, "spawn", `{"prefab": "shot", "position": [0, 2, 0]}`)
	w.Send(2, "despawn", `{"object": "shot@0"}`)
	w.Send(2, "spawn", `{"prefab": "shot", "position": [0, 5, 0]}`)
	w.Send(9, "despawn", `{"object": "shot@0"}`)
	if _, now := voices(t, w.To(3)); now[0].Gain() != 0.5 {
		t.Errorf("the first life's sound has moved: %v", now)
	}
	if err := w.SeekTo(0); err != nil {
		t.Fatal(err)
	}
	expectHeard(t, w, 15, "2-4 bang shot@0 0.5", "2-2 hum shot@0 0.5", "3-5 bang shot@0 0.2", "3-9 hum shot@0 0.2", "10-12 end shot@0 0.2")
}

func TestPausesWindowsAndResets(t *testing.T) {
	w := load(t, pair, sounds("name: s, when: tick == 0", "name: music, when: tick >= 5, loop: true"))
	w.Send(1, "pause", "{}")
	w.Send(4, "resume", "{}")
	w.Send(10, "reset", "{}")
	expectHeard(t, w, 14, "0-1 s - 1", "5-5 s - 1", "8-10 music - 1", "11-13 s - 1")

	windowed := strings.Replace(sounds("name: s, loop: true"), "sounds:", "window: {start: 3, end: 6}, sounds:", 1)
	expectHeard(t, load(t, pair, windowed), 9, "3-5 s - 1")
}

func TestSoundsChangeNoHashAndAreRestored(t *testing.T) {
	noisy := testscene.Build(t, systems.Builtin(), manifest(2, drop, sounds(
		"name: a, object: '*', on: contact_begin, gain: random()", "name: b, when: random() < 0.3, gain: sqrt(30 - tick)", "name: c, loop: true, gain: 1 / (tick - 5)",
	)), "beep.wav", beep())
	with, without := noisy.Load(t, 1), load(t, drop)
	for tick := range int64(70) {
		if with.To(tick).Hashes() != without.To(tick).Hashes() {
			t.Fatalf("the hashes differ at tick %d", tick)
		}
	}
	noisy.ExpectRestorable(t, noisy.Load(t, 1), 20, 5)
}

func TestTheLoudestVoicesAreKept(t *testing.T) {
	objects := "name\n"
	for i := range 10 * audio.MaxVoices {
		objects += fmt.Sprintf("o%d\n", i)
	}
	w := testscene.Build(t, systems.Builtin(), manifest(2, "{id: scene, objects: o.csv}", sounds("name: s, object: '*', when: true, gain: 1 + index")), "beep.wav", beep(), "o.csv", objects).Load(t, 1)
	bank, _ := voices(t, w)
	now, crowded := bank.Voices(nil, w.Frame())
	if !crowded || len(now) != audio.MaxVoices || now[0].Gain() != 9*audio.MaxVoices+1 {
		t.Errorf("%d voices from %v, crowded: %v", len(now), now[0], crowded)
	}
}

func TestAUsersOwnSystemOrPortWins(t *testing.T) {
	type row struct{ File string }
	for _, name := range []string{"audio", "noise"} {
		own := runtime.System{Name: name, Version: 1, Ports: []scene.Port{scene.Table[row]("sounds")}}
		w := testscene.Build(t, systems.Builtin().With(own), manifest(2, pair, "{id: mine, sounds: [{file: absent.ogg}]}")).Load(t, 1)
		if bank, _ := voices(t, w); bank != nil || w.Bundle().Member("mine").Role != name {
			t.Errorf("the built-in system has taken the member of %s", name)
		}
	}
}

func TestMistakesAreExplained(t *testing.T) {
	var many []string
	for i := range audio.MaxSounds + 1 {
		many = append(many, fmt.Sprintf("name: s%d, when: true", i))
	}
	for member, want := range map[string][]string{
		sounds("name: s"): {"nothing starts", "when: true"},
		sounds("name: s, on: contact_begin, when: true"):      {"both on and when"},
		sounds("name: s, on: contact_began"):                  {"no event", `"contact_begin"`},
		sounds("name: s, on: contact_impulse"):                {"edition: 2"},
		sounds("name: s, on: contact_begin, gain: sped"):      {`"speed"`},
		sounds("name: s, when: true, gain: -6"):               {"decibels"},
		sounds("name: s, when: true, object: bal"):            {`"ball"`},
		sounds("name: s, when: true", "name: s, when: false"): {`"s"`},
		sounds(many...): {"more than 1000 sounds", "glob"},
		"{id: audio, sounds: [{name: s, file: gone.wav, when: true}]}":                                  {"scene.yaml:", "file: gone.wav: cannot read", "relative to"},
		"{id: audio, sounds: [{name: s, file: scene.yaml, when: true}]}":                                {"expected a WAV file", "ffmpeg"},
		strings.Replace(sounds("name: s, when: true"), "sounds:", "params: {camera: mian}, sounds:", 1): {"scene.yaml:", `no camera "mian"`, `"main"`},
	} {
		testscene.ExpectAdvice(t, testscene.Refusal(t, systems.Builtin(), manifest(1, drop, camera, member), "beep.wav", beep()), want...)
	}
}
