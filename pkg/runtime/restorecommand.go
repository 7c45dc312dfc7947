package runtime

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/base/objectids"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

const (
	restoreName = "restore"
	// objectsEntry names the entry of a payload that holds an [objectids.Fingerprint]. No field has
	// such a name, so release 1 skips the entry.
	objectsEntry = ":objects"
)

// restorePayload holds a capture as base64. It has an entry for each saved field, and then the
// objectsEntry. An entry is a full name and then bytes, each prefixed by its length as a
// little-endian uint32.
type restorePayload struct {
	State string `lsd:"state" label:"A capture; empty for tick 0"`
}

// RestoreCommand returns a command that restores a capture in a world of the same scene. A nil
// capture means tick 0. Unlike [World.Restore], the command can be recorded, because it carries the
// state. It takes one step, in which no system runs but the tick number still advances. A world
// whose rows are other objects refuses it.
func RestoreCommand(capture *state.Frame) state.Command {
	if capture == nil {
		return state.Command{Name: restoreName}
	}
	var packed []byte
	for i, c := range capture.Columns {
		if f := &capture.Schema.Fields[i]; c != nil && f.Saved() {
			packed = appendEntry(packed, f.FullName(), c.Bytes())
		}
	}
	if capture.Bundle != nil {
		packed = appendEntry(packed, objectsEntry, objectids.Of(capture.Bundle))
	}
	return state.Command{Name: restoreName, Payload: append(base64.StdEncoding.AppendEncode([]byte(`{"state":"`), packed), `"}`...)}
}

func (w *World) prepareRestore(_ *View, p restorePayload) (Commit, error) {
	columns, err := w.decodeCapture(p.State)
	if err != nil {
		return nil, err
	}
	return func(*Tick) error {
		w.restored = true
		return w.loadColumns(columns)
	}, nil
}

// payloadEntry is one named part of a capture's payload.
type payloadEntry struct {
	name string
	data []byte
}

func appendEntry(packed []byte, name string, data []byte) []byte {
	for _, part := range [][]byte{[]byte(name), data} {
		packed = append(binary.LittleEndian.AppendUint32(packed, uint32(len(part))), part...)
	}
	return packed
}

func errNoCapture() error {
	return fault.New(fault.Usage, "the state is not a capture of this scene").
		Hintf("make the command with runtime.RestoreCommand, or with `lsd serve`")
}

// readEntries splits a payload into its entries, and checks that it is a capture of this world's
// objects. It reads nothing that a step writes, so any goroutine may call it.
func (w *World) readEntries(text string) ([]payloadEntry, error) {
	packed, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return nil, errNoCapture()
	}
	var entries []payloadEntry
	for len(packed) > 0 {
		var parts [2][]byte
		for k := range parts {
			if len(packed) < 4 || uint64(binary.LittleEndian.Uint32(packed)) > uint64(len(packed)-4) {
				return nil, errNoCapture()
			}
			end := 4 + int(binary.LittleEndian.Uint32(packed))
			parts[k], packed = packed[4:end], packed[end:]
		}
		e := payloadEntry{name: string(parts[0]), data: parts[1]}
		switch e.name {
		case objectsEntry:
			err = objectids.Check(e.data, w.bundle)
		case state.OwnerScene + ".alive": // one byte an object, which is all that release 1's payloads say about them
			err = objectids.CheckCount(len(e.data), w.bundle)
		}
		if err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// checkRestore returns an error if a payload is a capture of other objects. Any other fault of the
// payload is left for the step to refuse, as it was in the traces that hold one.
func (w *World) checkRestore(payload []byte) error {
	p, err := scene.Params[restorePayload]().Decode(w.bundle, "payload of "+restoreName, payload)
	if err != nil {
		return err
	}
	if _, err := w.readEntries(p.State); errors.Is(err, objectids.ErrOtherObjects) {
		return err
	}
	return nil
}

// decodeCapture returns the columns of a payload. A missing field gets its value at tick 0, so that
// a trace still replays after a system gains a field.
func (w *World) decodeCapture(text string) ([]*ecs.Column, error) {
	entries, err := w.readEntries(text)
	if err != nil {
		return nil, err
	}
	frame := *w.initial
	frame.Columns = slices.Clone(frame.Columns)
	for _, e := range entries {
		owner, name, _ := strings.Cut(e.name, ".")
		if i, found := w.schema.Index(owner, name); found {
			frame.Columns[i] = ecs.NewColumn(w.fields[i].Layout, 0)
			if err := frame.Columns[i].Load(e.data); err != nil || !boolsValid(frame.Columns[i]) {
				return nil, errNoCapture()
			}
		}
	}
	return w.matchColumns(&frame)
}

// boolsValid reports whether every bool of a column is 0 or 1.
func boolsValid(c *ecs.Column) bool {
	for i, p := range c.Layout() {
		for at := c.Layout()[:i].Size(); p.Kind == ecs.Bool && at < len(c.Bytes()); at += c.RowSize() {
			if c.Bytes()[at] > 1 {
				return false
			}
		}
	}
	return true
}
