package play

import (
	"cmp"
	"os"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
)

// recording is a trace that is being written under its partial name.
type recording struct {
	*replay.Recorder
	file *outfile.File
}

// record starts to write the trace of a take that is at tick 0. An unset length means a live
// recording, which survives a crash.
func (g *game) record(t *take, path string, length scene.Moment) error {
	if err := outfile.CheckTraceOutput(path, t.project.Reads...); err != nil {
		return err
	}
	h := g.Header
	h.Settings.OwnInputs, h.Settings.Live, h.Settings.Length = true, !length.IsSet(), length
	if h.Settings.Example == "" {
		h.Settings.Scene = replay.ScenePath(path, t.project.Path)
	}
	file, err := outfile.Create(path)
	if err != nil {
		return err
	}
	recorder, err := replay.NewRecorder(t.world, file, h)
	if err != nil {
		file.Discard()
		return err
	}
	t.recording = &recording{recorder, file}
	return nil
}

// recordTrace starts to write the session's trace, if it has one. A stream cannot be started
// again after an edit, so it is written only at the end.
func (g *game) recordTrace(t *take) error {
	if g.Trace == "" || outfile.IsStream(g.Trace) {
		return nil
	}
	return g.record(t, g.Trace, scene.Moment{})
}

// stopRecordingIfRemoved gives up a recording whose file has gone, as when its folder was cleaned.
func (t *take) stopRecordingIfRemoved() {
	if t.recording == nil {
		return
	}
	if _, err := os.Stat(t.recording.file.Partial()); err != nil {
		t.stopRecording()
	}
}

// commit gives a take's closed recording its final name.
func (t *take) commit() error {
	file := t.recording.file
	t.recording = nil
	return file.Commit()
}

// retireRecording ends the take's recording, and keeps its file as the backup.
func (g *game) retireRecording() {
	t := g.take
	if t.recording == nil || g.backup != nil { // a backup beside a recording has inputs that the take did not reach
		t.stopRecording()
		return
	}
	g.backup, _ = t.interruptRecording() // the inputs are in memory too, and writing the trace reports a bad disk
}

// interruptRecording ends a take's recording, and returns its file, which keeps its partial name.
func (t *take) interruptRecording() (*outfile.File, error) {
	r := t.recording
	t.recording = nil
	if err := cmp.Or(r.Interrupt(), r.file.ClosePartial()); err != nil {
		r.file.Discard()
		return nil, err
	}
	return r.file, nil
}

func (g *game) discardBackup() {
	if g.backup != nil {
		g.backup.Discard()
		g.backup = nil
	}
}
