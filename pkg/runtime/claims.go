package runtime

import (
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// claim is one system's exclusive right to write one property of a set of objects.
type claim struct {
	set         *rowSet
	owner, name string
	subsystem   string
	find        func(*Loader) *field
	direct      bool // it belongs to the system that called Redirects, so it is not redirected
	f           *field
}

// target returns the field that a write to a row goes to.
func (f *field) target(row scene.Row) *field {
	if f.local != nil && f.redirected.Contains(row) {
		return f.local
	}
	return f
}

// redirectedAt returns a writable pointer to a row of a field, following any redirect.
func redirectedAt[T any](f *field, row scene.Row) *T { return dense[T](f.target(row)).At(int(row)) }

func (c *claim) target(row scene.Row) *field {
	if c.direct {
		return c.f
	}
	return c.f.target(row)
}

// ClaimedBy returns the system that has claimed a property of an object so far in the load, or ""
// if none has.
func ClaimedBy[T any](l *Loader, p Property[T], row scene.Row) string {
	by := ""
	for _, c := range l.w.mustBeLoading().claims {
		if c.owner == p.Owner && c.name == p.Name && c.set.runs.Contains(row) && (by == "" || !c.direct) {
			by = c.set.l.system.Name
		}
	}
	return by
}

// resolveClaims fails the load if two systems claim the same row of a field, and fills in each
// field's Claims.
func (w *World) resolveClaims() {
	claims := w.load.claims
	holders := map[*field][]uint16{} // for each row, its claim's index plus 1, or 0 if it is unclaimed
	if len(claims) > math.MaxUint16 {
		w.runtimeLoader.misuse("%d claims are past the limit of %d", len(claims), math.MaxUint16)
		return
	}
	for n, c := range claims {
		l := c.set.l
		c.f = c.find(l)
		if c.f == nil {
			continue
		}
		if c.f.column == w.core.alive.Column {
			l.misuse("alive cannot be claimed: it follows from enabled and the windows")
			continue
		}
		if c.f.column == w.prefabs.free.Column {
			l.misuse("%s cannot be claimed: Spawn and Despawn change it", c.name)
			continue
		}
		var last *field
		var rows []uint16
		has := runsContain(c.f.Rows)
		for i, e := range c.set.entries {
			if f := c.target(e.object); f != last {
				if holders[f] == nil {
					holders[f] = make([]uint16, w.bundle.Len())
				}
				last, rows = f, holders[f]
			}
			switch held := rows[e.object]; {
			case w.load.faults.Full():
				return
			case !has(int(e.object)):
				l.Fail(c.set.errorf(i, "%s claims %s of %q, which has no such field", l.system.Name, c.name, w.bundle.Ref(e.object)))
			case held != 0 && claims[held-1].set.l != l:
				l.Fail(conflict(claims[held-1], c, i))
			default:
				rows[e.object] = uint16(n + 1)
			}
		}
	}
	system := make([]int, len(claims))
	for n, c := range claims {
		system[n] = slices.Index(w.systems, c.set.l)
	}
	for _, f := range w.fields {
		f.Claims = w.listClaims(holders[f], system)
	}
}

// conflict returns the error for two claims on the i-th object of the second claim. It points to
// the table row of the second claim if that has one, and otherwise to that of the first.
func conflict(first, second *claim, i int) error {
	object, at := second.set.entries[i].object, second.set
	if j, _ := first.set.index(object); second.set.member(i) == nil {
		at, i = first.set, j
	}
	return at.errorf(i, "%s of %q is claimed by both %s and %s", second.name, at.l.w.bundle.Ref(object), first.set.l.system.Name, second.set.l.system.Name).
		Hintf("one system writes each property of an object: take it out of one of the two tables, or give it a parent for one of them to move")
}

// listClaims returns a field's claims. system has the index of the system of each of the load's claims.
func (w *World) listClaims(holders []uint16, system []int) []state.Claim {
	rows, subsystems := make([]state.Runs, len(w.systems)), make([]string, len(w.systems))
	for row, held := range holders {
		if held != 0 {
			rows[system[held-1]] = rows[system[held-1]].With(scene.Row(row))
			subsystems[system[held-1]] = w.load.claims[held-1].subsystem
		}
	}
	var claims []state.Claim
	for i, runs := range rows {
		if runs != nil {
			claims = append(claims, state.Claim{System: w.systems[i].system.Name, Rows: runs, Subsystem: subsystems[i]})
		}
	}
	return claims
}

// fewEarlyFields is how many fields are worth checking and hashing in every span of a system.
const fewEarlyFields = 64

// earlyFields returns the fields that a system's spans check and hash as they go: the saved ones that it
// has claims on. If it has many, each of its tasks writes few of them, and there are none.
func (l *Loader) earlyFields() []*field {
	if l.claimed == nil {
		l.claimed = []*field{}
		for _, f := range l.w.fields {
			if f.Saved() && slices.ContainsFunc(f.Claims, func(c state.Claim) bool { return c.System == l.system.Name }) {
				l.claimed = append(l.claimed, f)
			}
		}
	}
	if len(l.claimed) > fewEarlyFields {
		return nil
	}
	return l.claimed
}
