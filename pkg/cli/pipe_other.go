//go:build !unix

package cli

// ignoreSIGPIPE has nothing to do where no signal tells of one.
func ignoreSIGPIPE() {}
