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
	mostLanes = 64
	// A mark spells out its first mostTexts commands or events, each in up to longestText characters.
	mostTexts   = 3
	longestText = 200
	// markBytes is about the JSON of a mark without its texts.
	markBytes = 80
)

type laneKind string

const (
	inputLane   laneKind = "input"
	commandLane laneKind = "command"
	eventLane   laneKind = "event"
)

// mark is all that a lane got in one tick, or once it is thinned in one stretch.
type mark struct {
	Tick  int64    `json:"tick"`
	Last  int64    `json:"last"`
	Count int64    `json:"count"`
	Low   float64  `json:"low,omitempty"`
	High  float64  `json:"high,omitempty"`
	Value float64  `json:"value,omitempty"`
	Texts []string `json:"texts,omitempty"`
}

// lane is one action of a seat, one command or one event, over time.
type lane struct {
	Name  string   `json:"name"`
	Kind  laneKind `json:"kind"`
	Marks []mark   `json:"marks"`

	stretch int64 // in ticks
	bytes   int
}

type laneKey struct {
	kind        laneKind
	seat        int
	owner, name string
}

// lanes gathers a run's inputs and events in bounded memory. When it is full, the
// largest lane merges its marks into longer stretches, and so loses no count and no extreme.
type lanes struct {
	first       int64
	byKey       map[laneKey]*lane
	all         []*lane
	bytes, room int
	// thinned says that marks were merged, and crowded that there were more than mostLanes.
	thinned, crowded bool
	restored         bool // a command has changed what the seats hold, and no frame has yet said to what
}

func newLanes(first int64, room int) *lanes {
	return &lanes{first: first, room: room, byKey: map[laneKey]*lane{}, all: []*lane{}}
}

func (ls *lanes) addInput(tick int64, in state.Input) {
	for _, s := range in.Samples {
		l := ls.lane(laneKey{kind: inputLane, seat: s.Seat, name: s.Action})
		if l != nil && tick <= ls.first && len(l.Marks) > 0 && l.Marks[0].Tick < ls.first {
			l.Marks, l.bytes, ls.bytes = nil, 0, ls.bytes-l.bytes // of what came before, only the value that holds counts
		}
		ls.add(l, mark{Tick: tick, Last: tick, Count: 1, Low: s.Value, High: s.Value, Value: s.Value}, nil)
	}
	for _, c := range in.Commands {
		if ls.restored = ls.restored || c.Name == runtime.RestoreCommand(nil).Name; tick >= ls.first {
			ls.add(ls.lane(laneKey{kind: commandLane, name: c.Name}), mark{Tick: tick, Last: tick, Count: 1}, func() string { return string(c.Payload[:min(len(c.Payload), 4*longestText)]) })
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
func (ls *lanes) addRestored(f *state.Frame) {
	if !ls.restored {
		return
	}
	held, err := state.Read[heldAction](f, state.OwnerRuntime, "seats")
	if ls.restored = err != nil; ls.restored {
		return
	}
	for _, a := range f.Schema.Actions {
		key, was, now := laneKey{kind: inputLane, seat: a.Seat, name: a.Name}, 0.0, 0.0
		if l := ls.byKey[key]; l != nil {
			was = l.Marks[len(l.Marks)-1].Value
		}
		if i := slices.IndexFunc(held, func(h heldAction) bool { return int(h.Seat) == a.Seat && h.Action == xxh3.HashString(a.Name) }); i >= 0 {
			now = held[i].Value
		}
		if now != was {
			ls.addInput(f.Tick, state.Input{Samples: []state.Sample{{Seat: a.Seat, Action: a.Name, Value: now}}})
		}
	}
}

func (ls *lanes) addEvents(f *state.Frame) {
	for e := range f.Events() {
		ls.add(ls.lane(laneKey{kind: eventLane, owner: e.System, name: e.Name}), mark{Tick: f.Tick, Last: f.Tick, Count: 1}, func() string { return eventText(f.Bundle, e) })
	}
}

// lane returns nil where there is no room for another.
func (ls *lanes) lane(key laneKey) *lane {
	if l, found := ls.byKey[key]; found {
		return l
	}
	if len(ls.all) == mostLanes {
		ls.crowded = true
		return nil
	}
	l := &lane{Name: key.name, Kind: key.kind, stretch: 1}
	if key.seat != 0 {
		l.Name = fmt.Sprintf("seat %d %s", key.seat, key.name)
	}
	if l.Name = report.Harmless(l.Name); slices.ContainsFunc(ls.all, func(o *lane) bool { return o.Kind == l.Kind && o.Name == l.Name }) {
		l.Name = report.Harmless(key.owner + "." + key.name)
	}
	ls.byKey[key], ls.all = l, append(ls.all, l)
	return l
}

// add asks for the text only if the mark has room for it.
func (ls *lanes) add(l *lane, m mark, text func() string) {
	if l == nil {
		return
	}
	if last := l.sharing(m.Tick); text != nil && (last == nil || len(last.Texts) < mostTexts) {
		m.Texts = []string{shortened(report.Harmless(text()))}
	}
	for ls.bytes += l.add(m); ls.bytes > ls.room; {
		largest := slices.MaxFunc(ls.all, func(a, b *lane) int { return a.bytes - b.bytes })
		if len(largest.Marks) == 1 {
			return
		}
		marks := largest.Marks
		ls.bytes, ls.thinned = ls.bytes-largest.bytes, true
		largest.Marks, largest.bytes, largest.stretch = nil, 0, 2*largest.stretch
		for _, m := range marks {
			ls.bytes += largest.add(m)
		}
	}
}

// sharing returns the last mark, if a tick is in its stretch.
func (l *lane) sharing(tick int64) *mark {
	if n := len(l.Marks); n > 0 && l.Marks[n-1].Tick/l.stretch == tick/l.stretch {
		return &l.Marks[n-1]
	}
	return nil
}

// add returns by how many bytes the lane grew.
func (l *lane) add(m mark) (grown int) {
	if last := l.sharing(m.Tick); last == nil {
		l.Marks, grown = append(l.Marks, m), markBytes
	} else {
		m.Texts = m.Texts[:min(len(m.Texts), mostTexts-len(last.Texts))]
		*last = mark{last.Tick, m.Last, last.Count + m.Count, min(last.Low, m.Low), max(last.High, m.High), m.Value, append(last.Texts, m.Texts...)}
	}
	for _, text := range m.Texts {
		grown += len(text)
	}
	l.bytes += grown
	return grown
}

// sorted returns the lanes: inputs, commands and then events, each by name.
func (ls *lanes) sorted() []*lane {
	order := []laneKind{inputLane, commandLane, eventLane}
	slices.SortFunc(ls.all, func(a, b *lane) int {
		return cmp.Or(slices.Index(order, a.Kind)-slices.Index(order, b.Kind), strings.Compare(a.Name, b.Name))
	})
	return ls.all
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

func shortened(text string) string {
	if runes := []rune(text); len(runes) > longestText {
		return string(runes[:longestText]) + "…"
	}
	return text
}
