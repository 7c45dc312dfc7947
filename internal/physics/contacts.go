package physics

import (
	"cmp"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// contactSet holds the fields that record what touched in the last tick.
type contactSet struct {
	awake    runtime.Table[contact]        // of the awake bodies, sorted
	resting  runtime.Table[contact]        // of the sleeping bodies, in the order that they fell asleep
	rolling  runtime.Table[rollingImpulse] // of the awake contacts that have one, sorted
	overlaps runtime.Table[rowPair]        // a sensor and a collider inside it, sorted

	// revision counts the changes of awake, from 1, so that what is derived from it can be cached.
	revision uint64
	// restingRevision counts the times that resting has changed other than by growing.
	restingRevision uint64

	// beforeDrop has a function for each stage that must hear when [model.dropContacts] drops those of some objects.
	beforeDrop []func(t *runtime.Tick, objects []scene.Row)
}

func newContactSet(l *runtime.Loader) *contactSet {
	return &contactSet{
		awake:    runtime.NewTable[contact](l, "contacts", runtime.SolverMemory()),
		resting:  runtime.NewTable[contact](l, "resting_contacts", runtime.SolverMemory()),
		rolling:  runtime.NewTable[rollingImpulse](l, "rolling", hidden(), runtime.SolverMemory()),
		overlaps: runtime.NewTable[rowPair](l, "overlaps", runtime.SolverMemory()),
		revision: 1,
	}
}

// rewriteAwake gives the table of awake contacts a length, and returns all of it for writing.
func (s *contactSet) rewriteAwake(t *runtime.Tick, length int) []contact {
	s.revision++
	s.awake.Resize(t, length)
	return s.awake.Write(t, 0, length)
}

// rowPair is the rows of two colliders.
type rowPair struct{ A, B scene.Row }

// key returns a number that sorts pairs by A, and then by B.
func (p rowPair) key() uint64 { return uint64(p.A)<<32 | uint64(p.B) }

func comparePairs(p, q rowPair) int { return cmp.Compare(p.key(), q.key()) }

// contact is what is kept of a manifold from one tick to the next. A is on a
// dynamic body, and is the lesser row if B is too. Only a pair with a mesh has
// more than one contact. The names of the fields are stored in traces.
type contact struct {
	A, B     scene.Row
	Part     uint8         // its index among the pair's contacts
	Points   uint8         // how many it has
	Colour   uint8         // in the solver's constraint graph
	Touching bool          // the same for all of the pair's contacts
	Axis     collide.Cache // the separating axis
	Normal   simd.Quad     // from A to B; W is the depth of the overlap at the end of the tick
	Grip     simd.Quad     // the impulse of friction; W is that of twist friction
	Impulses [4]float32    // along the normal, at each point
	Features [4]uint32     // the feature ID of each point
}

func (c *contact) pair() rowPair { return rowPair{c.A, c.B} }

func compareContacts(c, d contact) int {
	return cmp.Or(comparePairs(c.pair(), d.pair()), cmp.Compare(c.Part, d.Part))
}
