package fieldview

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/lsd/lsd/internal/base/wildcard"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/state"
)

// Key identifies a row of a keyed table. It holds any int64 or uint64.
type Key struct {
	negative bool
	bits     uint64
}

// Compare orders keys by their value.
func (k Key) Compare(other Key) int {
	switch {
	case k.negative == other.negative:
		return cmp.Compare(k.bits, other.bits)
	case k.negative:
		return -1
	}
	return 1
}

// OID returns the name of the key's row within its table, as in "#4711".
func (k Key) OID() string {
	if k.negative {
		return "#" + strconv.FormatInt(int64(k.bits), 10)
	}
	return "#" + strconv.FormatUint(k.bits, 10)
}

// Matches reports whether a glob chooses the key's row of a table, as "#47*" and "units/*" do.
func (k Key) Matches(table, glob string) bool {
	return wildcard.Match(glob, k.OID()) || wildcard.Match(glob, table+"/"+k.OID())
}

// Keys returns a function that reads the key of a row. The field must be a keyed table.
func Keys(f *state.Field) func(row state.Value) Key {
	part := slices.IndexFunc(f.Layout, func(p ecs.Part) bool { return p.Name == f.Key })
	layout, offset := f.Layout[part:part+1], f.Layout[:part].Size()
	return func(row state.Value) Key {
		bits := state.Value{Layout: layout, Bytes: row.Bytes[offset:]}.Uint(0)
		return Key{negative: layout[0].Kind != ecs.Uint64 && int64(bits) < 0, bits: bits}
	}
}

// Tables returns the indices of a schema's keyed tables.
func Tables(s *state.Schema) (fields []int) {
	for i := range s.Fields {
		if s.Fields[i].Key != "" {
			fields = append(fields, i)
		}
	}
	return fields
}

// Rows returns the number of rows that a frame has of a field, which is 0 if it lacks the field.
func Rows(frame *state.Frame, field int) int {
	if frame.Columns[field] == nil {
		return 0
	}
	return frame.Columns[field].Len()
}

// TableName returns what reports call a keyed table: its name or, if another keyed table of the
// schema has that too, owner.name.
func TableName(s *state.Schema, f *state.Field) string {
	for i := range s.Fields {
		if other := &s.Fields[i]; other.Key != "" && other.Name == f.Name && other.Owner != f.Owner {
			return f.FullName()
		}
	}
	return f.Name
}
