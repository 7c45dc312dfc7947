// Package state defines the types that a world and a trace share: which fields a simulation has,
// their values at one tick, their hashes, and the input that leads from one tick to the next.
//
// It holds only data, and depends on no system and no file format. A [Frame] is therefore read in
// the same way whether it came from a world or from a trace.
package state

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
)

// The owners of the fields that every world has.
const (
	OwnerScene   = "scene"   // position, rotation, scale, enabled, alive and color
	OwnerRuntime = "runtime" // clock, seats and paused
)

// Schema describes a world's state and the inputs that it accepts.
type Schema struct {
	Version  int      `json:"version"`   // of the runtime's own behaviour
	Systems  []System `json:"systems"`   // in load order, which is by rank
	RunOrder []string `json:"run_order"` // system names, in the order that they first run in a step
	Fields   []Field  `json:"fields"`    // sorted by owner and then name
	Actions  []Action `json:"actions"`   // sorted by seat and then name
	Commands []string `json:"commands"`  // sorted

	// Subsystems names the parts of systems, as in "sim/combat", in the order that they were declared.
	Subsystems []string `json:"subsystems,omitempty"`
}

// System names one behaviour version of a system.
type System struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
}

// Extent says what the rows of a field stand for.
type Extent string

// The extents of a field.
const (
	PerObject Extent = "object" // one row for every object of the scene
	PerWorld  Extent = "world"  // one row
	PerEntity Extent = "entity" // one row for every entity slot of an attached world
	Table     Extent = "table"  // any number of rows
	Events    Extent = "events" // one row for each occurrence of an event in this tick: objects a and b, then its data
)

// Class says whether the runtime captures and hashes a field.
type Class string

// The classes of a field.
const (
	Hashed   Class = "state"    // captured, and part of state_hash
	Unhashed Class = "unhashed" // captured but never hashed, like a colour
	Derived  Class = "derived"  // neither: rebuilt from state after a restore
)

// Field is one column of state.
type Field struct {
	Owner  string     `json:"owner"`
	Name   string     `json:"name"`
	Layout ecs.Layout `json:"layout"`
	Extent Extent     `json:"extent"`
	Class  Class      `json:"class"`
	// World names the attached world that the field belongs to, if any.
	World string `json:"world,omitempty"`
	// SolverMemory marks what a solver keeps for itself, which a comparison within a tolerance leaves out.
	SolverMemory bool `json:"solver_memory,omitempty"`
	// EveryFrame marks a system's table that a trace stores in every frame, so that a tolerance can be
	// applied to it at every tick.
	EveryFrame bool `json:"every_frame,omitempty"`
	// Rows are the objects that have a per-object field. Its other rows are zero.
	Rows Runs `json:"rows,omitempty"`
	// Claims say which system writes which rows of a per-object field, in run order.
	Claims []Claim           `json:"claims,omitempty"`
	Info   scene.Info        `json:"info,omitzero"`
	Parts  []scene.NamedInfo `json:"parts,omitempty"`
	// Subsystem names the part of its owner that writes the field, for reports.
	Subsystem string `json:"subsystem,omitempty"`
	// Key names the integer part that identifies the rows of a keyed table, which are sorted by it.
	// The parts of such a table are named after their column, as in "hp" and "position.x".
	Key string `json:"key,omitempty"`
}

// Claim is the set of rows of a field that only one system may write.
type Claim struct {
	System string `json:"system"`
	Rows   Runs   `json:"rows"`
	// Subsystem names the part of the system that writes the rows, for reports.
	Subsystem string `json:"subsystem,omitempty"`
}

// FullName returns owner.name.
func (f *Field) FullName() string { return f.Owner + "." + f.Name }

// Saved reports whether a capture and a checkpoint hold the field.
func (f *Field) Saved() bool { return f.Class != Derived }

// Framed reports whether a trace with the detail "frames" stores the field at every tick. That is
// true of every saved field except a system's own tables, unless they are marked [Field.EveryFrame].
func (f *Field) Framed() bool {
	return f.Saved() && (f.Extent != Table || f.World != "" || f.EveryFrame)
}

// ClaimedBy returns the system that has claimed a row, or "".
func (f *Field) ClaimedBy(row scene.Row) string {
	for _, c := range f.Claims {
		if c.Rows.Contains(row) {
			return c.System
		}
	}
	return ""
}

// Index returns the index of a field in Fields, and whether it exists.
func (s *Schema) Index(owner, name string) (int, bool) {
	return slices.BinarySearchFunc(s.Fields, Field{Owner: owner, Name: name}, CompareFields)
}

// CompareFields orders fields by owner and then name, as in [Schema.Fields].
func CompareFields(a, b Field) int {
	return cmp.Or(cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Name, b.Name))
}

// Mark identifies what one of a tick's marks covers. A mark is a 2-byte hash of one field, or of
// one system's rows of it. Comparing marks shows where two runs diverged.
type Mark struct {
	Field    int    // index in Fields
	Claimant string // the system whose rows it covers, or "" for the whole field
}

// Marks lists the marks of a tick. Each hashed field has one. If several systems claim rows of the
// field, one mark for each of those systems follows it.
func (s *Schema) Marks() []Mark {
	var marks []Mark
	for i := range s.Fields {
		f := &s.Fields[i]
		if f.Class != Hashed {
			continue
		}
		marks = append(marks, Mark{Field: i})
		if len(f.Claims) > 1 {
			for _, c := range f.Claims {
				marks = append(marks, Mark{Field: i, Claimant: c.System})
			}
		}
	}
	return marks
}
