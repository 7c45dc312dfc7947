// Package uniquenames refuses a name that two rows of a port share, in any members.
package uniquenames

import (
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// Roster holds the names that the rows of one port have taken.
type Roster struct {
	port, noun string
	holders    map[string]holder
}

type holder struct {
	member *scene.Member
	row    int
}

// New returns an empty roster. The noun is what one row is called, such as "joint".
func New(port, noun string) *Roster {
	return &Roster{port: port, noun: noun, holders: map[string]holder{}}
}

// Clash returns the fault of a row whose name is taken, or nil.
func (r *Roster) Clash(name string, m *scene.Member, row int) *fault.Error {
	other, taken := r.holders[name]
	if !taken {
		return nil
	}
	place := other.member.Errorf(r.port, other.row, "").Place
	return m.Errorf(r.port, row, "two %ss are named %q; the other is at %s", r.noun, name, place).Hintf("give each %s its own name", r.noun)
}

// Add gives a name to a row.
func (r *Roster) Add(name string, m *scene.Member, row int) { r.holders[name] = holder{m, row} }
