package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/runtime"
)

// version is a behaviour version: the choice of a constructor for each stage.
// This file is the only place that tells one version from another.
//
// A released version must keep its bits. To change how a stage behaves, write a
// new type for its interface in stages.go, and choose it in the newest version.
// A constructor declares its stage's own fields, so only that version has them.
type version struct {
	number int

	bodyPorts bodyPorts

	jointPort joint.Port // the columns of a joint, and which solver a group of joints gets

	levelsPerProduct int // see [hierarchy.partPose]

	changes       constructor[changeStage]
	joints        constructor[jointStage]
	predictor     constructor[predictStage]
	broadPhase    constructor[broadPhaseStage]
	narrowPhase   constructor[narrowPhaseStage]
	solver        constructor[solverStage]
	contactStore  constructor[contactStoreStage]
	contactEvents constructor[contactEventStage]
	correction    constructor[correctionStage]
	integrator    constructor[integrateStage]
	sensors       constructor[sensorStage]
	sleep         constructor[sleepStage]

	sweep         sweeper // is used by every stage that places a collider
	simdCollision bool    // whether collision tests use SIMD code where they can

	// These offer capabilities and commands, which others use outside the step.
	queries, controls func(*runtime.Loader, *model)
	commands          func(*runtime.Loader, *model)
}

// constructor makes a stage, and gives it the parts of the model that it needs.
type constructor[Stage any] func(*runtime.Loader, *model) Stage

func version1() version {
	return version{
		number:    1,
		bodyPorts: bodyPortsV1(),
		sweep:     sweepWithBody,

		jointPort: joint.PortV1(),
		commands:  func(*runtime.Loader, *model) {},

		levelsPerProduct: math.MaxInt,

		changes: func(l *runtime.Loader, m *model) changeStage {
			return newChangeTracker(l, m.bodies, m.active, m.trees, m.sleepers, m.testers)
		},
		joints: func(l *runtime.Loader, m *model) jointStage {
			return newJointSolver(l, m.bodies, m.joints, m.sleepers, m.solver, (*joint.Group).AppendBodies, func(*groupState, float64) {})
		},
		predictor: func(_ *runtime.Loader, m *model) predictStage {
			return newPredictor(m.bodies, m.active, m.joints, m.trees, m.solver, tumbleFirst{m.bodies})
		},
		broadPhase: func(_ *runtime.Loader, m *model) broadPhaseStage {
			return newPairFinder(m.bodies, m.active, m.trees, m.joints)
		},
		narrowPhase: func(_ *runtime.Loader, m *model) narrowPhaseStage {
			return newPlainNarrowPhase(m.bodies, m.contacts, m.solver, m.testers)
		},
		solver: func(_ *runtime.Loader, m *model) solverStage {
			return plainSolver{m.solver}
		},
		contactStore: func(_ *runtime.Loader, m *model) contactStoreStage {
			return newContactStore(m.contacts, m.solver)
		},
		contactEvents: func(l *runtime.Loader, m *model) contactEventStage {
			return newContactEvents(l, m.bodies, m.contacts, m.solver)
		},
		correction: func(_ *runtime.Loader, m *model) correctionStage {
			return newRestitutionLimiter(m.bodies, m.active, m.joints, m.solver)
		},
		integrator: func(_ *runtime.Loader, m *model) integrateStage {
			return newIntegrator(m.bodies, m.active, m.joints, m.solver, tunnellingGuard{m.bodies, m.trees, m.joints}, tumbleFirst{m.bodies})
		},
		sensors: func(l *runtime.Loader, m *model) sensorStage {
			return newSensorTracker(l, m.bodies, m.contacts, m.testers, (*sensorTracker).centroidPassed)
		},
		sleep: func(_ *runtime.Loader, m *model) sleepStage {
			return newIslandSleeper(m.bodies, m.active, m.sleepers, m.solver)
		},
		queries: func(l *runtime.Loader, m *model) {
			offerTouches(l, m.bodies, m.contacts, m.joints)
			offerRays(l, newQueryTree(l, m.bodies, poseOf))
		},
		controls: func(l *runtime.Loader, m *model) { offerControls(l, m, false) },
	}
}

// offerControls offers what moves bodies. followsArcs is for [driveControl].
func offerControls(l *runtime.Loader, m *model, followsArcs bool) *driveControl {
	drive := offerDrive(l, m.bodies, m.contacts, m.joints, m.sleepers, followsArcs)
	offerImpulses(l, m.bodies, m.sleepers)
	offerVelocities(l, m.bodies, m.sleepers)
	return drive
}

