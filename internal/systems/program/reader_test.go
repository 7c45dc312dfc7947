package program

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/lsd/lsd/internal/testing/testprogram"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func message(k kind, parts ...any) []byte {
	body := testprogram.Pack(parts...)
	return testprogram.Pack(uint32(len(body)), byte(k), body)
}

func TestTheReaderCutsAStreamHoweverItArrives(t *testing.T) {
	var stream []byte
	sizes := []int{0, 1, readerBytes - 2*headerBytes - 3, 7, 3 * readerBytes, 2, readerBytes}
	for i, size := range sizes {
		stream = append(stream, message(kindTick, bytes.Repeat([]byte{byte(i)}, size))...)
	}
	whole := func(r io.Reader) io.Reader { return r }
	for _, deliver := range []func(io.Reader) io.Reader{whole, iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader} {
		r := reader{source: deliver(bytes.NewReader(stream)), keepWaiting: func() error { return nil }}
		for i, size := range sizes {
			_, length, headerErr := r.header()
			body, err := r.take(int(length))
			if headerErr != nil || err != nil || !bytes.Equal(body, bytes.Repeat([]byte{byte(i)}, size)) {
				t.Fatalf("message %d has %d bytes, with the errors %v and %v", i, len(body), headerErr, err)
			}
		}
		if _, _, err := r.header(); err != io.EOF { //nolint:errorlint // nothing may wrap it
			t.Errorf("at the end: %v", err)
		}
	}
}

