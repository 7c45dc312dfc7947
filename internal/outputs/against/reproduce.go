package against

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// reproduce compares two traces at every tick up to the given one, and returns the played trace's
// state there, in the golden's schema. The played trace may have more fields: a build that gained
// one after the golden was recorded still passes the gate.
func reproduce(ctx context.Context, golden, played *trace.Reader, tick int64) (*state.Frame, error) {
	h := golden.Header()
	bothHistories := sync.OnceValues(func() (_, _ map[int]uint64) { return histories(golden, tick), histories(played, tick) })
	m, err := matchFields(h.Schema, played.Header().Schema, func(i, j int) bool {
		was, now := bothHistories()
		return was[i] == now[j]
	})
	if err != nil {
		return nil, err
	}
	expected, err := golden.From(0)
	if err != nil {
		return nil, err
	}
	actual, err := played.From(0)
	if err != nil {
		return nil, err
	}
	for at := range tick + 1 {
		more := expected.Next() && actual.Next()
		if !more || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), expected.Err(), actual.Err(), fmt.Errorf("its run ends before tick %d", at))
		}
		if !m.agree(expected.Record(), actual.Record()) {
			return nil, fmt.Errorf("it differs at tick %d", at)
		}
	}
	stored, err := actual.Frame()
	if err != nil || stored == nil {
		return nil, cmp.Or(err, fmt.Errorf("it stored no state at tick %d", tick))
	}
	stored = stored.Clone()
	frame := &state.Frame{Bundle: h.Bundle, Schema: h.Schema, Tick: tick, Hashes: expected.Record().Hashes}
	frame.Columns = make([]*ecs.Column, len(m.fields))
	for i, j := range m.fields {
		if j >= 0 {
			frame.Columns[i] = stored.Columns[j]
		}
	}
	if frame.Rehash() != frame.Hashes {
		return nil, fmt.Errorf("it differs at tick %d", tick)
	}
	return frame, nil
}

// fieldMatch says where the golden's fields and marks are in the played trace.
type fieldMatch struct {
	fields []int // by the golden's field; -1 for one that is not hashed and has no match
	marks  []int // by the golden's mark; -1 for one of a claimant, which its field's mark covers
	same   bool  // both hash the same fields in the same order, so their state hashes can be compared
}

// histories returns, for each hashed field, a hash of its marks at all ticks up to the given one. Where
// a trace is damaged it stops early, and the comparison that follows reports that.
func histories(r *trace.Reader, tick int64) map[int]uint64 {
	const prime = 0x100000001b3 // FNV's
	hashes, marks := map[int]uint64{}, r.Header().Schema.Marks()
	for cursor, err := r.From(0); err == nil && cursor.Next() && cursor.Record().Tick <= tick; {
		for i, mark := range marks {
			if mark.Claimant == "" {
				hashes[mark.Field] = (hashes[mark.Field] ^ uint64(cursor.Record().Marks[i])) * prime
			}
		}
	}
	return hashes
}

// matchFields pairs the fields by name. A field whose name is gone is paired with a new one that has the same history.
func matchFields(golden, played *state.Schema, sameHistory func(i, j int) bool) (fieldMatch, error) {
	var m fieldMatch
	for i, f := range golden.Fields {
		j, found := played.Index(f.Owner, f.Name)
		if !found {
			j = findRenamed(f, golden, played, func(j int) bool { return sameHistory(i, j) && !slices.Contains(m.fields, j) })
		}
		if j >= 0 && (played.Fields[j].Class != f.Class || !played.Fields[j].Layout.Matches(f.Layout)) {
			j = -1
		}
		if j < 0 && f.Class == state.Hashed {
			return m, fmt.Errorf("it lacks the field %s, or has it in another type", f.FullName())
		}
		m.fields = append(m.fields, j)
	}
	playedMarks := played.Marks()
	var matched []state.Mark
	for _, mark := range golden.Marks() {
		j := -1
		if mark.Claimant == "" {
			matched = append(matched, state.Mark{Field: m.fields[mark.Field]})
			j = slices.Index(playedMarks, matched[len(matched)-1])
		}
		m.marks = append(m.marks, j)
	}
	m.same = slices.Equal(matched, slices.DeleteFunc(playedMarks, func(mark state.Mark) bool { return mark.Claimant != "" }))
	return m, nil
}

// findRenamed returns the first played field that could be f under another name and that fits, or -1.
func findRenamed(f state.Field, golden, played *state.Schema, fits func(int) bool) int {
	for j, other := range played.Fields {
		_, known := golden.Index(other.Owner, other.Name)
		if !known && other.Owner == f.Owner && other.Extent == f.Extent && other.Layout.Matches(f.Layout) && fits(j) {
			return j
		}
	}
	return -1
}

// agree reports whether a tick has the same hashes in both traces, as far as they can be compared.
func (m fieldMatch) agree(golden, played *trace.Record) bool {
	if m.same {
		return golden.Hashes == played.Hashes
	}
	for i, j := range m.marks {
		if j >= 0 && golden.Marks[i] != played.Marks[j] {
			return false
		}
	}
	return golden.Hashes.Pose == played.Hashes.Pose
}
