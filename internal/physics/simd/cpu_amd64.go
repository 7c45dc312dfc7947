//go:build !purego

package simd

import "golang.org/x/sys/cpu"

// HasVectors reports whether this build has vector code that this processor can run.
func HasVectors() bool { return cpu.X86.HasAVX2 }
