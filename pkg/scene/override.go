package scene

import (
	"reflect"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
)

// override is one --set of a member's parameter or column.
type override struct {
	text   string
	member string
	column bool   // rather than a parameter
	target string // "param" or "glob.column"
	value  string

	candidates   []string // the names that it could have meant, for suggestions
	nameFound    bool     // a parameter or column has its name
	applied      bool
	isColumnName bool         // it is written as a parameter, and a column has its name
	glob         string       // set together with nameFound
	err          *fault.Error // set if its member does not exist, or it changed nothing
}

func (o *override) place() string { return "--set " + o.text }

// parseOverrides applies the options that replace the manifest's top-level settings. It
// saves those that address members in b.overrides, for later.
func (b *builder) parseOverrides(opts Options) {
	m := b.manifest
	for _, text := range opts.Sets {
		key, value, ok := strings.Cut(text, "=")
		o := &override{text: text, value: strings.TrimSpace(value)}
		key = strings.TrimSpace(key)
		end := strings.IndexAny(key, "./")
		var problem *fault.Error
		switch {
		case ok && slices.Contains([]string{editionKey, "rate", "step", "substeps", "up_axis"}, key):
			problem = m.set(key, o.value)
		case ok && slices.Contains([]string{"ticks", "duration", "inputs"}, key):
			problem = fault.New(fault.Usage, "%s belongs to the run, not to the scene", key).Hintf("write `lsd run --%s %s`", key, o.value)
		case !ok || end < 0 || o.value == "":
			problem = fault.New(fault.Usage, "expected member.param=VALUE or member/glob.column=VALUE").Hintf("`lsd describe` lists the members and their parameters")
		default:
			o.member, o.column, o.target = key[:end], key[end] == '/', key[end+1:]
			b.overrides = append(b.overrides, o)
			if m.faults.Err() == nil {
				problem = m.checkMemberExists(o.member)
				o.err = problem
			}
		}
		if problem != nil {
			problem.Code = fault.Usage
			b.faults.Add(problem.At(o.place()))
		}
	}
	switch {
	case opts.Rate.Valid():
		m.bundle.Rate = opts.Rate
	case opts.Rate != 0:
		b.faults.Add(fault.New(fault.Usage, "expected a rate from 1 to %d, found %d", MaxRate, opts.Rate).Hintf("the rate is whole ticks a second"))
	}
}

func (m *manifest) checkMemberExists(member string) *fault.Error {
	var ids []string
	for _, o := range m.members {
		ids = append(ids, o.ID)
	}
	if slices.Contains(ids, member) {
		return nil
	}
	return fault.New(fault.Usage, "no member has the id %q", member).Suggest(member, ids)
}

// applyOverrides applies a member's overrides to one of its tables. If matches is nil, the
// tableBuilder holds the member's parameters instead.
func (b *builder) applyOverrides(m *Member, dr *tableBuilder, matches func(glob string, row int32) bool) {
	changed := map[*override][]int32{}
	for _, o := range b.overrides {
		if o.member != m.ID {
			continue
		}
		if o.column != (matches != nil) {
			o.isColumnName = o.isColumnName || !o.column && dr.schema.find(strings.ToLower(o.target)) != nil
			continue
		}
		for i, c := range dr.schema {
			if c.hasOption("skip") || o.column && c.Name == "oid" {
				continue
			}
			if !c.Hidden && !c.Runtime {
				o.candidates = append(o.candidates, c.Name)
			}
			glob, spelling, part, ok := o.addresses(c.asGiven(&dr.columns[i]))
			if !ok {
				continue
			}
			o.nameFound = true
			o.glob = glob
			rows := slices.DeleteFunc(slices.Clone(dr.rows), func(row int32) bool { return o.column && !matches(glob, row) })
			if dr.settable != nil {
				rows = slices.DeleteFunc(rows, func(row int32) bool { return !dr.settable(c.Name, row) })
				if len(rows) == 0 { // the value may be meant for a column of that name in the robot's other table
					continue
				}
			}
			if err := o.apply(dr, i, spelling, part, rows); err != nil {
				e := fault.From(err, fault.Usage)
				e.Code = fault.Usage
				dr.faults.Add(e.At(o.place()))
			}
			changed[o] = append(changed[o], rows...)
		}
	}
	// An override can change which rows the port keeps, so check that only after all are applied.
	drops := dr.dropFilter()
	for o, rows := range changed {
		o.applied = o.applied || slices.ContainsFunc(rows, func(row int32) bool { return !drops(row) })
	}
}

