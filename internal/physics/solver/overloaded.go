package solver

import (
	"math"

	"github.com/lsd/lsd/internal/physics/simd"
)

// A contact is as stiff as its lighter body allows, and one pass moves an impulse only one body along.
// So a light body under a heavy one is squashed, and a tall column sways until it falls. Both get
// better with the square of the number of substeps. A small island of either kind is therefore
// solved on its own, with each substep split into 2, 4 or 8.
const (
	// HeavyLoad is the ratio of masses above which a body overloads the one that it rests on.
	HeavyLoad = 8
	// TallColumn is the cube of a column's number of bodies, divided by their size in metres, above which it may buckle.
	TallColumn = 40000

	maxSplits      = 3  // times that a substep is halved
	maxSplitIsland = 64 // bodies
)

// islandLoad describes an island, at its root.
type islandLoad struct {
	bodies, edges int32
	overloaded    bool
	jointed       bool
	massRatio     float32 // the greatest across an Overloaded edge
	leastSizeSq   float32 // of a cube with the same ratio of inertia to mass as a body with such an edge
	group         int32   // its index in Solver.groups, plus 1, if it is split
}

// splits returns how many times an island's substeps are halved.
func (l *islandLoad) splits() int {
	count := float64(l.bodies)
	slenderness := count * count * count / math.Sqrt(float64(l.leastSizeSq))
	isColumn := l.edges <= l.bodies+1
	switch {
	case !l.overloaded || l.jointed || l.bodies > maxSplitIsland:
		return 0
	case l.massRatio > 6*HeavyLoad || isColumn && slenderness > TallColumn:
		return maxSplits
	case l.massRatio > 2*HeavyLoad:
		return 2
	case l.massRatio > HeavyLoad:
		return 1
	}
	return 0
}

// solvedBody is a result that is kept aside while the other islands are solved.
type solvedBody struct {
	index int32
	body  simd.Body
}

// solveOverloaded solves the islands that need shorter substeps, and keeps their results in
// s.solved. It returns the ranges of all other edges. The edges must have their colours.
func (s *Solver) solveOverloaded(w Workers, used []Range, joints Joints) []Range {
	s.weighIslands(used, joints)
	s.groups, s.indexInGroup, s.rest = s.groups[:0], sized(s.indexInGroup, int(s.dynamic)), s.rest[:0]
	groupOf := func(body int32) int32 { return s.loads[s.islands.Find(body)].group - 1 }
	for i := int32(simd.FirstBody); i < s.dynamic; i++ {
		if load := &s.loads[i]; s.islands.Find(i) == i && load.overloaded && load.splits() > 0 {
			s.addGroup()
			s.groups[len(s.groups)-1].splits, load.group = load.splits(), int32(len(s.groups))
		}
		if group := groupOf(i); group >= 0 {
			s.addToGroup(&s.groups[group], i)
		}
	}
	if len(s.groups) == 0 {
		return used
	}
	for _, r := range used {
		for i := r.Lo; i < r.Hi; i++ {
			if group := groupOf(s.Edges[i].A); group >= 0 {
				s.groups[group].edges = append(s.groups[group].edges, i)
				s.rest = append(s.rest, Range{r.Lo, i})
				r.Lo = i + 1
			}
		}
		s.rest = append(s.rest, r)
	}
	for _, spinner := range s.Spinners {
		if group := groupOf(spinner.Body); group >= 0 {
			s.addSpinner(&s.groups[group], spinner)
		}
	}
	s.BeforeRestitution = sized(s.BeforeRestitution, len(s.Bodies))
	w.Parallel(len(s.groups), s.runGroup)
	for k := range s.groups {
		for _, i := range s.groups[k].bodies {
			s.solved = append(s.solved, solvedBody{i, s.Bodies[i]})
		}
	}
	return s.rest
}

// weighIslands finds all islands, and fills s.loads.
func (s *Solver) weighIslands(used []Range, joints Joints) {
	s.islands.Reset(int(s.dynamic))
	for _, r := range used {
		for _, e := range s.Edges[r.Lo:r.Hi] {
			if s.isDynamic(e.B) {
				s.islands.Union(e.A, e.B)
			}
		}
	}
	s.loads = sized(s.loads, int(s.dynamic))
	for i := int32(simd.FirstBody); i < s.dynamic; i++ { // a root comes before the rest of its island
		s.loads[i] = islandLoad{leastSizeSq: math.MaxFloat32}
		load := &s.loads[s.islands.Find(i)]
		load.bodies++
		load.jointed = load.jointed || joints != nil && joints.Connects(i)
	}
	for _, r := range used {
		for _, e := range s.Edges[r.Lo:r.Hi] {
			load := &s.loads[s.islands.Find(e.A)]
			load.edges++
			if e.Flags&Overloaded == 0 {
				continue
			}
			load.overloaded = true
			a, b := s.Masses[e.A].Diagonal, s.Masses[e.B].Diagonal
			if s.isDynamic(e.B) {
				load.massRatio = max(load.massRatio, a.W/b.W, b.W/a.W)
			}
			if turning := max(a.X, a.Y, a.Z); turning > 0 {
				load.leastSizeSq = min(load.leastSizeSq, 6*a.W/turning)
			}
		}
	}
}

// scaleImpulses multiplies the impulses of some edges, which are those of one substep, by a factor.
func (s *Solver) scaleImpulses(edges []int32, factor float32) {
	scale := func(q simd.Quad) simd.Quad {
		return simd.Quad{X: q.X * factor, Y: q.Y * factor, Z: q.Z * factor, W: q.W * factor}
	}
	for _, i := range edges {
		m := &s.Manifolds[i]
		m.Friction, m.Impulses = scale(m.Friction), scale(m.Impulses)
		if len(s.Rolling) > 0 {
			s.Rolling[i].Impulse = s.Rolling[i].Impulse.Scale(float64(factor))
		}
	}
}
