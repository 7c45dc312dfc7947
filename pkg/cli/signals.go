package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// One request to stop may arrive as several signals: timeout sends one to the process and one to its
// group. So a further signal kills the process only if it comes this long after the first.
const (
	secondInterruptDelay = 200 * time.Millisecond // about as fast as a person presses Ctrl-C twice
	secondTermDelay      = 5 * time.Second        // by then the process is stuck, as on a pipe that nothing reads
)

// interruptContext returns a context that Ctrl-C, SIGTERM or SIGHUP cancels, so that the work stops cleanly.
func interruptContext() context.Context {
	ctx, releaseInterrupt := signal.NotifyContext(context.Background(), os.Interrupt)
	ctx, releaseTerm := signal.NotifyContext(ctx, syscall.SIGTERM)
	ctx = cancelOnHangUp(ctx)
	context.AfterFunc(ctx, func() {
		time.AfterFunc(secondInterruptDelay, releaseInterrupt)
		time.AfterFunc(secondTermDelay, releaseTerm)
	})
	return ctx
}
