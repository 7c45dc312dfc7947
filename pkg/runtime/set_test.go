package runtime_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func TestSetsJoinMembersInRowOrder(t *testing.T) {
	s := testScene{members: []string{"{id: a, fans: [{oid: o3}, {oid: o1}]}", "{id: b, fans: [{oid: o2}]}"}}
	s.load(t, systemWithPort("fans", func(_ *runtime.Loader, set *runtime.Set[item]) {
		equal(t, "rows", set.Rows(), []item{{1}, {2}, {3}})
		equal(t, "members", []string{set.Member(0).ID, set.Member(1).ID, set.Member(2).ID}, []string{"a", "b", "a"})
		ends := runtime.Map(set.Where(func(i item) bool { return i.Object != 2 }), func(i item) int { return 10 * int(i.Object) })
		equal(t, "values", ends.Rows(), []int{10, 30})
		i, found := ends.Index(3)
		equal(t, "place", []any{i, found, ends.Object(i), ends.Len()}, []any{1, true, scene.Row(3), 2})
		_, found = ends.Index(2)
		equal(t, "left out", found, false)
		wantError(t, set.Errorf(1, "too fast"), "scene.yaml:7", "too fast")
	}))

	s.members[1] = "{id: b, fans: [{oid: o3}]}"
	_, err := s.try(t, systemWithPort("fans", func(*runtime.Loader, *runtime.Set[item]) {}))
	wantFault(t, err, fault.Scene, "scene.yaml:7", `"o3" is given to fans twice`, "scene.yaml:6")
}

func TestSpansAreRunsOfAliveRowsWithinABlock(t *testing.T) {
	var mu sync.Mutex
	got := map[string]state.Runs{}
	note := func(how string, s *runtime.Span[scene.Row]) {
		mu.Lock()
		defer mu.Unlock()
		if s.Rows[0] != s.First {
			t.Errorf("the span at row %d has the values of row %d", s.First, s.Rows[0])
		}
		got[how] = append(got[how], state.Run{s.First, s.First + scene.Row(len(s.Rows))})
	}
	w := testScene{objects: 300}.load(t, system("walk", func(l *runtime.Loader) {
		set := setWhere(l, func(row scene.Row) bool { return row != 200 })
		on(l, runtime.Before, func(t *runtime.Tick) { t.Disable(0); t.Disable(5); t.Disable(6); t.Disable(299) })
		set.Each(runtime.Step, func(s *runtime.Span[scene.Row]) { note("each", s) })
		set.Ungated().Each(runtime.Step, func(s *runtime.Span[scene.Row]) { note("ungated", s) })
		on(l, runtime.After, func(t *runtime.Tick) {
			for s := range set.Spans(t) {
				for range set.Spans(t) {
					break
				}
				note("serial", s)
			}
		})
	}))
	ok(t, w.Step(state.Input{}))
	living := state.Runs{{1, 5}, {7, 128}, {128, 200}, {201, 256}, {256, 299}}
	equal(t, "spans", got, map[string]state.Runs{"each": living, "serial": living, "ungated": {{0, 128}, {128, 200}, {201, 256}, {256, 300}}})
}

func TestEachMemberHasItsOwnWindow(t *testing.T) {
	var members []string
	w := testScene{members: []string{"{id: a, fans: [{oid: o0}], window: {end: 1}}", "{id: b, fans: [{oid: o1}]}"}}.load(t,
		systemWithPort("fans", func(_ *runtime.Loader, set *runtime.Set[item]) {
			rise(set)
			set.Each(runtime.Before, func(s *runtime.Span[item]) { members = append(members, s.Member.ID) })
		}))
	ok(t, w.Wake(2, nil))
	equal(t, "members", members, []string{"a", "b", "b"})
	equal(t, "heights", heights(w), []float64{1, 2, 0, 0})
}

func TestEveryRowIsVisitedOnceOnAnyWorkers(t *testing.T) {
	for _, workers := range []int{1, 2, 7} {
		w := testScene{objects: 9000, options: runtime.Options{Workers: workers}}.load(t, lift())
		ok(t, w.Wake(3, nil))
		equal(t, "a row is not at 3", slices.ContainsFunc(heights(w), func(z float64) bool { return z != 3 }), false)
	}
}
