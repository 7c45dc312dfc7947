package program

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// A field of the world is one value while it is small enough to be read in a report or named in an
// expression. A larger one is a table, so that a report can name the row that differs.
const (
	valueScalars = 16 // the most that one value has
	rowScalars   = 64 // the most that a row has; a wider array gets a row for each scalar
)

// binding connects one declared field or table to the world's state.
type binding interface {
	// store writes its part of a tick, and reports whether that changed anything.
	store(*runtime.Tick, *reply) (changed bool)
	// appendTo appends its part of a tick, as the world has it now.
	appendTo(message []byte) []byte
}

// fields are all of a program's state in a world.
type fields struct {
	bindings []binding // in the order of a tick
	names    []string  // by binding
	changed  []bool    // by binding: some step has changed it
}

// declareFields declares a program's fields and tables. rows holds the row of each of its objects.
func declareFields(l *runtime.Loader, member string, d *declarations, rows []scene.Row) *fields {
	all := &fields{}
	perObject := map[string]runtime.RawField{}
	for i := range d.Fields {
		f := &d.Fields[i]
		switch {
		case f.values()*f.size == 0:
		case f.Count == nil:
			all.add(f.Name, bindWorldField(l, member, f))
		case f.ofScene:
			all.add(f.Name, bindSceneField(l, f, rows[f.First:][:*f.Count]))
		default:
			if _, declared := perObject[f.Name]; !declared {
				perObject[f.Name] = declareObjectField(l, d, f, rows)
			}
			all.add(f.Name, &objectField{decl: f, raw: perObject[f.Name], rowBytes: f.size, runs: runsOf(rows[f.First:][:*f.Count])})
		}
	}
	for i := range d.Tables {
		all.add(d.Tables[i].Name, bindTable(l, member, d, i))
	}
	return all
}

func (all *fields) add(name string, b binding) {
	all.bindings = append(all.bindings, b)
	all.names = append(all.names, name)
	all.changed = append(all.changed, false)
}

// store writes a tick into the world. What tick 0 writes is no change.
func (all *fields) store(t *runtime.Tick, r *reply) {
	for i, b := range all.bindings {
		changed := b.store(t, r)
		all.changed[i] = all.changed[i] || changed && t.Tick > 0
	}
}

// appendTo appends the body of a T message that holds the world's state.
func (all *fields) appendTo(message []byte) []byte {
	for _, b := range all.bindings {
		message = b.appendTo(message)
	}
	return message
}

// unchanged returns how many names the fields have, and those under which nothing has changed.
func (all *fields) unchanged() (count int, names []string) {
	changed := map[string]bool{}
	for i, name := range all.names {
		changed[name] = changed[name] || all.changed[i]
	}
	count, names = len(changed), []string{}
	for _, name := range all.names {
		if !changed[name] {
			names = append(names, name)
			changed[name] = true // so that it is listed once
		}
	}
	return count, names
}

// objectField binds a field of objects to a field that the program owns, with the same bytes.
type objectField struct {
	decl     *fieldDecl
	raw      runtime.RawField
	rowBytes int
	runs     []state.Run // the rows that its values go to, in the program's order
}

// runsOf groups rows that follow each other.
func runsOf(rows []scene.Row) (runs state.Runs) {
	for _, row := range rows {
		runs = runs.With(row)
	}
	return runs
}

func (f *fieldDecl) asField(extent state.Extent) state.Field {
	return state.Field{Name: f.Name, Extent: extent, Info: f.info(), Subsystem: f.System, SolverMemory: f.SolverMemory}
}

// declareObjectField declares one field for the objects of all the declarations with f's name.
func declareObjectField(l *runtime.Loader, d *declarations, f *fieldDecl, rows []scene.Row) runtime.RawField {
	var all []scene.Row
	for _, other := range d.fieldsByName[f.Name] {
		all = append(all, rows[other.First:][:other.values()]...)
	}
	slices.Sort(all)
	field := f.asField(state.PerObject)
	field.Layout, field.Rows = f.parts(), runsOf(all)
	return l.Declare(field)
}

