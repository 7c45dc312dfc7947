package solver

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/physics/islands"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
)

// The kernels take a contact's bodies as free, so a contact is only as stiff as its lighter body
// allows. But a light finger or wheel passes on all the force and mass behind its joints. A contact
// whose load would press it deeper than the strain depth is strained. From then to the end of the
// tick it is also solved together with those joints (cluster.go), and is far stiffer beyond that
// depth. Its force is thus continuous in its depth, and other contacts cost no more than a look at
// their impulses.
//
// This file finds the strained contacts, and sorts them into clusters that share no dynamic body.
const (
	// The strain depth is that of a body under HeavyLoad times its own weight on Earth, and at least leastStrainDepth.
	leastStrainDepth = 0.001 // m
	earthGravity     = 9.81  // m/s²

	// maxClusterContacts bounds a cluster's cost, which grows with the cube of its contacts. Any more stay soft.
	maxClusterContacts = 16
)

// Mechanism is a group of joints that is solved exactly. It works on [Solver.Bodies].
type Mechanism interface {
	// Bodies returns its dynamic bodies.
	Bodies() []int32
	// BeginReactions readies Reaction for the joints as they are now, and returns a reaction's length. If whole
	// is set, the dot product of the reactions to two unit impulses is the speed that either causes along the
	// other. If not, it is what the joints take off the speed that free bodies would get.
	BeginReactions() (length int, whole bool)
	// Reaction adds to out the reaction to an impulse at a body's centre of mass.
	Reaction(body int32, linear, angular geom.Vec3, out []float64)
	// SolveOnActiveSet solves the joints again, as if no motor, limit or friction could give way or take hold. If one
	// would, solved is false and SolveAgain must follow. share is how much of the change they bear until one gives way.
	SolveOnActiveSet() (share float64, solved bool)
	// SolveAgain solves the joints again.
	SolveAgain()
	// KeepSubstepOpen makes the next Relax leave the joints' substep open, until EndSubstep is called.
	KeepSubstepOpen()
	// EndSubstep reports whether a joint has broken.
	EndSubstep() (broke bool)
}

// wideContact is a [simd.One] or a [simd.Four].
type wideContact interface {
	Read(lane int, to *simd.Lane)
	WriteImpulses(lane int, from *simd.Lane)
	Exceeds(lane int, speed float32) bool
	MakeRigid(lane int)
}

// candidate is a contact that may become strained: one of a mechanism, or of a body that touches one.
type candidate struct {
	wide     wideContact
	lane     int
	a, b     int32
	strained bool
}

// bodyRole is what a body has to do with the mechanisms in this tick.
type bodyRole struct {
	mechanism int32 // its index, plus 1
	cluster   int32 // likewise; set only at the root of a cluster's bodies
	touches   bool  // it has no mechanism, but has a contact with one
	strained  bool  // it has a strained contact
}

// strainSolver solves the strained contacts.
type strainSolver struct {
	solver *Solver

	depth               float64 // the strain depth, in metres
	speed               float32 // what the impulse at that depth would give free bodies, in m/s
	biasRate, massScale float64 // of the contact spring
	compliance          float64 // of a contact beyond that depth, relative to its free bodies' inverse mass

	mechanisms []Mechanism
	roles      []bodyRole
	candidates []candidate
	links      islands.UnionFind
	clusters   []cluster
	relaxing   bool
	job        func(int)
}

// begin starts a tick. The wide contacts must be prepared.
func (x *strainSolver) begin(s *Solver, joints Joints) {
	x.candidates, x.clusters = x.candidates[:0], x.clusters[:0]
	if joints == nil || len(s.allBatches) == 0 {
		return
	}
	x.mechanisms = joints.Mechanisms()
	if len(x.mechanisms) == 0 {
		return
	}
	if x.solver == nil {
		x.configure(s)
	}
	x.roles = sized(x.roles, len(s.Bodies))
	clear(x.roles)
	for k, m := range x.mechanisms {
		for _, body := range m.Bodies() {
			x.roles[body].mechanism = int32(k + 1)
		}
	}
	x.addCandidates(func(a, b *bodyRole) bool { return a.mechanism|b.mechanism != 0 })
	anyTouches := false
	for _, c := range x.candidates {
		for _, body := range [2]int32{c.a, c.b} {
			if x.roles[body].mechanism == 0 && s.isDynamic(body) {
				x.roles[body].touches, anyTouches = true, true
			}
		}
	}
	if anyTouches {
		x.addCandidates(func(a, b *bodyRole) bool { return a.mechanism|b.mechanism == 0 && (a.touches || b.touches) })
	}
	x.findStrained()
}

