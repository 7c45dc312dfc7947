package play_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/playclient"
)

func TestPlayingNothingReplacesNoTrace(t *testing.T) {
	inProject(t, walk)
	write(t, "played.lsdt", "an earlier run")
	r := playclient.Start(t, "-o", "played.lsdt").Stop()
	kept, _ := os.ReadFile("played.lsdt")
	partials, _ := filepath.Glob("*.partial")
	if string(kept) != "an earlier run" || partials != nil || r.Status != 0 || len(r.Warnings) != 1 || strings.Contains(r.Text, `"trace"`) {
		t.Errorf("it leaves %d bytes and %v, and says %s", len(kept), partials, r.Text)
	}
}

func TestTheTraceIsWrittenAlthoughItsFolderWasRemoved(t *testing.T) {
	inProject(t, walk)
	s := playclient.Start(t, "-o", "out/played.lsdt")
	walkRight(s.Connect(t), 10)
	if err := os.RemoveAll("out"); err != nil {
		t.Skip(err) // Windows removes no open file
	}
	s.Stop()
	if r := expectOK(t, "gate", "out/played.lsdt"); !strings.Contains(r.Text, `"checked":11`) {
		t.Errorf("the gate says %s", r.Text)
	}
}

// expectPartial checks that there is one partial trace, of a run to some tick, and returns its name.
func expectPartial(t *testing.T, ticks string) string {
	t.Helper()
	partials, _ := filepath.Glob("*.partial")
	if len(partials) != 1 {
		t.Fatalf("the partial traces are %v", partials)
	}
	expectOK(t, "recover", partials[0], "-o", "recovered.lsdt")
	if r := expectOK(t, "replay", "recovered.lsdt"); !strings.Contains(r.Text, `"tick":`+ticks+",") {
		t.Errorf("expected tick %s, and it replays as %s", ticks, r.Text)
	}
	return partials[0]
}

func TestInputsThatAnEditCutsOffAreKeptAtTheEnd(t *testing.T) {
	for _, wentBack := range []bool{false, true} {
		inProject(t, walk)
		s := playclient.Start(t, "-o", "played.lsdt")
		p := s.Connect(t)
		walkRight(p, 10)
		if wentBack {
			playOnFrom(p, 5)
			p.Step(4)
		}
		p.Step(2)
		for _, limit := range []string{"0.25", "-1"} {
			edit(t, p, "scene.yaml", walk+"  - {id: checks, checks: [{objects: ball, require: position.x < "+limit+"}]}\n")
		}
		r := s.Stop()
		if partial := expectPartial(t, "12"); r.Status != 1 || len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], partial) {
			t.Errorf("it exits with %d: %s", r.Status, r.Text)
		}
	}
}

func TestGoingBackLeavesATraceToRecoverAndCanBeUndone(t *testing.T) {
	inProject(t, walk)
	s := playclient.Start(t, "-o", "played.lsdt")
	p := s.Connect(t)
	walkRight(p, 10)
	playOnFrom(p, 2)
	expectPartial(t, "10")
	for _, want := range []struct {
		ticks, other int64
		x            float64
	}{{10, 3, 1}, {3, 10, 0.2}, {10, 3, 1}} {
		p.Send(`{"op": "undo"}`)
		p.Until(func() bool { return p.Status.Undo == want.other })
		expectAt(t, p, 0, "ball", want.ticks, want.x, 0)
	}
	expectTrace(t, s, 10)
}
