package state_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func TestMarksListClaimantsOnlyOfASharedField(t *testing.T) {
	equal(t, "marks", sample().Schema.Marks(), []state.Mark{
		{Field: 1}, {Field: 3}, {Field: 4}, {Field: 5}, {Field: 6}, {Field: 7},
		{Field: 8}, {Field: 8, Claimant: "wind"}, {Field: 8, Claimant: "game"}, {Field: 9},
	})
}

func TestSchemaLookups(t *testing.T) {
	s := sample().Schema
	equal(t, "seats", s.Seats(), map[int][]string{0: {"fire", "steer"}, 2: {"fire"}})
	equal(t, "claimants", []string{s.Fields[position].ClaimedBy(0), s.Fields[position].ClaimedBy(1), s.Fields[ammo].ClaimedBy(0)}, []string{"game", "wind", ""})
	own := state.Field{Extent: state.Table, Class: state.Hashed}
	equal(t, "framed", []bool{s.Fields[ammo].Framed(), s.Fields[hud].Framed(), s.Fields[life+1].Framed(), own.Framed()}, []bool{true, false, true, false})
}

func TestCheckRefusesEachFlaw(t *testing.T) {
	equal(t, "the sample", sample().Schema.Check(2), nil)
	for _, c := range []struct {
		words   string
		corrupt func(*state.Schema)
	}{
		{"out of order", func(s *state.Schema) { s.Fields[hits].Name = "ammo" }},
		{"unknown extent", func(s *state.Schema) { s.Fields[ammo].Extent = "" }},
		{"unknown class", func(s *state.Schema) { s.Fields[ammo].Class = "" }},
		{"layout is empty", func(s *state.Schema) { s.Fields[ammo].Layout = nil }},
		{"unknown kind", func(s *state.Schema) { s.Fields[ammo].Layout = ecs.Layout{{Kind: "int"}} }},
		{"two rows", func(s *state.Schema) { s.Fields[hits].Layout = s.Fields[hits].Layout[1:] }},
		{"outside the scene", func(s *state.Schema) { s.Fields[ammo].Rows = state.Runs{{1, 3}} }},
		{"outside the scene", func(s *state.Schema) { s.Fields[ammo].Rows = state.Runs{{-1, 1}} }},
		{"outside the scene", func(s *state.Schema) { s.Fields[position].Claims[0].Rows = state.Runs{{0, 2}, {1, 2}} }},
		{"scene.rotation is missing", func(s *state.Schema) { s.Fields = s.Fields[:position+1] }},
		{"runtime.clock", func(s *state.Schema) { s.Fields[clock].Class = state.Derived }},
		{"scene.position", func(s *state.Schema) { s.Fields[position].Layout = s.Fields[position].Layout[:2] }},
		{`key "id"`, func(s *state.Schema) { s.Fields[hud].Key = "id" }},
		{`key "a"`, func(s *state.Schema) { s.Fields[hits].Key = "a" }},
		{`key "f"`, func(s *state.Schema) {
			s.Fields[hud].Key = "f"
			s.Fields[hud].Layout = ecs.Layout{{Name: "f", Kind: ecs.Float64}}
		}},
		{"step is negative", func(s *state.Schema) { s.Fields[ammo].Info.Step = -1 }},
		{"step is negative", func(s *state.Schema) { s.Fields[hits].Parts = []scene.NamedInfo{{Info: scene.Info{Step: -1}}} }},
		{"is repeated", func(s *state.Schema) { s.Actions[1].Name = "fire" }},
		{"seat -1", func(s *state.Schema) { s.Actions[0].Seat = -1 }},
		{`kind "dial"`, func(s *state.Schema) { s.Actions[0].Kind = "dial" }},
	} {
		s := sample().Schema
		c.corrupt(s)
		if err := s.Check(2); err == nil || !strings.Contains(err.Error(), c.words) {
			t.Errorf("got %v, want an error that says %q", err, c.words)
		}
	}
}

func TestRunsHoldEverySetOfEightRows(t *testing.T) {
	for bits := range 256 {
		var runs state.Runs
		var rows []scene.Row
		for row := range scene.Row(8) {
			if bits>>row&1 != 0 {
				runs = runs.With(row)
				rows = append(rows, row)
			}
		}
		equal(t, "rows", slices.Collect(runs.All()), rows)
		equal(t, "length", runs.Len(), len(rows))
		for row := scene.NoRow; row <= 8; row++ {
			equal(t, "contains", runs.Contains(row), slices.Contains(rows, row))
		}
	}
	equal(t, "neighbours join", state.Runs{}.With(1).With(2).With(4), state.Runs{{1, 3}, {4, 5}})
}
