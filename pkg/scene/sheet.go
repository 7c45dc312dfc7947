package scene

import (
	"slices"
	"sync"

	"github.com/lsd/lsd/internal/table"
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
}

// readSheet reads the columns of a schema, all but the one named except.
func readSheet(s schema, t *table.Table, except string) (*sheet, error) {
	if t.Rows() > MaxRows {
		return nil, fault.New(fault.Limit, "%d rows are past the limit of %d", t.Rows(), MaxRows).At(t.Name())
	}
	sh := &sheet{schema: s, source: t, columns: make([]Column, len(s)), rows: make([]int32, t.Rows())}
	for i := range sh.rows {
		sh.rows[i] = int32(i)
	}
	errs := make([]error, len(s))
	var readers sync.WaitGroup
	for i, c := range s {
		read := func() { sh.columns[i], errs[i] = c.read(t) }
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
		sh.faults.Add(err)
		if row := slices.Index(sh.columns[i].Set, true); s[i].Runtime && row >= 0 {
			sh.fail(row, fault.New(fault.Scene, "%s arises in play and cannot be authored", s[i].Name).Hintf("remove it"))
		}
	}
	return sh, sh.faults.Err()
}

func (sh *sheet) fail(row int, e *fault.Error) { sh.faults.Add(e.At(sh.source.Places().At(row))) }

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

// filter drops the rows that have a value in a skip column, or in none of the any columns.
func (sh *sheet) filter() {
	var skips, anys []int
	for i, c := range sh.schema {
		if c.is("skip") {
			skips = append(skips, i)
		}
		if c.is("any") {
			anys = append(anys, i)
		}
	}
	sh.rows = slices.DeleteFunc(sh.rows, func(row int32) bool {
		has := func(i int) bool { return sh.has(i, row) }
		return slices.ContainsFunc(skips, has) || anys != nil && !slices.ContainsFunc(anys, has)
	})
}

// resolve turns the oids of every object column into rows.
func (sh *sheet) resolve(b *Bundle) {
	for i, c := range sh.schema {
		col := &sh.columns[i]
		if c.Type != TypeObject || col.Texts == nil {
			continue
		}
		col.Ints = slices.Repeat([]int64{int64(NoRow)}, len(col.Texts))
		for _, row := range sh.rows {
			if !col.Set[row] || sh.faults.Full() {
				continue
			}
			object, err := b.Find(col.Texts[row])
			if col.Ints[row] = int64(object); err != nil {
				e := fault.From(err, fault.Scene)
				e.Message = c.Name + ": " + e.Message
				sh.fail(int(row), e)
			}
		}
		col.Texts = nil
	}
}

// fill checks the values of the kept rows and gives empty cells their default.
func (sh *sheet) fill() {
	for i, c := range sh.schema {
		col := &sh.columns[i]
		if col.Set == nil {
			if c.Required && len(sh.rows) > 0 {
				sh.faults.Add(sh.missing(c))
			}
			*col = c.fallback.repeated(1)
			if c.Type == TypeObject {
				col.Texts = nil
			}
		} else {
			sh.fillColumn(c, col)
		}
		if !c.optional {
			col.Set = nil
		}
	}
}

func (sh *sheet) fillColumn(c *spec, col *Column) {
	constrained := c.constrained()
	for _, row := range sh.rows {
		switch {
		case col.Set[row] && constrained:
			if problem := c.problem(col, int(row)); problem != nil {
				sh.fail(int(row), problem)
			}
		case col.Set[row]:
		case c.Required:
			sh.fail(int(row), fault.New(fault.Scene, "%s: expected a value, found an empty cell", c.Name).Hintf("fill it in, or remove the row"))
		case c.Type != TypeObject:
			col.put(int(row), &c.fallback)
		}
	}
}

func (sh *sheet) missing(c *spec) *fault.Error {
	e := fault.New(fault.Scene, "%s is missing", c.Name).At(sh.source.Name()).Hintf("add it")
	if c.param != "" {
		e.Hintf("add the column, or give params: {%s: …} for every row", c.param)
	}
	if near, ok := fault.Nearest(c.Name, sh.source.Names()); ok {
		e.Hintf("is %q meant to be %q?", near, c.Name)
	}
	return e
}

// data returns the kept rows, in their present order.
func (sh *sheet) data(port string) *Data {
	d := &Data{Port: port, Rows: len(sh.rows), origin: origin{places: sh.source.Places(), rows: sh.rows}}
	for i, c := range sh.schema {
		if !c.is("skip") && !c.Runtime {
			d.Columns = append(d.Columns, sh.columns[i].picked(sh.rows))
			sh.columns[i] = Column{} // a large table is never held twice
		}
	}
	return d
}

// finish resolves, checks and sorts the kept rows.
func (sh *sheet) finish(port string, b *Bundle) (*Data, error) {
	sh.filter()
	sh.resolve(b)
	if sh.fill(); sh.faults.Err() == nil {
		sh.sort(b)
	}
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

// takeParams fills empty cells from the parameters that stand for them.
func (sh *sheet) takeParams(m *Member) {
	for i, c := range sh.schema {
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

// namer returns the name by which --set picks each row: its oid, or else its name.
func (sh *sheet) namer(b *Bundle) func(row int) string {
	for _, name := range []string{"oid", "name"} {
		if c := sh.schema.find(name); c == nil || c.Type != TypeObject && c.Type != TypeText {
			continue
		}
		switch col := sh.column(name); {
		case col.Texts != nil:
			return func(row int) string { return col.Texts[row] }
		case col.Ints != nil:
			return func(row int) string { return b.OID(Row(col.Ints[row])) }
		}
	}
	return func(int) string { return "" }
}
