package replay

import (
	"cmp"
	"errors"
	"slices"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

// record writes today's run to the golden's path, provided that the run does not fail and its
// recording replays.
func (g *golden) record() error {
	run, err := g.plan.Load(g.ctx, g.options)
	if err != nil {
		return err
	}
	defer run.World.Close()
	if err := g.checkRecordable(run); err != nil {
		return err
	}
	compare := g.compareFor(run.World.Schema())
	g.storeEnoughFor(compare, &run.header)
	file, err := outfile.Create(g.Path)
	if err != nil {
		return err
	}
	err = run.Record(file)
	if err == nil {
		err = g.checkProgramsChange(run.World.Programs())
	}
	if err == nil {
		err = g.checkReplays(file.Partial(), compare)
	}
	if err == nil {
		g.Warnings = nil
		err = g.warn(run.Warnings) // the warnings now include refused commands
	}
	if err == nil {
		err = cmp.Or(g.reader.Close(), file.Commit()) // Windows cannot replace an open file
	}
	g.OK, g.Updated = err == nil, err == nil
	g.Failure = run.World.Failure()
	if err == nil {
		return nil
	}
	file.Discard()
	if errors.Is(err, g.Failure) {
		return g.reject("today's run fails", "a golden is a run that ends well; mend the failure first")
	}
	return err
}

// storeEnoughFor changes the old golden's header so that the new one stores what a comparison needs.
func (g *golden) storeEnoughFor(compare scene.Compare, h *trace.Header) {
	if compare.IsSet() && (h.Detail == trace.Hashes || !g.reader.Header().Bundle.Compare.IsSet()) {
		h.Detail = trace.Frames
	}
	if compare.Resync%h.CheckpointEvery != 0 {
		h.CheckpointEvery = compare.Resync
	}
}

// reject returns the error for a run that must not become a golden.
func (g *golden) reject(why, hint string) error {
	g.rejected = true
	return fault.New(fault.Run, "not recorded: %s", why).At(g.Path).Hintf("%s", hint)
}

const selfTestHint = "`lsd selftest` names the system at fault"

// checkRecordable rejects the runs that are known to be unusable before they are played.
func (g *golden) checkRecordable(run *Run) error {
	switch {
	case run.Ticks == 0:
		return g.reject("today's run has no steps", "record it with `lsd run` and a length of at least one tick")
	case g.Divergence != nil && g.Divergence.Cause == NotRepeatable:
		return g.reject("today's run is not repeatable", selfTestHint)
	case g.plan.Trace == nil || g.Divergence == nil || g.reader.Ending().Commands == 0:
		return nil
	}
	cursor, err := g.reader.From(0)
	if err != nil {
		return err
	}
	for cursor.Next() {
		if slices.ContainsFunc(cursor.Record().Input.Commands, restoresCapture) {
			return g.reject("its inputs restore a state of the scene as that was", "play it again through `lsd serve`")
		}
	}
	return cursor.Err()
}

// checkReplays returns an error unless the new recording at path replays as closely as compare asks.
func (g *golden) checkReplays(path string, compare scene.Compare) error {
	r, err := trace.OpenFile(path)
	if err != nil {
		return err
	}
	defer r.Close()
	r.Header().Bundle.BorrowPrograms(g.plan.Project.Bundle)
	config := recordedConfig(r)
	config.compare = compare
	c, err := newChecker(g.ctx, r, config, g.options)
	if err != nil {
		return err
	}
	defer c.close()
	result, err := c.verify(tickRange{last: r.Ending().Tick, atEnding: true}, g.options)
	if err == nil && !result.OK() {
		return g.reject("today's run does not replay", selfTestHint)
	}
	return err
}
