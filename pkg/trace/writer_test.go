package trace

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

func TestAWrongHeaderIsRefused(t *testing.T) {
	for want, edit := range map[string]func(*Header){
		`the detail is "all"`: func(h *Header) { h.Detail = "all" },
		"-1 ticks apart":      func(h *Header) { h.CheckpointEvery = -1 },
		"lacks a schema":      func(h *Header) { h.Bundle = nil },
		"out of order":        func(h *Header) { slices.Reverse(h.Schema.Actions) },
		"is not UTF-8":        func(h *Header) { h.Schema.Fields[0].Name = "cache\xff" },
		"the limit is":        func(h *Header) { h.Labels = []Label{{Value: string(make([]byte, maxJSONBytes/6))}} },
	} {
		h := sampleHeader(t, Hashes, 1)
		edit(&h)
		_, err := NewWriter(io.Discard, h)
		code := fault.Usage
		if want == "the limit is" {
			code = fault.Limit
		}
		wantError(t, err, code, want)
	}
}

func TestARefusedCallChangesNothing(t *testing.T) {
	h := sampleHeader(t, Frames, 2)
	marks := make([]uint16, len(h.Schema.Marks()))
	jump := state.Sample{Action: "jump", Value: 1}
	write := func(refused func(want string, call func(*Writer) error, w *Writer)) []byte {
		var out bytes.Buffer
		w, err := NewWriter(&out, h)
		must(t, err)
		frame := newFrame(h)
		with := func(field int, c *ecs.Column) *state.Frame {
			other := frame.Clone()
			other.Columns[field] = c
			return other
		}
		refused("out of turn", func(w *Writer) error { return w.Input(state.Input{}) }, w)
		refused("no tick", func(w *Writer) error { return w.End(Complete, nil, nil) }, w)
		refused("found 1 marks", func(w *Writer) error { return w.Tick(frame, marks[:1]) }, w)
		refused("contacts is missing", func(w *Writer) error { return w.Tick(with(fieldContacts, nil), marks) }, w)
		must(t, w.Tick(frame, marks))
		refused("out of turn", func(w *Writer) error { return w.Tick(frame, marks) }, w)
		refused(`seat 1 has no action "jump"`, func(w *Writer) error {
			return w.Input(state.Input{Samples: []state.Sample{jump, {Seat: 1, Action: "jump"}}})
		}, w)
		must(t, w.Input(state.Input{Samples: []state.Sample{jump}}))
		refused("the next is 1", func(w *Writer) error { return w.Tick(frame, marks) }, w)
		frame.Tick++
		refused("another layout", func(w *Writer) error { return w.Tick(with(fieldAlive, ecs.NewColumn(floats(1), 2)), marks) }, w)
		refused("has 3 rows", func(w *Writer) error { return w.Tick(with(fieldPosition, ecs.NewColumn(floats(3), 3)), marks) }, w)
		must(t, w.Tick(frame, marks))
		refused("goes with a failure", func(w *Writer) error { return w.End(Complete, &state.Failure{}, nil) }, w)
		refused("not the one stored", func(w *Writer) error { return w.End(Complete, nil, newFrame(h)) }, w)
		refused("contacts is missing", func(w *Writer) error { return w.End(Complete, nil, with(fieldContacts, nil)) }, w)
		must(t, w.End(Interrupted, nil, frame))
		refused("has ended", func(w *Writer) error { return w.Input(state.Input{}) }, w)
		refused("has ended", func(w *Writer) error { return w.End(Complete, nil, nil) }, w)
		return out.Bytes()
	}
	tried := write(func(want string, call func(*Writer) error, w *Writer) { wantError(t, call(w), fault.Usage, want) })
	if !bytes.Equal(tried, write(func(string, func(*Writer) error, *Writer) {})) {
		t.Error("refused calls changed the trace")
	}
}

// limitedWriter accepts a number of bytes and then fails, like a full disk.
type limitedWriter struct {
	free int
	err  error
}

func (d *limitedWriter) Write(b []byte) (int, error) {
	d.free -= len(b)
	if d.free < 0 {
		return 0, d.err
	}
	return len(b), nil
}

func TestAWriteErrorIsSticky(t *testing.T) {
	m := newMovingScene(t, Checkpoints, 2, 2)
	full := &limitedWriter{err: errors.New("no space left")}
	_, err := NewWriter(full, m.header)
	wantError(t, err, fault.IO, "no space left")

	full.free = 5000
	w, err := NewWriter(full, m.header)
	must(t, err)
	for err == nil {
		err = w.Tick(m.frame, m.marks)
		if err == nil {
			err = w.Input(state.Input{})
		}
		m.step()
	}
	full.free = 1 << 30
	for _, err := range []error{err, w.Input(state.Input{}), w.Flush(), w.End(Complete, nil, nil)} {
		if !errors.Is(err, full.err) {
			t.Errorf("got %v, want the disk's error", err)
		}
	}
}

func TestFramesNeedNotShareColumns(t *testing.T) {
	rec := record(t, plan{header: sampleHeader(t, Frames, 300), seed: 5, last: 10})
	var out bytes.Buffer
	w, err := NewWriter(&out, rec.header)
	must(t, err)
	for i, r := range rec.records {
		must(t, w.Tick(rec.frames[i], r.Marks))
		if r.Stepped {
			must(t, w.Input(r.Input))
		}
	}
	must(t, w.End(Complete, nil, rec.frames[rec.last]))
	if !bytes.Equal(out.Bytes(), rec.data) {
		t.Error("copies of the frames gave other bytes than the live columns")
	}
}
