// Package physics is the system that moves rigid bodies under gravity, contacts and joints.
//
// Start at [world.step], in step.go, which shows a whole tick. It runs a list of
// stages, and versions.go says which stages each behaviour version uses. The
// files are named after what they do:
//
//	ports           the columns of the bodies table, and the parameters
//	load_*          turns table rows into bodies, colliders, shapes and masses
//	bodies*         the bodies and colliders, their hierarchy, and the lists of those that move
//	changes*        applies what others did since the last step: moves, teleports, enabling
//	predict         predicts each awake body's motion, and sweeps its AABBs along it
//	broadphase_*    finds the pairs of colliders whose AABBs overlap
//	narrowphase*    turns those pairs into contact manifolds, speculative ones included
//	solve*          runs the solver, and finds fast bodies' contacts again in each substep
//	joints*         runs the joints inside the solver's substeps
//	contacts*       keeps the contacts from tick to tick, for warm starting
//	restitution     keeps version 1's bounces from adding energy
//	integrate*      writes the new poses and velocities, and prevents tunnelling
//	events_*        emits the contact and sensor events
//	sleep*          puts islands to sleep, and wakes them
//	spawn           clears what a prefab's copy has left from its last life
//	query_*         answers ray casts, shape casts, and questions about what overlaps or touches
//	control_*       lets other systems apply impulses, set velocities, steer and walk
//
// The contact solver is package solver, and the joints are package joint. The geometry of shapes is
// package collide, and that of walking is package character.
//
// A stage owns its own state. Its constructor is given the parts of the [model]
// that it needs, and the step passes it the results of earlier stages. No stage
// refers to another stage, or to the world.
//
// Everything that affects a later tick is in a declared field. All other memory
// is derived from those fields, and is rebuilt after a restore. A tick costs time
// for the bodies that are awake or were changed, and a little for every joint.
package physics

import (
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// System returns behaviour version 1.
func System() runtime.System { return version1().system() }

// SystemV2 returns behaviour version 2.
func SystemV2() runtime.System { return version2().system() }

// system returns the system that plays this version.
func (v version) system() runtime.System {
	return runtime.System{
		Name: api.System, Version: v.number, Rank: 100, Params: v.bodyPorts.params,
		Ports:       append([]scene.Port{v.bodyPorts.table, v.jointPort.Port}, v.bodyPorts.others...),
		Description: "moves rigid bodies under gravity, contacts and joints",
		Load: func(l *runtime.Loader) error {
			m := v.loadModel(l)
			if m == nil {
				return nil // the loader has the errors
			}
			w := v.newWorld(l, m)
			l.OnLast(runtime.Start, w.start)
			l.On(runtime.Reconstruct, w.reconstruct)
			l.On(runtime.Step, w.step)
			return nil
		},
	}
}
