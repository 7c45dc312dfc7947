package replay

import (
	"crypto/subtle"
	"slices"

	"github.com/lsd/lsd/internal/base/parity"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// recordedField is what a trace holds of one field at one tick, apart from its values.
type recordedField struct {
	*state.Field
	// marks and parity start with those of the whole field. Those of its claims follow, if it has several.
	marks  []uint16
	parity []state.Parity
}

// recordedFields splits a tick's marks and parity by field. It has an entry for
// each field of the schema, which is zero for one that has no parity.
func recordedFields(schema *state.Schema, marks []uint16, all []state.Parity) []recordedField {
	fields := make([]recordedField, len(schema.Fields))
	for i, mark := range schema.Marks() {
		f := &fields[mark.Field]
		f.Field, f.marks, f.parity = &schema.Fields[mark.Field], append(f.marks, marks[i]), append(f.parity, all[i])
	}
	for i, f := range fields {
		if slices.ContainsFunc(f.parity, func(p state.Parity) bool { return len(p.XOR) == 0 }) {
			fields[i] = recordedField{}
		}
	}
	return fields
}

// reconstruct works out the recorded column from another run's. That succeeds where the two differ
// in at most one row of each claim. It also returns the systems in whose claims several rows differ.
// Those rows are left as the other run has them.
func (f recordedField) reconstruct(other *ecs.Column) (column *ecs.Column, several []string) {
	column = ecs.NewColumn(f.Layout, other.Len())
	data, size := column.WriteBytes(0, column.Len()), column.RowSize()
	copy(data, other.Bytes())

	recordedXOR := slices.Clone(f.parity[0].XOR) // of all rows, once the claims' are added
	for i, p := range f.parity[1:] {
		subtle.XORBytes(recordedXOR, recordedXOR, p.XOR)
		rows := f.Claims[i].Rows
		hasMark := func(sum uint64) bool { return uint16(sum) == f.marks[1+i] }
		delta, sum := parity.Of(data, size, rows)
		subtle.XORBytes(delta, delta, p.XOR)
		agrees := parity.Check(sum) == p.Check && hasMark(sum)
		if agrees {
			continue
		}
		repaired := parity.Repair(data, rows, delta, p.Check, hasMark)
		if !repaired {
			several = append(several, f.Claims[i].System)
		}
	}
	if several != nil {
		return column, several
	}

	rows, check := parity.All(column.Len()), f.parity[0].Check
	hasMark := func(uint64) bool { return uint16(state.HashColumn(column)) == f.marks[0] }
	delta, sum := parity.Of(data, size, rows)
	subtle.XORBytes(delta, delta, recordedXOR)
	if parity.Check(sum) == check && hasMark(sum) {
		return column, nil
	}
	repaired := parity.Repair(data, rows, delta, check, hasMark)
	if repaired {
		return column, nil
	}
	if f.Extent == state.Table || f.Extent == state.Events {
		resized := ecs.NewColumn(f.Layout, 0)
		confirm := func(table []byte) bool {
			return resized.Load(table) == nil && uint16(state.HashColumn(resized)) == f.marks[0]
		}
		found := parity.InsertOrRemoveRow(data, delta, check, confirm)
		if found {
			return resized, nil
		}
	}
	if len(f.Claims) == 1 {
		return column, []string{f.Claims[0].System}
	}
	return column, []string{f.Owner}
}

// completeByParity returns one side's state at a cursor's tick: the columns of
// stored, which may be nil, and those that parity can work out from the other
// side's frame. side is 0 for the expected side of the match and 1 for the actual.
// It also returns the fields in which several rows differ. The frame is nil if
// nothing is stored and the trace has no parity there.
func completeByParity(match *schemaMatch, side int, at traceTick, stored, other *state.Frame) (*state.Frame, []changedField, error) {
	all, err := at.cursor.Parity()
	if all == nil || err != nil {
		return stored, nil, err
	}
	h, record := at.reader.Header(), at.cursor.Record()
	frame := &state.Frame{Bundle: h.Bundle, Schema: h.Schema, Tick: record.Tick, Hashes: record.Hashes}
	frame.Columns = make([]*ecs.Column, len(h.Schema.Fields))
	if stored != nil {
		copy(frame.Columns, stored.Columns)
	}
	fields := recordedFields(h.Schema, record.Marks, all)
	var several []changedField
	for _, pair := range match.fields {
		i, known := pair[side], other.Columns[pair[1-side]]
		f := fields[i]
		if frame.Columns[i] != nil || f.Field == nil || known == nil || !match.isExact(pair) {
			continue
		}
		if f.Extent == state.PerObject && known.Len() != h.Bundle.Len() {
			continue
		}
		column, systems := f.reconstruct(known)
		if systems == nil || match.objects().identical { // otherwise the rows left over are of other objects
			frame.Columns[i] = column
		}
		for _, system := range systems {
			several = append(several, changedField{&match.actual.Fields[pair[1]], system})
		}
	}
	return frame, several, nil
}

// traceTick is a trace, with a cursor at one of its ticks.
type traceTick struct {
	reader *trace.Reader
	cursor *trace.Cursor
}
