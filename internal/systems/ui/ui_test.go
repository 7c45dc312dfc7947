package ui_test

import (
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/systems/ui"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/systems"
)

const baseScene = `rate: 4
members:
  - {id: scene, objects: [{oid: a}]}
  - {id: anim, timeline: [{oid: a, time: 0, position: [0, 0, 0]}, {oid: a, time: 2, position: [8, 0, 0]}]}
`

func formatReadouts(w *testscene.World) string {
	var all []string
	for _, r := range ui.Read(w.Frame()) {
		all = append(all, r.Name+"="+r.Value().String())
	}
	return strings.Join(all, " ")
}

func TestReadoutsFollowTheStateAndChangeNoHash(t *testing.T) {
	s := testscene.Build(t, systems.Builtin(), baseScene+`  - id: panel
    readouts: [{name: 'Top "spot"', object: a, value: position}, {name: late, value: tick > 1}, {name: odd, value: "[0/0, 1/tick, -1/0]"}]`)
	w, bare := s.Load(t, 1), testscene.Build(t, systems.Builtin(), baseScene).Load(t, 1)
	for i, want := range []string{`Top "spot"=[0, 0, 0] late=false odd=["NaN", "+Inf", "-Inf"]`, `Top "spot"=[2, 0, 0] late=true odd=["NaN", 0.5, "-Inf"]`} {
		if got := formatReadouts(w.To(int64(2 * i))); got != want || w.Hashes() != bare.To(w.Tick()).Hashes() {
			t.Errorf("tick %d shows %s, want %s and the same hashes", w.Tick(), got, want)
		}
	}
	w.ExpectNoAllocations()
	s.ExpectRestorable(t, s.Load(t, 1), 4, 2)
}

func TestReadoutsFollowTheirWindowInStepsAndSeeks(t *testing.T) {
	s := testscene.Build(t, systems.Builtin(), baseScene+`  - {id: panel, window: {start: 2, end: 4}, readouts: [{name: t, value: tick}]}`)
	stepped := s.Load(t, 1)
	for tick, want := range []string{"", "", "t=2", "t=3", "", "", ""} {
		seeker := s.Load(t, 1)
		if err := seeker.SeekTo(int64(tick)); err != nil || !seeker.Pure() {
			t.Fatalf("the seek is not pure, or gives %v", err)
		}
		if a, b := formatReadouts(stepped.To(int64(tick))), formatReadouts(seeker); a != want || b != want {
			t.Errorf("tick %d shows %q, and %q after a seek; want %q", tick, a, b, want)
		}
	}
}

func TestBadReadoutsAreRejected(t *testing.T) {
	for _, c := range [][2]string{
		{`{name: n, value: position}`, "value: position needs an object"},
		{`{name: n, value: action("gas")}`, "no system declares"},
		{`{name: n, value: 1}, {name: n, value: 2}`, "two readouts"},
	} {
		testscene.ExpectMention(t, testscene.Refusal(t, systems.Builtin(), baseScene+"  - {id: panel, readouts: ["+c[0]+"]}"), "scene.yaml:5", c[1])
	}
}
