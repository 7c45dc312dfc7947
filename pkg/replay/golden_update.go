package replay

import (
	"cmp"
	"errors"
	"slices"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// record writes today's run to the golden's path, if that run ends well and replays.
func (g *golden) record() error {
	run, err := g.plan.Load(g.ctx, g.options)
	if err != nil {
		return err
	}
	defer run.World.Close()
	if err := g.checkRecordable(run); err != nil {
		return err
	}
	file, err := outfile.Create(g.Path)
	if err != nil {
		return err
	}
	if err = run.Record(file); err == nil {
		err = g.checkReplays(file.Partial())
	}
	if err == nil {
		err = g.warn(run.Warnings) // now with the commands that were refused
	}
	if err == nil {
		err = cmp.Or(g.reader.Close(), file.Commit()) // Windows replaces no file that is open
	}
	if g.OK, g.Updated, g.Failure = err == nil, err == nil, run.World.Failure(); err == nil {
		return nil
	}
	if file.Discard(); errors.Is(err, g.Failure) {
		return g.reject("today's run fails", "a golden is a run that ends well; mend the failure first")
	}
	return err
}

func (g *golden) reject(why, hint string) error {
	g.rejected = true
	return fault.New(fault.Run, "not recorded: %s", why).At(g.Path).Hintf("%s", hint)
}

const selfTestHint = "`lsd selftest` names the system at fault"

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
	carriesState := func(c state.Command) bool { return c.Name == runtime.RestoreCommand(nil).Name && len(c.Payload) > 0 }
	for cursor.Next() {
		if slices.ContainsFunc(cursor.Record().Input.Commands, carriesState) {
			return g.reject("its inputs restore a state of the scene as that was", "play it again through `lsd serve`")
		}
	}
	return cursor.Err()
}

// replays returns an error unless a new recording plays again as it was recorded.
func (g *golden) checkReplays(path string) error {
	r, err := trace.OpenFile(path)
	if err != nil {
		return err
	}
	defer r.Close()
	c, err := newChecker(g.ctx, r, recordedConfig(r), g.options)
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
