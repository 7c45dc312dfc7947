package scene

import (
	"slices"

	"github.com/lsd/lsd/internal/base/wildcard"
)

const readoutRole = "ui"

// rowCopy says which copy of which prefab a row of a [tableBuilder] is for.
type rowCopy struct {
	prefab *Member // nil for a row that is not copied
	index  int32
	source int32 // the row in the file
}

// length returns the number of cells in a column: the file's rows, and then the copies of those.
func (dr *tableBuilder) length() int { return max(dr.source.Rows(), len(dr.copies)) }

func (dr *tableBuilder) copyAt(row int32) rowCopy {
	if dr.copies == nil {
		return rowCopy{source: row}
	}
	return dr.copies[row]
}

// placeOf returns where a row was authored.
func (dr *tableBuilder) placeOf(row int32) string {
	return dr.source.Places().At(int(dr.copyAt(row).source))
}

// sourceRows returns, for each kept row, its row in the file.
func (dr *tableBuilder) sourceRows() []int32 {
	if dr.copies == nil {
		return dr.rows
	}
	rows := make([]int32, len(dr.rows))
	for i, row := range dr.rows {
		rows[i] = dr.copies[row].source
	}
	return rows
}

// search is [Bundle.search] for a name in one row. In the row of a copy, a name within its prefab stays within the copy.
func (dr *tableBuilder) search(b *Bundle, name string, row int32) (first Row, matches int) {
	if c := dr.copyAt(row); c.prefab != nil {
		if object, found := c.prefab.copyOf(name, int(c.index)); found {
			return object, 1
		}
	}
	first, matches = b.search(name)
	if matches > 0 {
		matches += len(b.prefabsWith(name))
	}
	return first, matches
}

// matchName reports whether a glob matches a name of a row.
func (dr *tableBuilder) matchName(glob, name string, row int32) bool {
	if dr.copyAt(row).prefab != nil {
		return matchCopyName(glob, name)
	}
	return wildcard.Match(glob, name)
}

// copyTable gives each copy of a prefab the rows that a table has for that prefab's objects.
func (b *builder) copyTable(o *memberDecl, port string, dr *tableBuilder) error {
	if b.objects == nil || len(b.objects.prefabs) == 0 {
		return nil
	}
	dr.normalizeCells(b.objects)
	deciding, names := dr.copyColumns()
	isJoints := o.Role == physicsRole && port == jointsPort
	if isJoints || o.Role == readoutRole {
		names = dr.givenTexts("name") // it must be unique, though it is no key
	}
	prefabs := make([]*Member, dr.length())
	for _, row := range dr.rows {
		prefabs[row] = prefabNamedIn(b.objects, deciding, row)
	}
	if !slices.ContainsFunc(prefabs, func(m *Member) bool { return m != nil }) {
		return nil
	}
	if err := b.copyRows(dr, prefabs); err != nil || names == nil {
		return err
	}
	if mimic := dr.givenTexts("mimic"); isJoints && mimic != nil {
		dr.renameReferences(mimic, names)
	}
	dr.renameCopies(names)
	return nil
}

// givenTexts returns a column of texts that the file has, or nil.
func (dr *tableBuilder) givenTexts(name string) *Column {
	if c := dr.schema.find(name); c == nil || c.Type != TypeText || dr.column(name).Set == nil {
		return nil
	}
	return dr.column(name)
}

// copyColumns returns the object columns that say which object a row is for: the column oid, or else
// the keys, or else all of them. If the table is keyed by a text instead, the copies of a row need
// names of their own, so it returns that column too.
func (dr *tableBuilder) copyColumns() (deciding []*Column, names *Column) {
	var objects, objectKeys []*Column
	keyed := false
	for i, c := range dr.schema {
		col, isKey := &dr.columns[i], c.hasOption("key")
		keyed = keyed || isKey
		switch {
		case c.Type == TypeObject && c.Name == "oid" && c.Required:
			return []*Column{col}, nil
		case c.Type == TypeObject && isKey:
			objectKeys = append(objectKeys, col)
		case c.Type == TypeObject:
			objects = append(objects, col)
		case c.Type == TypeText && isKey && names == nil:
			names = dr.givenTexts(c.Name)
		}
	}
	if objectKeys != nil || keyed && names == nil {
		return objectKeys, nil
	}
	return objects, names
}

