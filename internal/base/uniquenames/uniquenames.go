// Package uniquenames checks that the rows of a port, such as joints or cameras, have
// different names across all members. A duplicate's fault gives the places of both rows.
package uniquenames

import (
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// Set holds the names that the rows of one port have used so far.
type Set struct {
	port, noun string
	owners     map[string]owner
}

type owner struct {
	member *scene.Member
	row    int
}

// New returns an empty set. The noun is what one row is called, such as "joint".
func New(port, noun string) *Set {
	return &Set{port: port, noun: noun, owners: map[string]owner{}}
}

// CheckUnique returns the fault of a row whose name is taken, or nil.
func (r *Set) CheckUnique(name string, m *scene.Member, row int) *fault.Error {
	other, taken := r.owners[name]
	if !taken {
		return nil
	}
	place := other.member.Errorf(r.port, other.row, "").Place
	return m.Errorf(r.port, row, "two %ss are named %q; the other is at %s", r.noun, name, place).Hintf("give each %s its own name", r.noun)
}

// Add records that a row has a name.
func (r *Set) Add(name string, m *scene.Member, row int) { r.owners[name] = owner{m, row} }
