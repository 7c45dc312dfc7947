// Package geom has vectors, quaternions, poses and elementary functions that
// give the same bits on amd64 (GOAMD64 v1 to v4), arm64 and wasm.
//
// Axes are right-handed, angles are in radians unless a name says otherwise,
// and a quaternion's components are in the order x, y, z, w.
//
// # The same bits
//
// Everything here is built from the operations that IEEE 754 defines exactly:
// +, −, ×, ÷, square root and rounding. Recorded traces depend on every last
// bit, so no result will ever change, not even to a more accurate one.
//
// Go may fuse x*y + z into one instruction that rounds once, and does so on
// some processors only. An explicit conversion forbids it. Every product in
// this package has one, including those it returns, so chained calls are safe.
// Arithmetic of your own needs the same care:
//
//	height := float64(amplitude*geom.Sin(phase)) + base
//
// # Elementary functions
//
// Each states its error in units in the last place (ULP): the largest found in
// a million comparisons with math/big, rounded up. All are under 1, so a
// result that a float64 can hold exactly is returned exactly.
//
// Zeros, infinities and NaNs are treated as package math documents, and a NaN
// result always has the bits 0x7ff8000000000000. A NaN that comes out of vector
// or quaternion arithmetic has whatever sign and payload the processor gave it.
package geom
