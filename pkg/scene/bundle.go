package scene

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sort"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// Row is an object's index in the scene. Objects are ordered by member, in the manifest's
// order, and then by oid. A Row in a row struct is read from a column of oids.
type Row int32

// NoRow stands for no object.
const NoRow Row = -1

// Axis is the axis that points up.
type Axis = geom.Axis

// The two up axes.
const (
	UpZ = geom.UpZ
	UpY = geom.UpY
)

// Bundle is a built scene. Its fields are read-only. A bundle that is assembled from
// stored data needs [Bundle.Index] before use.
type Bundle struct {
	Name     string
	Edition  int // as the manifest gives it; 0 stands for 1
	Up       Axis
	Rate     Rate
	Substeps int
	Members  []*Member
	Files    []File  // sorted by name
	Compare  Compare // how its traces are compared

	objects  int
	oidIndex oidIndex
	prefabs  []*Member
}

// File is a file that a bundle embeds, under a relative name with slashes.
type File struct {
	Name string
	Data []byte
}

// Index checks that the bundle is consistent and builds its lookup tables.
func (b *Bundle) Index() error {
	if err := b.index(); err != nil {
		return fault.New(fault.Scene, "the built scene is inconsistent: %w", err).Hintf("build the scene again")
	}
	return nil
}

func (b *Bundle) index() error {
	if b.Up != UpZ && b.Up != UpY || !b.Rate.Valid() || b.Substeps < 1 || b.Substeps > MaxSubsteps {
		return fmt.Errorf("up axis %q, rate %d and %d substeps", b.Up, b.Rate, b.Substeps)
	}
	if err := b.Compare.Check(); err != nil {
		return err
	}
	if b.Edition < 0 {
		return fmt.Errorf("edition %d", b.Edition)
	}
	if len(b.Members) > MaxMembers {
		return fmt.Errorf("more than %d members", MaxMembers)
	}
	for i, f := range b.Files {
		if !validFileName(f.Name) || i > 0 && b.Files[i-1].Name >= f.Name {
			return fmt.Errorf("file name %q is not relative, or is out of order", f.Name)
		}
	}
	if err := b.indexObjects(); err != nil {
		return err
	}
	ids := make(map[string]bool, len(b.Members))
	for _, m := range b.Members {
		if err := m.check(ids); err != nil {
			return fmt.Errorf("member %q: %w", m.ID, err)
		}
	}
	return nil
}

func (b *Bundle) indexObjects() error {
	b.objects, b.prefabs = 0, nil
	for _, m := range b.Members {
		if m == nil {
			return errors.New("a member is missing")
		}
		m.bundle = b
		m.first = Row(b.objects)
		if m.Objects == nil {
			continue
		}
		if err := checkObjects(m.Objects); err != nil {
			return fmt.Errorf("member %q: %w", m.ID, err)
		}
		m.oids = m.Objects.Column("oid")
		m.isPrefab = m.copyCount() > 0
		if m.isPrefab {
			b.prefabs = append(b.prefabs, m)
		}
		b.objects += m.Objects.Rows
		if b.objects > MaxRows {
			return fmt.Errorf("more than %d objects", MaxRows)
		}
	}
	if b.objects == 0 && !b.HasProgram() { // a program may have only fields of the world
		return errors.New("no objects")
	}
	b.oidIndex = newOIDIndex(b.Members)
	return nil
}

// Len returns the number of objects.
func (b *Bundle) Len() int { return b.objects }

// Member returns the member with the given id, or nil.
func (b *Bundle) Member(id string) *Member {
	for _, m := range b.Members {
		if m.ID == id {
			return m
		}
	}
	return nil
}

// MemberOf returns the member that an object belongs to.
func (b *Bundle) MemberOf(row Row) *Member {
	after := sort.Search(len(b.Members), func(i int) bool { return b.Members[i].first > row })
	return b.Members[after-1]
}

// OID returns an object's oid.
func (b *Bundle) OID(row Row) string {
	m := b.MemberOf(row)
	return m.oids.Text(int(row - m.first))
}

// File returns the bytes of an embedded file.
func (b *Bundle) File(name string) ([]byte, bool) {
	i, ok := slices.BinarySearchFunc(b.Files, name, func(f File, name string) int { return cmp.Compare(f.Name, name) })
	if !ok {
		return nil, false
	}
	return b.Files[i].Data, true
}

// compareOIDs puts shorter oids first, so that crate_2 comes before crate_10.
func compareOIDs(a, b string) int {
	if len(a) != len(b) {
		return len(a) - len(b)
	}
	return strings.Compare(a, b)
}

// validFileName reports whether a name stays inside its folder on every system.
func validFileName(name string) bool {
	return name != "." && fs.ValidPath(name) && !strings.ContainsAny(name, "\\:\x00")
}
