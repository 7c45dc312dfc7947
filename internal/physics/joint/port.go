package joint

import (
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

const portName = "joints"

// Port is the joints port of one behaviour version of physics, with what that version does with its rows.
type Port struct {
	scene.Port
	rows         func(*scene.Member) ([]Row, error)
	check        func(*Row, rowErrorf) *fault.Error
	chooseSolver func(*Group)
	hasExtras    bool // it declares the fields of extras.go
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
	return Port{Port: table, rows: rows, check: (*Row).checkV1, chooseSolver: (*Group).useDirectSolver}
}

// PortV2 has the columns of [Row], and solves nets and ragdolls iteratively.
func PortV2() Port {
	table := scene.Table[Row](portName)
	return Port{Port: table, rows: table.Rows, check: (*Row).check, chooseSolver: (*Group).chooseSolver, hasExtras: true}
}
