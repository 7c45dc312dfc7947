package scene

import (
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
)

// manyRows is where reading columns side by side starts to pay.
const manyRows = 10_000

// sheet is an authored table on its way to a [Data]. Its columns are in the
// file's row order, and a nil Set marks one that the file lacks.
type sheet struct {
	schema  schema
	source  *table.Table
	columns []Column
	rows    []int32 // those of the file that are kept
	faults  fault.List

	// Checks go on after a fault, except those that could only echo it.
	spoilt  []bool         // for each column: a fault has cost it values
	bad     [][]bool       // for each column: the cells that could not be read, or nil
	keyless map[int32]bool // rows with a fault in a key
}

// readSheet reads the columns of a schema, all but the one named except. Faults
// in the cells are left in the sheet, to be reported with those found later.
func readSheet(s schema, t *table.Table, except string) (*sheet, error) {
	if t.Rows() > MaxRows {
		return nil, exceeded("rows", MaxRows).At(t.Name()).Hintf("split the table among several members")
	}
	sh := &sheet{
		schema: s, source: t, columns: make([]Column, len(s)), rows: make([]int32, t.Rows()),
		spoilt: make([]bool, len(s)), bad: make([][]bool, len(s)), keyless: map[int32]bool{},
	}
	sh.faults.Add(t.Flaws())
	for i := range sh.rows {
		sh.rows[i] = int32(i)
	}
	errs := make([]error, len(s))
	var readers sync.WaitGroup
	for i, c := range s {
		read := func() { sh.columns[i], sh.bad[i], errs[i] = c.read(t) }
		switch {
		case c.Name == except:
			sh.columns[i] = Column{Name: c.Name, Type: c.Type}
		case t.Rows() < manyRows:
			read()
		default:
			readers.Go(read)
		}
	}
	readers.Wait()
	for i, err := range errs {
		if sh.faults.Add(err); err != nil && sh.columns[i].Set == nil {
			sh.columns[i], sh.spoilt[i] = Column{Name: s[i].Name, Type: s[i].Type}, true
		}
		if row := slices.Index(sh.columns[i].Set, true); s[i].Runtime && row >= 0 {
			sh.fail(row, fault.New(fault.Scene, "%s arises in play and cannot be authored", s[i].Name).Hintf("remove it"))
		}
		for row, bad := range sh.bad[i] {
			if bad { // it is not empty, so nothing may stand in for it or miss it
				sh.columns[i].Set[row] = true
			}
		}
	}
	return sh, nil
}

func (sh *sheet) fail(row int, e *fault.Error) { sh.faults.Add(e.At(sh.source.Places().At(row))) }

func (sh *sheet) failCell(c *spec, row int32, e *fault.Error) {
	if sh.fail(int(row), e); c.is("key") {
		sh.keyless[row] = true
	}
}

// column returns a column that the schema has.
func (sh *sheet) column(name string) *Column {
	return &sh.columns[slices.IndexFunc(sh.schema, func(c *spec) bool { return c.Name == name })]
}

// whole returns column i with a cell for each row, so that cells can be put in it.
func (sh *sheet) whole(i int) *Column {
	if sh.columns[i].Set == nil {
		sh.columns[i] = sh.schema[i].fallback.repeated(sh.source.Rows())
	}
	return &sh.columns[i]
}

func (sh *sheet) has(i int, row int32) bool {
	return sh.columns[i].Set != nil && sh.columns[i].Set[row]
}

func (sh *sheet) isBad(i int, row int32) bool { return sh.bad[i] != nil && sh.bad[i][row] }

// dropper returns a test for the rows that have a value in a skip column, or in
// none of the any columns.
func (sh *sheet) dropper() func(row int32) bool {
	var skips, anys []int
	for i, c := range sh.schema {
		if c.is("skip") {
			skips = append(skips, i)
		}
		if c.is("any") {
			anys = append(anys, i)
		}
	}
	return func(row int32) bool {
		has := func(i int) bool { return sh.has(i, row) }
		return slices.ContainsFunc(skips, has) || anys != nil && !slices.ContainsFunc(anys, has)
	}
}

// resolve turns the oids of every object column into rows. With a nil bundle
// the objects are not known, and no oid is held against the table.
func (sh *sheet) resolve(b *Bundle) {
	for i, c := range sh.schema {
		col := &sh.columns[i]
		if c.Type != TypeObject || col.Texts == nil {
			continue
		}
		names := col.Texts
		col.Ints, col.Texts = slices.Repeat([]int64{int64(NoRow)}, len(names)), nil
		if b == nil {
			sh.spoilt[i] = true
			continue
		}
		unknown := 0
		for _, row := range sh.rows {
			if !col.Set[row] || sh.isBad(i, row) {
				continue
			}
			if object, matches := b.search(names[row]); matches == 1 {
				col.Ints[row] = int64(object)
				continue
			}
			unknown++
			e := b.notFound(names[row], unknown <= fault.MaxListed)
			e.Message = c.Name + ": " + e.Message
			sh.failCell(c, row, e)
		}
	}
}

