// Package codepaths lets the self-test learn which kinds of code a world's systems have, so that it
// does not report a trial as passed when the trial had nothing to vary.
//
// The record travels in the context that a world is loaded with, which keeps it out of the public
// API. It never affects a run.
package codepaths

import (
	"context"
	"sync/atomic"
)

// Seen records what the systems of one or more worlds did.
type Seen struct {
	Vector atomic.Bool // a system asked whether it may use its SIMD code
	Jobs   atomic.Bool // a system ran more than one job in one parallel call
	Spans  atomic.Bool // a system's parallel loop has more than one span
}

type key struct{}

// With returns a context whose worlds write to seen.
func With(ctx context.Context, seen *Seen) context.Context {
	return context.WithValue(ctx, key{}, seen)
}

// From returns the context's record. If there is none, it returns one that nobody reads.
func From(ctx context.Context) *Seen {
	if seen, ok := ctx.Value(key{}).(*Seen); ok {
		return seen
	}
	return new(Seen)
}
