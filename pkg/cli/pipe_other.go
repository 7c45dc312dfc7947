//go:build !unix

package cli

// outliveClosedPipes has nothing to do where no signal tells of one.
func outliveClosedPipes() {}
