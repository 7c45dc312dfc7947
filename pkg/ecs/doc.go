// Package ecs is a deterministic entity-component system with a scheduler.
//
// Three rules hold throughout:
//
//   - All the state of a [World] is plain data in the columns that
//     [World.Columns] lists, so it can be hashed, copied and restored without
//     knowing its types. The same calls always give the same bytes.
//   - A component is one [Column] with a row for each entity slot. A row whose
//     entity lacks the component is zero.
//   - While a system runs or a query is iterated, creating and destroying
//     entities and adding and removing components is deferred: no slice moves
//     and no query changes under the code that uses it.
//
// A world and its schedulers belong to one goroutine at a time. The slices that
// they hand out may be shared among workers.
package ecs
