//go:build !purego

package simd

import "golang.org/x/sys/cpu"

// HasVectors reports whether this build has SIMD kernels that this processor can run.
func HasVectors() bool { return cpu.X86.HasAVX2 }
