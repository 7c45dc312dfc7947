package joint

import (
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

const portName = "joints"

// Port is the joints port of one behaviour version of physics, with what that version does with its rows.
type Port struct {
	scene.Port
	rows             func(*scene.Member) ([]Row, error)
	check            func(*Row, rowErrorf) *fault.Error
	chooseSolver     func(*Group)
	declareExtension func(*Set, *runtime.Loader) extension

	// pollsJoints makes [Group.Begin] ask in every tick which joints are active, and not only after a change.
	pollsJoints bool
}

// PortV1 has the columns of [RowV1], and solves every group directly.
func PortV1() Port {
	table := scene.Table[RowV1](portName)
	rows := func(m *scene.Member) ([]Row, error) {
		old, err := table.Rows(m)
		rows := make([]Row, len(old))
		for i := range old {
			rows[i] = Row{RowV1: old[i], Enabled: true}
		}
		return rows, err
	}
	return Port{
		Port: table, rows: rows, check: (*Row).checkV1, chooseSolver: (*Group).useDirectSolver, pollsJoints: true,
		declareExtension: func(*Set, *runtime.Loader) extension { return noExtension{} },
	}
}

// PortV2 has the columns of [Row] and the fields of extras.go, and solves nets and ragdolls iteratively.
func PortV2() Port {
	table := scene.Table[Row](portName)
	return Port{Port: table, rows: table.Rows, check: (*Row).check, chooseSolver: (*Group).chooseSolver, declareExtension: (*Set).declareExtras}
}

// extension is what a version keeps of its joints besides their readings and their warm starts.
type extension interface {
	isEnabled(j *joint) bool
	// release clears what a joint that has become inactive no longer has.
	release(t *runtime.Tick, j *joint)
	// reset makes a joint as it was authored.
	reset(t *runtime.Tick, j *joint)
}

// noExtension keeps nothing, so its joints are always enabled.
type noExtension struct{}

func (noExtension) isEnabled(*joint) bool         { return true }
func (noExtension) release(*runtime.Tick, *joint) {}
func (noExtension) reset(*runtime.Tick, *joint)   {}
