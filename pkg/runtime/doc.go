// Package runtime plays a scene on a fixed step.
//
// All simulation state is declared. A [System] says at load which fields it
// has, which rows it claims and what it does in each phase; the runtime alone
// hashes, captures, restores and publishes those fields, for every system
// alike. Three things follow, whatever the number of workers:
//
//   - the same bundle and the same inputs give the same hashes;
//   - a world restored from a capture goes on as the captured one did;
//   - a steady tick allocates nothing.
//
// They hold as long as a system keeps nothing that changes outside its declared
// fields, and keeps no writable slice past the call that gave it.
//
// A [World] belongs to one goroutine at a time. [World.Schedule] and a
// [Publication] are for the others.
package runtime
