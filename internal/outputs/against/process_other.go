//go:build !unix

package against

import "os/exec"

// killChildrenToo does nothing here: Ctrl-C reaches every process of the console anyway.
func killChildrenToo(*exec.Cmd) {}
