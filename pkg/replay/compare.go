package replay

import (
	"bytes"
	"slices"

	"github.com/lsd/lsd/pkg/state"
)

// pairing matches the hashed fields of a recorded schema with today's.
type pairing struct {
	expected, actual *state.Schema
	// same says that both have the same hashed fields, so that state_hash decides.
	// Otherwise the shared fields do, by their marks and at checkpoints by their bytes.
	same           bool
	fields         [][2]int // the shared ones, in each schema
	marks          []markPair
	added, removed []string
	// lost are the fields of systems that no longer play at all. That is a
	// difference from the start, where a system that drops a field is none.
	lost []suspect
}

type markPair struct {
	state.Mark       // in the actual schema
	expected, actual int
}

func pair(expected, actual *state.Schema) *pairing {
	p := &pairing{expected: expected, actual: actual}
	shared := func(f *state.Field, other *state.Schema) (int, bool) {
		i, found := other.Index(f.Owner, f.Name)
		return i, found && other.Fields[i].Class == state.Hashed && other.Fields[i].Layout.Matches(f.Layout)
	}
	for i := range expected.Fields {
		if f := &expected.Fields[i]; f.Class == state.Hashed {
			if j, ok := shared(f, actual); ok {
				p.fields = append(p.fields, [2]int{i, j})
			} else {
				p.removed = append(p.removed, f.FullName())
				if f.Owner != state.OwnerScene && f.Owner != state.OwnerRuntime && !slices.ContainsFunc(actual.Systems, func(s state.System) bool { return s.Name == f.Owner }) {
					p.lost = append(p.lost, suspect{f, f.Owner})
				}
			}
		}
	}
	expectedMarks := expected.Marks()
	for j, mark := range actual.Marks() {
		f := &actual.Fields[mark.Field]
		i, ok := shared(f, expected)
		if at := slices.Index(expectedMarks, state.Mark{Field: i, Claimant: mark.Claimant}); ok && at >= 0 {
			p.marks = append(p.marks, markPair{mark, at, j})
		} else if mark.Claimant == "" {
			p.added = append(p.added, f.FullName())
		}
	}
	p.same = p.added == nil && p.removed == nil
	return p
}

// side is the hashes of one run at one tick.
type side struct {
	hashes state.Hashes
	marks  []uint16
}

func (p *pairing) agree(expected, actual side) bool {
	if p.same {
		return expected.hashes == actual.hashes
	}
	return p.lost == nil && expected.hashes.Pose == actual.hashes.Pose &&
		!slices.ContainsFunc(p.marks, func(m markPair) bool { return m.Claimant == "" && expected.marks[m.expected] != actual.marks[m.actual] })
}

// framesAgree compares the shared fields that both frames hold.
func (p *pairing) framesAgree(expected, actual *state.Frame) bool {
	return !slices.ContainsFunc(p.fields, func(f [2]int) bool {
		a, b := expected.Columns[f[0]], actual.Columns[f[1]]
		return a != nil && b != nil && !bytes.Equal(a.Bytes(), b.Bytes())
	})
}

// suspect is a field that differs, with the system that writes the rows that do.
type suspect struct {
	field  *state.Field
	system string
}

// suspects names what the marks show to differ.
func (p *pairing) suspects(expected, actual side) []suspect {
	differs := func(m markPair) bool { return expected.marks[m.expected] != actual.marks[m.actual] }
	suspects := slices.Clone(p.lost)
	for _, m := range p.marks {
		f := &p.actual.Fields[m.Field]
		claimantDiffers := func(other markPair) bool { return other.Field == m.Field && other.Claimant != "" && differs(other) }
		switch {
		case !differs(m):
		case m.Claimant != "":
			suspects = append(suspects, suspect{f, m.Claimant})
		case len(f.Claims) == 1:
			suspects = append(suspects, suspect{f, f.Claims[0].System})
		case !slices.ContainsFunc(p.marks, claimantDiffers):
			suspects = append(suspects, suspect{f, f.Owner})
		}
	}
	return suspects
}
