package serve

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/trace"
)

// tracePath returns the file in which the world records a run. Runs are counted from 1.
func (e *env) tracePath(run int) string {
	config := e.session.config
	if outfile.IsDevice(config.Trace) {
		return config.Trace
	}
	ext := filepath.Ext(config.Trace)
	path := strings.TrimSuffix(config.Trace, ext)
	if config.Envs > 1 {
		path += "-" + strconv.Itoa(e.number)
	}
	if run > 1 {
		path += "." + strconv.Itoa(run)
	}
	return path + ext
}

// startTrace starts the trace of the world's next run, which w plays.
func (e *env) startTrace(w *runtime.World) error {
	e.recorder = nil
	config, path := e.session.config, e.tracePath(len(e.traces)+1)
	if path != config.Trace && outfile.IsStream(config.Trace) { // it would be a name such as /dev/fd/3.2
		return fault.New(fault.Usage, "a pipe or a descriptor takes one trace, and this session has several").At(config.Trace).
			Hintf("name a file; each world and each run then gets its own")
	}
	h := config.Header
	h.Settings.Live, h.Settings.OwnInputs, h.Settings.Sets = true, true, e.variant.sets
	if e.seed != "" {
		h.Labels = slices.DeleteFunc(slices.Clone(h.Labels), func(l trace.Label) bool { return l.Key == seedName })
		h.Labels = append(h.Labels, trace.Label{Key: seedName, Value: e.seed})
	}
	recorder, err := replay.Create(w, path, h)
	if err != nil {
		return err
	}
	e.recorder, e.traces = recorder, append(e.traces, path)
	return nil
}

// traceIsUnused reports whether the run is recorded, and has neither taken a step nor failed.
func (e *env) traceIsUnused() bool {
	return e.recorder != nil && e.world.Tick() == 0 && e.world.Failure() == nil
}

// removeUnusedTrace removes the closed trace of a run that a reset with overrides or a seed began, if it
// took no step. It would only make a gate of its folder fail.
func (e *env) removeUnusedTrace() {
	last := len(e.traces) - 1
	if last < 1 || !e.traceIsUnused() || outfile.IsStream(e.traces[last]) {
		return
	}
	if err := os.Remove(e.traces[last]); err == nil {
		e.traces = e.traces[:last]
	}
}
