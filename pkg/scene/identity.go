package scene

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"
)

// The identifiers in the metadata of built tables, which tell other tools what the tables hold.
const (
	SchemaVersion   = 4
	ContractsPin    = "lsd-runtime-scene-v4"
	Contract        = "lsd:runtime"
	ObjectNamespace = "lsd-runtime/object@1"
	ObjectArchetype = "object"
	DefaultShader   = "lsd-shader/standard"
)

// MintOID generates the oid of a row that has none. It is the row's name, or else
// object_<row>, with rows counted from 0 in the file's order.
func MintOID(name string, row int) string {
	if name != "" {
		return name
	}
	return "object_" + strconv.Itoa(row)
}

// IDFor returns the scene id of a member: explicit, unless that is empty, and otherwise an
// id derived from the member's id.
func IDFor(member, explicit string) string {
	if explicit != "" {
		return explicit
	}
	return "scene:" + member
}

// StableEID returns a positive 63-bit id that depends only on its arguments. It is the
// XXH3-64 hash of the three, joined by NUL bytes, with the top bit cleared.
func StableEID(owner, archetype, oid string) int64 {
	return max(int64(xxh3.HashString(owner+"\x00"+archetype+"\x00"+oid)&math.MaxInt64), 1)
}

// ObjectEID returns an id for an object that is stable across edits, builds and releases.
func ObjectEID(sceneID, oid string) int64 { return StableEID(sceneID, ObjectArchetype, oid) }

// SceneID returns the id that the eids of the member's objects are derived from.
func (m *Member) SceneID() string {
	if c := m.Params.Column("scene_id"); c != nil && c.Type == TypeText {
		return IDFor(m.ID, c.Text(0))
	}
	return IDFor(m.ID, "")
}

// EID returns an object's [ObjectEID].
func (b *Bundle) EID(row Row) int64 { return ObjectEID(b.MemberOf(row).SceneID(), b.OID(row)) }

// RowsByEID returns the row of every eid.
func (b *Bundle) RowsByEID() map[int64]Row {
	rows := make(map[int64]Row, b.objects)
	for row := range Row(b.objects) {
		rows[b.EID(row)] = row
	}
	return rows
}

// MeshFingerprint returns 16 hex digits to use as the key of a geometry cache. They change
// only if the set of meshes in use changes, or the bytes of one of them do.
func (b *Bundle) MeshFingerprint() string {
	h, sums := xxh3.New(), map[string]uint64{}
	for _, mesh := range b.meshes() {
		file, _, _ := strings.Cut(mesh, "#")
		sum, known := sums[file]
		if !known {
			content, _ := b.File(file) // none for a built-in mesh
			sum = xxh3.Hash(content)
			sums[file] = sum
		}
		_, _ = h.Write(binary.LittleEndian.AppendUint64([]byte(mesh+"\x00"), sum))
	}
	return fmt.Sprintf("%016x", h.Sum64())
}

// validMemberID allows only letters, digits, _ and -. Other characters have a meaning in
// member/oid or in --set, or cannot be in a file name.
func validMemberID(id string) bool {
	const longest = 100
	odd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	return id != "" && len(id) <= longest && !strings.ContainsFunc(id, odd)
}
