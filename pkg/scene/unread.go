package scene

import (
	"path"
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

// checkRead refuses an objects table of which no column was read. Its header or delimiter
// was probably misdetected, and it would play as boxes at the origin.
func (t *openTable) checkRead() error {
	unread := t.Unread()
	if t.objectOwners == 0 || t.Rows() == 0 || unread == nil || len(unread) < len(t.Names()) {
		return nil
	}
	e := fault.New(fault.Scene, "expected columns such as oid, position or mesh, found only %.60q", unread[:min(len(unread), 5)]).At(t.place())
	if near, ok := fault.Nearest(unread[0], t.knownColumns); ok {
		return e.Hintf("did you mean %q?", near)
	}
	return e.Hintf("start the table with its header, and give each row a cell for each column, with one delimiter between them")
}

// firstDroppedRow returns the first row that the port leaves out although it has values
// for the port, with a warning about it.
func (dr *tableBuilder) firstDroppedRow() (int32, *fault.Error) {
	wanted := slices.IndexFunc(dr.schema, func(c *columnSpec) bool { return c.hasOption("any") })
	if wanted < 0 {
		return 0, nil
	}
	dropped := dr.dropFilter()
	for i, c := range dr.schema {
		if dr.columns[i].Set == nil || c.hasOption("any") || c.hasOption("key") || c.hasOption("skip") {
			continue
		}
		for _, row := range dr.rows {
			if dr.has(i, row) && dropped(row) {
				return row, fault.New(fault.Scene, "this row is left out, so nothing reads its %s", c.Name).
					At(dr.source.Places().At(int(row))).Hintf("give it a %s, or remove it", dr.schema[wanted].Name)
			}
		}
	}
	return 0, nil
}

// warnOfUnread returns a warning for each of the first [fault.MaxListed] columns, and one
// for all the rest.
func warnOfUnread(place string, columns []string, warning func(column string) *fault.Error) (warnings []*fault.Error) {
	for i, column := range columns {
		if i == fault.MaxListed {
			return append(warnings, fault.New(fault.Scene, "nor does anything read %d more of its columns", len(columns)-i).At(place))
		}
		warnings = append(warnings, warning(column))
	}
	return warnings
}

func unreadWarning(place, column string, known []string) *fault.Error {
	e := fault.New(fault.Scene, "nothing reads the column %q", column).At(place)
	if near, ok := fault.Nearest(column, known); ok {
		e = e.Hintf("did you mean %q?", near)
	}
	return e
}

// unreadColumnWarning returns the warning for a column of a table that no port has read.
func (b *builder) unreadColumnWarning(t *openTable, column string) *fault.Error {
	present := t.Names()
	e := unreadWarning(t.place(), column, slices.DeleteFunc(slices.Clone(t.knownColumns), func(name string) bool { return slices.Contains(present, name) }))
	if hint := b.otherVersionsColumn(t, column); hint != "" {
		return e.Hintf("%s", hint)
	}
	ports := b.portsReading(column)
	if ports == nil || t.objectOwners == 0 {
		return e
	}
	e = e.Hintf("the port %s reads it: give this table to a member with that port too", strings.Join(ports, " or "))
	switch {
	case b.loneTable:
		e.Hint += ", in a manifest"
	case t.node == nil:
		e.Hint += ", as in {" + ports[0] + ": " + strings.TrimPrefix(t.path, path.Dir(b.manifest.file)+"/") + "}"
	}
	return e
}

// portsReading returns the ports that would read this column for an object, whether or not
// the scene uses them.
func (b *builder) portsReading(column string) (ports []string) {
	for _, role := range b.activeRoles[1:] {
		for _, p := range role.Ports {
			if s := p.declared().schema; s.reads("oid") && s.reads(column) {
				ports = append(ports, p.Name())
			}
		}
	}
	return ports
}

// reads reports whether a schema has a column, or a part of one, that an author may write under this name.
func (s schema) reads(column string) bool {
	authored := slices.DeleteFunc(slices.Clone(s), func(c *columnSpec) bool { return c.hasOption("skip") || c.Hidden || c.Runtime })
	part := func(c *columnSpec) bool { return slices.Contains(slices.Concat(c.partNames...), column) }
	return slices.Contains(authored.columnNames(), column) || slices.ContainsFunc(authored, part)
}
