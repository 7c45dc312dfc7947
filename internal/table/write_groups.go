package table

const (
	// groupValues is how many values a row group or record batch holds: 8 MB of
	// numbers, which is 80,000 poses.
	groupValues = 1 << 20
	// groupText ends a group early, so that long texts take bounded memory too.
	groupText = 1 << 24
)

// grouper is the encoder of a format that stores rows in groups. It cuts the
// groups by their content alone.
type grouper struct {
	fields  []Field
	limit   int // rows in a full group
	rows    int
	text    int      // bytes
	columns []Values // Set is nil until the group has an empty cell

	flush  func(rows int, columns []Values) error
	finish func() error
}

func newGrouper(fields []Field, flush func(int, []Values) error, finish func() error) *grouper {
	width := 0
	for _, f := range fields {
		width += f.width()
	}
	return &grouper{fields: fields, limit: max(groupValues/width, 1), columns: make([]Values, len(fields)), flush: flush, finish: finish}
}

func (g *grouper) write(rows int, columns []Values) error {
	var texts []*Values
	for c, f := range g.fields {
		if f.Type == Text {
			texts = append(texts, &columns[c])
		}
	}
	for from := 0; from < rows; {
		to := from
		for end := min(rows, from+g.limit-g.rows); to < end && g.text < groupText; to++ {
			for _, v := range texts {
				if v.isSet(to) {
					g.text += len(v.Texts[to])
				}
			}
		}
		for c, f := range g.fields {
			g.columns[c].extend(f, g.rows, &columns[c], from, to)
		}
		g.rows += to - from
		if from = to; g.rows == g.limit || g.text >= groupText {
			if err := g.endGroup(); err != nil {
				return err
			}
		}
	}
	return nil
}

// extend appends rows of more to the have rows of v. Empty cells become zero.
func (v *Values) extend(f Field, have int, more *Values, from, to int) {
	var set []bool
	if more.Set != nil {
		set = more.Set[from:to]
	}
	switch width := f.width(); f.Type {
	case Float64:
		v.Floats = appendCells(v.Floats, more.Floats[from*width:to*width], set, width)
	case Int64:
		v.Ints = appendCells(v.Ints, more.Ints[from:to], set, 1)
	case Uint64:
		v.Uints = appendCells(v.Uints, more.Uints[from:to], set, 1)
	case Bool:
		v.Bools = appendCells(v.Bools, more.Bools[from:to], set, 1)
	case Text:
		v.Texts = appendCells(v.Texts, more.Texts[from:to], set, 1)
	}
	for row := 0; row < to-from && (set != nil || v.Set != nil); row++ {
		if isSet := set == nil || set[row]; !isSet || v.Set != nil {
			for len(v.Set) < have+row {
				v.Set = append(v.Set, true)
			}
			v.Set = append(v.Set, isSet)
		}
	}
}

func appendCells[T any](out, cells []T, set []bool, width int) []T {
	start := len(out)
	out = append(out, cells...)
	for row, isSet := range set {
		if !isSet {
			clear(out[start+row*width:][:width])
		}
	}
	return out
}

func (g *grouper) endGroup() error {
	err := g.flush(g.rows, g.columns)
	g.rows, g.text = 0, 0
	for c, v := range g.columns {
		g.columns[c] = Values{Floats: v.Floats[:0], Ints: v.Ints[:0], Uints: v.Uints[:0], Bools: v.Bools[:0], Texts: v.Texts[:0]}
	}
	return err
}

func (g *grouper) close() error {
	if g.rows > 0 {
		if err := g.endGroup(); err != nil {
			return err
		}
	}
	return g.finish()
}
