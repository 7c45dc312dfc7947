package fieldview

import (
	"strings"

	"github.com/lsd/lsd/pkg/state"
)

// EntityKey returns the key of an attached world's entity, which is its index.
func EntityKey(index int) Key { return Key{bits: uint64(index)} }

// Component is a component of an attached world.
type Component struct {
	Column     // a tag has no parts
	Values int // the index of its field; −1 for a tag
	bits   int // of the field that says which entities have it
}

// Components returns the components of an attached world.
func Components(s *state.Schema, world string) (all []Component) {
	for i := range s.Fields {
		f := &s.Fields[i]
		name, isPresence := strings.CutSuffix(f.Name, ":present")
		if f.World != world || !isPresence {
			continue
		}
		c := Component{Column: Column{Name: strings.TrimPrefix(name, world+".")}, Values: -1, bits: i}
		if k, found := s.Index(f.Owner, name); found {
			c.Column, c.Values = Whole(&s.Fields[k]), k
		}
		all = append(all, c)
	}
	return all
}

// Has reports whether an entity has the component in a frame.
func (c *Component) Has(f *state.Frame, index int) bool {
	if c.Values >= 0 {
		return f.Has(c.Values, index)
	}
	bits := f.Columns[c.bits]
	return bits != nil && index/8 < len(bits.Bytes()) && bits.Bytes()[index/8]>>(index%8)&1 != 0
}
