package state

import (
	"encoding/binary"
	"fmt"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/ecs"
)

// Hash is an XXH3-64 with seed 0. As text it is 16 lower-case hex digits.
type Hash uint64

// String returns 16 hex digits.
func (h Hash) String() string { return fmt.Sprintf("%016x", uint64(h)) }

// MarshalText returns [Hash.String].
func (h Hash) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText reads hex digits.
func (h *Hash) UnmarshalText(text []byte) error {
	value, err := strconv.ParseUint(string(text), 16, 64)
	if err != nil {
		return fmt.Errorf("expected a hash in hex digits, found %q", text)
	}
	*h = Hash(value)
	return nil
}

// Hashes are the two hashes of one tick.
type Hashes struct {
	Pose  Hash `json:"pose_hash"`  // of position and rotation
	State Hash `json:"state_hash"` // of every hashed field
}

// HashColumn returns the hash of a field: each block is hashed, and the little-endian block hashes
// are concatenated and hashed again. It reads every byte. A world computes the same value
// incrementally, rehashing only the blocks that were written.
func HashColumn(c *ecs.Column) Hash {
	blocks := make([]Hash, ecs.Blocks(c.Len()))
	for b := range blocks {
		blocks[b] = Hash(xxh3.Hash(c.Block(b)))
	}
	return combineHashes(blocks...)
}

func combineHashes(hashes ...Hash) Hash {
	joined := make([]byte, 0, 8*len(hashes))
	for _, h := range hashes {
		joined = binary.LittleEndian.AppendUint64(joined, uint64(h))
	}
	return Hash(xxh3.Hash(joined))
}

// Rehash recomputes the hashes from the frame's bytes. The state hash is 0 if the frame lacks a
// hashed field.
func (f *Frame) Rehash() Hashes {
	hashes := Hashes{Pose: combineHashes(HashColumn(f.Column(OwnerScene, "position")), HashColumn(f.Column(OwnerScene, "rotation")))}
	var fields []Hash
	for i, c := range f.Columns {
		if f.Schema.Fields[i].Class != Hashed {
			continue
		}
		if c == nil {
			return hashes
		}
		fields = append(fields, HashColumn(c))
	}
	hashes.State = combineHashes(fields...)
	return hashes
}
