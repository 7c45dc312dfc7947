// Package playclient runs lsd play inside a test, and connects to it as its page does.
package playclient

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

// Session is a running lsd play.
type Session struct {
	URL string
	// Stop interrupts it, and returns its result. The test's end does that too.
	Stop func() Result
}

// Result is the last line of a command's JSON, with its exit status.
type Result struct {
	OK        bool
	Ticks     int64
	StateHash string `json:"state_hash"`
	Warnings  []string
	Status    int
	Text      string `json:"-"`
}

// Start runs lsd play with the given arguments, and waits for its address.
func Start(t testing.TB, args ...string) *Session {
	t.Helper()
	return StartWith(t, systems.Builtin(), args...)
}

// StartWith is like [Start], for a user's own binary.
func StartWith(t testing.TB, registry runtime.Registry, args ...string) *Session {
	t.Helper()
	ctx, interrupt := context.WithCancel(context.Background())
	out, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		status <- cli.Run(ctx, registry, append([]string{"play", "--json", "--no-open"}, args...), stdout, io.Discard)
		_ = stdout.Close() // a pipe's never fails
	}()
	lines := bufio.NewReader(out)
	s := &Session{Stop: sync.OnceValue(func() Result {
		interrupt()
		rest, _ := io.ReadAll(lines)
		return resultOf(string(rest), <-status)
	})}
	t.Cleanup(func() { s.Stop() })
	first, _ := lines.ReadString('\n')
	var address struct{ URL string }
	if err := json.Unmarshal([]byte(first), &address); err != nil || address.URL == "" {
		t.Fatalf("lsd play began with %q", first)
	}
	s.URL = address.URL
	return s
}

// Run runs another command to its end.
func Run(t testing.TB, args ...string) Result {
	var out strings.Builder
	status := cli.Run(t.Context(), systems.Builtin(), append(args, "--json"), &out, io.Discard)
	return resultOf(out.String(), status)
}

func resultOf(text string, status int) Result {
	r := Result{Status: status, Text: text}
	_ = json.Unmarshal([]byte(text), &r) // other text leaves OK false
	return r
}
