package physics

import "github.com/lsd/lsd/pkg/runtime"

// These interfaces are the places where one behaviour version can differ from
// another. They are in the order of [world.step]. Each is called once or a few
// times in a step, and never for each body or pair, so that the inner loops stay
// free of indirect calls. A result is valid until its stage is called again.

// changeStage applies what other systems and commands have done to the bodies' rows.
type changeStage interface {
	// start records what later changes are compared with, at tick 0.
	start(t *runtime.Tick)
	// reconstruct forgets whatever the stage knew before a restore.
	reconstruct()
	// apply moves and wakes the affected bodies, and lists them in the [activeSet].
	apply(t *runtime.Tick)
	// ignoreOwnWrites keeps the next apply from examining the rows that this step wrote.
	ignoreOwnWrites(t *runtime.Tick)
}

// jointStage solves the joints, inside the contact solver's substeps.
type jointStage interface {
	// begin finds which joints are on in this tick, and wakes the bodies that they must move.
	begin(t *runtime.Tick)
	// prepare sets up the constraints of the joints whose bodies are awake.
	prepare(t *runtime.Tick) awakeJoints
	// finish stores the readings and impulses of those joints, once they are solved.
	finish(t *runtime.Tick)
	// zeroSleepingSpeeds zeroes the speed of the joints whose bodies have just fallen asleep.
	zeroSleepingSpeeds(t *runtime.Tick)
}

// predictStage copies the moving bodies into the solver, and fits their AABBs around their motion in this tick.
type predictStage interface {
	predict(t *runtime.Tick)
}

// broadPhaseStage finds the pairs of colliders whose AABBs overlap, and that are allowed to collide.
type broadPhaseStage interface {
	findPairs(t *runtime.Tick) *pairSet
}

// narrowPhaseStage computes the pairs' contact manifolds, and writes them into the solver, warm started.
type narrowPhaseStage interface {
	collide(t *runtime.Tick, pairs *pairSet) *manifoldSet
}

// solverStage takes the solver's bodies through all substeps of the tick. See [solver.Solver.Solve].
type solverStage interface {
	solve(t *runtime.Tick, manifolds *manifoldSet, joints awakeJoints)
}

// contactStoreStage saves the solved contacts in the [contactSet], and reports
// which pairs began or ceased to touch. It also sets [solver.Edge.Pushed], which later stages read.
type contactStoreStage interface {
	store(t *runtime.Tick, manifolds *manifoldSet) touchChanges
}

// contactEventStage emits the events contact_begin and contact_end, and whatever else is reported of contacts.
type contactEventStage interface {
	emit(t *runtime.Tick, manifolds *manifoldSet, changes touchChanges)
}

// correctionStage mends the solver's results, where they would add energy or take a body through another.
type correctionStage interface {
	correct(t *runtime.Tick, manifolds *manifoldSet)
}

// integrateStage writes the awake bodies' new poses and velocities, and advances their sleep timers.
type integrateStage interface {
	integrate(t *runtime.Tick, manifolds *manifoldSet)
}

// sensorStage stores what is inside each sensor, and emits the events sensor_begin and sensor_end.
type sensorStage interface {
	update(t *runtime.Tick, pairs *pairSet)
}

// sleepStage decides which islands fall asleep.
type sleepStage interface {
	// resetTimers restarts the sleep timers of the bodies whose contacts have just ended.
	resetTimers(t *runtime.Tick, ended []rowPair)
	// update puts islands to sleep, and reports whether there were any.
	update(t *runtime.Tick, manifolds *manifoldSet, joints []jointGroup) bool
}