// version2 is version 1 with some stages replaced.
func version2() version {
	v := version1()
	v.number = 2
	v.bodyPorts = bodyPortsV2()
	v.levelsPerProduct = 64
	v.sweep, v.simdCollision = sweepAlongOwnPath, true
	v.narrowPhase = func(l *runtime.Loader, m *model) narrowPhaseStage {
		return newSweptNarrowPhase(l, m.bodies, m.contacts, m.joints, m.solver, m.testers)
	}
	v.jointPort = joint.PortV2()
	v.joints = func(l *runtime.Loader, m *model) jointStage {
		return newJointSolver(l, m.bodies, m.joints, m.sleepers, m.solver, (*joint.Group).AppendHeldBodies, conserveMomentum{m.bodies, m.joints}.precessGroup)
	}
	v.predictor = func(_ *runtime.Loader, m *model) predictStage {
		return newPredictor(m.bodies, m.active, m.joints, m.trees, m.solver, conserveMomentum{m.bodies, m.joints})
	}
	v.solver = func(_ *runtime.Loader, m *model) solverStage {
		return newTrackingSolver(m.bodies, m.active, m.contacts, m.joints, m.solver, m.testers, solver.Options{
			ExtendedKernels: true, SplitColumns: true, CarryWarmStart: true, SkipIdleRolling: true, GroupCompounds: true,
		})
	}
	v.correction = func(_ *runtime.Loader, m *model) correctionStage {
		return newMoveClamp(m.bodies, m.active, m.trees, m.joints, m.solver, m.testers)
	}
	v.integrator = func(_ *runtime.Loader, m *model) integrateStage {
		return newIntegrator(m.bodies, m.active, m.joints, m.solver, tunnellingGuard{m.bodies, m.trees, m.joints}, conserveMomentum{m.bodies, m.joints})
	}
	v.queries = func(l *runtime.Loader, m *model) {
		offerTouches(l, m.bodies, m.contacts, m.joints)
		colliders := newQueryTree(l, m.bodies, poseOf)
		offerRays(l, colliders)
		offerShapeQueries(l, colliders)
	}
	v.controls = func(l *runtime.Loader, m *model) { offerWalk(l, offerControls(l, m, true)) }
	v.sensors = func(l *runtime.Loader, m *model) sensorStage {
		return newSensorTracker(l, m.bodies, m.contacts, m.testers, (*sensorTracker).shapePassed)
	}
	v.changes = func(l *runtime.Loader, m *model) changeStage {
		l.OnEnable(m.reenable)
		return newLimbCarrier(l, newChangeTracker(l, m.bodies, m.active, m.trees, m.sleepers, m.testers), m.joints)
	}
	v.contactEvents = func(l *runtime.Loader, m *model) contactEventStage {
		return newContactReadings(l, newContactEvents(l, m.bodies, m.contacts, m.solver), newContactForces(l, m.bodies, m.active, m.contacts, m.solver))
	}
	v.commands = func(l *runtime.Loader, m *model) {
		offerJointCommand(l, m.bodies, m.joints, m.sleepers)
		offerSet(l, newBodySettings(l, m.bodies, m.contacts, m.joints, m.sleepers), m.joints)
	}
	return v
}

// newWorld makes this version's stages for a model.
func (v version) newWorld(l *runtime.Loader, m *model) *world {
	m.bodies.sweep, m.bodies.simd = v.sweep, v.simdCollision && !plainOnly(l)
	m.testers.simd = m.bodies.simd
	w := &world{
		model:         m,
		changes:       v.changes(l, m),
		joints:        v.joints(l, m),
		predictor:     v.predictor(l, m),
		broadPhase:    v.broadPhase(l, m),
		narrowPhase:   v.narrowPhase(l, m),
		solver:        v.solver(l, m),
		contactStore:  v.contactStore(l, m),
		contactEvents: v.contactEvents(l, m),
		correction:    v.correction(l, m),
		integrator:    v.integrator(l, m),
		sensors:       v.sensors(l, m),
		sleep:         v.sleep(l, m),
	}
	v.queries(l, m)
	v.controls(l, m)
	v.commands(l, m)
	l.BeforeSpawn(m.forget)
	l.OnDespawn(m.detachJoints)
	return w
}