func (f *objectField) store(t *runtime.Tick, r *reply) (changed bool) {
	data := f.decl.in(r.fields)
	for _, run := range f.runs {
		size := int(run[1]-run[0]) * f.rowBytes
		wrote := storeRows(t, f.raw, f.rowBytes, int(run[0]), int(run[1]), data[:size])
		changed = changed || wrote
		data = data[size:]
	}
	return changed
}

// storeRows copies rows into the rows [row, end) of a field. It skips the blocks that are unchanged, so
// that they are not hashed or recorded again, and reports whether it wrote any.
func storeRows(t *runtime.Tick, raw runtime.RawField, rowBytes, row, end int, data []byte) (wrote bool) {
	have := raw.Bytes()
	for row < end {
		next := min((row/ecs.BlockRows+1)*ecs.BlockRows, end)
		block := data[:(next-row)*rowBytes]
		if !bytes.Equal(block, have[row*rowBytes:next*rowBytes]) {
			copy(raw.Write(t, row, next), block)
			wrote = true
		}
		row, data = next, data[len(block):]
	}
	return wrote
}

func (f *objectField) appendTo(message []byte) []byte {
	have := f.raw.Bytes()
	for _, run := range f.runs {
		message = append(message, have[int(run[0])*f.rowBytes:int(run[1])*f.rowBytes]...)
	}
	return message
}

func bindWorldField(l *runtime.Loader, member string, f *fieldDecl) binding {
	field, rows := f.asField(state.PerWorld), 1
	row := f.valueDecl
	if f.scalars > valueScalars {
		field.Extent, field.World = state.Table, member
		row.Shape, row.scalars = f.Shape[1:], f.scalars/f.Shape[0]
		if row.scalars > rowScalars {
			row.Shape, row.scalars = nil, 1
		}
		rows = f.scalars / row.scalars
	}
	field.Layout = row.parts()
	return &worldField{decl: f, raw: l.Declare(field), rows: rows, rowBytes: f.size / rows}
}

// worldField binds a field of the world to a field that the program owns, with the same bytes.
type worldField struct {
	decl           *fieldDecl
	raw            runtime.RawField
	rows, rowBytes int
}

func (f *worldField) store(t *runtime.Tick, r *reply) (changed bool) {
	if f.raw.Len() != f.rows { // a large field's table starts empty
		f.raw.Resize(t, f.rows)
	}
	return storeRows(t, f.raw, f.rowBytes, 0, f.rows, r.fields[f.decl.offset:])
}

func (f *worldField) appendTo(message []byte) []byte {
	return append(message, f.raw.Bytes()...) // a forged capture may have other rows, and the program then refuses the message
}

// keyedTable binds a declared table to one field, whose parts are those of all its columns.
type keyedTable struct {
	index    int // among the tables
	raw      runtime.RawField
	rowBytes int
}

func bindTable(l *runtime.Loader, member string, d *declarations, index int) binding {
	t := &d.Tables[index]
	field := state.Field{Name: t.Name, Extent: state.Table, World: member, Key: t.Key, Subsystem: t.System}
	for i := range t.Columns {
		c := &t.Columns[i]
		field.Parts = append(field.Parts, scene.NamedInfo{Name: c.Name, Info: c.info()})
		for _, part := range c.parts() {
			name := c.Name
			if part.Name != "" {
				name += "." + part.Name
			}
			field.Layout = append(field.Layout, ecs.Part{Name: name, Kind: part.Kind})
		}
	}
	return &keyedTable{index: index, raw: l.Declare(field), rowBytes: t.rowBytes}
}

func (k *keyedTable) store(t *runtime.Tick, r *reply) bool {
	data := r.tables[k.index]
	resized := k.raw.Len() != len(data)/k.rowBytes
	k.raw.Resize(t, len(data)/k.rowBytes)
	wrote := storeRows(t, k.raw, k.rowBytes, 0, k.raw.Len(), data)
	return resized || wrote
}

func (k *keyedTable) appendTo(message []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(message, uint32(k.raw.Len())), k.raw.Bytes()...)
}
