package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

const (
	// trackCap limits the tracks of one run. It is more than anybody scrolls through.
	trackCap = 64
	// A marker has the texts of its first commands or events, each cut to textLengthCap characters.
	// It has up to mostTexts while the tracks are within their budget, and never fewer than fewestTexts.
	mostTexts     = fewestTexts << 9
	fewestTexts   = 3
	textLengthCap = 200
	// markerBytes is the approximate size of a marker's JSON, without its texts.
	markerBytes = 80
)

type trackKind string

const (
	inputTrack   trackKind = "input"
	commandTrack trackKind = "command"
	eventTrack   trackKind = "event"
)

// marker summarises what happened on a track in one tick or, once the track is thinned, in one bucket of ticks.
type marker struct {
	Tick  int64    `json:"tick"`
	Last  int64    `json:"last"`
	Count int64    `json:"count"`
	Low   float64  `json:"low,omitempty"`
	High  float64  `json:"high,omitempty"`
	Value float64  `json:"value,omitempty"`
	Texts []string `json:"texts,omitempty"`
}

// track is one row of the time bar: one action of a seat, one command or one event, over time.
type track struct {
	Name    string    `json:"name"`
	Kind    trackKind `json:"kind"`
	Markers []marker  `json:"markers"`

	bucketTicks int64 // the width of a bucket; a track has at most one marker in each
	bytes       int   // the approximate size of its JSON
}

type trackKey struct {
	kind        trackKind
	seat        int
	owner, name string
}

// trackSet collects a run's inputs and events in bounded memory. When it is over budget, markers first lose
// texts. Then the largest track doubles its bucket width and merges its markers. Merging preserves counts, minima and maxima.
type trackSet struct {
	first          int64
	byKey          map[trackKey]*track
	all            []*track
	bytes, budget  int
	textsPerMarker int
	// thinned is set if markers were merged, and overflowed if tracks beyond trackCap were dropped.
	thinned, overflowed bool
	restored            bool // a reset or restore has changed the seats' held values, and no frame has shown the new ones yet
}

func newTrackSet(first int64, budget int) *trackSet {
	return &trackSet{first: first, budget: budget, textsPerMarker: mostTexts, byKey: map[trackKey]*track{}, all: []*track{}}
}

func (ts *trackSet) addInput(tick int64, in state.Input) {
	for _, s := range in.Samples {
		t := ts.trackFor(trackKey{kind: inputTrack, seat: s.Seat, name: s.Action})
		if t != nil && tick <= ts.first && len(t.Markers) > 0 && t.Markers[0].Tick < ts.first {
			// Of the samples before the first tick shown, only the last matters: its value still holds.
			ts.bytes -= t.bytes
			t.Markers, t.bytes = nil, 0
		}
		ts.add(t, marker{Tick: tick, Last: tick, Count: 1, Low: s.Value, High: s.Value, Value: s.Value}, nil)
	}
	for _, c := range in.Commands {
		if c.Name == runtime.RestoreCommand(nil).Name {
			ts.restored = true
		}
		if tick >= ts.first {
			t := ts.trackFor(trackKey{kind: commandTrack, name: c.Name})
			text := func() string { return string(c.Payload[:min(len(c.Payload), 4*textLengthCap)]) }
			ts.add(t, marker{Tick: tick, Last: tick, Count: 1}, text)
		}
	}
}

// addRestored adds a marker for each action whose value a reset or a restore has changed. The trace has no sample for such a change.
func (ts *trackSet) addRestored(f *state.Frame) {
	if !ts.restored {
		return
	}
	held, err := fieldview.HeldActions(f)
	if err != nil {
		return // try again at the next frame
	}
	ts.restored = false
	for i, a := range f.Schema.Actions {
		was := a.Initial
		if t := ts.byKey[trackKey{kind: inputTrack, seat: a.Seat, name: a.Name}]; t != nil {
			was = t.Markers[len(t.Markers)-1].Value
		}
		if held[i].Value != was {
			ts.addInput(f.Tick, state.Input{Samples: held[i : i+1]})
		}
	}
}

func (ts *trackSet) addEvents(f *state.Frame) {
	for e := range f.Events() {
		t := ts.trackFor(trackKey{kind: eventTrack, owner: e.System, name: e.Name})
		ts.add(t, marker{Tick: f.Tick, Last: f.Tick, Count: 1}, func() string { return eventText(f.Bundle, e) })
	}
}

