package logs

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// readObjects finds each row's object. It returns the column that names them, or "" if there is only one.
func (l *Log) readObjects(t *table.Table) (column string, _ error) {
	l.objects = make([]scene.Row, t.Rows())
	names := t.Names()
	switch {
	case slices.Contains(names, "oid"):
		column = "oid"
	case slices.Contains(names, "name"):
		column = "name"
	default:
		l.oids = []string{scene.MintOID("", 0)}
		return "", nil
	}
	oids, err := t.Texts(table.ColumnQuery{Name: column})
	if err != nil {
		return "", err
	}
	if row := slices.Index(oids.Set, false); row >= 0 {
		return "", fault.New(fault.Scene, "%s: expected the row's object, found an empty cell", column).At(t.Places().At(row)).
			Hintf("name an object in every row, such as world for what belongs to none")
	}
	rows := map[string]scene.Row{}
	for _, oid := range oids.Values {
		if _, seen := rows[oid]; !seen {
			rows[oid] = 0
			l.oids = append(l.oids, oid)
		}
	}
	slices.SortFunc(l.oids, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	for row, oid := range l.oids {
		rows[oid] = scene.Row(row)
	}
	for row, oid := range oids.Values {
		l.objects[row] = rows[oid]
	}
	l.warnOfLookalikes(t, oids.Values)
	return column, nil
}

// warnOfLookalikes warns of the first two objects whose names differ only in case, in surrounding
// space, or in how Unicode spells a letter. They stay two objects.
func (l *Log) warnOfLookalikes(t *table.Table, byRow []string) {
	seen := map[string]string{}
	for _, oid := range l.oids {
		key := strings.ToLower(norm.NFKC.String(strings.TrimSpace(oid)))
		if other, found := seen[key]; found {
			row := max(slices.Index(byRow, oid), slices.Index(byRow, other))
			l.warn(fault.New(fault.Scene, "%+q and %+q are taken for two objects", other, oid).At(t.Places().At(row)).
				Hintf("if they are one, spell its name the same in every row"))
			return
		}
		seen[key] = oid
	}
}
