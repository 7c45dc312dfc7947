package trace

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

// A section of ticks is a sequence of entries. An entry holds a tick, the input that follows a
// tick, or both. It starts with a tag byte, whose bits say which parts are present.
const (
	tagTick     = 1 << iota // a tick, with its state hash
	tagPose                 // the pose hash, if it has changed
	tagChanged              // the set of changed marks, if it differs from the previous tick's set
	tagStep                 // an input
	tagSamples              // its samples, if any
	tagCommands             // its commands, if any

	tickTags = tagTick | tagPose | tagChanged
	stepTags = tagStep | tagSamples | tagCommands
)

// entryWriter buffers the entries of a section of ticks. Each tick is delta-encoded against the
// previous one.
type entryWriter struct {
	actions    []state.Action
	content    []byte
	tag        int // offset in content of the last entry's tag, if content is not empty
	inputBytes int // bytes of input in content; the rest is hashes, which do not compress

	hashes  state.Hashes
	marks   []uint16
	changed []byte // a bit for each mark that changed at the last tick
}

func newEntryWriter(s *state.Schema) entryWriter {
	marks := len(s.Marks())
	return entryWriter{actions: s.Actions, marks: make([]uint16, marks), changed: make([]byte, (marks+7)/8)}
}

// restart makes a key the baseline for the next tick's delta.
func (e *entryWriter) restart(k *key) {
	e.hashes = k.hashes
	copy(e.marks, k.marks)
	clear(e.changed)
}

func (e *entryWriter) appendTick(hashes state.Hashes, marks []uint16) {
	e.tag = len(e.content)
	tag := byte(tagTick)
	b := binary.LittleEndian.AppendUint64(append(e.content, 0), uint64(hashes.State))
	if hashes.Pose != e.hashes.Pose {
		tag |= tagPose
		b = binary.LittleEndian.AppendUint64(b, uint64(hashes.Pose))
	}
	e.hashes = hashes

	marksAt := len(b)
	for group, was := range e.changed {
		now, last := marks[8*group:], e.marks[8*group:]
		set := diffMask(now, last)
		if set != was {
			e.changed[group] = set
			tag |= tagChanged
		}
		for ; set != 0; set &= set - 1 {
			i := bits.TrailingZeros8(set)
			last[i] = now[i]
			b = binary.LittleEndian.AppendUint16(b, now[i])
		}
	}
	if tag&tagChanged != 0 {
		b = slices.Insert(b, marksAt, e.changed...)
	}
	b[e.tag] = tag
	e.content = b
}

// diffMask compares up to eight marks, and sets bit i if a[i] differs from b[i].
func diffMask(a, b []uint16) byte {
	if len(a) >= 8 && len(b) >= 8 {
		return byte(differs(a[0], b[0]) | differs(a[1], b[1])<<1 | differs(a[2], b[2])<<2 | differs(a[3], b[3])<<3 |
			differs(a[4], b[4])<<4 | differs(a[5], b[5])<<5 | differs(a[6], b[6])<<6 | differs(a[7], b[7])<<7)
	}
	var set uint32
	for i := min(len(a), len(b), 8) - 1; i >= 0; i-- {
		set = set<<1 | differs(a[i], b[i])
	}
	return byte(set)
}

// differs returns 1 if a != b and 0 otherwise. It uses a carry instead of a branch.
func differs(a, b uint16) uint32 { return (uint32(a^b) + math.MaxUint16) >> 16 }

// appendInput adds an input to the last tick's entry, or starts a new entry if that one has already
// been written out. On an error it changes nothing.
func (e *entryWriter) appendInput(in state.Input) error {
	b, tag := e.content, byte(tagStep)
	if len(b) == 0 {
		b = append(b, 0)
		e.tag = 0
	}
	start := len(b)
	if len(in.Samples) > 0 {
		tag |= tagSamples
		b = appendVarint(b, len(in.Samples))
		for _, s := range in.Samples {
			action, ok := slices.BinarySearchFunc(e.actions, state.Action{Seat: s.Seat, Name: s.Action}, state.CompareActions)
			if !ok {
				return fault.New(fault.Usage, "cannot record a sample: seat %d has no action %q", s.Seat, s.Action)
			}
			b = binary.LittleEndian.AppendUint64(appendVarint(b, action), math.Float64bits(s.Value))
		}
	}
	if len(in.Commands) > 0 {
		tag |= tagCommands
		b = appendVarint(b, len(in.Commands))
		for _, c := range in.Commands {
			b = appendBlob(appendBlob(b, c.Name), c.Payload)
		}
	}
	b[e.tag] |= tag
	e.content = b
	e.inputBytes += len(b) - start
	return nil
}

// writeTo writes the buffered entries, if any, as a section.
func (e *entryWriter) writeTo(c *chunkWriter) {
	if len(e.content) == 0 {
		return
	}
	compressFrom := compressNever
	if 4*e.inputBytes >= len(e.content) {
		compressFrom = compressLarge
	}
	c.section(kindTicks, compressFrom, e.content)
	e.content, e.inputBytes = e.content[:0], 0
}
