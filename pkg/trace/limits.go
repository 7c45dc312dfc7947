package trace

import (
	"fmt"
	"math"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// Limits on things that take few bytes in a header but much memory in a reader.
const (
	maxJSONValues = 1 << 20 // each takes up to 400 bytes once it is read; a member has 50 to 150
	maxColumns    = 1 << 8  // of one table; a port's are the fields of a struct
	maxAlikeRows  = 1 << 20 // total rows in the tables that store no per-row data
)

// minTickBytes is the least content that a tick takes: a tag and its state hash.
const minTickBytes = 1 + 8

func errLimit(what string, found, limit int64) *fault.Error {
	return fault.New(fault.Limit, "%s: found %d, and the limit is %d", what, found, limit).
		Hintf("lsd records no such trace; split the scene, or fetch the trace again")
}

const longHeaderHint = "a trace names every member, field and scalar of a field, and cannot hold so many; " +
	"use fewer, and keep a program's long arrays as the rows of a table"

// checkJSON refuses JSON that is too long, or holds too many values.
func checkJSON(data []byte) error {
	if len(data) > maxJSONBytes {
		return errLimit("bytes of names and texts", int64(len(data)), maxJSONBytes).Hintf(longHeaderHint)
	}
	values, quoted := int64(0), false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == ',' || c == '[' || c == '{'):
			values++
		}
	}
	if values > maxJSONValues {
		return errLimit("values in the description of the scene", values, maxJSONValues).Hintf(longHeaderHint)
	}
	return nil
}

// checkTables refuses tables that declare a huge size without storing the data. One cell may stand
// for a whole column, so the file's size does not limit rows or columns.
func checkTables(b *scene.Bundle) error {
	alike := int64(0)
	for _, m := range b.Members {
		for _, d := range append([]*scene.Data{m.Params, m.Objects}, m.Tables...) {
			if d == nil {
				continue
			}
			if len(d.Columns) > maxColumns {
				return errLimit(fmt.Sprintf("columns in the table %s of %s", d.Port, m.ID), int64(len(d.Columns)), maxColumns).
					Hintf("a trace cannot hold so wide a table, and the port's own columns count too; split it among several members")
			}
			if !storesRows(d) {
				alike += int64(d.Rows)
			}
		}
	}
	if alike > maxAlikeRows {
		return errLimit("rows in tables whose rows are all alike", alike, maxAlikeRows)
	}
	return nil
}

// storesRows reports whether a table holds a number or a text for each row.
func storesRows(d *scene.Data) bool {
	for i := range d.Columns {
		if c := &d.Columns[i]; max(len(c.Floats), len(c.Ints), len(c.Texts)) >= d.Rows {
			return true
		}
	}
	return false
}

// sizeLimit returns the largest content size allowed for a section of this kind. Only sections that
// hold a scene, state or inputs (which may carry state) can be large.
func (k kind) sizeLimit() int64 {
	if k == kindKey || k == kindIndex || k == kindEnding || k == kindFooter {
		return maxJSONBytes
	}
	return min(maxSectionBytes, math.MaxInt-zstdSlack)
}