// addresses reports whether the override's target ends in a name of column c, or of one of
// its parts. It returns the glob before that name, and the part's index or −1.
func (o *override) addresses(c *columnSpec) (glob, spelling string, part int, ok bool) {
	endsIn := func(name string) bool {
		if !o.column {
			return strings.EqualFold(o.target, name)
		}
		start := len(o.target) - len(name) - 1
		if start < 0 || !strings.EqualFold(o.target[start:], "."+name) {
			return false
		}
		glob = o.target[:start]
		return true
	}
	names := append([]string{c.Name}, c.Aliases...)
	if c.Type == TypeRotation {
		names = append(names, c.degrees().Name)
	}
	if c.diagonal != nil {
		names = append(names, c.diagonal.Name)
	}
	if i := slices.IndexFunc(names, endsIn); i >= 0 {
		return glob, names[i], -1, true
	}
	if c.Type == TypeVector {
		for i, part := range c.want().Parts {
			bare := func(parts []string) bool { return endsIn(parts[i]) }
			if endsIn(c.Name+"."+part) || endsIn(c.Name+"_"+part) || !o.endsInPart() && slices.ContainsFunc(c.partNames, bare) {
				return glob, c.Name, i, true
			}
		}
	}
	return "", "", -1, false
}

// endsInPart reports whether the target could mean glob.column.x, where x is a part of a
// vector and not a column of its own.
func (o *override) endsInPart() bool {
	words := strings.Split(strings.ToLower(o.target), ".")
	return (len(words) > 2 || len(words) == 2 && !o.column) && slices.Contains([]string{"x", "y", "z", "w"}, words[len(words)-1])
}

func (o *override) apply(dr *tableBuilder, column int, spelling string, part int, rows []int32) error {
	c := *dr.schema[column]
	if c.ReadOnly || c.Runtime {
		return fault.New(fault.Usage, "%s is read-only", c.Name).Hintf("its system does not let --set change it")
	}
	if part >= 0 {
		c.Type = TypeNumber
		c.partNames = nil
		c.goType = reflect.TypeFor[float64]()
	}
	value, _, err := c.read(table.FromCell(o.place(), spelling, o.value))
	if err != nil {
		return err
	}
	if !slices.Contains(value.Set, true) {
		if c.diagonal != nil && spelling != c.Name {
			return nil // the tensor's diagonal has reported the fault
		}
		return fault.New(fault.Usage, "%s: expected a value, found %q", c.Name, o.value).Hintf("give one after the =")
	}
	if problem := c.validate(&value, 0); problem != nil {
		return problem
	}
	if c.isNumberOrVector() { // a parameter has one row, and the new value may have the other type
		dr.columns[column] = value
		return nil
	}
	col := dr.materialize(column)
	for _, row := range rows {
		if part < 0 {
			col.put(int(row), &value)
		} else {
			if !col.Set[row] {
				col.put(int(row), &c.defaultValue)
			}
			col.Floats[3*int(row)+part] = value.Floats[0]
		}
		col.Set[row] = true
	}
	return nil
}

// checkOverrides refuses the overrides that changed nothing.
func (b *builder) checkOverrides() {
	for _, o := range b.overrides {
		if o.applied {
			continue
		}
		if problem := b.explainRobotOverride(o); problem != nil {
			b.faults.Add(problem.At(o.place()))
		} else {
			o.err = o.explainNoEffect().At(o.place())
			if hint := b.otherVersionsOverride(o); hint != "" {
				o.err.Hint = hint
			}
			b.faults.Add(o.err)
		}
	}
}

// explainNoEffect says why the override changed nothing.
func (o *override) explainNoEffect() *fault.Error {
	words, kind := strings.Split(o.target, "."), "parameter"
	name := words[len(words)-1]
	if o.endsInPart() {
		name = words[len(words)-2]
	}
	if o.column {
		kind = "column"
	}
	e := fault.New(fault.Usage, "%s has no %s %q", o.member, kind, name)
	switch {
	case o.nameFound:
		return fault.New(fault.Usage, "no row of %s matches", o.member).Hintf("the glob is matched against the oid of each row that the member uses")
	case o.endsInPart() && slices.Contains(o.candidates, strings.ToLower(name)):
		return fault.New(fault.Usage, "the %s of %s cannot be set by itself", words[len(words)-1], name).Hintf("set the whole of %s", name)
	case o.isColumnName:
		return e.Hintf("it is a column; set it as in %s/*.%s=%s", o.member, o.target, o.value)
	case o.column && len(words) == 1:
		return fault.New(fault.Usage, "expected a glob and a column after the /, found %q", o.target).Hintf("for every row, write %s/*.%s=%s", o.member, o.target, o.value)
	}
	return e.Hintf("`lsd describe` lists what each member has").Suggest(name, o.candidates)
}
