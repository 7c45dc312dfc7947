package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// One request to stop may arrive as several signals: timeout sends one to the process and one to its
// group. So a further Ctrl-C kills the process only if it comes this long after the first, which is
// about as fast as a person presses it twice.
const secondInterruptDelay = 200 * time.Millisecond

// interruptContext returns a context that Ctrl-C, SIGTERM or SIGHUP cancels, so that the work stops cleanly.
// SIGTERM and SIGHUP are caught for good, and a stop that gets stuck ends the process.
func interruptContext() context.Context {
	ctx, releaseInterrupt := signal.NotifyContext(context.Background(), os.Interrupt)
	ctx, _ = signal.NotifyContext(ctx, syscall.SIGTERM)
	ctx = cancelOnHangUp(ctx)
	context.AfterFunc(ctx, func() {
		time.AfterFunc(secondInterruptDelay, releaseInterrupt)
		exitWhenStuck()
	})
	return ctx
}