// prefabNamedIn returns the prefab of the first cell of a row that names an object of just one prefab, or nil.
func prefabNamedIn(b *Bundle, columns []*Column, row int32) *Member {
	for _, c := range columns {
		if c.Texts == nil || c.Set == nil || !c.Set[row] {
			continue
		}
		if found := b.prefabsWith(c.Texts[row]); len(found) == 1 {
			if _, others := b.search(c.Texts[row]); others == 0 {
				return found[0]
			}
		}
	}
	return nil
}

// copyRows makes each kept row that has a prefab that of its copy 0, and appends rows for the other copies.
func (b *builder) copyRows(dr *tableBuilder, prefabs []*Member) error {
	added := 0
	for _, row := range dr.rows {
		if prefabs[row] == nil {
			continue
		}
		count := prefabs[row].copyCount()
		added += count - 1
		b.copiedRows += count
		if b.copiedRows > maxCopiedRows {
			return exceeded("rows that are copies, in all the tables of a scene", maxCopiedRows).At(dr.placeOf(row)).Hintf("give %s fewer copies", prefabs[row].ID)
		}
	}
	dr.copies = make([]rowCopy, len(prefabs), len(prefabs)+added)
	for row, prefab := range prefabs {
		dr.copies[row] = rowCopy{prefab: prefab, source: int32(row)}
	}
	for _, row := range slices.Clone(dr.rows) {
		for k := 1; prefabs[row] != nil && k < prefabs[row].copyCount(); k++ {
			dr.rows = append(dr.rows, int32(len(dr.copies)))
			dr.copies = append(dr.copies, rowCopy{prefabs[row], int32(k), row})
		}
	}
	appended := dr.copies[len(prefabs):]
	for i := range dr.columns {
		if c := &dr.columns[i]; c.Set != nil {
			c.Floats, c.Ints = withCopies(c.Floats, c.Type.Width(), appended), withCopies(c.Ints, 1, appended)
			c.Bools, c.Texts, c.Set = withCopies(c.Bools, 1, appended), withCopies(c.Texts, 1, appended), withCopies(c.Set, 1, appended)
			dr.bad[i] = withCopies(dr.bad[i], 1, appended)
		}
	}
	return nil
}

// withCopies returns the cells of a column, followed by one for each copy. It leaves the given cells alone, as the file's table may share them.
func withCopies[T any](cells []T, width int, copies []rowCopy) []T {
	if cells == nil {
		return nil
	}
	all := append(make([]T, 0, len(cells)+len(copies)*width), cells...)
	for _, c := range copies {
		all = append(all, cells[int(c.source)*width:][:width]...)
	}
	return all
}

// renameCopies adds the copy's number to the names in a column.
func (dr *tableBuilder) renameCopies(names *Column) {
	for row, c := range dr.copies {
		if c.prefab != nil && names.Texts[row] != "" {
			names.Texts[row] = copyName(names.Texts[row], int(c.index))
		}
	}
}

// renameReferences adds the copy's number to the cells that name another row of the same copy. Call it before renameCopies.
func (dr *tableBuilder) renameReferences(references, names *Column) {
	type named struct {
		prefab *Member
		name   string
	}
	copied := map[named]bool{}
	for row := range dr.source.Rows() {
		copied[named{dr.copies[row].prefab, names.Texts[row]}] = dr.copies[row].prefab != nil && names.Texts[row] != ""
	}
	for row, c := range dr.copies {
		if copied[named{c.prefab, references.Texts[row]}] {
			references.Texts[row] = copyName(references.Texts[row], int(c.index))
		}
	}
}

// fillAuthoredOIDs is [tableBuilder.fillOIDs] for a table that lists a prefab's objects, whose rows have yet to be copied.
func (dr *tableBuilder) fillAuthoredOIDs(owner *memberDecl) {
	col := dr.column("oid")
	col.Set = slices.Repeat([]bool{true}, len(owner.authoredOIDs))
	for _, oid := range owner.authoredOIDs {
		col.Texts = append(col.Texts, owner.ID+"/"+oid)
	}
}
