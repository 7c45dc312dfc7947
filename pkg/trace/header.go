package trace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// DefaultCheckpointEvery is the number of ticks between checkpoints if a header does not set one.
const DefaultCheckpointEvery = 300

// Detail says how much state a trace holds.
type Detail string

// The levels of detail. Each includes everything in the level before it.
const (
	Hashes      Detail = "hashes"      // every tick's hashes, marks and input
	Checkpoints Detail = "checkpoints" // every saved field at each multiple of CheckpointEvery, and at the last tick
	Frames      Detail = "frames"      // the framed fields at every tick
)

// Header describes a run: everything that is known before its first tick.
type Header struct {
	Detail          Detail // empty stands for Checkpoints
	CheckpointEvery int64  // in ticks; 0 stands for DefaultCheckpointEvery
	// FirstTick is 0 unless the trace holds only the end of a run. It must then be a tick with a checkpoint.
	FirstTick int64
	Settings  Settings
	Labels    []Label
	Schema    *state.Schema
	Bundle    *scene.Bundle
}

// Format returns the version of the file format that a trace with this header has.
func (h Header) Format() int {
	if h.FirstTick > 0 {
		return formatWithFirstTick
	}
	return Format
}

// Label is a user's note on a run, such as a commit. It changes no hash.
type Label struct{ Key, Value string }

// Settings holds the options that came from flags or from a live program rather than from the
// scene's files, so that the gate can apply them again.
type Settings struct {
	Scene     string       // the scene's path relative to the trace, with slashes; may be empty
	Example   string       // the name of the embedded example that was played, if any
	Sets      []string     // overrides, each KEY=VALUE
	Rate      scene.Rate   // 0 means the manifest's rate
	Length    scene.Moment // unset means the manifest's length
	OwnInputs bool         // the inputs came from a flag or a live program, not from the manifest
	Live      bool         // a program stepped the world
	Imported  bool         // the state was copied from a log, and nothing can play it again
}

// periodicCheckpoint reports whether the checkpoint interval requires a checkpoint at a tick. The
// format's specification calls such a tick regular.
func (h *Header) periodicCheckpoint(tick int64) bool {
	return h.Detail != Hashes && tick%h.CheckpointEvery == 0
}

// check validates a header. Its bundle must already be indexed.
func (h *Header) check() error {
	switch {
	case h.Detail != Hashes && h.Detail != Checkpoints && h.Detail != Frames:
		return fmt.Errorf("the detail is %q, not %s, %s or %s", h.Detail, Hashes, Checkpoints, Frames)
	case h.CheckpointEvery < 1:
		return fmt.Errorf("checkpoints are %d ticks apart", h.CheckpointEvery)
	case h.FirstTick < 0 || h.FirstTick > scene.MaxTicks || h.FirstTick > 0 && !h.periodicCheckpoint(h.FirstTick):
		return fmt.Errorf("the first tick is %d, which is neither 0 nor a tick with a checkpoint", h.FirstTick)
	case h.Settings.Rate != 0 && !h.Settings.Rate.Valid():
		return fmt.Errorf("the rate is set to %d", h.Settings.Rate)
	case h.Schema == nil || h.Bundle == nil || h.Bundle.Len() == 0 && !slices.ContainsFunc(h.Bundle.Members, isProgramWithoutObjects):
		return errors.New("it lacks a schema or an indexed bundle")
	}
	return cmp.Or(checkTables(h.Bundle), h.Schema.Check(h.Bundle.Len()))
}

// headerJSON is the part of a header that is stored as JSON. Data that grows with the scene follows
// it in binary.
type headerJSON struct {
	Detail          Detail       `json:"detail"`
	CheckpointEvery int64        `json:"checkpoint_every"`
	FirstTick       int64        `json:"first_tick,omitzero"`
	Settings        settingsJSON `json:"settings"`
	Labels          []labelJSON  `json:"labels,omitzero"`
	Schema          schemaJSON   `json:"schema"`
	Bundle          bundleJSON   `json:"bundle"`
}

type labelJSON struct {
	Key   text `json:"key"`
	Value text `json:"value"`
}

type settingsJSON struct {
	Scene   text   `json:"scene,omitzero"`
	Example text   `json:"example,omitzero"`
	Sets    []text `json:"sets,omitzero"`
	rateJSON
	Length    scene.Moment `json:"length,omitzero"`
	OwnInputs bool         `json:"own_inputs,omitzero"`
	Live      bool         `json:"live,omitzero"`
	Imported  bool         `json:"imported,omitzero"`
}

func (h *Header) marshal() ([]byte, error) {
	if err := checkNames(h.Schema); err != nil {
		return nil, err
	}
	s := h.Settings
	return marshalJSON(headerJSON{
		Detail: h.Detail, CheckpointEvery: h.CheckpointEvery, FirstTick: h.FirstTick,
		Settings: settingsJSON{
			Scene: text(s.Scene), Example: text(s.Example), Sets: mapSlice(s.Sets, func(s string) text { return text(s) }),
			rateJSON: rateToJSON(s.Rate), Length: s.Length, OwnInputs: s.OwnInputs, Live: s.Live, Imported: s.Imported,
		},
		Labels: mapSlice(h.Labels, func(l Label) labelJSON { return labelJSON{text(l.Key), text(l.Value)} }),
		Schema: schemaToJSON(h.Schema),
		Bundle: bundleToJSON(h.Bundle),
	})
}

// writeHeader writes the header section. description is the JSON from h.marshal.
func writeHeader(c *chunkWriter, h *Header, description []byte) {
	c.begin(kindHeader, compressSmall)
	c.write(appendBlob(nil, description))
	writeSchemaRows(c, h.Schema)
	writeBundleValues(c, h.Bundle)
	c.end()
}

func parseHeader(content []byte) (Header, error) {
	p := &parser{rest: content}
	var j headerJSON
	if err := unmarshalJSON(p.blob(), &j); err != nil {
		return Header{}, err
	}
	s := j.Settings
	h := Header{
		Detail: j.Detail, CheckpointEvery: j.CheckpointEvery, FirstTick: j.FirstTick,
		Settings: Settings{
			Scene: string(s.Scene), Example: string(s.Example), Sets: mapSlice(s.Sets, func(t text) string { return string(t) }),
			Rate: s.rate(), Length: s.Length, OwnInputs: s.OwnInputs, Live: s.Live, Imported: s.Imported,
		},
		Labels: mapSlice(j.Labels, func(l labelJSON) Label { return Label{string(l.Key), string(l.Value)} }),
	}
	h.Schema = j.Schema.parse(p)
	h.Bundle = j.Bundle.parse(p)
	if err := p.finish(); err != nil {
		return Header{}, err
	}
	if err := h.Bundle.Index(); err != nil {
		return Header{}, err
	}
	return h, h.check()
}

// isProgramWithoutObjects reports whether a member is a program with no objects, which alone makes an empty scene valid.
func isProgramWithoutObjects(m *scene.Member) bool {
	return m != nil && m.Program != nil && m.Objects == nil
}
