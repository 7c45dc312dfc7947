package scene

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/base/wildcard"
)

// The parameters that make a scene member a prefab. Only a prefab stores them.
const (
	copiesParam = "copies"
	rootParam   = "root"
)

// spawnEnabledColumn is the last column of a prefab's objects. It has the authored values of
// enabled, which itself is false, because every copy starts free.
const spawnEnabledColumn = "spawn_enabled"

// Copy is one copy of a prefab, which is a scene member with the parameter copies.
type Copy struct {
	Root    Row    // the object that a spawn's position and rotation are for
	Objects []Row  // all of them, in rising order
	Enabled []bool // for each of Objects, whether a spawn switches it on
}

// Copies returns the copies of a prefab, for reading only. The objects of the copy at index k have
// oids that end in @k. It returns nil for any other member.
func (m *Member) Copies() []Copy { return m.copies }

// copyName returns the name that an object or a joint has in one copy.
func copyName(authored string, index int) string { return authored + "@" + strconv.Itoa(index) }

// splitCopyName undoes copyName. It reports false for a name that copyName cannot return.
func splitCopyName(name string) (authored string, index int, ok bool) {
	at := strings.LastIndexByte(name, '@')
	index, err := strconv.Atoi(name[at+1:])
	if at < 0 || err != nil || index < 0 || strconv.Itoa(index) != name[at+1:] {
		return name, 0, false
	}
	return name[:at], index, true
}

// matchCopyName is wildcard.Match for the name of a copy, which also answers to the name that it was authored with.
func matchCopyName(glob, name string) bool {
	return wildcard.Match(glob, name) || wildcard.Match(glob, name[:max(strings.LastIndexByte(name, '@'), 0)])
}

// copyCount returns the parameter copies of a prefab, and 0 for any other member.
func (m *Member) copyCount() int {
	c := m.Params.Column(copiesParam)
	if m.Role != sceneRole || c == nil || c.Type != TypeInteger || len(c.Ints) != 1 {
		return 0
	}
	return int(min(c.Int(0), maxCopies+1))
}

// indexCopies sorts a prefab's objects into their copies, and checks that they are whole.
func (m *Member) indexCopies() error {
	m.copies = nil
	count, root, enabled := m.copyCount(), m.Params.Column(rootParam), m.Objects.Column(spawnEnabledColumn)
	if count == 0 {
		return nil
	}
	if count < 0 || count > maxCopies || root == nil || root.Type != TypeText || enabled == nil || enabled.Type != TypeBool || m.Objects.Rows%count != 0 {
		return fmt.Errorf("its objects and parameters are not those of %d copies", count)
	}
	copies, size := make([]Copy, count), m.Objects.Rows/count
	rows, flags := make([]Row, m.Objects.Rows), make([]bool, m.Objects.Rows)
	for k := range copies {
		copies[k] = Copy{Root: NoRow, Objects: rows[k*size:][:0:size], Enabled: flags[k*size:][:0:size]}
	}
	for i := range m.Objects.Rows {
		authored, k, ok := splitCopyName(m.oids.Text(i))
		if !ok || k >= count || len(copies[k].Objects) == size {
			return fmt.Errorf("the object %q is in none of its %d copies", m.oids.Text(i), count)
		}
		c := &copies[k]
		c.Objects, c.Enabled = append(c.Objects, m.first+Row(i)), append(c.Enabled, enabled.Bool(i))
		if authored == root.Text(0) {
			c.Root = m.first + Row(i)
		}
	}
	for k, c := range copies {
		if c.Root == NoRow {
			return fmt.Errorf("its root %q is missing", copyName(root.Text(0), k))
		}
	}
	m.copies = copies
	return nil
}

// copyOf returns the object of one copy that was authored with a name: an oid, or member/oid.
func (m *Member) copyOf(name string, index int) (Row, bool) {
	if oid, ok := strings.CutPrefix(name, m.ID+"/"); ok {
		if row, found := m.Row(copyName(oid, index)); found {
			return row, true
		}
	}
	return m.Row(copyName(name, index))
}

// prefabsWith returns the prefabs in which an object was authored with a name.
func (b *Bundle) prefabsWith(name string) (found []*Member) {
	for _, m := range b.prefabs {
		if _, has := m.copyOf(name, 0); has {
			found = append(found, m)
		}
	}
	return found
}

// prefabWithCopy returns the first prefab in which a copy's object has an oid, or nil.
func (b *Bundle) prefabWithCopy(oid string) *Member {
	if _, _, isCopyName := splitCopyName(oid); !isCopyName {
		return nil
	}
	for _, m := range b.prefabs {
		if _, found := m.Row(oid); found {
			return m
		}
	}
	return nil
}
