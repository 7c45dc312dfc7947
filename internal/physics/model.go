package physics

import (
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/runtime"
)

// model is the data that the stages of every version work on. A stage is given
// the parts that it needs, and never the whole. Each part depends only on those above it.
type model struct {
	bodies   *bodySet
	active   *activeSet  // the bodies that move in this tick
	trees    *aabbTrees  // where the colliders are
	contacts *contactSet // what touched in the last tick
	joints   *jointSet
	sleepers *sleeperSet // the sleeping islands, and how to wake them

	solver  *solver.Solver // its arrays carry this tick's bodies and manifolds from stage to stage
	testers *testerPool    // scratch memory for collision tests
}

// loadModel builds a scene's model and declares its fields. It returns nil if the bodies have errors, which the loader then holds.
func (v version) loadModel(l *runtime.Loader) *model {
	settings := loadParams(l, v.bodyPorts)
	bodies := loadBodies(l, v.bodyPorts.rows(l), settings, v.levelsPerProduct)
	if bodies == nil {
		return nil
	}
	m := &model{
		bodies:   bodies,
		active:   newActiveSet(bodies),
		trees:    newAABBTrees(bodies, plainOnly(l)),
		contacts: newContactSet(l),
		joints:   loadJoints(l, v.jointPort, bodies),
		solver:   solver.New(bodies.dt, l.Bundle().Substeps, plainOnly(l)),
		testers:  new(testerPool),
	}
	m.solver.SetSpring(settings.contactSpring(l, bodies.dt/float64(l.Bundle().Substeps)))
	m.sleepers = newSleeperSet(bodies, m.active, m.trees, m.contacts)
	return m
}

// isAtRest reports whether a step has nothing to simulate: no body is awake or
// was changed, and no contact is left to end.
func (m *model) isAtRest() bool {
	return len(m.active.awake) == 0 && len(m.active.changed) == 0 && m.contacts.awake.Len() == 0
}

// reconstruct brings the model in line with the fields. It keeps what a restore has not changed, so
// that a rollback of a few ticks costs little for the bodies that were at rest.
func (m *model) reconstruct(t *runtime.Tick) {
	bodies := m.bodies
	bodies.readPartPoses()
	for i := range bodies.all {
		b := &bodies.all[i]
		wasPresent := b.present
		bodies.readPresence(b)
		pose := bodies.settled.All()[b.row]
		if bodies.isAwake(b) {
			pose = poseOf(t.View, b.row)
		}
		if !m.trees.built || b.present != wasPresent || !bodies.restsAt(b, &pose) {
			m.trees.placeAtRest(b, &pose)
		}
	}
	m.active.reconstruct()
	m.trees.reconstruct()
	m.contacts.revision++
	m.sleepers.reconstruct()
}