// configure derives the constants from the contact spring. At rest, the kernels hold a point at the
// depth d with an impulse that would give its free bodies the speed d·biasRate/softness.
func (x *strainSolver) configure(s *Solver) {
	biasRate, massScale := s.spring.softness(s.substep)
	omega, softness := 2*math.Pi*s.spring.Hertz, 1/massScale-1
	x.solver, x.job = s, x.solveCluster
	x.depth = max(leastStrainDepth, HeavyLoad*earthGravity/(omega*omega))
	x.biasRate, x.massScale = biasRate, massScale
	x.speed, x.compliance = float32(x.depth*biasRate/softness), softness/stiffening
}

func (x *strainSolver) addCandidates(wanted func(a, b *bodyRole) bool) {
	add := func(wide wideContact, h *simd.Head) {
		for lane := 0; lane < simd.Width && h.Manifold[lane] != simd.IdleManifold; lane++ {
			if a, b := h.A[lane], h.B[lane]; wanted(&x.roles[a], &x.roles[b]) {
				x.candidates = append(x.candidates, candidate{wide: wide, lane: lane, a: a, b: b})
			}
		}
	}
	s := x.solver
	for i := range s.ones {
		add(&s.ones[i], &s.ones[i].Head)
	}
	for i := range s.fours {
		add(&s.fours[i], &s.fours[i].Head)
	}
}

// findStrained adds the contacts that have become strained to the clusters.
func (x *strainSolver) findStrained() {
	found := false
	for i := range x.candidates {
		c := &x.candidates[i]
		a, b := &x.roles[c.a], &x.roles[c.b]
		isLinked := a.mechanism|b.mechanism != 0 || a.strained || b.strained
		if !c.strained && isLinked && c.wide.Exceeds(c.lane, x.speed) {
			c.strained, found = true, true
			a.strained, b.strained = true, x.solver.isDynamic(c.b)
		}
	}
	if found {
		x.formClusters()
	}
}

func (x *strainSolver) formClusters() {
	s := x.solver
	x.links.Reset(int(s.dynamic))
	node := func(body int32) int32 { // a mechanism's first body stands for all of them
		if k := x.roles[body].mechanism; k != 0 {
			return x.mechanisms[k-1].Bodies()[0]
		}
		return body
	}
	for _, c := range x.candidates {
		if c.strained && s.isDynamic(c.b) {
			x.links.Union(node(c.a), node(c.b))
		}
	}
	for i := range x.roles {
		x.roles[i].cluster = 0
	}
	x.clusters = x.clusters[:0]
	for _, c := range x.candidates {
		if !c.strained {
			continue
		}
		root := &x.roles[x.links.Find(node(c.a))]
		if root.cluster == 0 {
			x.clusters = slices.Grow(x.clusters, 1)[:len(x.clusters)+1] // it keeps its memory
			root.cluster = int32(len(x.clusters))
			x.clusters[root.cluster-1].reset(x)
		}
		x.clusters[root.cluster-1].add(c)
	}
}

// beforePush keeps the kernels from softening the strained contacts.
func (x *strainSolver) beforePush() {
	for i := range x.clusters {
		for k := range x.clusters[i].contacts {
			c := &x.clusters[i].contacts[k]
			c.wide.MakeRigid(c.lane)
		}
	}
}

// push follows Push.
func (x *strainSolver) push(w Workers) {
	x.findStrained()
	x.run(w, false)
	for i := range x.clusters {
		for _, m := range x.clusters[i].mechanisms {
			m.KeepSubstepOpen()
		}
	}
}

// relax comes between the joints' Relax and the kernels', which count the substep's impulses.
func (x *strainSolver) relax(w Workers) { x.run(w, true) }

func (x *strainSolver) run(w Workers, relaxing bool) {
	if len(x.clusters) > 0 {
		x.relaxing = relaxing
		w.Parallel(len(x.clusters), x.job)
	}
}

func (x *strainSolver) solveCluster(i int) {
	c := &x.clusters[i]
	c.solve()
	if !x.relaxing {
		return
	}
	anyBroke := false
	for _, m := range c.mechanisms {
		broke := m.EndSubstep()
		anyBroke = anyBroke || broke
	}
	if anyBroke { // the contacts must take back what the joint could not bear
		c.solve()
	}
}
