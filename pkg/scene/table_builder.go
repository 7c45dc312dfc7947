package scene

import (
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/lsd/lsd/internal/base/wildcard"
	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
)

// parallelRows is the row count from which it pays to process columns in parallel.
const parallelRows = 10_000

// tableBuilder is an authored table that is being turned into a [Data]. Its columns are in the
// file's row order. A column that the file lacks has a nil Set.
type tableBuilder struct {
	schema  schema
	source  *table.Table
	columns []Column
	rows    []int32   // the indexes of the file's rows that are kept
	copies  []rowCopy // for each row, if any is for a prefab; see table_copies.go
	faults  fault.List

	// settable reports whether an override may change a cell. It is nil except in a robot's tables.
	settable func(column string, row int32) bool

	// Checking goes on after a fault. These fields suppress the follow-on faults that it would cause.
	incomplete []bool         // for each column: values are missing because of a fault
	bad        [][]bool       // for each column: the cells that could not be read, or nil
	badKeyRows map[int32]bool // rows with a fault in a key
}

// readDraft reads every column of a schema, other than the one named by except. Faults in
// cells are collected in the tableBuilder, to be reported with those found later.
func readDraft(s schema, t *table.Table, except string) (*tableBuilder, error) {
	if t.Rows() > MaxRows {
		return nil, exceeded("rows", MaxRows).At(t.Name()).Hintf("split the table among several members")
	}
	dr := &tableBuilder{
		schema: s, source: t, columns: make([]Column, len(s)), rows: make([]int32, t.Rows()),
		incomplete: make([]bool, len(s)), bad: make([][]bool, len(s)), badKeyRows: map[int32]bool{},
	}
	dr.faults.Add(t.RowErrors())
	for i := range dr.rows {
		dr.rows[i] = int32(i)
	}
	errs := make([]error, len(s))
	var readers sync.WaitGroup
	for i, c := range s {
		read := func() { dr.columns[i], dr.bad[i], errs[i] = c.read(t) }
		switch {
		case c.Name == except:
			dr.columns[i] = Column{Name: c.Name, Type: c.Type}
		case t.Rows() < parallelRows:
			read()
		default:
			readers.Go(read)
		}
	}
	readers.Wait()
	for i, err := range errs {
		dr.faults.Add(err)
		if err != nil && dr.columns[i].Set == nil {
			dr.columns[i] = Column{Name: s[i].Name, Type: s[i].Type}
			dr.incomplete[i] = true
		}
		if row := slices.Index(dr.columns[i].Set, true); s[i].Runtime && row >= 0 {
			dr.fail(row, fault.New(fault.Scene, "%s arises in play and cannot be authored", s[i].Name).Hintf("remove it"))
		}
		for row, bad := range dr.bad[i] {
			if bad { // a bad cell is not empty: it gets no default, and is not reported as missing
				dr.columns[i].Set[row] = true
			}
		}
	}
	return dr, nil
}

func (dr *tableBuilder) fail(row int, e *fault.Error) {
	dr.faults.Add(e.At(dr.placeOf(int32(row))))
}

func (dr *tableBuilder) failCell(c *columnSpec, row int32, e *fault.Error) {
	dr.fail(int(row), e)
	if c.hasOption("key") {
		dr.badKeyRows[row] = true
	}
}

// column returns a column that the schema has.
func (dr *tableBuilder) column(name string) *Column {
	return &dr.columns[slices.IndexFunc(dr.schema, func(c *columnSpec) bool { return c.Name == name })]
}

// materialize returns column i with a cell for each row, so that it can be written to. A
// column that the file lacks is filled with its default.
func (dr *tableBuilder) materialize(i int) *Column {
	if dr.columns[i].Set == nil {
		dr.columns[i] = dr.schema[i].defaultValue.repeated(dr.length())
	}
	return &dr.columns[i]
}

func (dr *tableBuilder) has(i int, row int32) bool {
	return dr.columns[i].Set != nil && dr.columns[i].Set[row]
}

func (dr *tableBuilder) isBad(i int, row int32) bool { return dr.bad[i] != nil && dr.bad[i][row] }

// dropFilter returns a predicate for the rows that the port leaves out. Those have a value
// in a column tagged skip, or in none of the columns tagged any.
func (dr *tableBuilder) dropFilter() func(row int32) bool {
	var skips, anys []int
	for i, c := range dr.schema {
		if c.hasOption("skip") {
			skips = append(skips, i)
		}
		if c.hasOption("any") {
			anys = append(anys, i)
		}
	}
	return func(row int32) bool {
		has := func(i int) bool { return dr.has(i, row) }
		return slices.ContainsFunc(skips, has) || anys != nil && !slices.ContainsFunc(anys, has)
	}
}

// resolveOIDs replaces the oids in every object column with their rows. If b is nil, the
// objects are not known, and no oid is reported as unknown.
func (dr *tableBuilder) resolveOIDs(b *Bundle) {
	for i, c := range dr.schema {
		col := &dr.columns[i]
		if c.Type != TypeObject || col.Texts == nil {
			continue
		}
		names := col.Texts
		col.Ints = slices.Repeat([]int64{int64(NoRow)}, len(names))
		col.Texts = nil
		if b == nil {
			dr.incomplete[i] = true
			continue
		}
		unknown := 0
		for _, row := range dr.rows {
			if !col.Set[row] || dr.isBad(i, row) {
				continue
			}
			if object, matches := dr.search(b, names[row], row); matches == 1 {
				col.Ints[row] = int64(object)
				continue
			}
			unknown++
			e := b.notFound(names[row], unknown <= fault.MaxListed)
			e.Message = c.Name + ": " + e.Message
			dr.failCell(c, row, e)
		}
	}
}

