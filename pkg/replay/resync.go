package replay

import (
	"slices"

	"github.com/lsd/lsd/internal/recording"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// checkCanResync refuses a resync of a world that cannot be restored. Otherwise that would show
// only on the first machine whose bits differ.
func checkCanResync(w *runtime.World, compare scene.Compare) error {
	name := unrestorableProgram(w)
	if compare.Resync == 0 || name == "" {
		return nil
	}
	return fault.New(fault.Usage, "resync restores the golden's state, and the program %s can only be started again", name).
		Hintf("have it declare that it is restorable, or give it a savestate; or leave resync out")
}

// checkResync refuses a trace that lacks a checkpoint at some multiple of resync.
func checkResync(r *trace.Reader, resync int64) error {
	h := r.Header()
	if resync == 0 || h.Detail != trace.Hashes && resync%h.CheckpointEvery == 0 {
		return nil
	}
	return fault.New(fault.Trace, "resync needs a checkpoint every %d ticks, and %w", resync, errStateNotStored).At(r.Name()).
		Hintf("record it with `--detail frames --checkpoint-every %d`, the default for a scene with that resync; `lsd gate --update` does so too", resync)
}

// resync restores the trace's state, if the world is about to step from a tick at
// which that is due and has drifted from it. That tick has been compared already.
// State that the trace does not have stays as it is.
func (c *checker) resync() error {
	tick := c.world.Tick()
	if c.resyncEvery == 0 || tick%c.resyncEvery != 0 || c.world.Failure() != nil || !c.schemas.objects().identical {
		return nil
	}
	if c.cursor.Record().Hashes == c.world.Hashes() {
		return nil
	}
	stored, err := recording.StoredFrame(c.cursor)
	if stored == nil || err != nil {
		return err
	}
	merged := *c.world.Frame()
	merged.Columns = slices.Clone(merged.Columns)
	// Of the fields that are not hashed, only a program's are restored, because they hold its savestate.
	// Restoring a check's would make it pass because it did in the trace.
	for i, f := range merged.Schema.Fields {
		column := columnOf(stored, &f)
		if column != nil && f.Class != state.Hashed && isProgram(merged.Bundle, f.Owner) {
			merged.Columns[i] = column
		}
	}
	for _, pair := range c.schemas.fields {
		merged.Columns[pair[1]] = stored.Columns[pair[0]]
	}
	return c.world.Restore(&merged)
}
