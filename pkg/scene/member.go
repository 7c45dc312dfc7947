package scene

import (
	"errors"
	"fmt"
	"sort"
)

// Member is one entry of a manifest: tables and parameters for one role.
type Member struct {
	ID      string
	Role    string
	Version int // the role's behaviour version; 0 means the oldest, unless another member of the role names one
	Window  Window
	Params  *Data   // one row, or nil
	Objects *Data   // the objects that it adds to the scene, or nil
	Tables  []*Data // one for each table port that the manifest gave
	Paths   []PathRef
	Program *Program // nil unless the member is a program

	bundle   *Bundle
	first    Row
	oids     *Column
	copies   []Copy
	isPrefab bool // it is known before copies is

	robotParams appliedParams
}

// PathRef names the embedded file that a path port was given.
type PathRef struct {
	Port string
	File string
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
	return m.indexCopies()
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
