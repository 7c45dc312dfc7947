package timeline

import (
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// track is the keys of one property of one object.
type track[T comparable] struct {
	sequence       *sequence
	object         scene.Row
	active         scene.Interval // the intersection of the sequence's window and the object's
	times          []float64      // in ticks, sorted; two keys may share a time
	values         []T
	interpolations []interpolation // from each key to the next
	curve          *curve[T]       // nil for a property that can only step
}

// tracks is every track of one property.
type tracks[T comparable] struct {
	*runtime.Set[*track[T]]
	l      *runtime.Loader
	column *runtime.Column[T] // set by bind
}

// tracksOf builds the tracks of one property, from the rows in which cell has a value. It fails the
// load if two members animate that property of the same object.
func tracksOf[T comparable](l *runtime.Loader, sequences []*sequence, name string, cell func(row) scene.Opt[T], c *curve[T]) tracks[T] {
	var all []*track[T]
	owners := map[scene.Row]*sequence{}
	for _, seq := range sequences {
		for i, key := range seq.rows {
			value := cell(key)
			if !value.Set {
				continue
			}
			switch owner := owners[key.Object]; owner {
			case nil:
				own := l.Bundle().MemberOf(key.Object).Window.Ticks(seq.rate)
				active := scene.Interval{Start: max(own.Start, seq.window.Start), End: min(own.End, seq.window.End)}
				owners[key.Object] = seq
				all = append(all, &track[T]{sequence: seq, object: key.Object, active: active, curve: c})
			case seq:
			default:
				l.Fail(seq.member.Errorf(portName, i, "%s of %q is claimed by both %s and %s", name, l.Bundle().Ref(key.Object), owner.member.ID, seq.member.ID).
					Hintf("put all the keys of one property of an object in one timeline"))
				return tracks[T]{Set: runtime.Select(l, []*track[T]{}, nil), l: l}
			}
			t := all[len(all)-1] // rows are sorted by object
			t.times = append(t.times, seq.rate.Ticks(key.Time))
			t.values = append(t.values, value.Value)
			t.interpolations = append(t.interpolations, key.Interpolation)
		}
	}
	return tracks[T]{Set: runtime.Select(l, all, func(t *track[T]) scene.Row { return t.object }).InPlay(), l: l}
}

// bind claims the property and schedules the tracks to write it. Disabled objects are skipped; a seek
// needs enabledTracks to find their last pose. Pass nil when binding the enabled tracks themselves,
// which must also play for disabled objects.
func (ts tracks[T]) bind(property runtime.Property[T], enabledTracks *tracks[bool]) tracks[T] {
	if ts.Len() == 0 {
		return ts
	}
	column := runtime.Claims(ts.Set, property)
	ts.column = column
	start := func(driven bool) {
		ts.Each(runtime.Start, func(s *runtime.Span[*track[T]]) {
			values := column.Write(s)
			for i, t := range s.Rows {
				if t.driven() == driven && t.sequence.window.Contains(0) {
					values[i] = t.at(0)
				}
			}
		})
	}
	start(false)
	if slices.ContainsFunc(ts.Rows(), (*track[T]).driven) {
		ts.l.InRound(runtime.RoundClocks, func() { start(true) })
	}
	ts.Each(runtime.Before, func(s *runtime.Span[*track[T]]) {
		now := column.Read(s)
		for i, t := range s.Rows {
			play, plays := s.Play, t.active.Contains(s.Play)
			if plays && enabledTracks != nil && !s.Enabled(t.object) {
				play, plays = lastEnabledTick(enabledTracks, t.object, s.From, s.Play-1)
			}
			if !plays {
				continue
			}
			if value := t.at(play); value != now[i] { // skipping an unchanged value avoids hashing it again
				column.Write(s)[i] = value
			}
		}
	})
	return ts
}

func (t *track[T]) driven() bool { return t.sequence.clock != nil }

// keyAt returns the index of the last key at or before a local time, or −1.
func (t *track[T]) keyAt(local float64) int {
	lo, hi := 0, len(t.times)
	for lo < hi {
		if mid := (lo + hi) / 2; t.times[mid] <= local+t.sequence.tolerance {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo - 1
}

// at returns the track's value at a play tick.
func (t *track[T]) at(play int64) T { return t.atLocal(t.sequence.local(play)) }

func (t *track[T]) atLocal(local float64) T {
	i := t.keyAt(local)
	if i < 0 || i == len(t.times)-1 || t.curve == nil || t.interpolations[i] == step || local <= t.times[i] {
		return t.values[max(i, 0)]
	}
	fraction := (local - t.times[i]) / (t.times[i+1] - t.times[i])
	if t.interpolations[i] == cubic {
		return t.curve.fromParts(t.hermite(i, fraction))
	}
	return t.curve.fromParts(t.curve.toParts(t.curve.linear(t.values[i], t.values[i+1], fraction)))
}
