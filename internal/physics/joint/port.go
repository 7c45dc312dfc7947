package joint

import "github.com/lsd/lsd/pkg/scene"

// Port is the joints port of one behaviour version of physics, with what that version does with its rows.
type Port struct {
	scene.Port
	rows         func(*scene.Member) ([]Row, error)
	chooseSolver func(*Group)
}

// PortV1 solves every group directly.
func PortV1() Port {
	table := scene.Table[Row]("joints")
	return Port{Port: table, rows: table.Rows, chooseSolver: (*Group).useDirectSolver}
}

// PortV2 solves nets and ragdolls iteratively.
func PortV2() Port {
	table := scene.Table[Row]("joints")
	return Port{Port: table, rows: table.Rows, chooseSolver: (*Group).chooseSolver}
}
