package trace

import (
	"math"
	"math/bits"
	"slices"

	"github.com/lsd/lsd/pkg/state"
)

// Record is what a trace stores for one tick, apart from state.
type Record struct {
	Tick    int64
	Hashes  state.Hashes
	Marks   []uint16    // one for each entry of [state.Schema.Marks]
	Input   state.Input // drives the step to the next tick
	Stepped bool        // the tick has an input; only the last tick may lack one
}

// entryReader applies the entries of a section of ticks to a record.
type entryReader struct {
	parser
	schema        *state.Schema
	record        Record
	commands      int64 // the number of commands read so far, counted from tick 0
	changed       []int // the marks that changed at the last tick
	keyTick       int64 // the tick of the last key applied
	framesMissing bool  // the detail requires a section of frames before this one, and there was none

	// Reused buffers for the record's input, which must outlive the section's bytes.
	input    state.Input
	payloads []byte
}

// restart sets the record to the tick that a key holds.
func (e *entryReader) restart(k *key) {
	e.record = Record{Tick: k.tick, Hashes: k.hashes, Marks: append(e.record.Marks[:0], k.marks...)}
	e.commands, e.changed, e.keyTick = k.commands, e.changed[:0], k.tick
}

// atTick reports whether there is a next entry, and it holds a tick.
func (e *entryReader) atTick() bool { return len(e.rest) > 0 && e.rest[0]&tagTick != 0 }

// readEntry applies the next entry to the record.
func (e *entryReader) readEntry() {
	tag := e.uint8()
	tick, step := tag&tickTags, tag&stepTags
	if tag == 0 || tag != tick|step || tick != 0 && tag&tagTick == 0 || step != 0 && tag&tagStep == 0 {
		e.fail("an entry has the tag %#02x", tag)
		return
	}
	if tick != 0 {
		e.readTick(tag)
	}
	if step != 0 {
		e.readInput(tag)
	}
}

func (e *entryReader) readTick(tag byte) {
	r := &e.record
	r.Tick++
	if e.framesMissing {
		e.fail("tick %d lacks its frame", r.Tick)
	}
	r.Input, r.Stepped = state.Input{}, false
	r.Hashes.State = state.Hash(e.uint64())
	if tag&tagPose != 0 {
		r.Hashes.Pose = state.Hash(e.uint64())
	}
	if tag&tagChanged != 0 {
		e.parseChanged()
	}
	if b := e.take(2 * len(e.changed)); b != nil {
		for i, mark := range e.changed {
			r.Marks[mark] = uint16(b[2*i]) | uint16(b[2*i+1])<<8
		}
	}
}

func (e *entryReader) parseChanged() {
	e.changed = e.changed[:0]
	marks := len(e.record.Marks)
	for group, set := range e.take((marks + 7) / 8) {
		for ; set != 0; set &= set - 1 {
			mark := 8*group + bits.TrailingZeros8(set)
			if mark >= marks {
				e.fail("an entry names mark %d of %d", mark, marks)
				return
			}
			e.changed = append(e.changed, mark)
		}
	}
}

func (e *entryReader) readInput(tag byte) {
	r := &e.record
	if r.Stepped {
		e.fail("tick %d has two inputs", r.Tick)
	}
	r.Stepped = true
	if tag&tagSamples != 0 {
		r.Input.Samples = e.parseSamples()
	}
	if tag&tagCommands != 0 {
		r.Input.Commands = e.parseCommands()
		e.commands += int64(len(r.Input.Commands))
	}
}

func (e *entryReader) parseSamples() []state.Sample {
	samples, actions := e.input.Samples[:0], e.schema.Actions
	for range e.count(1 + 8) {
		action, value := e.varintInt(len(actions)-1), math.Float64frombits(e.uint64())
		if e.err != nil {
			break
		}
		samples = append(samples, state.Sample{Seat: actions[action].Seat, Action: actions[action].Name, Value: value})
	}
	e.input.Samples = samples
	return samples
}

func (e *entryReader) parseCommands() []state.Command {
	commands := e.input.Commands[:0]
	e.payloads = e.payloads[:0]
	for n := e.count(2); n > 0 && e.err == nil; n-- {
		command := state.Command{Name: e.commandName(e.blob())}
		if payload := e.blob(); len(payload) > 0 {
			e.payloads = append(e.payloads, payload...)
			command.Payload = slices.Clip(e.payloads[len(e.payloads)-len(payload):])
		}
		commands = append(commands, command)
	}
	e.input.Commands = commands
	return commands
}

// commandName converts a name to a string. It returns the schema's copy if there is one, to avoid
// an allocation.
func (e *entryReader) commandName(name []byte) string {
	for lo, hi := 0, len(e.schema.Commands); lo < hi; {
		mid := (lo + hi) / 2
		switch known := e.schema.Commands[mid]; {
		case known == string(name):
			return known
		case known < string(name):
			lo = mid + 1
		default:
			hi = mid
		}
	}
	return string(name)
}
