//go:build unix

package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// ignoreSIGPIPE makes a write to a closed stdout return an error. By default the signal would kill
// the process and leave its files half written.
func ignoreSIGPIPE() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// cancelOnHangUp returns a context that SIGHUP cancels, unless nohup has asked to ignore that. A
// closing terminal sends several, and none of them means to kill, so they are caught for good.
func cancelOnHangUp(ctx context.Context) context.Context {
	if !signal.Ignored(syscall.SIGHUP) {
		ctx, _ = signal.NotifyContext(ctx, syscall.SIGHUP)
	}
	return ctx
}
