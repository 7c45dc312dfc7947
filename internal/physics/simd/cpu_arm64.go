//go:build !purego

package simd

// HasVectors reports whether this build has SIMD kernels that this processor can run. Go requires NEON on arm64.
func HasVectors() bool { return true }
