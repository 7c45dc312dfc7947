// Package simd has the physics solver's inner loops, which work on eight
// float32 numbers at a time.
//
// Each loop exists as AVX2 assembly and as plain Go. Both are printed from one
// list of operations by the program in gen, where the derivations stand, and
// give the same bits. The build tag purego leaves the assembly out.
//
// The assembly checks no bounds: every index in a bundle must lie within the
// slices of its [Stage].
package simd

//go:generate go run -C gen . ..