// fill checks the values of the kept rows and gives empty cells their default.
func (sh *sheet) fill() {
	for i, c := range sh.schema {
		col := &sh.columns[i]
		if col.Set == nil {
			if c.Required && !sh.spoilt[i] && len(sh.rows) > 0 {
				sh.faults.Add(sh.missing(c))
				sh.spoilt[i] = true
			}
			*col = c.fallback.repeated(1)
			if c.Type == TypeObject {
				col.Texts = nil
			}
		} else {
			sh.fillColumn(i)
		}
		if !c.optional {
			col.Set = nil
		}
	}
}

func (sh *sheet) fillColumn(i int) {
	c, col := sh.schema[i], &sh.columns[i]
	constrained, required := c.constrained(), c.Required && !sh.spoilt[i]
	for _, row := range sh.rows {
		switch {
		case sh.isBad(i, row):
			if c.is("key") {
				sh.keyless[row] = true
			}
			if c.Type != TypeObject {
				col.put(int(row), &c.fallback)
			}
		case col.Set[row] && constrained:
			if problem := c.problem(col, int(row)); problem != nil {
				sh.failCell(c, row, problem)
			}
		case col.Set[row]:
		case required:
			sh.failCell(c, row, fault.New(fault.Scene, "%s: expected a value, found an empty cell", c.Name).Hintf("fill it in, or remove the row"))
		case c.Type != TypeObject:
			col.put(int(row), &c.fallback)
		}
	}
}

func (sh *sheet) missing(c *spec) *fault.Error {
	e := fault.New(fault.Scene, "%s is missing", c.Name).At(sh.source.Name()).Hintf("add it")
	if c.param != "" {
		e = e.Hintf("add the column, or give params: {%s: …} for every row", c.param)
	}
	if near, ok := fault.Nearest(c.Name, sh.source.Unread()); ok {
		e = e.Hintf("is %q meant to be %q?", near, c.Name)
	}
	for _, count := range []string{"tick", "ticks", "frame"} {
		if c.Type == TypeSeconds && slices.Contains(sh.source.Unread(), count) {
			e = e.Hintf("%s is not read here: give %s in seconds, which is the tick divided by the rate", count, c.Name)
		}
	}
	return e
}

// data returns the kept rows, in their present order.
func (sh *sheet) data(port string) *Data {
	d := &Data{Port: port, Rows: len(sh.rows), origin: origin{places: sh.source.Places(), rows: sh.rows}}
	for i, c := range sh.schema {
		if !c.is("skip") && !c.Runtime {
			d.Columns, sh.columns[i] = append(d.Columns, sh.columns[i]), Column{}
		}
	}
	var pickers errgroup.Group
	pickers.SetLimit(2) // each frees the column that it replaces, so a large table is never held twice
	for i := range d.Columns {
		pick := func() error {
			d.Columns[i] = d.Columns[i].picked(sh.rows)
			return nil
		}
		if d.Rows < manyRows {
			_ = pick()
		} else {
			pickers.Go(pick)
		}
	}
	_ = pickers.Wait() // none fails
	return d
}

// finish resolves, checks and sorts the kept rows.
func (sh *sheet) finish(port string, b *Bundle) (*Data, error) {
	sh.respell(b)
	sh.rows = slices.DeleteFunc(sh.rows, sh.dropper())
	sh.resolve(b)
	sh.fill()
	sh.sort(b)
	if err := sh.faults.Err(); err != nil {
		return nil, err
	}
	return sh.data(port), nil
}

// takeObjects fills the oid column of a table that a member took its objects from.
func (sh *sheet) takeObjects(lister *Member) {
	col := sh.column("oid")
	col.Ints, col.Set = make([]int64, len(sh.rows)), slices.Repeat([]bool{true}, len(sh.rows))
	for i, row := range lister.Objects.origin.rows {
		col.Ints[row] = int64(lister.first) + int64(i)
	}
}

// takeParams fills empty cells from the parameters that stand for them, where those are known.
func (sh *sheet) takeParams(m *Member, known bool) {
	for i, c := range sh.schema {
		if c.param != "" && !known {
			sh.spoilt[i] = true
			continue
		}
		param := m.Params.Column(c.param)
		if param == nil || param.Type != c.Type || !param.Has(0) {
			continue
		}
		value := *param
		if c.Type == TypeObject {
			value.Texts = []string{m.bundle.Ref(Row(param.Int(0)))}
		}
		col := sh.whole(i)
		for row, set := range col.Set {
			if !set {
				col.put(row, &value)
				col.Set[row] = true
			}
		}
	}
}

// picker returns the test by which a glob of --set picks rows: on the oid,
// however the table spells it, or else on the name.
func (sh *sheet) picker(b *Bundle) func(glob string, row int32) bool {
	for _, name := range []string{"oid", "name"} {
		c := sh.schema.find(name)
		if c == nil {
			continue
		}
		switch col := sh.column(name); {
		case c.Type == TypeObject && col.Texts != nil:
			return func(glob string, row int32) bool {
				if b != nil {
					if object, matches := b.search(col.Texts[row]); matches == 1 {
						return b.matches(glob, object)
					}
				}
				return matchGlob(glob, col.Texts[row])
			}
		case c.Type == TypeObject && col.Ints != nil:
			return func(glob string, row int32) bool { return b.matches(glob, Row(col.Ints[row])) }
		case col.Texts != nil:
			return func(glob string, row int32) bool { return matchGlob(glob, col.Texts[row]) }
		}
	}
	return func(glob string, _ int32) bool { return matchGlob(glob, "") }
}