// fillDefaults checks the values of the kept rows and gives empty cells their default.
func (dr *tableBuilder) fillDefaults() {
	for i, c := range dr.schema {
		col := &dr.columns[i]
		if col.Set == nil {
			if c.Required && !dr.incomplete[i] && len(dr.rows) > 0 {
				dr.faults.Add(dr.missing(c))
				dr.incomplete[i] = true
			}
			*col = c.defaultValue.repeated(1)
			if c.Type == TypeObject {
				col.Texts = nil
			}
		} else {
			dr.fillColumn(i)
		}
		if !c.optional {
			col.Set = nil
		}
	}
}

func (dr *tableBuilder) fillColumn(i int) {
	c, col := dr.schema[i], &dr.columns[i]
	constrained, required := c.constrained(), c.Required && !dr.incomplete[i]
	for _, row := range dr.rows {
		switch {
		case dr.isBad(i, row):
			if c.hasOption("key") {
				dr.badKeyRows[row] = true
			}
			if c.Type != TypeObject {
				col.put(int(row), &c.defaultValue)
			}
		case col.Set[row] && constrained:
			if problem := c.validate(col, int(row)); problem != nil {
				dr.failCell(c, row, problem)
			}
		case col.Set[row]:
		case required:
			dr.failCell(c, row, fault.New(fault.Scene, "%s: expected a value, found an empty cell", c.Name).Hintf("fill it in, or remove the row"))
		case c.Type != TypeObject:
			col.put(int(row), &c.defaultValue)
		}
	}
}

func (dr *tableBuilder) missing(c *columnSpec) *fault.Error {
	e := fault.New(fault.Scene, "%s is missing", c.Name).At(dr.source.Name()).Hintf("add it")
	if c.param != "" {
		e = e.Hintf("add the column, or give params: {%s: …} for every row", c.param)
	}
	if near, ok := fault.Nearest(c.Name, dr.source.Unread()); ok {
		e = e.Hintf("is %q meant to be %q?", near, c.Name)
	}
	for _, count := range []string{"tick", "ticks", "frame"} {
		if c.Type == TypeSeconds && slices.Contains(dr.source.Unread(), count) {
			e = e.Hintf("%s is not read here: give %s in seconds, which is the tick divided by the rate", count, c.Name)
		}
	}
	return e
}

// data returns the kept rows in their current order. The tableBuilder's columns are moved into the result.
func (dr *tableBuilder) data(port string) *Data {
	d := &Data{Port: port, Rows: len(dr.rows), origin: origin{places: dr.source.Places(), rows: dr.sourceRows()}}
	for i, c := range dr.schema {
		if !c.hasOption("skip") && !c.Runtime {
			d.Columns = append(d.Columns, dr.columns[i])
			dr.columns[i] = Column{}
		}
	}
	var group errgroup.Group
	group.SetLimit(2) // each frees the column that it replaces, so a large table is never held twice
	for i := range d.Columns {
		compact := func() error {
			d.Columns[i] = d.Columns[i].selectRows(dr.rows)
			return nil
		}
		if d.Rows < parallelRows {
			_ = compact()
		} else {
			group.Go(compact)
		}
	}
	_ = group.Wait() // none fails
	return d
}

// finish resolves, checks and sorts the kept rows.
func (dr *tableBuilder) finish(port string, b *Bundle) (*Data, error) {
	dr.normalizeCells(b)
	dr.rows = slices.DeleteFunc(dr.rows, dr.dropFilter())
	dr.resolveOIDs(b)
	dr.fillDefaults()
	dr.sort(b)
	if err := dr.faults.Err(); err != nil {
		return nil, err
	}
	return dr.data(port), nil
}

// fillOIDs fills the oid column of a table that also lists owner's objects, so that each
// row refers to its own object.
func (dr *tableBuilder) fillOIDs(owner *Member) {
	col := dr.column("oid")
	col.Ints = make([]int64, len(dr.rows))
	col.Set = slices.Repeat([]bool{true}, len(dr.rows))
	for i, row := range owner.Objects.origin.rows {
		col.Ints[row] = int64(owner.first) + int64(i)
	}
}

// fillFromParams fills empty cells from the parameters that their columns' param tags
// name. known is false if the parameters could not be read.
func (dr *tableBuilder) fillFromParams(m *Member, known bool) {
	for i, c := range dr.schema {
		if c.param != "" && !known {
			dr.incomplete[i] = true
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
		col := dr.materialize(i)
		for row, set := range col.Set {
			if !set {
				col.put(row, &value)
				col.Set[row] = true
			}
		}
	}
}

// globMatcher returns the predicate by which a glob in --set selects rows. It matches a
// row's object, by oid or member/oid. In a table with no oids it matches the name.
func (dr *tableBuilder) globMatcher(b *Bundle) func(glob string, row int32) bool {
	for _, name := range []string{"oid", "name"} {
		c := dr.schema.find(name)
		if c == nil {
			continue
		}
		switch col := dr.column(name); {
		case c.Type == TypeObject && col.Texts != nil:
			return func(glob string, row int32) bool {
				if b != nil {
					if object, matches := dr.search(b, col.Texts[row], row); matches == 1 {
						return b.matches(glob, object)
					}
				}
				return wildcard.Match(glob, col.Texts[row])
			}
		case c.Type == TypeObject && col.Ints != nil:
			return func(glob string, row int32) bool { return b.matches(glob, Row(col.Ints[row])) }
		case col.Texts != nil:
			return func(glob string, row int32) bool { return dr.matchName(glob, col.Texts[row], row) }
		}
	}
	return func(glob string, _ int32) bool { return wildcard.Match(glob, "") }
}
