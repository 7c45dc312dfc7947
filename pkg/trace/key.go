package trace

import (
	"encoding/binary"
	"math"

	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// key holds a tick's hashes and marks in full, like a video keyframe, so that reading can start
// there.
type key struct {
	location
	previous int64 // the offset of the key before it, or 0
	commands int64 // the number of commands before this tick
	hashes   state.Hashes
	marks    []uint16
}

func (k *key) append(b []byte) []byte {
	b = appendVarint(appendVarint(appendVarint(b, k.tick), k.previous), k.commands)
	b = binary.LittleEndian.AppendUint64(b, uint64(k.hashes.Pose))
	b = binary.LittleEndian.AppendUint64(b, uint64(k.hashes.State))
	for _, mark := range k.marks {
		b = binary.LittleEndian.AppendUint16(b, mark)
	}
	return b
}

// parse decodes a key. k.marks must already have the schema's number of marks.
func (k *key) parse(content []byte, offset int64) error {
	p := parser{rest: content}
	k.location = location{p.varint(scene.MaxTicks), offset}
	k.previous, k.commands = p.varint(offset-1), p.varint(math.MaxInt64)
	k.hashes = state.Hashes{Pose: state.Hash(p.uint64()), State: state.Hash(p.uint64())}
	for i := range k.marks {
		k.marks[i] = p.uint16()
	}
	return p.finish()
}
