package replay

import (
	"encoding/json"

	"github.com/lsd/lsd/pkg/state"
)

// MaxListed is how many differences, and how many changes of each kind, a report lists.
const MaxListed = 20

// Cause says why two runs part.
type Cause string

// The causes of a divergence.
const (
	SceneChanged     Cause = "scene_changed"
	InputsChanged    Cause = "inputs_changed"
	VersionChanged   Cause = "version_changed"
	NotRepeatable    Cause = "not_repeatable"    // two runs of today's program differ
	UnsavedState     Cause = "unsaved_state"     // a restored world differs from one played from the start
	BehaviourChanged Cause = "behaviour_changed" // the same scene, inputs and versions now give other bits
)

// Divergence is the first tick at which a run differs from a trace, and why.
// Expected is always the trace's side.
type Divergence struct {
	Tick  int64 `json:"tick"`
	Cause Cause `json:"cause"`
	// Systems are those that write what differs, in run order, and Fields what differs.
	Systems []string `json:"systems"`
	Fields  []string `json:"fields"`

	// ValuesTick is the tick that the differences are from: Tick where both sides
	// can be had there, or else the next checkpoint. It is nil where there is neither.
	ValuesTick  *int64       `json:"values_tick"`
	Differing   int          `json:"differing"` // how many values differ
	Differences []Difference `json:"differences"`

	Changes
	// Inputs are the last ones that the trace has before Tick.
	Inputs []TimedInput `json:"inputs_before"`
	// Unmet is set where the state agrees, and what differs is that this
	// recorded failure no longer occurs.
	Unmet *state.Failure `json:"unmet_failure,omitempty"`
}

func newDivergence(tick int64) *Divergence {
	return &Divergence{Tick: tick, Systems: []string{}, Fields: []string{}, Differences: []Difference{}, Inputs: []TimedInput{}}
}

// lengthDivergence is that of two runs which agree as far as the shorter goes.
func lengthDivergence(expected, actual int64, changes Changes) *Divergence {
	d := newDivergence(min(expected, actual) + 1)
	d.Cause, d.Changes = SceneChanged, changes
	d.Scene = append([]SceneChange{{Column: "ticks", Expected: toJSON(expected), Actual: toJSON(actual)}}, d.Scene...)
	d.SceneChanged++
	return d
}

// Difference is one value that differs. A side that lacks it is nil.
type Difference struct {
	// Member and OID name an object. An attached world's entity has that world and
	// "#index", a row of a table its system and "#row", and any other value its system alone.
	Member   string       `json:"member"`
	OID      string       `json:"oid"`
	Field    string       `json:"field"`
	System   string       `json:"system"`
	Expected *state.Value `json:"expected"`
	Actual   *state.Value `json:"actual"`
	// Delta is the largest difference of any part, in Unit, and ULPs that in units
	// in the last place of a float. Both are 0 where a side is missing.
	Delta float64 `json:"delta"`
	Unit  string  `json:"unit,omitempty"`
	ULPs  uint64  `json:"ulps"`
}

// Changes is how what two runs were given differs.
type Changes struct {
	Scene        []SceneChange   `json:"scene_changes,omitempty"`
	SceneChanged int             `json:"scene_changes_total,omitempty"` // how many there are, listed or not
	Input        []InputChange   `json:"input_changes,omitempty"`
	Version      []VersionChange `json:"version_changes,omitempty"`
}

// SceneChange is one setting, parameter, cell or file that differs. Where a
// whole member, row or file is on one side only, the other side is null.
type SceneChange struct {
	Member   string          `json:"member,omitempty"`
	Port     string          `json:"port,omitempty"`
	OID      string          `json:"oid,omitempty"`
	Row      int             `json:"row,omitempty"` // from 1, among the port's rows about that object, where there are several
	Column   string          `json:"column"`
	Expected json.RawMessage `json:"expected"`
	Actual   json.RawMessage `json:"actual"`
}

// InputChange is an action that takes other values in one tick, or a tick with other commands.
type InputChange struct {
	Tick     int64           `json:"tick"`
	Seat     *int            `json:"seat,omitempty"` // nil for commands
	Action   string          `json:"action,omitempty"`
	Expected json.RawMessage `json:"expected"`
	Actual   json.RawMessage `json:"actual"`
}

// VersionChange is a system that plays at another version.
type VersionChange struct {
	System   string `json:"system"`
	Expected int    `json:"expected"`
	Actual   int    `json:"actual"`
}

// TimedInput is the input of the step from a tick.
type TimedInput struct {
	Tick int64 `json:"tick"`
	state.Input
}
