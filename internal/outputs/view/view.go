// Package view writes one offline HTML page that plays a trace, or two runs
// overlaid. The page's HTML, CSS and scripts are in the folder page.
//
// A page is made in three steps. A pass plays the runs and keeps their frames in
// memory (pass.go). The frames are then compressed, and rounded or thinned until
// they fit (fit.go). Last, the result is embedded in the HTML (html.go). To thin
// is to keep only every Nth tick, or only some of the objects.
//
// A page never exceeds the requested size, and making one takes memory in
// proportion to that size, however long the trace is. Whatever was left out is
// reported, both in the page and in the [Summary]. A user's text reaches the page
// as data or through html/template, and never as markup.
package view

import (
	"context"
	"io"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// The sizes of a page, in bytes.
const (
	DefaultSize = 20_000_000  // opens in a second or two, and can be mailed
	MinSize     = 200_000     // the page's own HTML and scripts take half of this
	MaxSize     = 400_000_000 // browsers cannot hold a string of more than about 512 MiB
)

// Trace is a trace with the name that the page gives it.
type Trace struct {
	Name   string
	Reader *trace.Reader
}

// Request says what a page is to show.
type Request struct {
	Traces []Trace // one or two
	// Scene, unless nil, is compared with the one trace, as the gate would compare them.
	Scene    *scene.Project
	From, To scene.Moment
	Object   string // a glob of the objects to show; empty for all
	Size     int64  // the limit in bytes, from MinSize to MaxSize
}

// Summary says what a page holds.
type Summary struct {
	Bytes int64 `json:"bytes"`
	First int64 `json:"first_tick"`
	Last  int64 `json:"last_tick"`
	// Frames is the number of ticks in the page: one in Every, plus the pinned
	// ones, such as the first divergence and the end of each run.
	Frames int   `json:"frames"`
	Every  int64 `json:"every"`
	// Objects is the number of objects shown, and LeftOut the number that were asked for but dropped.
	Objects int  `json:"objects"`
	LeftOut int  `json:"objects_left_out"`
	Rounded bool `json:"rounded"`
	// Runs are the names of the one or two runs.
	Runs       []string           `json:"runs"`
	Divergence *replay.Divergence `json:"divergence,omitempty"`
	Drift      *replay.Drift      `json:"drift,omitempty"`
	// Gate is set if the trace was compared with a scene as the gate compares it.
	Gate *GateResult `json:"gate,omitempty"`
	// PhysicsNote says which colliders and contacts were left out, if any were.
	PhysicsNote string `json:"physics_left_out,omitempty"`
	// Agreement is the sentence to print when a comparison found no difference.
	Agreement string `json:"-"`
	// Failures has the failure of each run that ended early.
	Failures []*state.Failure `json:"failures,omitempty"`
	Warnings []*fault.Error   `json:"-"`
}

// GateResult is the gate's verdict on a trace. Its keys are those of `lsd gate --json`.
type GateResult struct {
	OK bool `json:"ok"`
	// Error is why the gate fails the trace, if that is neither a divergence nor a failed run.
	Error *report.Problem `json:"error,omitempty"`
}

// Write writes the page.
func Write(ctx context.Context, w io.Writer, req Request, opts replay.Options) (Summary, error) {
	j, err := newJob(ctx, req, opts)
	if err != nil {
		return Summary{}, err
	}
	defer j.close()
	pl, err := j.run()
	if err != nil {
		return Summary{}, err
	}
	pl.summary.Drift, pl.summary.Gate = j.drift, j.gateResult()
	return pl.summary, j.shell.write(w, pl.packed)
}
