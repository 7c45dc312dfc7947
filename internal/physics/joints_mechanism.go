package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
)

// mechanism is a direct group of joints as a [solver.Mechanism].
type mechanism struct {
	owner   *jointSolver
	group   *groupState
	dynamic []int32 // the solver's indices of its dynamic bodies, in this tick

	keepsSubstepOpen bool // its next Relax does not end the substep
}

// Mechanisms implements [solver.Joints].
func (j *jointSolver) Mechanisms() []solver.Mechanism {
	j.mechanisms = j.mechanisms[:0]
	for _, g := range j.direct {
		if !g.joints.HasReactions() {
			continue
		}
		m := &g.mechanism
		m.owner, m.group, m.dynamic = j, g, m.dynamic[:0]
		for k, at := range g.solverIndices {
			if g.bodies[k].InvMass > 0 {
				m.dynamic = append(m.dynamic, at)
			}
		}
		j.mechanisms = append(j.mechanisms, m)
	}
	return j.mechanisms
}

func (m *mechanism) Bodies() []int32 { return m.dynamic }

func (m *mechanism) BeginReactions() (length int, whole bool) {
	return m.group.joints.BeginReactions(m.group.bodies)
}

func (m *mechanism) Reaction(body int32, linear, angular geom.Vec3, out []float64) {
	local := slices.Index(m.group.solverIndices, body)
	m.group.joints.Reaction(m.group.bodies, local, linear, angular, out)
}

func (m *mechanism) SolveOnActiveSet() (share float64, solved bool) {
	m.owner.readVelocities(m.group)
	share, solved = m.group.joints.SolveOnActiveSet(m.group.bodies)
	m.owner.writeVelocities(m.group)
	return share, solved
}

func (m *mechanism) SolveAgain() {
	m.owner.readVelocities(m.group)
	m.group.joints.SolveAgain(m.group.bodies)
	m.owner.writeVelocities(m.group)
}

func (m *mechanism) KeepSubstepOpen() { m.keepsSubstepOpen = true }

func (m *mechanism) EndSubstep() (broke bool) {
	m.keepsSubstepOpen = false
	broke = m.group.joints.EndSubstep(m.group.bodies)
	m.owner.writeVelocities(m.group)
	return broke
}
