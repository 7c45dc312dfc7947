package logs

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
)

// columns is the numbers of a log, by what they become.
type columns struct {
	// These are the scene's own fields. Each is nil if the log lacks it.
	position, rotation, scale []*table.Series
	// These only say how an object is drawn. They are among the fields too, because the scene's own
	// would not hold them exactly.
	degrees, color, enabled []*table.Series

	fields []field
}

func (c *columns) names() []string {
	var names []string
	if c.position != nil {
		names = append(names, "position")
	}
	if c.rotation != nil || c.degrees != nil {
		names = append(names, "rotation")
	}
	if c.scale != nil {
		names = append(names, "scale")
	}
	for _, f := range c.fields {
		names = append(names, f.name)
	}
	return names
}

// readColumns reads every column but the one that names the objects.
func (l *Log) readColumns(t *table.Table, oidColumn string, when *times) error {
	c := &l.columns
	if when.asNanos {
		c.fields = append(c.fields, nanosField(when.column, when.nanos))
	}
	all, err := l.readSeries(t, func(name string) bool { return name == oidColumn || when.asNanos && name == when.column })
	if err != nil {
		return err
	}
	c.position = all.find(spellings("xyz", "position", "pos"), []string{"x", "y", "z"}, []string{"tx", "ty", "tz"})
	if c.position == nil {
		c.position = all.find(spellings("xy", "position", "pos"), []string{"x", "y"})
	}
	c.rotation = all.find(spellings("xyzw", "rotation", "orientation"), []string{"qx", "qy", "qz", "qw"})
	c.scale = all.find(spellings("xyz", "scale"))
	c.degrees = all.find(spellings("xyz", "rotation_deg"))
	c.color = all.find(spellings("rgba", "color", "colour"))
	if c.color == nil {
		c.color = all.find(spellings("rgb", "color", "colour"))
	}
	c.enabled = all.find(nil, []string{"enabled"}, []string{"alive"})
	posed := slices.Concat(c.position, c.rotation, c.scale)
	for _, s := range all {
		if slices.Contains(posed, s) && s.FitsFloats() {
			continue
		}
		f, err := fieldOf(s)
		if err != nil {
			return fault.From(err, fault.Limit).At(t.Name())
		}
		c.fields = append(c.fields, f)
	}
	return nil
}

// seriesList is the numbers of a log, in the order of its columns.
type seriesList []*table.Series

// readSeries reads the columns that are not skipped, and warns of those that hold text.
func (l *Log) readSeries(t *table.Table, skip func(name string) bool) (all seriesList, _ error) {
	var faults fault.List
	var texts []string
	taken := map[string]bool{}
	for _, name := range t.Names() {
		taken[name] = true
	}
	for _, name := range slices.DeleteFunc(t.Names(), skip) {
		series, err := t.Series(name)
		switch {
		case errors.Is(err, errors.ErrUnsupported):
			warning := *fault.From(err, fault.Scene)
			warning.Message += "; it is left out"
			l.warn(&warning)
		case err != nil:
			faults.Add(err)
		case series == nil:
			texts = append(texts, name)
		}
		for _, s := range series {
			for s.Name != name && taken[s.Name] { // a part of a list has the name of another column
				s.Name += "_"
			}
			taken[s.Name] = true
			s.Name = strings.ToValidUTF8(s.Name, "?")
		}
		all = append(all, series...)
		if len(all) > maxFields || len(all) > maxCells/t.Rows() {
			return nil, fault.New(fault.Limit, "the log is past the limit of %d numbers in a row, or of %d in all", maxFields, maxCells).At(t.Name()).Hintf("split it")
		}
	}
	if texts != nil {
		l.warn(fault.New(fault.Scene, "a trace holds no text, so these columns are left out: %s", listed(texts)).At(t.Name()).
			Hintf("to compare one, write it as numbers; to tell objects apart by one, rename it oid"))
	}
	return all, faults.Err()
}

// spellings returns the ways to name the parts of a vector: position_x, position.x, position x, and
// position_0 for a list.
func spellings(letters string, names ...string) (all [][]string) {
	for _, name := range names {
		for _, style := range []struct{ separator, parts string }{{"_", letters}, {".", letters}, {" ", letters}, {"_", "0123"[:len(letters)]}} {
			var parts []string
			for _, part := range style.parts {
				parts = append(parts, name+style.separator+string(part))
			}
			all = append(all, parts)
		}
	}
	return all
}

// find returns the parts of the first spelling that the log has in full, or nil.
func (all seriesList) find(spellings [][]string, others ...[]string) []*table.Series {
	for _, names := range slices.Concat(spellings, others) {
		var parts []*table.Series
		for _, name := range names {
			if i := slices.IndexFunc(all, func(s *table.Series) bool { return s.Name == name }); i >= 0 {
				parts = append(parts, all[i])
			}
		}
		if len(parts) == len(names) {
			return parts
		}
	}
	return nil
}

// numbersAt returns one row of up to four series, with fallback for those that are lacking. It also
// reports whether they are all finite.
func numbersAt(parts []*table.Series, row int32, fallback float64) (numbers [4]float64, finite bool) {
	numbers, finite = [4]float64{fallback, fallback, fallback, fallback}, true
	for i, s := range parts {
		numbers[i] = s.Floats[row]
		finite = finite && math.Abs(numbers[i]) <= math.MaxFloat64
	}
	return numbers, finite
}
