package physics

import "github.com/lsd/lsd/pkg/runtime"

// world is the physics of one runtime world: a model, and the stages that advance it.
type world struct {
	model *model

	changes       changeStage
	joints        jointStage
	predictor     predictStage
	broadPhase    broadPhaseStage
	narrowPhase   narrowPhaseStage
	solver        solverStage
	contactStore  contactStoreStage
	contactEvents contactEventStage
	correction    correctionStage
	integrator    integrateStage
	sensors       sensorStage
	sleep         sleepStage
}

// step advances the bodies by one tick.
func (w *world) step(t *runtime.Tick) error {
	w.changes.apply(t) // what others have moved, teleported, enabled or disabled
	w.joints.begin(t)  // reads the motors' targets, and wakes the bodies that they must move
	w.model.sleepers.commitWakes(t)

	if !w.model.isAtRest() {
		pairs, manifolds := w.findContacts(t)

		joints := w.joints.prepare(t)
		w.solver.solve(t, manifolds, joints) // all substeps
		w.joints.finish(t)

		touches := w.contactStore.store(t, manifolds) // to warm start the next tick
		w.contactEvents.emit(t, manifolds, touches)
		w.sleep.resetTimers(t, touches.ended)

		w.correction.correct(t, manifolds)
		w.integrator.integrate(t, manifolds) // writes poses and velocities
		w.sensors.update(t, pairs)

		anyFellAsleep := w.sleep.update(t, manifolds, joints.groups)
		if anyFellAsleep {
			w.joints.zeroSleepingSpeeds(t)
		}
	}

	w.model.bodies.writeLinkMotions(t)
	w.changes.ignoreOwnWrites(t)
	t.Count(len(w.model.active.awake))
	return nil
}

// findContacts runs collision detection. A contact with a sleeping body wakes its
// island, whose own contacts are then missing, so it repeats until nothing wakes.
func (w *world) findContacts(t *runtime.Tick) (*pairSet, *manifoldSet) {
	for {
		w.predictor.predict(t)
		pairs := w.broadPhase.findPairs(t)
		manifolds := w.narrowPhase.collide(t, pairs)
		if len(manifolds.touchedSleepers) == 0 {
			return pairs, manifolds
		}
		w.model.sleepers.wakeNow(t, manifolds.touchedSleepers)
	}
}

// start records where everything is at tick 0, so that the first step can tell what has moved.
func (w *world) start(t *runtime.Tick) error {
	w.model.bodies.start(t)
	w.changes.start(t)
	return nil
}

// reconstruct rebuilds everything that is derived from the fields, as after a restore.
func (w *world) reconstruct(t *runtime.Tick) error {
	w.model.reconstruct(t)
	w.changes.reconstruct()
	return nil
}
