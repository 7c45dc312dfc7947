//go:build (!amd64 && !arm64) || purego

package simd

// HasVectors reports whether this build has SIMD kernels that this processor can run.
func HasVectors() bool { return false }