func TestBadDeclarationsAreRefused(t *testing.T) {
	field := func(keys ...string) string {
		return `{"objects": [{"oid": "a"}, {"oid": "b"}], "fields": [{` + strings.Join(keys, "}, {") + `}]}`
	}
	table := func(columns string) string {
		return `{"tables": [{"name": "t", "key": "id", "columns": [` + columns + `]}]}`
	}
	const id, ofFirst = `{"name": "id", "type": "int8"}`, `"name": "f", "type": "int8", "count": 1`
	for _, c := range [][2]string{
		{`{"field": []}`, `unknown key "field"`},
		{`[]`, "cannot be a JSON array"},
		{`{} {}`, "something follows"},
		{"{\"events\": [\"\xff\"]}", "not UTF-8"},
		{`{"restore": "rewind"}`, "expected restart, fields or savestate"},
		{`{"params": [{"name": "timeout"}]}`, `cannot be named "timeout"`},
		{`{"events": [` + strings.Repeat(`"a", `, maxNames) + `"a"]}`, "4097 events are past the limit"},
		{`{"events": ["Hit"]}`, "lower-case"},
		{`{"events": ["a"], "fields": [{"name": "a", "type": "bool"}]}`, "given twice"},
		{`{"events": ["program_state"]}`, "lsd's own"},
		{`{"objects": [{"oid": "a"}, {"oid": "a"}]}`, "empty or repeated"},
		{`{"objects": [{"oid": "a", "color": [255, 0, 0, 1]}]}`, "from 0 to 1"},
		{`{"objects": [{"oid": "a", "shapes": [{"rotation": [0, 0, 1]}]}]}`, "rotation: expected 4 numbers"},
		{field(`"name": "f", "type": "float16"`), `found "float16"`},
		{field(`"name": "f", "type": "float32", "step": 0.5`), "only an integer"},
		{field(`"name": "f", "type": "int8", "shape": [-1, -1]`), "its shape is"},
		{field(`"name": "f", "type": "int8", "shape": [65536, 65536, 65536, 65536]`), "past the limit"},
		{field(`"name": "f", "type": "int8", "shape": [4097], "count": 1`), "past the limit of 4096 scalars"},
		{field(`"name": "f", "type": "int8", "first": 1, "count": 2`), "there are 2 objects"},
		{field(`"name": "f", "type": "int8", "first": 1`), "no count"},
		{field(`"name": "f", "type": "int8", "system": "a/b"`), "lower-case"},
		{field(ofFirst, ofFirst), "twice for one object"},
		{field(ofFirst, `"name": "f", "type": "int8"`), "declared twice"},
		{field(ofFirst, `"name": "f", "type": "int16", "first": 1, "count": 1`), "another type"},
		{field(`"name": "rotation", "type": "float64", "shape": [3], "count": 1`), "has the shape [4]"},
		{field(`"name": "enabled", "type": "uint8", "count": 1`), "cannot be of the type uint8"},
		{field(`"name": "f", "type": "int64", "shape": [67108864]`, `"name": "g", "type": "int64", "shape": [67108864]`,
			`"name": "h", "type": "bool"`), "fields are past the limit"},
		{table(`{"name": "id", "type": "float64"}`), "expected the name of an integer column"},
		{table(id + "," + id), "declared twice"},
		{table(id + `, {"name": "a", "type": "int8", "shape": [4096]}`), "row is past the limit"},
		{`{"actions": [{"name": "a", "kind": "stick"}]}`, "expected axis or button"},
		{`{"actions": [{"name": "a", "kind": "button", "size": 2}]}`, "only an axis"},
		{`{"actions": [{"name": "a", "kind": "axis", "size": 3, "low": [0, 0]}]}`, "2 numbers for low"},
		{`{"actions": [{"name": "a", "kind": "axis", "low": [1], "high": [0]}]}`, "above its high"},
		{`{"actions": [{"name": "a", "kind": "axis", "size": 4097}]}`, "channels are past the limit"},
		{`{"actions": [{"name": "a", "kind": "axis", "size": 1}, {"name": "a_0", "kind": "button"}]}`, "a_0 of seat 0 is declared twice"},
		{`{"commands": [{"name": "a", "seat": -1}]}`, "no seat -1"},
		{`{"commands": [{"name": "a"}, {"name": "a"}]}`, "declared twice"},
	} {
		if _, err := parseDeclarations([]byte(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.200s: got %v, want %q", c[0], err, c[1])
		}
	}
}

const sampleDeclarations = `{"restore": "savestate", "objects": [{"oid": "a", "shapes": [{}]}],
	"fields": [{"name": "position", "type": "int8", "shape": [2], "count": 1}, {"name": "on", "type": "bool", "shape": [17]}],
	"tables": [{"name": "t", "key": "id", "columns": [{"name": "id", "type": "int8"}, {"name": "x", "type": "float32"}]}],
	"actions": [{"name": "move", "kind": "axis", "size": 2, "high": [1]}], "commands": [{"name": "c", "seat": 1}], "events": ["e"]}`

// sampleSteps is what a program with sampleDeclarations may send, from tick 0 on.
func sampleSteps() []byte {
	tick := message(kindTick, [19]byte{1, 2, 1}, uint32(2), int8(3), float32(1), int8(-3), float32(2))
	return slices.Concat(
		tick, message(kindSavestate, "state"),
		message(kindEvent, [3]int32{0, 0, -1}), message(kindOffer, uint32(1), 2.5), message(kindPacket, uint32(0), uint8(1)), tick,
		message(kindFailure, "name", "why"), message(kindClose))
}

// playStream plays the bytes of a live program, as lsd record would.
func playStream(ctx context.Context, declarations, steps []byte) (*runtime.World, []state.Input, error) {
	host := &Host{}
	host.live = &Live{pipes: streamPipes{bytes.NewReader(slices.Concat(
		message(kindHello, []byte(magic), uint16(protocolVersion)), message(kindDeclarations, declarations), steps))}}
	registry := runtime.Registry{}.With(host.System())
	project, err := scene.Build("scene.yaml", scene.Options{Roles: registry.Roles(), FS: liveManifest()})
	if err != nil {
		return nil, nil, err
	}
	w, err := runtime.Load(ctx, project.Bundle, registry, runtime.Options{Workers: 1})
	if err != nil {
		return nil, nil, err
	}
	defer w.Close()
	var inputs []state.Input
	for err == nil {
		var in state.Input
		in, err = host.live.Next(ctx, w)
		if err == nil {
			inputs = append(inputs, state.Input{Samples: slices.Clone(in.Samples), Commands: slices.Clone(in.Commands)})
			err = w.Step(in)
		}
	}
	return w, inputs, errors.Join(err, w.End())
}

func liveManifest() fstest.MapFS {
	return fstest.MapFS{"scene.yaml": {Data: []byte("members: [{id: sim, program: [live]}]")}}
}

// streamPipes reads from memory, and drops what is written.
type streamPipes struct{ io.Reader }

func (streamPipes) Write(data []byte) (int, error) { return len(data), nil }
func (streamPipes) Close() error                   { return nil }

func TestOffersBecomeInputs(t *testing.T) {
	_, inputs, err := playStream(t.Context(), []byte(sampleDeclarations), sampleSteps())
	got := fmt.Sprintf("%v %s %v", inputs[0].Samples, inputs[0].Commands, err)
	want := `[{0 move_1 1}] [{sim.c {"seat":1,"data":"AQ=="}}] the run has ended: the program sim closed at tick 1` + "\n" +
		`tick 1: check "name" failed: why`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestBadNoticesAreRefused(t *testing.T) {
	start := slices.Concat(message(kindTick, [19]byte{}, uint32(0)), message(kindSavestate))
	for want, notice := range map[string][]byte{
		"sent the event 1":            message(kindEvent, [3]int32{1, -1, -1}),
		"about the objects -1 and 1":  message(kindEvent, [3]int32{0, -1, 1}),
		"for the channel 2":           message(kindOffer, uint32(2), 0.0),
		"offered NaN for move_0":      message(kindOffer, uint32(0), uint64(0x7ff8<<48)),
		"for the command 1":           message(kindPacket, uint32(1)),
		"malformed F message":         message(kindFailure, "name", "why", uint8(0)),
		"malformed C message":         message(kindClose, uint8(0)),
		"of the kind D in place of":   message(kindDeclarations),
		"a P message of 1048577 byte": testprogram.Pack(uint32(maxMessageBytes+1), byte(kindPacket)),
	} {
		_, _, err := playStream(t.Context(), []byte(sampleDeclarations), slices.Concat(start, notice))
		if !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Whatever a program sends, lsd does not panic, and a world that loads has a schema that a trace
// can store, and a state that matches its hashes.
func FuzzProtocol(f *testing.F) {
	f.Add([]byte(sampleDeclarations), sampleSteps())
	f.Add([]byte(`{}`), slices.Concat(message(kindTick), message(kindTick), message(kindError, []byte("no"))))
	f.Fuzz(func(t *testing.T, declarations, steps []byte) {
		w, _, err := playStream(t.Context(), declarations, steps)
		if failure, ok := errors.AsType[*state.Failure](err); ok && failure.Kind == state.Panicked {
			t.Fatal(failure, failure.Stack)
		}
		if w == nil {
			return
		}
		if err := w.Schema().Check(w.Bundle().Len()); err != nil {
			t.Error(err)
		}
		if w.Whole() && w.Frame().Rehash() != w.Hashes() {
			t.Error("the hashes are not those of the state")
		}
	})
}
