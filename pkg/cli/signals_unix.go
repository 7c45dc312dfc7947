//go:build unix

package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/lsd/lsd/internal/base/outfile"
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

const (
	stuckSeconds = 4                    // a stop that does nothing for this long is stuck; a program gets less time to exit
	idleCPU      = 5 * time.Millisecond // a process that only waits uses less than this in a second
)

// exitWhenStuck ends the process once it neither computes nor moves an output. It then waits for
// something that may never come, such as the other end of a pipe, and no context can cancel that wait.
func exitWhenStuck() {
	for idleSeconds := 0; idleSeconds < stuckSeconds; {
		before := cpuTime()
		time.Sleep(time.Second)
		idleSeconds++
		if outfile.Progressed() || cpuTime()-before > idleCPU {
			idleSeconds = 0
		}
	}
	exit := func() { os.Exit(statusInterrupted) }
	time.AfterFunc(100*time.Millisecond, exit) // stderr may be the pipe that is full
	fmt.Fprintf(os.Stderr, "interrupted: gave up after %d s of waiting, as on a pipe whose other end is idle\n", stuckSeconds)
	exit()
}

// cpuTime returns how much processor time the process has used.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
