package view

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// landmarks is how many of the largest objects, such as the ground and the walls, are never left out.
const landmarks = 32

// actor is one object's row in each run, or scene.NoRow.
type actor [2]scene.Row

// cast is the objects of the runs, matched by name.
type cast struct {
	bundles []*scene.Bundle
	shown   []actor
	leftOut int
}

func (j *job) cast(most int) (*cast, error) {
	c := &cast{}
	for _, s := range j.sides {
		c.bundles = append(c.bundles, s.bundle)
	}
	if c.shown = matchByName(c.bundles); j.Object != "" {
		if c.keepMatching(j.Object); len(c.shown) == 0 {
			return nil, fault.New(fault.Usage, "--object: no object matches %q", j.Object).Hintf("`lsd export --table objects` lists the oids")
		}
	}
	if len(c.shown) > most {
		c.thin(most, j.named())
	}
	return c, nil
}

// matchByName pairs objects with the same member and oid, and then those that go by the same bare oid.
func matchByName(bundles []*scene.Bundle) (actors []actor) {
	first := bundles[0]
	for row := range scene.Row(first.Len()) {
		actors = append(actors, actor{row, scene.NoRow})
	}
	if len(bundles) == 1 {
		return actors
	}
	second := bundles[1]
	var rest []scene.Row
	for row := range scene.Row(second.Len()) {
		if partner := rowOf(first, second.MemberOf(row).ID, second.OID(row)); partner != scene.NoRow {
			actors[partner][1] = row
		} else {
			rest = append(rest, row)
		}
	}
	lone := map[string]scene.Row{}
	for _, a := range actors {
		if a[1] == scene.NoRow {
			lone[first.Ref(a[0])] = a[0]
		}
	}
	for _, row := range rest {
		if partner, found := lone[second.Ref(row)]; found {
			actors[partner][1] = row
		} else {
			actors = append(actors, actor{scene.NoRow, row})
		}
	}
	return actors
}

func rowOf(b *scene.Bundle, member, oid string) scene.Row {
	if m := b.Member(member); m != nil {
		if row, found := m.Row(oid); found {
			return row
		}
	}
	return scene.NoRow
}

func (c *cast) keepMatching(glob string) {
	var matches [2][]scene.Row
	for i, b := range c.bundles {
		matches[i] = b.Match(glob)
	}
	c.shown = slices.DeleteFunc(c.shown, func(a actor) bool {
		_, first := slices.BinarySearch(matches[0], a[0])
		_, second := slices.BinarySearch(matches[1], a[1])
		return !first && !second
	})
}

// objectName is how a divergence or a failure names an object.
type objectName struct{ member, oid string }

// named returns the objects that the findings are about.
func (j *job) named() (names []objectName) {
	if j.divergence != nil {
		for _, d := range j.divergence.Differences {
			names = append(names, objectName{d.Member, d.OID})
		}
	}
	for _, s := range j.sides {
		for _, f := range []*state.Failure{s.reader.Ending().Failure, j.newFailure} {
			if f != nil {
				names = append(names, objectName{f.Member, f.OID})
			}
		}
	}
	return names
}

// thin keeps the named objects, the largest, and an even share of the others.
func (c *cast) thin(most int, named []objectName) {
	keep, sizes, bySize := make([]bool, len(c.shown)), make([]float64, len(c.shown)), make([]int, len(c.shown))
	for i, a := range c.shown {
		b, row := c.home(a)
		sizes[i], bySize[i] = b.Object(row).Scale.LenSq(), i
	}
	slices.SortStableFunc(bySize, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	for _, i := range slices.Concat(bySize[:landmarks], c.find(named...)) {
		keep[i] = true
	}
	for k, share := 0, most-landmarks-len(named); k < share; k++ {
		keep[int(int64(k)*int64(len(keep))/int64(share))] = true
	}
	var kept []actor
	for i, a := range c.shown {
		if keep[i] {
			kept = append(kept, a)
		}
	}
	c.shown, c.leftOut = kept, len(c.shown)-len(kept)
}

// home returns the first scene that has an object, and its row there.
func (c *cast) home(a actor) (*scene.Bundle, scene.Row) {
	if a[0] != scene.NoRow {
		return c.bundles[0], a[0]
	}
	return c.bundles[1], a[1]
}

// find returns the places of those of some objects that are shown, each once.
func (c *cast) find(names ...objectName) (places []int) {
	for _, name := range names {
		for i, b := range c.bundles {
			row := rowOf(b, name.member, name.oid)
			at := slices.IndexFunc(c.shown, func(a actor) bool { return a[i] == row })
			if row != scene.NoRow && at >= 0 && !slices.Contains(places, at) {
				places = append(places, at)
			}
		}
	}
	return places
}

// names returns what each object goes by, and its name where that is something else.
func (c *cast) names() (refs, names []string) {
	for _, a := range c.shown {
		b, row := c.home(a)
		ref, name := b.Ref(row), b.Object(row).Name
		if name == b.OID(row) {
			name = ""
		}
		refs, names = append(refs, report.Harmless(ref)), append(names, report.Harmless(name))
	}
	return refs, names
}

// rowsIn returns the rows of the shown objects that one run has. A row's place in the list is its slot.
func (c *cast) rowsIn(run int) (rows []scene.Row) {
	for _, a := range c.shown {
		if a[run] != scene.NoRow {
			rows = append(rows, a[run])
		}
	}
	return rows
}

// differing returns the objects that have other bits in some hashed field, and if asked those that one run lacks.
func (c *cast) differing(frames [2]*state.Frame, lone bool) (places []int) {
	var shared [][2]int
	for i, f := range frames[0].Schema.Fields {
		k, found := frames[1].Schema.Index(f.Owner, f.Name)
		if found && f.Extent == state.PerObject && f.Class == state.Hashed && frames[1].Schema.Fields[k].Layout.Matches(f.Layout) {
			shared = append(shared, [2]int{i, k})
		}
	}
	for place, a := range c.shown {
		differs := func(f [2]int) bool {
			x, y := int(a[0]), int(a[1])
			return frames[0].Has(f[0], x) && frames[1].Has(f[1], y) && !bytes.Equal(frames[0].Value(f[0], x).Bytes, frames[1].Value(f[1], y).Bytes)
		}
		if lone && slices.Contains(a[:], scene.NoRow) || slices.ContainsFunc(shared, differs) {
			places = append(places, place)
		}
	}
	return places
}
