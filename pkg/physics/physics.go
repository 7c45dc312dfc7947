// Package physics is the interface between the built-in physics system and other
// systems. It declares the capabilities and events that physics offers, and [Jumps],
// which other systems may offer to physics. It has only types and names.
//
// Look a capability up in [runtime.Loader.Prepare]. A scene with no physics
// member offers none:
//
//	l.Prepare(func() error {
//		rays, ok = runtime.Capability[physics.Ray](l, physics.RayName)
//		return nil
//	})
//
// Listen to an event by its name and the type of its data:
//
//	hits := runtime.Listen[physics.Contact](l, physics.System, physics.ContactBegin)
//
// Vectors are in the world's axes. Physics steps at rank 100 of [runtime.Step],
// so a call made in [runtime.Before] takes effect in the same tick.
package physics

// System is the name of the physics system, which owns its fields and events.
const System = "physics"
