package serve

import (
	"encoding/json"
	"strconv"

	"github.com/lsd/lsd/internal/outputs/describe"
	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/pictures/channels"
	"github.com/lsd/lsd/internal/systems/ui"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// reply holds the optional keys of a reply. encode adds the tick, the hashes and the observed fields.
type reply struct {
	Capture     int64                  `json:"capture,omitempty"`
	Closed      bool                   `json:"closed,omitempty"`
	Refused     []string               `json:"refused,omitempty"`
	Warnings    []string               `json:"warnings,omitempty"`
	Events      []event                `json:"events,omitzero"`
	Readouts    map[string]state.Value `json:"readouts,omitzero"`
	Check       *report.Check          `json:"check,omitempty"`
	Error       *report.Problem        `json:"error,omitempty"`
	Failure     *state.Failure         `json:"failure,omitempty"`
	Traces      []string               `json:"traces,omitempty"`
	Trace       string                 `json:"trace,omitempty"`
	Layout      *layout                `json:"layout,omitempty"`
	Objects     []string               `json:"objects,omitempty"`
	Description *describe.Report       `json:"description,omitempty"`
	Camera      channels.Camera        `json:"camera,omitzero"`
	Images      map[string]image       `json:"images,omitempty"`

	observer *observer
}

type event struct {
	Tick   int64       `json:"tick"`
	System string      `json:"system"`
	Event  string      `json:"event"`
	A      string      `json:"a,omitempty"`
	B      string      `json:"b,omitempty"`
	Data   state.Value `json:"data"`
}

func problemOf(err error) *report.Problem {
	p := report.ProblemOf(err)
	if p.Code == fault.Scene { // payloads go through the table parser, but here the request is at fault
		p.Code = fault.Usage
	}
	return p
}

func errorReply(err error) []byte {
	return append(appendJSON([]byte(`{"ok":false,"error":`), problemOf(err)), '}')
}

// appendJSON appends a value's JSON. The value must be one whose encoding cannot fail.
func appendJSON[T any](b []byte, value T) []byte {
	text, _ := json.Marshal(value)
	return append(b, text...)
}

// addEvents adds the events of the step just taken, if the request observes events.
func (r *reply) addEvents(w *runtime.World) {
	if r.observer == nil || !r.observer.events || !w.Whole() {
		return
	}
	name := func(row scene.Row) string {
		if row == scene.NoRow {
			return ""
		}
		return w.Bundle().Ref(row)
	}
	if r.Events == nil {
		r.Events = []event{}
	}
	for e := range w.Frame().Events() {
		r.Events = append(r.Events, event{w.Tick(), e.System, e.Name, name(e.A), name(e.B), e.Data.Clone()})
	}
}

func (r *reply) encode(e *env) []byte {
	b := strconv.AppendBool(append(make([]byte, 0, 256), `{"ok":`...), r.Failure == nil)
	b = strconv.AppendInt(append(b, `,"env":`...), int64(e.number), 10)
	b = strconv.AppendInt(append(b, `,"tick":`...), e.world.Tick(), 10)
	if e.world.Whole() {
		frame := e.world.Frame()
		b = strconv.AppendInt(append(b, `,"time_us":`...), frame.Micros(), 10)
		b = append(append(append(b, `,"pose_hash":"`...), frame.Hashes.Pose.String()...), `","state_hash":"`...)
		if r.observer != nil && r.observer.readouts {
			r.Readouts = map[string]state.Value{}
			for _, reading := range ui.Read(frame) {
				r.Readouts[reading.Name] = reading.Value()
			}
		}
		b = r.observer.appendTo(append(append(b, frame.Hashes.State.String()...), '"'), frame)
	}
	if f := r.Failure; f != nil && f.Kind == state.FailedCheck {
		r.Check = report.CheckOf(f)
	} else if f != nil {
		r.Error = problemOf(f.Fault())
	}
	if rest := appendJSON(nil, r); len(rest) > len("{}") {
		return append(append(b, ','), rest[1:]...)
	}
	return append(b, '}')
}
