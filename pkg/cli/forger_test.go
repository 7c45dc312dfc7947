package cli

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"math"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/lsd/lsd/examples"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

// A forged trace has forgedTicks ticks, with a checkpoint halfway.
const forgedTicks, forgedEvery = 6, 3

const (
	wedgeOBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"
	// workshop has a member of nearly every role.
	workshop = `name: workshop
members:
  - id: scene
    objects:
      - {oid: floor, mesh: wedge.obj, scale: [9, 9, 0.1]}
      - {oid: rock, mesh: wedge.obj, position: [1, 1, 0.08]}
      - {oid: ball, mesh: sphere, position: [1.5, 1.5, 1]}
      - {oid: door, position: [5, 5, 1]}
      - {oid: knob, position: [0, 0, 1]}
      - {oid: kite}
      - {oid: flag}
  - id: physics
    bodies: [{oid: floor, body: static, collider: mesh}, {oid: rock, body: dynamic, collider: hull}, {oid: ball, body: dynamic}, {oid: door, body: kinematic}]
    joints: [{name: tie, joint: hinge, a: rock, b: ball, anchor: [1, 1, 1], axis: [0, 0, 1], motor: speed, target: 1}]
  - {id: door, timeline: [{time: 0, oid: door, position: [5, 5, 1]}, {time: 1, oid: door, position: [5, 5, 3]}], params: {loop: true}}
  - {id: tree, parents: [{oid: knob, parent: door}]}
  - {id: motion, motion: [{oid: kite, velocity: [1, 0, 0], angular_velocity: [0, 0, 1]}]}
  - {id: player, actors: [{oid: ball}]}
  - {id: wind, kernels: [{objects: flag, set: position.z, to: "2 + sin(time)"}]}
  - {id: checks, checks: [{name: above, objects: ball, require: "position.z > -9"}]}
  - {id: eyes, cameras: [{name: chase, rig: follow, target: ball, position: [0, -5, 2]}]}
  - {id: lamps, lights: [{light: sun, direction: [0, 0, -1]}]}
  - {id: dials, readouts: [{name: height, object: ball, value: position.z}]}
`
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shortTrace records a scene's first ticks.
func shortTrace(t testing.TB, files fs.FS, path string, detail trace.Detail) []byte {
	opts := replay.Options{Registry: systems.Builtin(), Workers: 1}
	project, err := scene.Build(path, scene.Options{Roles: opts.Registry.Roles(), FS: files})
	must(t, err)
	header := trace.Header{
		Detail: detail, CheckpointEvery: forgedEvery, Labels: []trace.Label{{Key: "commit", Value: "abc"}},
		Settings: trace.Settings{Length: scene.Tick(forgedTicks)},
	}
	run, err := replay.Plan{Project: project, Header: header}.Load(t.Context(), opts)
	must(t, err)
	defer run.World.Close()
	var file bytes.Buffer
	_ = run.Record(&file) // a check at the end may fail in so short a run, but the trace is still valid
	return file.Bytes()
}

func workshopTrace(t testing.TB) []byte {
	return shortTrace(t, fstest.MapFS{"scene.yaml": {Data: []byte(workshop)}, "wedge.obj": {Data: []byte(wedgeOBJ)}}, "scene.yaml", trace.Frames)
}

func originals(t testing.TB) [][]byte {
	traces := [][]byte{workshopTrace(t)}
	for _, name := range []string{"yard", "crane", "cart", "platforms", "orrery", "arm"} {
		traces = append(traces, shortTrace(t, examples.FS(), name, trace.Checkpoints))
	}
	return traces
}

// forger edits the contents of a trace and writes it again with valid checksums. As far as the
// result can be played, it also gets the hashes that playing it gives.
type forger struct {
	trace.Header
	original *trace.Reader
	input    state.Input          // of the first step after the checkpoint
	corrupt  []func(*state.Frame) // applied to the checkpoint
}

func newForger(t testing.TB, data []byte) *forger {
	open := func() *trace.Reader {
		r, err := trace.Open(bytes.NewReader(data), int64(len(data)))
		must(t, err)
		return r
	}
	return &forger{Header: open().Header(), original: open()}
}

func (f *forger) tables() (all []*scene.Data) {
	for _, m := range f.Bundle.Members {
		all = append(append(all, m.Params, m.Objects), m.Tables...)
	}
	return slices.DeleteFunc(all, func(d *scene.Data) bool { return d == nil || len(d.Columns) == 0 })
}

// pick returns the item at n modulo the length, or a dummy if there are no items.
func pick[T any](items []T, n int) *T {
	if len(items) == 0 {
		return new(T)
	}
	return &items[n%len(items)]
}

func setCell(c *scene.Column, at int, number float64, text string) {
	*pick(c.Floats, at) = number
	*pick(c.Ints, at) = int64(max(min(number, 1<<62), -1<<62))
	*pick(c.Texts, at) = text
	*pick(c.Bools, at) = !*pick(c.Bools, at)
	*pick(c.Set, at) = true
}

// edit makes one change. op selects its kind, and a, b and c select its place.
func (f *forger) edit(op, a, b, c int, number float64, text string) {
	member, table := *pick(f.Bundle.Members, a), *pick(f.tables(), a)
	column, field := pick(table.Columns, b), pick(f.Schema.Fields, a)
	switch op % 16 {
	case 0, 1:
		setCell(column, c, number, text)
	case 2: // a value that means something elsewhere
		other := pick((*pick(f.tables(), b+c)).Columns, c)
		setCell(column, c, float64(c%8-1), *pick(other.Texts, c))
	case 3:
		column.Set = []bool{c%2 == 0}
	case 4:
		column.Name = text
	case 5: // every row like the first
		for i := range table.Columns {
			k, w := &table.Columns[i], table.Columns[i].Type.Width()
			k.Floats, k.Ints, k.Bools = k.Floats[:min(w, len(k.Floats))], k.Ints[:min(1, len(k.Ints))], k.Bools[:min(1, len(k.Bools))]
			k.Texts, k.Set = k.Texts[:min(1, len(k.Texts))], k.Set[:min(1, len(k.Set))]
		}
		table.Rows = c % 5
	case 6:
		other := *pick(f.Bundle.Members, b)
		(*pick([]func(){
			func() { member.Role = other.Role }, func() { member.Params = other.Params }, func() { member.Tables = other.Tables },
			func() { member.Paths = other.Paths }, func() { member.Params = nil }, func() { member.ID = text }, func() { member.Version = b },
		}, c))()
	case 7:
		member.Window = scene.Window{Start: scene.Tick(int64(b % 8)), End: scene.Tick(int64(c % 8))}
	case 8:
		f.Bundle.Rate, f.Bundle.Substeps, f.Bundle.Up = scene.Rate(1+a*b), 1+c%8, *pick([]scene.Axis{scene.UpY, scene.UpZ}, a)
	case 9:
		file := pick(f.Bundle.Files, a)
		at := (b<<8 | c) % (len(file.Data) + 1)
		file.Data = slices.Concat(file.Data[:at], []byte(text), file.Data[min(at+len(text), len(file.Data)):])
	case 10:
		f.input.Commands = append(f.input.Commands, state.Command{Name: *pick(f.Schema.Commands, a), Payload: []byte(text)})
	case 11:
		action := pick(f.Schema.Actions, a)
		f.input.Samples = append(f.input.Samples, state.Sample{Seat: action.Seat, Action: action.Name, Value: number})
	case 12, 13:
		f.corrupt = append(f.corrupt, func(frame *state.Frame) {
			if k := *pick(frame.Columns, a); k != nil && k.Len() > 0 {
				value := binary.LittleEndian.AppendUint64(nil, math.Float64bits(number))
				if op%16 == 13 {
					value = binary.LittleEndian.AppendUint32(nil, uint32(int64(max(min(number, 1<<31), -1<<31))))
				}
				copy(k.WriteBytes(0, k.Len())[(b<<8|c)*len(value)%len(k.Bytes()):], value)
			}
		})
	case 14:
		**pick([]*string{&field.Name, &field.World, &field.Info.Unit, &pick(field.Layout, b).Name, &pick(field.Claims, b).System, &pick(f.Schema.Systems, b).Name}, c) = text
	case 15:
		other := pick(f.Schema.Fields, b)
		field.Layout, field.Extent, field.Rows = other.Layout, other.Extent, other.Rows
	}
}

// bytes returns the forged trace, or nil if the writer rejects it, as a reader would.
func (f *forger) bytes(t testing.TB) []byte {
	if f.Bundle.Index() != nil {
		return nil
	}
	w, err := runtime.Load(t.Context(), f.Bundle, systems.Builtin(), runtime.Options{Workers: 1, Recorded: f.Schema.Systems})
	if err != nil {
		w, err = runtime.Load(t.Context(), f.original.Header().Bundle, systems.Builtin(), runtime.Options{Workers: 1})
	}
	must(t, err)
	defer w.Close()
	header := f.Header
	if slices.EqualFunc(f.Schema.Fields, f.original.Header().Schema.Fields, sameShape) && slices.Equal(f.Schema.Systems, w.Schema().Systems) {
		header.Schema = w.Schema()
	}
	var file bytes.Buffer
	writer, err := trace.NewWriter(&file, header)
	var frame *state.Frame
	for tick := int64(0); err == nil; tick++ {
		if w.Whole() {
			frame = w.Capture()
		}
		var in state.Input
		frame.Tick = tick
		if tick == forgedEvery {
			for _, corrupt := range f.corrupt {
				corrupt(frame)
			}
			frame.Hashes = frame.Rehash()
			in = f.input
			_ = w.Restore(frame) // a world that fails stands still from then on
		}
		err = writer.Tick(frame, w.Marks())
		if err == nil && tick == forgedTicks {
			if writer.End(trace.Complete, nil, frame) == nil {
				return file.Bytes()
			}
			break
		}
		if err == nil {
			err = writer.Input(in)
			_ = w.Step(in)
		}
	}
	return nil
}

func sameShape(a, b state.Field) bool {
	return a.Name == b.Name && a.World == b.World && a.Extent == b.Extent && a.Info.Unit == b.Info.Unit && slices.Equal(a.Layout, b.Layout) &&
		slices.EqualFunc(a.Claims, b.Claims, func(a, b state.Claim) bool { return a.System == b.System })
}
