// Package simd has the contact solver's inner loops, or kernels, which work on eight float32 lanes
// at a time. They solve wide contacts: eight contact manifolds stored as a structure of arrays, one
// in each lane.
//
// Each kernel exists as AVX2, as NEON and as plain Go, and all give the same bits. The program
// in gen prints them from one list of operations, and has the derivations. The build tag purego
// leaves the assembly out.
//
// The assembly checks no bounds: every index in a wide contact must lie within the slices of its
// [Stage].
package simd

//go:generate go run -C gen . ..
