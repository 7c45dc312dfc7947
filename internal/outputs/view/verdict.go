package view

import (
	"errors"
	"os"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/trace"
)

// compareAsGate gives the trace the gate's verdict against today's scene. If today's run differs, it
// becomes the second side, with its own inputs and length. It reports false if the gate compared nothing.
func (j *job) compareAsGate() (bool, error) {
	golden := j.sides[0].reader
	v, plan := replay.CheckGolden(j.ctx, golden, j.Scene, j.options)
	j.verdict = v
	if err := j.ctx.Err(); err != nil || v.Checked == 0 && v.Divergence == nil && v.Failure == nil {
		return false, err
	}
	j.divergence, j.drift = v.Divergence, v.Drift
	switch {
	case v.OK && !v.Exact && v.Compared > 0:
		j.agreement = "Today's scene plays as recorded, within tolerance"
	case v.OK:
		j.agreement = "Today's scene plays as recorded"
	}
	if v.Divergence == nil && (v.Failure == nil || v.Failure.Same(golden.Ending().Failure)) {
		return true, nil
	}
	today, err := j.recordToday(plan, golden)
	if err != nil {
		return true, err
	}
	j.newFailure, j.sides[0].label = v.Failure, "recorded"
	j.sides = append(j.sides, side{label: "now", reader: today, isRerun: true, bundle: j.Scene.Bundle})
	return true, nil
}

// recordToday plays the run that the gate compared, and keeps its inputs in a temporary trace.
func (j *job) recordToday(plan replay.Plan, golden *trace.Reader) (*trace.Reader, error) {
	plan.Header.Detail = trace.Hashes
	run, err := plan.Load(j.ctx, j.options)
	if err != nil {
		return nil, err
	}
	defer run.World.Close()
	if run.OpenEnded() { // as in the gate, a program that may never close gets twice the golden's length
		run.Ticks = 2*golden.Ending().Tick + 1
	}
	if j.To.IsSet() {
		// The run goes one tick further than is needed, so that its end, where checks run, is never played.
		run.Ticks = min(run.Ticks, j.lastTickNeeded(golden)+1)
	}
	file, err := os.CreateTemp("", "lsd-view-*"+replay.Extension)
	if err != nil {
		return nil, fault.From(err, fault.IO).Hintf("today's run needs a temporary file; set TMPDIR to a folder that can be written")
	}
	j.temporary = file
	if err := run.Record(file); err != nil && run.World.Failure() == nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return trace.Open(file, info.Size())
}

// lastTickNeeded returns the last tick that the page shows or explains, given --to.
func (j *job) lastTickNeeded(golden *trace.Reader) int64 {
	last := max(j.To.Floor(golden.Header().Bundle.Rate), j.To.Floor(j.Scene.Bundle.Rate))
	if d := j.verdict.Divergence; d != nil {
		last = max(last, d.Tick)
	}
	if f := j.verdict.Failure; f != nil {
		last = max(last, f.Tick)
	}
	return last
}

// close removes the job's temporary file, if it has one.
func (j *job) close() {
	if j.temporary != nil {
		_ = errors.Join(j.temporary.Close(), os.Remove(j.temporary.Name())) // the page does not depend on it
	}
}

// gateResult returns nil if the gate has given no verdict.
func (j *job) gateResult() *GateResult {
	if j.verdict == nil {
		return nil
	}
	result := &GateResult{OK: j.verdict.OK}
	if j.verdict.Err != nil {
		result.Error = report.ProblemOf(j.verdict.Err)
	}
	return result
}
