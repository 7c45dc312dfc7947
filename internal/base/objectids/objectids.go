// Package objectids tells whether the rows of two scenes are the same objects.
//
// State is stored by row, so a capture fits only a scene that has the same object in every row. An
// object that was renamed in place is still the same object: it has its old row and its old authored
// pose, and neither of its names belongs to another row in the other scene.
package objectids

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// ErrOtherObjects is wrapped by every error of [Check] and [CheckCount].
var ErrOtherObjects = errors.New("the capture's rows are other objects")

// Fingerprint identifies the object in each row of a scene. Traces store it, so its format is fixed.
// Each row has three little-endian XXH3 hashes: 8 bytes for the oid, the low 4 bytes for the
// member's id, and the low 4 bytes for the authored position and rotation.
type Fingerprint []byte

// The offsets of a row's hashes, and the size of a row, in bytes.
const (
	memberOffset = 8
	poseOffset   = 12
	rowSize      = 16
)

// Of returns the fingerprint of a scene.
func Of(b *scene.Bundle) Fingerprint {
	f := make(Fingerprint, 0, rowSize*b.Len())
	var pose []byte
	for _, m := range b.Members {
		if m.Objects == nil {
			continue
		}
		member := uint32(xxh3.HashString(m.ID))
		oids, positions, rotations := m.Objects.Column("oid"), m.Objects.Column("position"), m.Objects.Column("rotation")
		for i := range m.Objects.Rows {
			pose = appendFloats(appendFloats(pose[:0], positions.Numbers(i)), rotations.Numbers(i))
			f = binary.LittleEndian.AppendUint64(f, xxh3.HashString(oids.Text(i)))
			f = binary.LittleEndian.AppendUint32(f, member)
			f = binary.LittleEndian.AppendUint32(f, uint32(xxh3.Hash(pose)))
		}
	}
	return f
}

func appendFloats(to []byte, values []float64) []byte {
	for _, v := range values {
		to = binary.LittleEndian.AppendUint64(to, math.Float64bits(v))
	}
	return to
}

func (f Fingerprint) row(row scene.Row) []byte { return f[int(row)*rowSize:][:rowSize] }

// Check returns an error unless every row of a scene holds the object that it held in the scene of
// a capture.
func Check(captured Fingerprint, b *scene.Bundle) error {
	now := Of(b)
	if bytes.Equal(captured, now) {
		return nil
	}
	if err := CheckCount(len(captured)/rowSize, b); err != nil {
		return err
	}
	name := func(row scene.Row) string { return b.MemberOf(row).ID + "/" + b.OID(row) }
	// Compare member and oid together, and then the oid alone, in case the member was renamed too.
	for _, keySize := range []int{poseOffset, memberOffset} {
		if from, to, moved := findMoved(captured, now, keySize); moved {
			return refuse("%q is row %d in the capture, and row %d in this scene", name(to), from, to)
		}
	}
	for row := range scene.Row(b.Len()) {
		was, is := captured.row(row), now.row(row)
		if !bytes.Equal(was[:memberOffset], is[:memberOffset]) && !bytes.Equal(was[poseOffset:], is[poseOffset:]) {
			return refuse("row %d is %q in this scene, and had another oid and another starting pose", row, name(row))
		}
	}
	return nil
}

// CheckCount returns an error unless a scene has as many objects as a capture.
func CheckCount(captured int, b *scene.Bundle) error {
	if captured != b.Len() {
		return refuse("the capture has %d, and this scene has %d", captured, b.Len())
	}
	return nil
}

// findMoved finds a key that has left one row and appeared in another. The key is the first keySize
// bytes of a row.
func findMoved(captured, now Fingerprint, keySize int) (from, to scene.Row, moved bool) {
	var changed []scene.Row
	left := map[string]scene.Row{}
	for row := range scene.Row(len(now) / rowSize) {
		if key := captured.row(row)[:keySize]; !bytes.Equal(key, now.row(row)[:keySize]) {
			changed = append(changed, row)
			left[string(key)] = row
		}
	}
	for _, to := range changed {
		if from, ok := left[string(now.row(to)[:keySize])]; ok {
			return from, to, true
		}
	}
	return 0, 0, false
}

func refuse(format string, args ...any) error {
	return fault.New(fault.Trace, "%w: "+format, append([]any{ErrOtherObjects}, args...)...).
		Hintf("state is stored by row, and rows are sorted by member and oid; capture the state again in this scene")
}
