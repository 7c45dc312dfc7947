// Package collide is collision geometry: shapes, their masses, contact
// manifolds and rays. Lengths are in metres.
//
// It keeps no state. A result depends only on the arguments of the call, never
// on what a Scratch held, and has the same bits on every platform. Queries do
// not allocate, and any number of goroutines may share a Shape.
//
// Every query first subtracts one position from the other and works near the
// origin, so it is as accurate 100 km out as the poses it is given.
//
// Spheres, planes and pairs of boxes have routines of their own. Any other
// pair takes two steps: find the axis of greatest separation (axis.go), then
// clip the two features that face each other along it (patch.go).
package collide
