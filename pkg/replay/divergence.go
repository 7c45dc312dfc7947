package replay

import (
	"encoding/json"

	"github.com/lsd/lsd/pkg/state"
)

// MaxListed is how many differences, and how many changes of each kind, a report lists.
const MaxListed = 20

// Cause says why two runs diverge.
type Cause string

// The causes of a divergence.
const (
	SceneChanged     Cause = "scene_changed"
	InputsChanged    Cause = "inputs_changed"
	VersionChanged   Cause = "version_changed"
	NotRepeatable    Cause = "not_repeatable"    // two runs of today's program differ
	UnsavedState     Cause = "unsaved_state"     // a restored world differs from one played from the start
	DifferedEarlier  Cause = "differed_earlier"  // two traces differ at the first tick that both hold, which is not 0
	BehaviourChanged Cause = "behaviour_changed" // the same scene, inputs and versions now give a different state
	// LogChanged is the cause whenever [Diff] is given an imported log, since a log cannot be played to find another.
	LogChanged Cause = "log_changed"
)

// ValuesSource says where the recorded side of a divergence's values comes from.
type ValuesSource string

// The sources of values.
const (
	FromReplay     ValuesSource = "replay"     // this program can still play the recorded run
	FromFrames     ValuesSource = "frames"     // the trace stores every tick
	FromParity     ValuesSource = "parity"     // worked out from the trace's parity, where a single row differs
	FromAgainst    ValuesSource = "against"    // an older build played the recorded run
	FromCheckpoint ValuesSource = "checkpoint" // a checkpoint, which may be of a later tick
)

// Divergence is the first tick at which a run differs from a trace, and the reason. In all its
// parts, Expected is the trace's value and Actual is the run's.
type Divergence struct {
	Tick  int64 `json:"tick"`
	Cause Cause `json:"cause"`
	// Systems names the systems that write the differing state, in run order. A subsystem is named
	// as in "sim/combat". Fields names the fields that differ. A keyed table is followed by those of
	// its columns that differ.
	Systems []string `json:"systems"`
	Fields  []string `json:"fields"`
	// Writers are the systems that changed the differing values in the diverging step, in run order. A
	// write through another system's capability counts as the caller's.
	Writers []string `json:"writers"`

	// ValuesTick is the tick that Differences were taken at. It is Tick if the state of both runs is
	// available there, and otherwise the next checkpoint. It is nil if there is no such tick.
	ValuesTick  *int64       `json:"values_tick"`
	Differing   int          `json:"differing"` // how many values differ
	Differences []Difference `json:"differences"`
	ValuesFrom  ValuesSource `json:"values_from,omitempty"`
	// SeveralRows lists the fields in which more than one row differs at Tick, so that parity cannot name them.
	SeveralRows []string `json:"several_rows,omitempty"`
	// AgainstError says why [Options.Against] gave no values.
	AgainstError string `json:"against_error,omitempty"`

	Changes
	// Inputs holds the trace's last few inputs before Tick.
	Inputs []TimedInput `json:"inputs_before"`
	// Unmet is a recorded failure that no longer occurs. It is set only if the state itself agrees.
	Unmet *state.Failure `json:"unmet_failure,omitempty"`
	// Closing is set if the state agrees, and a program ends the run at another tick.
	Closing *Closing `json:"closing,omitempty"`
	// CodeChange is set if the cause hides a change of code: from a later tick on, even the recorded scene,
	// inputs and versions no longer replay.
	CodeChange *CodeChange `json:"also_behaviour_changed,omitempty"`
	// InProgram says that the first of Systems is a program, or a subsystem of one.
	InProgram bool `json:"-"`
}

// CodeChange says where a run stops matching its trace though it is given all that was recorded.
type CodeChange struct {
	Tick    int64    `json:"tick"`
	Systems []string `json:"systems"` // whose state differs there, in run order
}

func newDivergence(tick int64) *Divergence {
	return &Divergence{Tick: tick, Systems: []string{}, Fields: []string{}, Writers: []string{}, Differences: []Difference{}, Inputs: []TimedInput{}}
}

// lengthDivergence returns the divergence of two runs that agree until the shorter one ends.
func lengthDivergence(expected, actual int64, changes Changes) *Divergence {
	d := newDivergence(min(expected, actual) + 1)
	d.Cause, d.Changes = SceneChanged, changes
	d.Scene = append([]SceneChange{{Column: "ticks", Expected: toJSON(expected), Actual: toJSON(actual)}}, d.Scene...)
	d.SceneChanged++
	return d
}

// Difference is one value that differs. Expected or Actual is nil if that run does not have the
// value.
type Difference struct {
	// Member and OID name the object that the value belongs to. For an entity of an attached world
	// they are the world's name and "#index". For a row of a system's table they are the system and
	// "#row", or a joint's name. For a row of a keyed table they are the table and "#key", and Field
	// is the column. If only one run has that row, it is listed once, under its key column. For any
	// other value, Member is the system and OID is empty.
	Member   string       `json:"member"`
	OID      string       `json:"oid"`
	Field    string       `json:"field"`
	System   string       `json:"system"`
	Expected *state.Value `json:"expected"`
	Actual   *state.Value `json:"actual"`
	// Delta is the largest difference between any two components, in Unit. ULPs is the largest
	// difference in units in the last place of a float. Both are 0 if Expected or Actual is nil.
	Delta float64 `json:"delta"`
	Unit  string  `json:"unit,omitempty"`
	ULPs  uint64  `json:"ulps"`
	// Element is the index of a row of a large array, as in "[12]". OID has the same number.
	Element string `json:"element,omitempty"`
}

// Changes lists the differences in what two runs were given: their scenes, inputs and versions.
type Changes struct {
	Scene        []SceneChange   `json:"scene_changes,omitempty"`
	SceneChanged int             `json:"scene_changes_total,omitempty"` // the total, including those that Scene leaves out
	Input        []InputChange   `json:"input_changes,omitempty"`
	Version      []VersionChange `json:"version_changes,omitempty"`
}

// SceneChange is one setting, parameter, cell or file that differs. If a whole member, row or file
// exists in only one scene, the other scene's value is null.
type SceneChange struct {
	Member   string          `json:"member,omitempty"`
	Port     string          `json:"port,omitempty"`
	OID      string          `json:"oid,omitempty"`
	Row      int             `json:"row,omitempty"` // which of the object's rows, from 1; 0 if no object has several
	Column   string          `json:"column"`
	Expected json.RawMessage `json:"expected"`
	Actual   json.RawMessage `json:"actual"`
}

// InputChange is a tick at which an action takes different values, or at which the commands differ.
type InputChange struct {
	Tick     int64           `json:"tick"`
	Seat     *int            `json:"seat,omitempty"` // nil for commands
	Action   string          `json:"action,omitempty"`
	Expected json.RawMessage `json:"expected"`
	Actual   json.RawMessage `json:"actual"`
}

// VersionChange is a system whose version differs between the two runs.
type VersionChange struct {
	System   string `json:"system"`
	Expected int    `json:"expected"`
	Actual   int    `json:"actual"`
}

// TimedInput is the input of the step that starts at Tick.
type TimedInput struct {
	Tick int64 `json:"tick"`
	state.Input
}
