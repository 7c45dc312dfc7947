package scene

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lsd/lsd/internal/base/wildcard"
	"github.com/lsd/lsd/pkg/fault"
)

// Ref returns the shortest name that [Bundle.Find] resolves to an object: its
// oid, or member/oid where that is needed.
func (b *Bundle) Ref(row Row) string {
	oid := b.OID(row)
	if found, matches := b.search(oid); matches == 1 && found == row && b.prefabsWith(oid) == nil {
		return oid
	}
	return b.MemberOf(row).ID + "/" + oid
}

// Find returns the object named by an oid or by member/oid.
func (b *Bundle) Find(name string) (Row, error) {
	if row, matches := b.search(name); matches == 1 {
		return row, nil
	}
	return NoRow, b.notFound(name, true)
}

// notFound returns the fault for a name that matches no object, or several. suggest adds a
// spelling hint, which is slow.
func (b *Bundle) notFound(name string, suggest bool) *fault.Error {
	row, matches := b.search(name)
	prefabs := b.prefabsWith(name)
	switch {
	case len(prefabs) == 1 && matches == 0:
		first, _ := prefabs[0].copyOf(name, 0)
		return fault.New(fault.Scene, "%q is in every copy of the prefab %s, and one object is expected here", name, prefabs[0].ID).
			Hintf("name one copy, as in %q", b.Ref(first))
	case len(prefabs) > 0:
		return fault.New(fault.Scene, "%d members have an object %q", matches+len(prefabs), name).
			Hintf("name the member too, as in %q", prefabs[0].ID+"/"+name)
	case matches > 1:
		return fault.New(fault.Scene, "%d members have an object %q", matches, name).
			Hintf("name the member too, as in %q", b.MemberOf(row).ID+"/"+name)
	}
	e := fault.New(fault.Scene, "no object is named %q", name)
	if !suggest {
		return e
	}
	const suggestions = 10_000 // bounds the cost of a hint
	names := make([]string, min(b.objects, suggestions))
	for i := range names {
		names[i] = b.OID(Row(i))
		if strings.Contains(name, "/") {
			names[i] = b.MemberOf(Row(i)).ID + "/" + names[i]
		}
	}
	if i := slices.IndexFunc(names, func(other string) bool { return norm.NFC.String(other) == norm.NFC.String(name) }); i >= 0 {
		return e.Hintf("it is %+q, and the object is %+q: they look alike, and differ in their Unicode form", name, names[i])
	}
	return e.Suggest(name, names)
}

// search returns the first object that a name matches, and the number of matches. It tries
// member/oid first, so that every object has a unique name even if oids contain slashes.
func (b *Bundle) search(name string) (first Row, matches int) {
	if id, oid, ok := strings.Cut(name, "/"); ok {
		if m := b.Member(id); m != nil {
			if row, ok := m.Row(oid); ok {
				return row, 1
			}
		}
	}
	return b.oidIndex.find(name)
}

// Match returns the objects whose oid, or member/oid, matches a glob in which
// * stands for any text and ? for one character. The copies of a prefab's object
// also match by the oid that it was authored with.
func (b *Bundle) Match(glob string) []Row {
	if row, ok := b.onlyMatch(glob); ok { // a scene may have a kernel or a check for each of its objects
		return []Row{row}
	}
	var rows []Row
	for row := range Row(b.objects) {
		if b.matches(glob, row) {
			rows = append(rows, row)
		}
	}
	return rows
}

// onlyMatch finds, without a scan, the object of a glob that is the plain name of just one.
func (b *Bundle) onlyMatch(glob string) (Row, bool) {
	if strings.ContainsAny(glob, "*?") || b.prefabsWith(glob) != nil {
		return NoRow, false
	}
	row, matches := b.search(glob)
	byOID, others := b.oidIndex.find(glob) // an oid may itself look like member/oid
	return row, matches == 1 && (others == 0 || others == 1 && byOID == row)
}

func (b *Bundle) matches(glob string, row Row) bool {
	m := b.MemberOf(row)
	oid := m.oids.Text(int(row - m.first))
	match := wildcard.Match
	if m.isPrefab {
		match = matchCopyName
	}
	return match(glob, oid) || strings.Contains(glob, "/") && match(glob, m.ID+"/"+oid)
}
