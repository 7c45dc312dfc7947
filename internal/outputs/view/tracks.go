package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

const (
	// mostLanes is more than anybody scrolls through.
	trackCap = 64
	// A mark spells out its first mostTexts commands or events, each in up to longestText characters.
	textsPerMarker = 3
	textLengthCap  = 200
	// markBytes is about the JSON of a mark without its texts.
	markerBytes = 80
)

type trackKind string

const (
	inputTrack   trackKind = "input"
	commandTrack trackKind = "command"
	eventTrack   trackKind = "event"
)

// mark is all that a lane got in one tick, or once it is thinned in one stretch.
type marker struct {
	Tick  int64    `json:"tick"`
	Last  int64    `json:"last"`
	Count int64    `json:"count"`
	Low   float64  `json:"low,omitempty"`
	High  float64  `json:"high,omitempty"`
	Value float64  `json:"value,omitempty"`
	Texts []string `json:"texts,omitempty"`
}

// lane is one action of a seat, one command or one event, over time.
type track struct {
	Name    string    `json:"name"`
	Kind    trackKind `json:"kind"`
	Markers []marker  `json:"marks"`

	bucketTicks int64 // in ticks
	bytes       int
}

type trackKey struct {
	kind        trackKind
	seat        int
	owner, name string
}

// lanes gathers a run's inputs and events in bounded memory. When it is full, the
// largest lane merges its marks into longer stretches, and so loses no count and no extreme.
type trackSet struct {
	first         int64
	byKey         map[trackKey]*track
	all           []*track
	bytes, budget int
	// thinned says that marks were merged, and crowded that there were more than mostLanes.
	thinned, overflowed bool
	restored            bool // a command has changed what the seats hold, and no frame has yet said to what
}

func newTrackSet(first int64, budget int) *trackSet {
	return &trackSet{first: first, budget: budget, byKey: map[trackKey]*track{}, all: []*track{}}
}

func (ts *trackSet) addInput(tick int64, in state.Input) {
	for _, s := range in.Samples {
		t := ts.trackFor(trackKey{kind: inputTrack, seat: s.Seat, name: s.Action})
		if t != nil && tick <= ts.first && len(t.Markers) > 0 && t.Markers[0].Tick < ts.first {
			t.Markers, t.bytes, ts.bytes = nil, 0, ts.bytes-t.bytes // of what came before, only the value that holds counts
		}
		ts.add(t, marker{Tick: tick, Last: tick, Count: 1, Low: s.Value, High: s.Value, Value: s.Value}, nil)
	}
	for _, c := range in.Commands {
		if ts.restored = ts.restored || c.Name == runtime.RestoreCommand(nil).Name; tick >= ts.first {
			ts.add(ts.trackFor(trackKey{kind: commandTrack, name: c.Name}), marker{Tick: tick, Last: tick, Count: 1}, func() string { return string(c.Payload[:min(len(c.Payload), 4*textLengthCap)]) })
		}
	}
}

// heldAction is a row of the field runtime.seats, in which an action at rest has none.
type heldAction struct {
	Action uint64 // the hash of its name
	Value  float64
	Seat   int32
	Edges  uint32
}

// addRestored marks the actions that a reset or a restore has given another value, with no sample.
func (ts *trackSet) addRestored(f *state.Frame) {
	if !ts.restored {
		return
	}
	held, err := state.Read[heldAction](f, state.OwnerRuntime, "seats")
	if ts.restored = err != nil; ts.restored {
		return
	}
	for _, a := range f.Schema.Actions {
		key, was, now := trackKey{kind: inputTrack, seat: a.Seat, name: a.Name}, 0.0, 0.0
		if t := ts.byKey[key]; t != nil {
			was = t.Markers[len(t.Markers)-1].Value
		}
		if i := slices.IndexFunc(held, func(h heldAction) bool { return int(h.Seat) == a.Seat && h.Action == xxh3.HashString(a.Name) }); i >= 0 {
			now = held[i].Value
		}
		if now != was {
			ts.addInput(f.Tick, state.Input{Samples: []state.Sample{{Seat: a.Seat, Action: a.Name, Value: now}}})
		}
	}
}

