//go:build unix

package cli

import (
	"os"
	"os/signal"
	"syscall"
)

// ignoreSIGPIPE makes a write to a closed stdout return an error. By default the signal would kill
// the process and leave its files half written.
func ignoreSIGPIPE() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }
