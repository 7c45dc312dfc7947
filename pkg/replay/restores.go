package replay

import (
	"cmp"
	"encoding/json"
	"errors"
	"sync"

	"github.com/lsd/lsd/internal/base/objectids"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// checkRestores returns an error if the inputs of a trace, played for some ticks in a world of
// another scene, restore a capture whose rows are other objects there.
//
// A step would only refuse such a command and play on. It cannot even do that for a command that
// release 1 recorded, which does not say what its objects were. The trace's own scene does.
func checkRestores(r *trace.Reader, w *runtime.World, ticks int64) error {
	recorded := r.Header().Bundle
	if recorded == w.Bundle() || r.Ending().Commands == 0 {
		return nil
	}
	checkScenes := sync.OnceValue(func() error { return objectids.Check(objectids.Of(recorded), w.Bundle()) })
	cursor, err := r.From(firstTick(r))
	if err != nil {
		return err
	}
	for tick := firstTick(r); tick < ticks && cursor.Next(); tick++ {
		for _, c := range cursor.Record().Input.Commands {
			if !restoresCapture(c) {
				continue
			}
			if err := cmp.Or(checkScenes(), w.CheckCommand(c)); errors.Is(err, objectids.ErrOtherObjects) {
				return fault.New(fault.Trace, "the restore recorded at tick %d is refused: %w", tick, err).Hintf("%s", fault.From(err, fault.Trace).Hint)
			}
		}
	}
	return cursor.Err()
}

// restoresCapture reports whether a command restores the state that it carries, and not tick 0.
func restoresCapture(c state.Command) bool {
	if c.Name != runtime.RestoreCommand(nil).Name {
		return false
	}
	var payload struct {
		State string `json:"state"`
	}
	return json.Unmarshal(c.Payload, &payload) == nil && payload.State != ""
}
