package scene

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sort"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// Row is an object's place in the scene: members in the manifest's order, and
// each member's objects by oid. As a field of a row struct it is read from an oid.
type Row int32

// NoRow stands for no object.
const NoRow Row = -1

// Axis is the axis that points up.
type Axis string

// The two up axes. Both are right-handed.
const (
	UpZ Axis = "z"
	UpY Axis = "y"
)

// Vector returns the unit vector that points up.
func (a Axis) Vector() geom.Vec3 {
	if a == UpY {
		return geom.Vec3{Y: 1}
	}
	return geom.Vec3{Z: 1}
}

// Bundle is a built scene. Its fields are for reading; a bundle that was put
// together from stored parts needs [Bundle.Index] before use.
type Bundle struct {
	Name     string
	Up       Axis
	Rate     Rate
	Substeps int
	Members  []*Member
	Files    []File // sorted by name

	objects   int
	directory directory
}

// Member is one entry of a manifest: tables and parameters for one role.
type Member struct {
	ID      string
	Role    string
	Version int // of the role's behaviour; 0 leaves it to the registry
	Window  Window
	Params  *Data   // one row, or nil
	Objects *Data   // the objects that it adds to the scene, or nil
	Tables  []*Data // one for each table port that the manifest gave
	Paths   []PathRef

	bundle *Bundle
	first  Row
	oids   *Column
}

// PathRef names the embedded file that a path port was given.
type PathRef struct {
	Port string
	File string
}

// File is a file that a bundle embeds, under a relative name with slashes.
type File struct {
	Name string
	Data []byte
}

// Index checks that the bundle is consistent and prepares its look-ups.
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
	b.objects = 0
	for _, m := range b.Members {
		if m == nil {
			return errors.New("a member is missing")
		}
		m.bundle, m.first = b, Row(b.objects)
		if m.Objects == nil {
			continue
		}
		if err := checkObjects(m.Objects); err != nil {
			return fmt.Errorf("member %q: %w", m.ID, err)
		}
		m.oids = m.Objects.Column("oid")
		if b.objects += m.Objects.Rows; b.objects > MaxRows {
			return fmt.Errorf("more than %d objects", MaxRows)
		}
	}
	if b.objects == 0 {
		return errors.New("no objects")
	}
	b.directory = newDirectory(b.Members)
	return nil
}

func (m *Member) check(ids map[string]bool) error {
	if !validMemberID(m.ID) || ids[m.ID] {
		return errors.New("the id is malformed or repeated")
	}
	ids[m.ID] = true
	if m.Version < 0 {
		return fmt.Errorf("its version is %d", m.Version)
	}
	if m.Params != nil {
		if m.Params.Rows != 1 {
			return errors.New("its parameters are not one row")
		}
		if err := m.Params.check(m.bundle.objects); err != nil {
			return err
		}
	}
	ports := map[string]bool{}
	isNewPort := func(name string) bool {
		repeated := ports[name]
		ports[name] = true
		return !repeated && validPortName(name)
	}
	for _, d := range m.Tables {
		if d == nil || !isNewPort(d.Port) {
			return errors.New("a table is missing, or its port is malformed or repeated")
		}
		if err := d.check(m.bundle.objects); err != nil {
			return err
		}
	}
	for _, p := range m.Paths {
		if !isNewPort(p.Port) {
			return fmt.Errorf("port %q is malformed or repeated", p.Port)
		}
		if _, ok := m.bundle.File(p.File); !ok {
			return fmt.Errorf("file %q is missing", p.File)
		}
	}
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

// Ref returns the shortest name that [Bundle.Find] resolves to an object: its
// oid, or member/oid where that is needed.
func (b *Bundle) Ref(row Row) string {
	oid := b.OID(row)
	if found, matches := b.search(oid); matches == 1 && found == row {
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

// notFound explains why a name is not that of one object. A suggestion is costly.
func (b *Bundle) notFound(name string, suggest bool) *fault.Error {
	if row, matches := b.search(name); matches > 1 {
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
		if names[i] = b.OID(Row(i)); strings.Contains(name, "/") {
			names[i] = b.MemberOf(Row(i)).ID + "/" + names[i]
		}
	}
	if i := slices.IndexFunc(names, func(other string) bool { return norm.NFC.String(other) == norm.NFC.String(name) }); i >= 0 {
		return e.Hintf("it is %+q, and the object is %+q: they look alike, and differ in their Unicode form", name, names[i])
	}
	return e.Suggest(name, names)
}

// search prefers the reading member/oid, so that every object has a name that
// is its alone even where oids hold slashes.
func (b *Bundle) search(name string) (first Row, matches int) {
	if id, oid, ok := strings.Cut(name, "/"); ok {
		if m := b.Member(id); m != nil {
			if row, ok := m.Row(oid); ok {
				return row, 1
			}
		}
	}
	return b.directory.find(name)
}

// Match returns the objects whose oid, or member/oid, matches a glob in which
// * stands for any text and ? for one character.
func (b *Bundle) Match(glob string) []Row {
	var rows []Row
	for row := range Row(b.objects) {
		if b.matches(glob, row) {
			rows = append(rows, row)
		}
	}
	return rows
}

func (b *Bundle) matches(glob string, row Row) bool {
	m := b.MemberOf(row)
	oid := m.oids.Text(int(row - m.first))
	return matchGlob(glob, oid) || strings.Contains(glob, "/") && matchGlob(glob, m.ID+"/"+oid)
}

// File returns the bytes of an embedded file.
func (b *Bundle) File(name string) ([]byte, bool) {
	i, ok := slices.BinarySearchFunc(b.Files, name, func(f File, name string) int { return cmp.Compare(f.Name, name) })
	if !ok {
		return nil, false
	}
	return b.Files[i].Data, true
}

// Rows returns the range [lo, hi) of the member's own objects.
func (m *Member) Rows() (lo, hi Row) {
	if m.Objects == nil {
		return m.first, m.first
	}
	return m.first, m.first + Row(m.Objects.Rows)
}

// Row returns the member's own object with the given oid.
func (m *Member) Row(oid string) (Row, bool) {
	lo, hi := m.Rows()
	i, ok := sort.Find(int(hi-lo), func(i int) int { return compareOIDs(oid, m.oids.Text(i)) })
	if !ok {
		return NoRow, false
	}
	return lo + Row(i), true
}

// Table returns what the member gave a table port, or nil.
func (m *Member) Table(port string) *Data {
	for _, d := range m.Tables {
		if d.Port == port {
			return d
		}
	}
	return nil
}

// data returns what the member gave any table port, that of its objects included.
func (m *Member) data(port string) *Data {
	if port == objectsPort {
		return m.Objects
	}
	if port == paramsKey {
		return m.Params
	}
	return m.Table(port)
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
