package solver

import "github.com/lsd/lsd/internal/physics/simd"

// A contact is as stiff as its lighter body allows, and one pass moves an impulse only one body along.
// So a light body under a heavy one is squashed, and a tall column sways until it falls. A top that turns
// far in a substep drifts off its tip, and gains energy as the contact corrects that. All three get
// better with more substeps. A small island of any of these kinds is therefore
// solved on its own, with each substep split into 2, 4 or 8.
const (
	// HeavyLoad is the ratio of masses above which a body overloads the one that it rests on.
	HeavyLoad = 8
	// tallColumn is the cube of a column's number of bodies, divided by their size in metres, above which it may buckle.
	tallColumn = 6000
	minColumn  = 8 // bodies
	// fastSpin is the angle in a substep, in radians, above which a spinner that touches something needs shorter ones.
	fastSpin = 0.2

	maxSplits       = 3   // times that a substep is halved
	maxSplitIsland  = 64  // bodies
	maxColumnBodies = 256 // in all columns together, so that a large pile keeps its speed
)

// islandLoad describes an island, at its root.
type islandLoad struct {
	bodies    int32
	stacked   int32 // edges that have one body on top of the other
	jointed   bool
	branched  bool    // a body touches more than two others, so it is no column
	massRatio float32 // the greatest across an Overloaded edge
	spins     bool    // one of its spinners is faster than fastSpin
	group     int32   // its index in Solver.groups, plus 1, if it is split
}

// splits returns how many times the substeps of the island with a root are halved.
func (s *Solver) splits(root int32, columns bool) int {
	switch load := &s.loads[root]; {
	case load.jointed || load.bodies > maxSplitIsland:
		return 0
	case load.massRatio > 4*HeavyLoad || load.spins || columns && !load.branched && s.isTall(root, min(load.stacked+1, load.bodies)):
		return maxSplits
	case load.massRatio > 2*HeavyLoad:
		return 2
	case load.massRatio > 0:
		return 1
	}
	return 0
}

// isTall reports whether a column of count bodies like one would buckle. The body's size is that of a cube with its ratio of inertia to mass.
func (s *Solver) isTall(body, count int32) bool {
	if count < minColumn || count > maxSplitIsland {
		return false
	}
	inverse, cubed := s.Masses[body].Diagonal, float64(count*count*count)
	return cubed*cubed*float64(inverse.X+inverse.Y+inverse.Z) > tallColumn*tallColumn*18*float64(inverse.W)
}

// isStacked reports whether one of an edge's dynamic bodies is above the other. Fallen dominoes lie on each other, but side by side.
func (s *Solver) isStacked(edge int32) bool {
	const leastRise = 0.2 // the sine of the slope from one centre of mass to the other
	apart, down := s.Manifolds[edge].Offset.Vec(), s.Forcings[s.Edges[edge].A].Gain()
	rise := apart.Dot(down)
	return rise*rise > leastRise*leastRise*apart.LenSq()*down.LenSq()
}

// hasTallColumns is a quick test for islands that may be tall columns. It is false if there are too many to
// afford. It leaves s.islands with only the columns connected.
func (s *Solver) hasTallColumns(used []Range) bool {
	if s.dynamic < simd.FirstBody+minColumn {
		return false
	}
	s.findIslands(used, true, s.dynamic)
	var bodies int32
	for i := int32(simd.FirstBody); i < s.dynamic; i++ {
		if s.isTall(i, s.sizes[i]) && s.islands.Find(i) == i {
			bodies += s.sizes[i]
		}
	}
	return bodies > 0 && bodies <= maxColumnBodies
}

// hasFastSpinner reports whether a spinner with no joint needs shorter substeps.
func (s *Solver) hasFastSpinner(joints Joints) bool {
	for i := range s.Spinners {
		if body := s.Spinners[i].Body; s.spinsFast(body) && (joints == nil || !joints.Connects(body)) {
			return true
		}
	}
	return false
}

func (s *Solver) spinsFast(body int32) bool {
	return s.Bodies[body].Spin.Vec().Len()*s.substep > fastSpin
}

// solvedBody is a result that is kept aside while the other islands are solved.
type solvedBody struct {
	index int32
	body  simd.Body
}

// solveOverloaded solves the islands that need shorter substeps, and keeps their results in
// s.solved. It returns the ranges of all other edges. The edges must have their colours.
// columns says whether tall columns are among those islands.
func (s *Solver) solveOverloaded(w Workers, used []Range, joints Joints, columns bool) []Range {
	s.weighIslands(used, joints)
	s.groups, s.indexInGroup, s.rest = s.groups[:0], sized(s.indexInGroup, int(s.dynamic)), s.rest[:0]
	groupOf := func(body int32) int32 { return s.loads[s.islands.Find(body)].group - 1 }
	for i := int32(simd.FirstBody); i < s.dynamic; i++ {
		if s.islands.Find(i) == i && s.splits(i, columns) > 0 {
			s.addGroup()
			s.groups[len(s.groups)-1].splits, s.loads[i].group = s.splits(i, columns), int32(len(s.groups))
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
		s.loads[i] = islandLoad{}
		load := &s.loads[s.islands.Find(i)]
		load.bodies++
		load.branched = load.branched || s.degree(i) > 2
		load.jointed = load.jointed || joints != nil && joints.Connects(i)
	}
	for i := range s.Spinners {
		load := &s.loads[s.islands.Find(s.Spinners[i].Body)]
		load.spins = load.spins || s.spinsFast(s.Spinners[i].Body)
	}
	for _, r := range used {
		for i := r.Lo; i < r.Hi; i++ {
			e := &s.Edges[i]
			if s.isDynamic(e.B) && s.isStacked(i) {
				s.loads[s.islands.Find(e.A)].stacked++
			}
			if e.Flags&Overloaded != 0 {
				load, a, b := &s.loads[s.islands.Find(e.A)], s.Masses[e.A].Diagonal.W, s.Masses[e.B].Diagonal.W
				load.massRatio = max(load.massRatio, a/b, b/a)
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