func (ts *trackSet) addEvents(f *state.Frame) {
	for e := range f.Events() {
		ts.add(ts.trackFor(trackKey{kind: eventTrack, owner: e.System, name: e.Name}), marker{Tick: f.Tick, Last: f.Tick, Count: 1}, func() string { return eventText(f.Bundle, e) })
	}
}

// lane returns nil where there is no room for another.
func (ts *trackSet) trackFor(key trackKey) *track {
	if t, found := ts.byKey[key]; found {
		return t
	}
	if len(ts.all) == trackCap {
		ts.overflowed = true
		return nil
	}
	t := &track{Name: key.name, Kind: key.kind, bucketTicks: 1}
	if key.seat != 0 {
		t.Name = fmt.Sprintf("seat %d %s", key.seat, key.name)
	}
	if t.Name = report.Harmless(t.Name); slices.ContainsFunc(ts.all, func(o *track) bool { return o.Kind == t.Kind && o.Name == t.Name }) {
		t.Name = report.Harmless(key.owner + "." + key.name)
	}
	ts.byKey[key], ts.all = t, append(ts.all, t)
	return t
}

// add asks for the text only if the mark has room for it.
func (ts *trackSet) add(t *track, m marker, text func() string) {
	if t == nil {
		return
	}
	if last := t.markerInBucket(m.Tick); text != nil && (last == nil || len(last.Texts) < textsPerMarker) {
		m.Texts = []string{truncated(report.Harmless(text()))}
	}
	for ts.bytes += t.add(m); ts.bytes > ts.budget; {
		largest := slices.MaxFunc(ts.all, func(a, b *track) int { return a.bytes - b.bytes })
		if len(largest.Markers) == 1 {
			return
		}
		markers := largest.Markers
		ts.bytes, ts.thinned = ts.bytes-largest.bytes, true
		largest.Markers, largest.bytes, largest.bucketTicks = nil, 0, 2*largest.bucketTicks
		for _, m := range markers {
			ts.bytes += largest.add(m)
		}
	}
}

// sharing returns the last mark, if a tick is in its stretch.
func (t *track) markerInBucket(tick int64) *marker {
	if n := len(t.Markers); n > 0 && t.Markers[n-1].Tick/t.bucketTicks == tick/t.bucketTicks {
		return &t.Markers[n-1]
	}
	return nil
}

// add returns by how many bytes the lane grew.
func (t *track) add(m marker) (grown int) {
	if last := t.markerInBucket(m.Tick); last == nil {
		t.Markers, grown = append(t.Markers, m), markerBytes
	} else {
		m.Texts = m.Texts[:min(len(m.Texts), textsPerMarker-len(last.Texts))]
		*last = marker{last.Tick, m.Last, last.Count + m.Count, min(last.Low, m.Low), max(last.High, m.High), m.Value, append(last.Texts, m.Texts...)}
	}
	for _, text := range m.Texts {
		grown += len(text)
	}
	t.bytes += grown
	return grown
}

// sorted returns the lanes: inputs, commands and then events, each by name.
func (ts *trackSet) sorted() []*track {
	order := []trackKind{inputTrack, commandTrack, eventTrack}
	slices.SortFunc(ts.all, func(a, b *track) int {
		return cmp.Or(slices.Index(order, a.Kind)-slices.Index(order, b.Kind), strings.Compare(a.Name, b.Name))
	})
	return ts.all
}

func eventText(b *scene.Bundle, e state.Event) string {
	var objects, data []string
	for _, row := range []scene.Row{e.A, e.B} {
		if row != scene.NoRow {
			objects = append(objects, b.Ref(row))
		}
	}
	for i, p := range e.Data.Layout {
		format := "%s%.4g"
		if kind := partOf(p).Kind; kind == kindInt || kind == kindBool {
			format = "%s%.0f"
		}
		data = append(data, fmt.Sprintf(format, strings.TrimPrefix(p.Name+"=", "="), e.Data.Float(i)))
	}
	return strings.Trim(strings.Join(objects, ", ")+": "+strings.Join(data, " "), ": ")
}

func truncated(text string) string {
	if runes := []rune(text); len(runes) > textLengthCap {
		return string(runes[:textLengthCap]) + "…"
	}
	return text
}
