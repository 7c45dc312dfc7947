package replay_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/skirmish"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
)

// diffSkirmish compares the skirmish with one that is edited from tick 5 on.
func diffSkirmish(t *testing.T, tolerance map[string]float64, edit func(*skirmish.State)) (*replay.Comparison, error) {
	t.Helper()
	edited := skirmish.Open(t, func(s *skirmish.State) {
		if s.Tick >= 5 {
			edit(s)
		}
	})
	return replay.Diff(t.Context(), skirmish.Open(t, nil), edited, replay.Options{Compare: scene.Compare{Tolerance: tolerance}})
}

func expectLines(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n%s\nexpected:\n%s", what, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestAProgramIsComparedByKeyColumnAndSubsystem(t *testing.T) {
	c, err := diffSkirmish(t, nil, func(s *skirmish.State) {
		s.Units[1].HP -= skirmish.One / 4
		s.Units[1].Y += 2 * skirmish.One
		s.Units = slices.Insert(s.Units[1:], 0, skirmish.Unit{ID: -9}, skirmish.Unit{ID: 8}) // shifts 4711 to another row
		s.Armor[1]++
		s.Gold += 2
		s.Heights[12] = 0
		s.Tower.X = 1
	})
	if err != nil {
		t.Fatal(err)
	}
	d := c.Divergence
	var lines []string
	for _, v := range d.Differences {
		lines = append(lines, fmt.Sprintf("%s %s/%s %s%s: %v %v, %v%s", v.System, v.Member, v.OID, v.Field, v.Element, v.Expected, v.Actual, v.Delta, v.Unit))
		if (v.ULPs > 0) != (v.Field == "heights" || v.OID == "tower" && v.Field == "position") {
			t.Errorf("%s has %d ULPs, and only floats have any", v.Field, v.ULPs)
		}
	}
	expectLines(t, "the differences", lines,
		"sim/movement sim/tower position: [0, 0, 1.25] [1, 0, 1.25], 1",
		"sim/economy sim/ gold: 1.25 1.75, 0.5",
		"sim/combat sim/tower armor: 2.5 3, 0.5",
		"sim/combat units/#-9 id: <nil> -9, 0",
		"sim/combat units/#7 id: 7 <nil>, 0",
		"sim/combat units/#8 id: <nil> 8, 0",
		"sim/combat units/#4711 hp: 99.5 99.25, 0.25",
		"sim/combat units/#4711 position: [4, 3] [4, 5], 2m",
		"sim sim/#12 heights[12]: 12.625 0, 12.625m",
	)
	expectLines(t, "the systems", d.Systems, "sim/movement", "sim/economy", "sim/combat", "sim")
	expectLines(t, "the writers", d.Writers, d.Systems...)
	expectLines(t, "the fields", d.Fields, "position", "gold", "armor", "units", "hp", "heights")
	if drift := c.Drift; d.Tick != 5 || drift.Position != 2 || drift.Member+"/"+drift.OID != "units/#4711" {
		t.Errorf("it diverges at tick %d, and drifts by %+v", d.Tick, drift)
	}
}

func TestAToleranceNamesATableOrAColumn(t *testing.T) {
	type limits = map[string]float64
	for _, test := range []struct {
		tolerance limits
		differing string
	}{
		{limits{"*": 1}, "hp"}, // a fixed-point number is no float
		{limits{"hp": 0.25}, "heat"},
		{limits{"units": 0.25}, ""},
		{limits{"sim.units": 0.2}, "hp"},
		{limits{"units": 1, "heat": 0.1}, "heat"},
		{limits{"hp": 0, "units.hp": 0.25, "*": 0.125}, ""},
	} {
		c, err := diffSkirmish(t, test.tolerance, func(s *skirmish.State) {
			s.Units[1].HP -= skirmish.One / 4
			s.Units[0].Heat += 0.125
		})
		if err != nil {
			t.Fatal(err)
		}
		var differing []string
		if c.Divergence != nil {
			for _, d := range c.Divergence.Differences {
				differing = append(differing, d.Field)
			}
		} else if !slices.Contains(c.Worst, replay.Worst{Field: "hp", Delta: 0.25, Tolerance: 0.25, Tick: 5, Member: "units", OID: "#4711"}) {
			t.Errorf("%v: the worst are %+v", test.tolerance, c.Worst)
		}
		expectLines(t, fmt.Sprint(test.tolerance), differing, strings.Fields(test.differing)...)
	}

	gone := func(s *skirmish.State) { s.Units = s.Units[1:] }
	if c, err := diffSkirmish(t, limits{"units": 1e9}, gone); err != nil || c.OK() {
		t.Errorf("a missing unit passes within a tolerance, or: %v", err)
	}
	if _, err := diffSkirmish(t, limits{"id": 1}, gone); err == nil {
		t.Error("an integer column takes a tolerance")
	}
}
