package trace

import (
	"bytes"
	"slices"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

// staticTrace returns a trace of ticks 0 to 10 of two objects, in which nothing changes. Its keys
// are at 0, 4 and 8, and each section of ticks starts with the input of a key's tick.
func staticTrace(t *testing.T, detail Detail) *forgery {
	var out bytes.Buffer
	h := sampleHeader(t, detail, 2)
	w, err := NewWriter(&out, h)
	must(t, err)
	frame, marks := newFrame(h), make([]uint16, len(h.Schema.Marks()))
	for ; frame.Tick < 10; frame.Tick++ {
		must(t, w.Tick(frame, marks))
		must(t, w.Input(state.Input{}))
	}
	must(t, w.Tick(frame, marks))
	must(t, w.End(Complete, nil, frame))
	return forgeryOf(t, out.Bytes())
}

func TestInvalidStructureIsRefusedDespiteValidChecksums(t *testing.T) {
	hash := make([]byte, 8)
	tick := append([]byte{tagTick | tagStep}, hash...)
	set := func(k kind, n int, parts ...[]byte) func(*forgery) {
		return func(f *forgery) { f.nth(k, n).content = slices.Concat(parts...) }
	}
	poke := func(k kind, n, at int, b byte) func(*forgery) {
		return func(f *forgery) { f.nth(k, n).content[at] = b }
	}
	grow := func(k kind, n int, b ...byte) func(*forgery) {
		return func(f *forgery) { f.nth(k, n).content = append(f.nth(k, n).content, b...) }
	}
	header := func(old, with string) func(*forgery) { return func(f *forgery) { f.replace(kindHeader, old, with) } }
	ending := func(old, with string) func(*forgery) { return func(f *forgery) { f.replace(kindEnding, old, with) } }
	indexed := func(edit func(index) index) func(*forgery) { return func(f *forgery) { f.index = edit } }
	frame := func(b ...byte) func(*forgery) { return set(kindFrames, 0, []byte{1}, b, []byte{0, 0, 0}) }
	const clockRows, aliveRows = 3, 3 + 1 + 8 // offsets of these fields' row counts in a checkpoint

	for _, test := range []struct {
		want   string
		detail Detail
		forge  func(*forgery)
	}{
		{`the detail is "all"`, Hashes, header(`"hashes"`, `"all"`)},
		{"0 ticks apart", Frames, header(`"checkpoint_every":4`, `"checkpoint_every":0`)},
		{"rate is set to -1", Hashes, header(`"settings":{`, `"settings":{"rate":-1`)},
		{"scene is inconsistent", Hashes, header(`"rows":2`, `"rows":3`)},
		{"unknown extent", Hashes, header(`"table"`, `"heap"`)},
		{"header: it goes on past", Hashes, grow(kindHeader, 0, 0)},

		{`outcome "fine"`, Hashes, ending("complete", "fine")},
		{"goes with a failure", Hashes, ending("complete", "failed")},
		{"ticks stop at 10", Hashes, ending(`"tick":10`, `"tick":11`)},
		{"ticks go on past 9", Hashes, ending(`"tick":10`, `"tick":9`)},
		{"index goes past", Frames, ending(`"tick":10`, `"tick":7`)},
		{"ending does not agree", Hashes, ending(`"state_hash":"0`, `"state_hash":"1`)},
		{"ending does not agree", Hashes, ending(`"commands":0`, `"commands":1`)},
		{"ending does not agree", Frames, ending(`"checkpoint":true`, `"checkpoint":false`)},
		{"does not fit the detail", Hashes, ending(`"checkpoint":false`, `"checkpoint":true`)},
		{"goes on after its ending", Hashes, func(f *forgery) { f.insert(kindFooter, 0, *f.nth(kindEnding, 0)) }},
		{"footer points outside", Hashes, set(kindFooter, 0, bytes.Repeat([]byte{0xff}, 8))},

		{"does not start at tick 0", Frames, indexed(func(x index) index { return x[1:] })},
		{"does not start at tick 0", Frames, indexed(func(index) index { return nil })},
		{"entry is repeated", Frames, indexed(func(x index) index { return append(x, x[2]) })},
		{"tick 8 does not agree with the index", Frames, indexed(func(x index) index { return x[:2] })},
		{"tick 4 does not agree with the index", Frames, indexed(func(x index) index { x[1].tick++; return x })},
		{"tick 4 does not agree with the index", Frames, indexed(func(x index) index { x[1].tick--; x[1].offset++; return x })},
		{"lists a key that the trace lacks", Frames, indexed(func(x index) index { return append(x, location{9, x[2].offset + 1}) })},

		{"first key is not", Hashes, poke(kindKey, 0, 2, 1)},
		{"does not follow on", Checkpoints, poke(kindKey, 1, 0, 5)},
		{"does not follow on", Checkpoints, poke(kindKey, 1, 3, 1)},
		{"does not follow on", Checkpoints, func(f *forgery) { f.previous = func(location, int64) int64 { return 0 } }},
		{"key: it goes on past", Hashes, grow(kindKey, 0, 0)},
		{"tick 4 lacks its key or its checkpoint", Checkpoints, func(f *forgery) { f.drop(kindCheckpoint, 1) }},
		{"tick 4 lacks its key or its checkpoint", Checkpoints, func(f *forgery) {
			f.drop(kindKey, 1)
			grow(kindTicks, 0, append([]byte{tagTick}, hash...)...)(f)
		}},
		{"tick 4 has a key out of turn", Frames, header(`"checkpoint_every":4`, `"checkpoint_every":8`)},
		{"tick 4 has a checkpoint out of turn", Checkpoints, header(`"checkpoint_every":4`, `"checkpoint_every":8`)},
		{"'C' is unknown or out of place", Checkpoints, func(f *forgery) { f.insert(kindCheckpoint, 1, *f.nth(kindCheckpoint, 1)) }},
		{"'C' is unknown or out of place", Hashes, func(f *forgery) { f.insert(kindIndex, 0, section{kindCheckpoint, nil}) }},
		{"'F' is unknown or out of place", Checkpoints, func(f *forgery) { f.insert(kindTicks, 0, section{kindFrames, nil}) }},
		{"'N' is unknown", Hashes, func(f *forgery) { f.insert(kindTicks, 0, section{'N', nil}) }},
		{"tick 1 lacks its frame", Frames, func(f *forgery) { f.drop(kindFrames, 0) }},
		{"frames lacks its ticks", Frames, func(f *forgery) { f.insert(kindIndex, 0, *f.nth(kindFrames, 0)) }},

		{"tick 0 lacks its input", Hashes, set(kindTicks, 0, tick)},
		{"tick 0 has two inputs", Hashes, set(kindTicks, 0, []byte{tagStep, tagStep})},
		{"the tag 0x00", Hashes, poke(kindTicks, 0, 0, 0)},
		{"the tag 0x48", Hashes, poke(kindTicks, 0, 0, tagStep|0x40)},
		{"the tag 0x0a", Hashes, poke(kindTicks, 0, 0, tagStep|tagPose)},
		{"the tag 0x10", Hashes, poke(kindTicks, 0, 0, tagSamples)},
		{"middle of a value", Hashes, set(kindTicks, 0, []byte{tagStep}, tick[:5])},
		{"names mark 9 of 9", Hashes, set(kindTicks, 0, []byte{tagStep, tagTick | tagChanged}, hash, []byte{0, 2, 0, 0})},
		{"number 3 where at most 2", Hashes, set(kindTicks, 0, []byte{tagStep | tagSamples, 1, 3}, hash)},
		{"number 16383 where", Hashes, set(kindTicks, 0, []byte{tagStep | tagCommands, 0xff, 0x7f})},

		{`runtime.clock, of extent "world", has 0 rows`, Checkpoints, poke(kindCheckpoint, 0, clockRows, 0)},
		{`scene.alive, of extent "object", has 3 rows`, Checkpoints, poke(kindCheckpoint, 0, aliveRows, 3)},
		{"scene.alive has a bool", Checkpoints, poke(kindCheckpoint, 0, aliveRows+2, 2)},
		{"checkpoint of tick 0: it has the number 127", Checkpoints, poke(kindCheckpoint, 0, 0, 127)},
		{"checkpoint of tick 0: it goes on past", Checkpoints, grow(kindCheckpoint, 0, 0)},

		{"starts at tick 2", Frames, poke(kindFrames, 0, 0, 2)},
		{"is not framed", Frames, frame(fieldContacts+1, 0, 0)},
		{"out of order", Frames, frame(fieldHit+1, 0, 0, fieldHit+1, 0, 0)},
		{`scene.alive, of extent "object", has 1 rows`, Frames, frame(fieldAlive+1, 1, 0)},
		{"number 100 where", Frames, frame(fieldHit+1, 100, 0)},
		{"number 2 where at most 1", Frames, frame(fieldAlive+1, 2, 1, 1, 2)},
		{"number 2 where at most 1", Frames, frame(fieldAlive+1, 2, 1, 0, 1, 2, 0, 0)},
		{"scene.alive has a bool", Frames, frame(fieldAlive+1, 2, 1, 0, 1, 1, 4)},
		{"game.mixed has a bool", Frames, frame(fieldMixed+1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 2)},
	} {
		t.Run(test.want, func(t *testing.T) {
			f := staticTrace(t, test.detail)
			must(t, readThrough(f.bytes(), true))
			test.forge(f)
			wantError(t, readThrough(f.bytes(), true), fault.Trace, test.want)
		})
	}
}

func TestASeekRefusesBrokenKeyLinks(t *testing.T) {
	f := staticTrace(t, Checkpoints)
	f.index = func(x index) index { return index{x[0], x[2]} }
	f.previous = func(location, int64) int64 { return 0 }
	r, err := openBytes(f.bytes())
	must(t, err)
	wantError(t, walk(r, 5, false), fault.Trace, "tick 8 does not agree with the index")
}
