//go:build !unix

package cli

// ignoreSIGPIPE does nothing on systems that have no SIGPIPE.
func ignoreSIGPIPE() {}