// trackFor returns a key's track, which it creates if need be. It returns nil if that would exceed trackCap.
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
	t.Name = report.EscapeControls(t.Name)
	if slices.ContainsFunc(ts.all, func(o *track) bool { return o.Kind == t.Kind && o.Name == t.Name }) {
		t.Name = report.EscapeControls(key.owner + "." + key.name)
	}
	ts.byKey[key] = t
	ts.all = append(ts.all, t)
	return t
}

// add adds a marker to a track, and thins the tracks until they are within budget.
// It calls text only if the result will be kept.
func (ts *trackSet) add(t *track, m marker, text func() string) {
	if t == nil {
		return
	}
	last := t.markerInBucket(m.Tick)
	if text != nil && (last == nil || len(last.Texts) < ts.textsPerMarker) {
		m.Texts = []string{truncated(report.EscapeControls(text()))}
	}
	ts.bytes += t.add(m)
	for ts.bytes > ts.budget && ts.textsPerMarker > fewestTexts {
		ts.halveTexts()
	}
	for ts.bytes > ts.budget {
		largest := slices.MaxFunc(ts.all, func(a, b *track) int { return a.bytes - b.bytes })
		if len(largest.Markers) == 1 {
			return
		}
		markers := largest.Markers
		ts.thinned = true
		ts.bytes -= largest.bytes
		largest.Markers, largest.bytes = nil, 0
		largest.bucketTicks *= 2
		for _, m := range markers {
			if last := largest.markerInBucket(m.Tick); last != nil {
				m.Texts = m.Texts[:min(len(m.Texts), fewestTexts-len(last.Texts))]
			}
			ts.bytes += largest.add(m)
		}
	}
}

// halveTexts halves the number of texts that a marker may have, and drops those beyond it.
func (ts *trackSet) halveTexts() {
	ts.textsPerMarker /= 2
	for _, t := range ts.all {
		for i := range t.Markers {
			m := &t.Markers[i]
			if len(m.Texts) <= ts.textsPerMarker {
				continue
			}
			dropped := textBytes(m.Texts[ts.textsPerMarker:])
			t.bytes -= dropped
			ts.bytes -= dropped
			m.Texts = slices.Clone(m.Texts[:ts.textsPerMarker]) // frees the rest
		}
	}
}

// textBytes returns the approximate size of some texts' JSON.
func textBytes(texts []string) (n int) {
	for _, text := range texts {
		n += len(text)
	}
	return n
}

// markerInBucket returns the last marker if a tick falls in the same bucket, and nil otherwise.
func (t *track) markerInBucket(tick int64) *marker {
	if n := len(t.Markers); n > 0 && t.Markers[n-1].Tick/t.bucketTicks == tick/t.bucketTicks {
		return &t.Markers[n-1]
	}
	return nil
}

// add appends a marker, or merges it into the last one. It returns the number of bytes by which the track grew.
func (t *track) add(m marker) (grown int) {
	if last := t.markerInBucket(m.Tick); last == nil {
		t.Markers = append(t.Markers, m)
		grown = markerBytes
	} else {
		*last = marker{last.Tick, m.Last, last.Count + m.Count, min(last.Low, m.Low), max(last.High, m.High), m.Value, append(last.Texts, m.Texts...)}
	}
	grown += textBytes(m.Texts)
	t.bytes += grown
	return grown
}

// sorted returns the tracks in display order: inputs, commands and then events, each sorted by name.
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
	parts := e.Data.Layout
	number := func(i int) string {
		if kind := partOf(parts[i]).Kind; kind == kindInt || kind == kindBool {
			return fmt.Sprintf("%.0f", e.Data.Float(i))
		}
		return fmt.Sprintf("%.4g", e.Data.Float(i))
	}
	for i := 0; i < len(parts); i++ {
		name, value := parts[i].Name, number(i)
		if stem, isX := strings.CutSuffix(name, "_x"); isX && i+2 < len(parts) && parts[i+1].Name == stem+"_y" && parts[i+2].Name == stem+"_z" {
			name, value = stem, fmt.Sprintf("[%s, %s, %s]", value, number(i+1), number(i+2))
			i += 2
		}
		data = append(data, strings.TrimPrefix(name+"=", "=")+value)
	}
	return strings.Trim(strings.Join(objects, ", ")+": "+strings.Join(data, " "), ": ")
}

// truncated cuts a long text short, and never inside a number, where the cut could hide digits or an exponent.
func truncated(text string) string {
	if runes := []rune(text); len(runes) > textLengthCap {
		return strings.TrimRight(string(runes[:textLengthCap]), "0123456789.eE+-") + "…"
	}
	return text
}
