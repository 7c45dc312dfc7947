//go:build !amd64 || purego

package lanes

// HasVectors reports whether this build has vector code that this processor can run.
func HasVectors() bool { return false }
