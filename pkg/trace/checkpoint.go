package trace

import (
	"fmt"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// writeCheckpoint writes the raw bytes of every saved field, each after its row count.
func writeCheckpoint(c *chunkWriter, s *state.Schema, frame *state.Frame) {
	c.begin(kindCheckpoint, compressLarge)
	for i := range s.Fields {
		if s.Fields[i].Saved() {
			c.writeVarint(frame.Columns[i].Len())
			c.write(frame.Columns[i].Bytes())
		}
	}
	c.end()
}

// parseCheckpoint loads the columns of every saved field.
func parseCheckpoint(content []byte, h *Header, columns []*ecs.Column) error {
	p := parser{rest: content}
	for i, column := range columns {
		f := &h.Schema.Fields[i]
		if !f.Saved() {
			continue
		}
		rows := p.count(column.RowSize())
		data := p.take(rows * column.RowSize())
		switch {
		case p.err != nil:
			return p.err
		case !rowCountValid(f, rows, h.Bundle.Len()):
			return errRows(f, rows)
		case !boolsValid(f.Layout, data):
			return errBool(f)
		}
		if err := column.Load(data); err != nil {
			return err
		}
	}
	return p.finish()
}

// rowCountValid reports whether the field's extent allows that many rows in a scene with that many
// objects.
func rowCountValid(f *state.Field, rows, objects int) bool {
	switch f.Extent {
	case state.PerObject:
		return rows == objects
	case state.PerWorld:
		return rows == 1
	}
	return rows <= scene.MaxRows
}

// boolsValid reports whether every bool in the rows is 0 or 1. A Go bool that holds any other byte
// behaves unpredictably.
func boolsValid(layout ecs.Layout, rows []byte) bool {
	size, offset := layout.Size(), 0
	for _, part := range layout {
		if part.Kind == ecs.Bool {
			for at := offset; at < len(rows); at += size {
				if rows[at] > 1 {
					return false
				}
			}
		}
		offset += part.Kind.Size()
	}
	return true
}

func errRows(f *state.Field, rows int) error {
	return fmt.Errorf("field %s, of extent %q, has %d rows", f.FullName(), f.Extent, rows)
}

func errBool(f *state.Field) error {
	return fmt.Errorf("field %s has a bool that is neither 0 nor 1", f.FullName())
}
