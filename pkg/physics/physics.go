// Package physics names what the built-in physics system offers other systems,
// its capabilities and events, and what it asks of them. It has types and names only.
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
// so what is asked of it in [runtime.Before] acts in the same tick.
package physics

// System is the name of the physics system, which owns its fields and events.
const System = "physics"
