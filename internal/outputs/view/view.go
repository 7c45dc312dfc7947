// Package view makes one offline HTML page that plays a trace, or two runs over
// each other. The page's source is in the folder page.
//
// A page is never larger than it was asked to be, and making one takes memory in
// proportion to that size, however long the trace. Whatever was left out to get
// there is said, in the page and in the [Summary]. A user's text reaches the page
// as data or through html/template, and never as markup.
package view

import (
	"context"
	"io"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// The sizes of a page, in bytes.
const (
	DefaultSize = 20_000_000  // opens in a second or two, and can be mailed
	MinSize     = 200_000     // the page's own source takes half of it
	MaxSize     = 400_000_000 // browsers hold no text over about 512 MiB
)

// Trace is a trace with the name that the page gives it.
type Trace struct {
	Name   string
	Reader *trace.Reader
}

// Request says what a page is to show.
type Request struct {
	Traces []Trace // one or two
	// Scene, unless nil, is played with the inputs of the one trace, and compared with it.
	Scene    *scene.Project
	From, To scene.Moment
	Object   string // a glob of the objects to show; empty for all
	Size     int64  // the most bytes, from MinSize to MaxSize
}

// Summary says what a page holds.
type Summary struct {
	Bytes int64 `json:"bytes"`
	First int64 `json:"first_tick"`
	Last  int64 `json:"last_tick"`
	// Frames is how many ticks it holds: one in Every, and those that must not be missed.
	Frames int   `json:"frames"`
	Every  int64 `json:"every"`
	// Objects is how many it shows, and LeftOut how many more were asked for.
	Objects int  `json:"objects"`
	LeftOut int  `json:"objects_left_out"`
	Rounded bool `json:"rounded"`
	// Runs are the names of the one or two runs.
	Runs       []string           `json:"runs"`
	Divergence *replay.Divergence `json:"divergence,omitempty"`
	// Agreement says so in words, where a comparison found no difference.
	Agreement string `json:"-"`
	// Failures are what ended any of the runs early.
	Failures []*state.Failure `json:"failures,omitempty"`
	Warnings []*fault.Error   `json:"-"`
}

// Write writes the page.
func Write(ctx context.Context, w io.Writer, req Request, opts replay.Options) (Summary, error) {
	j, err := newJob(ctx, req, opts)
	if err != nil {
		return Summary{}, err
	}
	pl, err := j.run()
	if err != nil {
		return Summary{}, err
	}
	return pl.summary, j.shell.write(w, pl.packed)
}
