//go:build unix

package cli

import (
	"os"
	"os/signal"
	"syscall"
)

// outliveClosedPipes makes a write to a closed standard output an error, where
// it would end the process with its files half written.
func ignoreSIGPIPE() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }
