// Package runtime plays a scene on a fixed time step.
//
// All simulation state is declared. At load, a [System] declares its fields, the rows that it
// claims for writing, and what it does in each phase. The runtime then hashes, captures, restores
// and publishes those fields in the same way for every system. With any number of workers, it
// guarantees that:
//
//   - the same bundle and the same inputs give the same hashes;
//   - a world restored from a capture continues exactly as the original did;
//   - a tick in steady state allocates nothing.
//
// These hold as long as a system keeps all mutable state in its declared fields, and does not keep
// a writable slice after the call in which it got it.
//
// A [World] may be used by one goroutine at a time. Other goroutines reach it through
// [World.Schedule] and a [Publication].
package runtime
