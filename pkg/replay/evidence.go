package replay

import (
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// evidence is what is known to differ at the tick of a divergence.
type evidence struct {
	changed []changedField // in run order
	several []changedField // those of them in which parity shows several rows to differ
	diff    *frameDiff     // of that tick or a later one; may be nil
	atTick  bool           // diff is of that tick
}

// rowsOf returns the rows of a per-object field that may differ, among the objects of a scene, or nil for all.
func (found evidence) rowsOf(changed changedField, f *state.Field, b *scene.Bundle) state.Runs {
	if found.atTick && !slices.Contains(found.several, changed) && (b == found.diff.actual.Bundle || found.diff.match.objects().identical) {
		if rows := found.diff.rows[changed]; rows != nil {
			return rows
		}
	}
	if i := slices.IndexFunc(f.Claims, func(c state.Claim) bool { return c.System == changed.system }); i >= 0 && len(f.Claims) > 1 {
		return f.Claims[i].Rows
	}
	return nil
}

// describe fills in what differs, from the fields whose marks changed and, unless
// expected is nil, from two frames that were both played.
func (d *Divergence) describe(match *schemaMatch, changed []changedField, expected, actual *state.Frame) {
	d.describeFrom(FromReplay, match, evidence{changed: changed}, expected, actual)
}

// describeFrom is like describe, for frames from any source. found holds what marks and parity have shown.
func (d *Divergence) describeFrom(source ValuesSource, match *schemaMatch, found evidence, expected, actual *state.Frame) evidence {
	if expected != nil {
		found.diff, found.atTick = diffFrames(match, expected, actual), expected.Tick == d.Tick
		d.ValuesTick, d.ValuesFrom = new(expected.Tick), source
		d.Differing, d.Differences = found.diff.count, found.diff.differences(inRunOrder(found.diff.changed, match.actual))
	}
	if found.atTick && found.diff.count > 0 { // values are more reliable than 2-byte marks
		unseen := slices.DeleteFunc(slices.Clone(found.changed), func(c changedField) bool { return found.diff.seen[c.field] })
		found.changed = slices.Concat(found.diff.changed, unseen)
	}
	for _, c := range inRunOrder(found.several, match.actual) {
		if !slices.Contains(found.changed, c) {
			found.changed = append(found.changed, c)
		}
		d.SeveralRows = appendNew(d.SeveralRows, c.field.ShortName())
	}
	found.changed = inRunOrder(found.changed, match.actual)
	d.addNames(found.changed, found)
	return found
}

// addNames adds the systems and the fields of what changed.
func (d *Divergence) addNames(changed []changedField, found evidence) {
	for _, c := range changed {
		d.Systems = appendNew(d.Systems, c.writer())
		d.Fields = appendNew(d.Fields, c.field.ShortName())
		if found.atTick {
			for _, column := range found.diff.columns[c.field] {
				d.Fields = appendNew(d.Fields, column)
			}
		}
	}
}

// columnOf returns a frame's column for a field of another schema, or nil if it has none of that name and layout.
func columnOf(frame *state.Frame, f *state.Field) *ecs.Column {
	column := frame.Column(f.Owner, f.Name)
	if column == nil || !column.Layout().Matches(f.Layout) {
		return nil
	}
	return column
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// storedSource returns where the state that a trace stores comes from.
func storedSource(r *trace.Reader) ValuesSource {
	if r.Header().Detail == trace.Frames {
		return FromFrames
	}
	return FromCheckpoint
}

// describeValues names the systems and fields that differ where a checker has stopped, and lists
// their values from the best source that there is. replayed is the recorded state, if this program
// could play it again. As a last resort, it steps the world on to the trace's next checkpoint.
func (diag *diagnosis) describeValues(c *checker, replayed *state.Frame) (evidence, error) {
	d, match := diag.divergence, c.schemas
	found := evidence{changed: match.changed(c.bothHashes())}
	if replayed != nil {
		return d.describeFrom(FromReplay, match, found, replayed, c.world.Frame()), nil
	}
	if old := diag.fromOlderBuild(c); old != nil {
		return d.describeFrom(FromAgainst, match, found, old, c.world.Frame()), nil
	}
	stored, err := c.cursor.Frame()
	if err != nil {
		return found, err
	}
	expected, several, err := completeByParity(match, 0, traceTick{c.reader, c.cursor}, stored, c.world.Frame())
	found.several = several
	switch {
	case err != nil:
		return found, err
	case stored != nil:
		return d.describeFrom(storedSource(c.reader), match, found, expected, c.world.Frame()), nil
	case expected != nil && diffFrames(match, expected, c.world.Frame()).count > 0:
		return d.describeFrom(FromParity, match, found, expected, c.world.Frame()), nil
	}
	for stepped := c.reader.Header().Detail != trace.Hashes; stepped && stored == nil; {
		stepped, err = c.stepUnchecked()
		if stepped && err == nil {
			stored, err = c.cursor.Frame()
		}
		if err != nil {
			return found, err
		}
	}
	return d.describeFrom(FromCheckpoint, match, found, stored, c.world.Frame()), nil
}

// fromOlderBuild returns the recorded state at the divergence as [Options.Against] gives it, in the
// trace's schema. If that fails, it notes why in the divergence and returns nil.
func (diag *diagnosis) fromOlderBuild(c *checker) *state.Frame {
	if diag.options.Against == nil {
		return nil
	}
	old, err := diag.options.Against(diag.ctx, c.reader, diag.divergence.Tick)
	if err != nil {
		diag.divergence.AgainstError = err.Error()
		if hint := fault.From(err, fault.Run).Hint; hint != "" {
			diag.divergence.AgainstError += "; " + hint
		}
		return nil
	}
	h, record := c.reader.Header(), c.cursor.Record()
	frame := &state.Frame{Bundle: h.Bundle, Schema: h.Schema, Tick: record.Tick, Hashes: record.Hashes}
	complete := true
	for _, f := range h.Schema.Fields {
		column := columnOf(old, &f)
		complete = complete && (column != nil || f.Class != state.Hashed)
		frame.Columns = append(frame.Columns, column)
	}
	if !complete || frame.Rehash() != record.Hashes {
		diag.divergence.AgainstError = "the older build does not reproduce the golden: its state at this tick is not the recorded one"
		return nil
	}
	return frame
}
