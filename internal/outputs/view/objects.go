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

// largestKept is how many of the largest objects, such as the ground and the walls, are never left out.
const largestKept = 32

// rowPair is one object's row in each of the two runs. It is scene.NoRow in a run that lacks the object.
type rowPair [2]scene.Row

// objectSet is the objects that a page shows, matched between the runs by name.
// The page identifies an object by its index in shown. The indices of the entities follow.
type objectSet struct {
	bundles  []*scene.Bundle
	shown    []rowPair
	entities []entity
	known    *entityIndex
	leftOut  int
}

func (set *objectSet) len() int { return len(set.shown) + len(set.entities) }

// selectObjects returns the objects that the request asks for, subsampled if there are more than limit.
func (j *job) selectObjects(limit int) (*objectSet, error) {
	set := &objectSet{}
	for _, s := range j.sides {
		set.bundles = append(set.bundles, s.bundle)
	}
	set.shown = matchByName(set.bundles)
	if j.entities != nil {
		set.known, set.entities = j.entities, j.entities.sample(limit)
		set.leftOut = len(j.entities.found) - len(set.entities)
	}
	if j.Object != "" {
		set.keepMatching(j.Object)
		if set.len() == 0 && (j.entities != nil || !j.hasEntities()) {
			return nil, fault.New(fault.Usage, "--object: no object matches %q", j.Object).Hintf("`lsd export --table objects` lists the oids")
		}
	}
	if len(set.shown) > limit {
		set.subsample(limit, j.reportedObjects())
	}
	return set, nil
}

func (j *job) hasEntities() bool {
	return slices.ContainsFunc(j.sides, func(s side) bool { return hasEntities(s.reader.Header().Schema) })
}

// matchByName first pairs objects that have the same member and oid. It then pairs
// the remaining ones by [scene.Bundle.Ref], which is the bare oid where that is unambiguous.
func matchByName(bundles []*scene.Bundle) (pairs []rowPair) {
	first := bundles[0]
	for row := range scene.Row(first.Len()) {
		pairs = append(pairs, rowPair{row, scene.NoRow})
	}
	if len(bundles) == 1 {
		return pairs
	}
	second := bundles[1]
	var rest []scene.Row
	for row := range scene.Row(second.Len()) {
		if partner := rowOf(first, second.MemberOf(row).ID, second.OID(row)); partner != scene.NoRow {
			pairs[partner][1] = row
		} else {
			rest = append(rest, row)
		}
	}
	unmatched := map[string]scene.Row{}
	for _, pair := range pairs {
		if pair[1] == scene.NoRow {
			unmatched[first.Ref(pair[0])] = pair[0]
		}
	}
	for _, row := range rest {
		if partner, found := unmatched[second.Ref(row)]; found {
			pairs[partner][1] = row
		} else {
			pairs = append(pairs, rowPair{scene.NoRow, row})
		}
	}
	return pairs
}

func rowOf(b *scene.Bundle, member, oid string) scene.Row {
	if m := b.Member(member); m != nil {
		if row, found := m.Row(oid); found {
			return row
		}
	}
	return scene.NoRow
}

func (set *objectSet) keepMatching(glob string) {
	var matches [2][]scene.Row
	for i, b := range set.bundles {
		matches[i] = b.Match(glob)
	}
	set.shown = slices.DeleteFunc(set.shown, func(pair rowPair) bool {
		_, first := slices.BinarySearch(matches[0], pair[0])
		_, second := slices.BinarySearch(matches[1], pair[1])
		return !first && !second
	})
}

// objectName is how a divergence or a failure names an object.
type objectName struct{ member, oid string }

// reportedObjects returns the objects that the divergence or a failure names.
func (j *job) reportedObjects() (names []objectName) {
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

// subsample reduces the set to about limit objects: the named ones, the largest, and an evenly spaced sample of all.
func (set *objectSet) subsample(limit int, named []objectName) {
	keep, sizes, bySize := make([]bool, len(set.shown)), make([]float64, len(set.shown)), make([]int, len(set.shown))
	for i, pair := range set.shown {
		b, row := set.locate(pair)
		sizes[i], bySize[i] = b.Object(row).Scale.LenSq(), i
	}
	slices.SortStableFunc(bySize, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	for _, i := range slices.Concat(bySize[:largestKept], set.indicesOf(named...)) {
		keep[i] = true
	}
	for k, share := 0, limit-largestKept-len(named); k < share; k++ {
		keep[int(int64(k)*int64(len(keep))/int64(share))] = true
	}
	var kept []rowPair
	for i, pair := range set.shown {
		if keep[i] {
			kept = append(kept, pair)
		}
	}
	set.leftOut += len(set.shown) - len(kept)
	set.shown = kept
}

// locate returns the first bundle that has an object, and the object's row in it.
func (set *objectSet) locate(pair rowPair) (*scene.Bundle, scene.Row) {
	if pair[0] != scene.NoRow {
		return set.bundles[0], pair[0]
	}
	return set.bundles[1], pair[1]
}

// indicesOf returns the indices of the named objects, without duplicates. It skips objects that are not shown.
func (set *objectSet) indicesOf(names ...objectName) (indices []int) {
	for _, name := range names {
		for i, b := range set.bundles {
			row := rowOf(b, name.member, name.oid)
			at := slices.IndexFunc(set.shown, func(pair rowPair) bool { return pair[i] == row })
			if row != scene.NoRow && at >= 0 && !slices.Contains(indices, at) {
				indices = append(indices, at)
			}
		}
		at := slices.IndexFunc(set.entities, func(e entity) bool { return e.table == name.member && e.key.OID() == name.oid })
		if at >= 0 && !slices.Contains(indices, len(set.shown)+at) {
			indices = append(indices, len(set.shown)+at)
		}
	}
	return indices
}

// names returns each object's reference and its display name. The name is empty if it equals the oid.
func (set *objectSet) names() (refs, names []string) {
	refs, names = []string{}, []string{}
	for _, pair := range set.shown {
		b, row := set.locate(pair)
		ref, name := b.Ref(row), b.Object(row).Name
		if name == b.OID(row) {
			name = ""
		}
		refs, names = append(refs, report.EscapeControls(ref)), append(names, report.EscapeControls(name))
	}
	for _, e := range set.entities {
		refs = append(refs, report.EscapeControls(e.table+"/"+e.key.OID()))
		names = append(names, "")
	}
	return set.appendJointNames(refs, names)
}

// differing returns the indices of the objects whose bits differ between two frames in some hashed field.
// If unmatched is set, it also returns the objects that only one run has.
func (set *objectSet) differing(frames [2]*state.Frame, unmatched bool) (indices []int) {
	var shared [][2]int
	for i, f := range frames[0].Schema.Fields {
		k, found := frames[1].Schema.Index(f.Owner, f.Name)
		if found && f.Extent == state.PerObject && f.Class == state.Hashed && frames[1].Schema.Fields[k].Layout.Matches(f.Layout) {
			shared = append(shared, [2]int{i, k})
		}
	}
	for index, pair := range set.shown {
		differs := func(f [2]int) bool {
			x, y := int(pair[0]), int(pair[1])
			return frames[0].Has(f[0], x) && frames[1].Has(f[1], y) && !bytes.Equal(frames[0].Value(f[0], x).Bytes, frames[1].Value(f[1], y).Bytes)
		}
		if unmatched && slices.Contains(pair[:], scene.NoRow) || slices.ContainsFunc(shared, differs) {
			indices = append(indices, index)
		}
	}
	return indices
}
