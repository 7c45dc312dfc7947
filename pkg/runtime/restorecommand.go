package runtime

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

const restoreName = "restore"

// restorePayload holds a capture as base64. For each saved field it has the full name and then the
// bytes, each prefixed by its length as a little-endian uint32.
type restorePayload struct {
	State string `lsd:"state" label:"A capture; empty for tick 0"`
}

// RestoreCommand returns a command that restores a capture in a world of the same scene. A nil
// capture means tick 0. Unlike [World.Restore], the command can be recorded, because it carries the
// state. It takes one step, in which no system runs but the tick number still advances.
func RestoreCommand(capture *state.Frame) state.Command {
	if capture == nil {
		return state.Command{Name: restoreName}
	}
	var packed []byte
	for i, c := range capture.Columns {
		if f := &capture.Schema.Fields[i]; c != nil && f.Saved() {
			for _, part := range [][]byte{[]byte(f.FullName()), c.Bytes()} {
				packed = append(binary.LittleEndian.AppendUint32(packed, uint32(len(part))), part...)
			}
		}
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

// decodeCapture returns the columns of a payload. A missing field gets its value at tick 0, so that
// a trace still replays after a system gains a field.
func (w *World) decodeCapture(text string) ([]*ecs.Column, error) {
	refused := fault.New(fault.Usage, "the state is not a capture of this scene").Hintf("make the command with runtime.RestoreCommand, or with `lsd serve`")
	packed, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return nil, refused
	}
	frame := *w.initial
	frame.Columns = slices.Clone(frame.Columns)
	for len(packed) > 0 {
		var parts [2][]byte
		for k := range parts {
			if len(packed) < 4 || uint64(binary.LittleEndian.Uint32(packed)) > uint64(len(packed)-4) {
				return nil, refused
			}
			end := 4 + int(binary.LittleEndian.Uint32(packed))
			parts[k], packed = packed[4:end], packed[end:]
		}
		owner, name, _ := strings.Cut(string(parts[0]), ".")
		if i, found := w.schema.Index(owner, name); found {
			frame.Columns[i] = ecs.NewColumn(w.fields[i].Layout, 0)
			if frame.Columns[i].Load(parts[1]) != nil || !boolsValid(frame.Columns[i]) {
				return nil, refused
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
