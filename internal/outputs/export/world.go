package export

import (
	"strconv"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/state"
)

// widestArray is the number of scalars in the largest array that is written with a column for each.
const widestArray = 4096

// ofWorld reports whether a field has one value for the whole world, which may be a large array.
func ofWorld(f *state.Field) bool { return f.Extent == state.PerWorld || fieldview.IsArray(f) }

// world writes one row for each tick, with the fields of the world that --fields names, or else all of them.
func (j *job) world() error {
	names := j.Fields
	if names == nil {
		all, err := j.worldFields()
		if err != nil {
			return err
		}
		names = all
	}
	tick, time := j.out.ints("tick"), j.out.ints("time_us")
	fields, err := j.addFieldColumns(names, ofWorld)
	if err != nil {
		return err
	}
	return j.eachFrame(func(f *state.Frame) error {
		tick.int(f.Tick)
		time.int(f.Micros())
		for _, e := range fields {
			e.put(f, "", 0)
		}
		return j.out.endRow()
	})
}

// worldFields returns the names of the world's saved fields, apart from the runtime's own and the
// hidden ones. It leaves out an array that is too wide, with a warning.
func (j *job) worldFields() (names []string, err error) {
	fields := j.header.Schema.Fields
	uses := map[string]int{}
	for i := range fields {
		uses[fields[i].ShortName()]++
	}
	for i := range fields {
		f := &fields[i]
		if !ofWorld(f) || !f.Saved() || f.Info.Hidden || f.Owner == state.OwnerRuntime {
			continue
		}
		rows, err := j.arrayRows(i)
		if err != nil {
			return nil, err
		}
		switch {
		case rows*len(f.Layout) > widestArray:
			j.warnings = append(j.warnings, tooWide(f, rows))
		case uses[f.ShortName()] > 1:
			names = append(names, f.FullName())
		default:
			names = append(names, f.ShortName())
		}
	}
	return names, nil
}

// arrayRows returns the rows of an array, which are the same at every tick. It returns 0 for any other field.
func (j *job) arrayRows(field int) (int, error) {
	if !fieldview.IsArray(&j.header.Schema.Fields[field]) {
		return 0, nil
	}
	if j.firstRows == nil {
		player := replay.NewPlayer(j.ctx, j.reader, j.options)
		defer player.Close()
		first, err := player.Frame(j.header.FirstTick)
		if err != nil {
			return 0, err
		}
		for i := range first.Columns {
			j.firstRows = append(j.firstRows, fieldview.Rows(first, i))
		}
	}
	return j.firstRows[field], nil
}

// flattenArray gives an array a layout with a part for each of its scalars, named by its indices. It leaves other fields alone.
func (j *job) flattenArray(e *fieldColumns) (err error) {
	if e.tag {
		return nil
	}
	e.rows, err = j.arrayRows(e.fields[0])
	if err != nil || e.rows == 0 {
		return err
	}
	if e.rows*len(e.layout) > widestArray {
		return tooWide(&j.header.Schema.Fields[e.fields[0]], e.rows)
	}
	row := e.layout
	e.layout = nil
	for i := range e.rows {
		for _, p := range row {
			p.Name = partName(strconv.Itoa(i), p)
			e.layout = append(e.layout, p)
		}
	}
	return nil
}

func tooWide(f *state.Field, rows int) *fault.Error {
	return fault.New(fault.Limit, "%s has %d numbers, and at most %d are written as columns", f.FullName(), rows*len(f.Layout), widestArray).
		Hintf("export it as rows, with --table %s", f.FullName())
}
