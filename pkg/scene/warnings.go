package scene

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
)

// warnOfLargeRotations warns of the first two neighbouring keyframes whose Euler angles
// differ by 180° or more. Quaternions take the shortest arc, so that rotation would be
// lost.
func (b *builder) warnOfLargeRotations(dr *tableBuilder, d *Data) {
	c := dr.schema.find("rotation")
	oid, time, rotation, mode := d.Column("oid"), d.Column("time"), d.Column("rotation"), d.Column("interpolation")
	if c == nil || oid == nil || time == nil || rotation == nil {
		return
	}
	angles, err := dr.source.Vectors(c.degrees())
	if err != nil || angles.Set == nil {
		return
	}
	last := -1
	for key, row := range d.origin.rows {
		if !rotation.Has(key) {
			continue
		}
		before := last
		last = key
		if before < 0 || oid.Int(before) != oid.Int(key) || time.Numbers(before)[0] == time.Numbers(key)[0] || mode != nil && mode.Text(before) == "step" {
			continue
		}
		from := d.origin.rows[before]
		for axis, name := range []string{"x", "y", "z"} {
			if turn := math.Abs(angles.Values[3*int(row)+axis] - angles.Values[3*int(from)+axis]); turn >= 180 && angles.Set[row] && angles.Set[from] {
				b.project.Warnings = append(b.project.Warnings,
					fault.New(fault.Scene, "%s: this key is %s° about %s from the one before, and a track takes the shortest arc", c.degrees().Name, numberText(turn), name).
						At(dr.source.Places().At(int(row))).Hintf("keep neighbouring keys less than 180° apart, with more keys between them"))
				return
			}
		}
	}
}

// warnOfSerialDates warns of timestamps that may be a spreadsheet's serial dates, which
// count days since 1900.
func (b *builder) warnOfSerialDates(dr *tableBuilder) {
	const from, to = 36526, 55153 // the years 2000 to 2050
	c := dr.schema.find("time")
	if c == nil || c.since == "" {
		return
	}
	stamps, err := dr.source.Numbers(table.ColumnQuery{Name: c.since})
	if err != nil || len(stamps.Values) < 2 || slices.Min(stamps.Values) < from || slices.Max(stamps.Values) >= to {
		return
	}
	b.project.Warnings = append(b.project.Warnings,
		fault.New(fault.Scene, "%s: %s is read as seconds, and may be a spreadsheet's date in days", c.since, numberText(stamps.Values[0])).
			At(dr.source.Places().At(0)).Hintf("format the column as ISO 8601 dates, or write s after each number"))
}

// warnOfUnitlessTimes warns of times so large that they may be durations in smaller units.
// DuckDB, pandas' JSON and pyarrow's CSV drop a duration's unit.
func (b *builder) warnOfUnitlessTimes(dr *tableBuilder) {
	const oneSecond = 1_000_000 // in microseconds; 11 days in seconds
	counts, err := dr.source.Integers(table.ColumnQuery{Name: "time", Peek: true})
	if row := slices.IndexFunc(counts.Values, func(n int64) bool { return n >= oneSecond }); err == nil && row >= 0 {
		b.project.Warnings = append(b.project.Warnings,
			fault.New(fault.Scene, "time: %d is read as seconds, and may be a count of smaller units", counts.Values[row]).
				At(dr.source.Places().At(row)).Hintf("divide the column to make it seconds, or write the unit after each number, as in 1500ms"))
	}
}
