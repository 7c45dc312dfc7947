package scene

import (
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/table"
	"github.com/lsd/lsd/pkg/fault"
)

// override is one --set of a member's parameter or column.
type override struct {
	text   string
	member string
	column bool   // rather than a parameter
	target string // "param" or "glob.column"
	value  string

	names   []string // that it could have meant
	named   bool     // a parameter or column has its name
	applied bool
}

func (o *override) place() string { return "--set " + o.text }

// override applies the options that replace a manifest's settings, and sorts
// out those that are for members.
func (b *builder) override(opts Options) error {
	m := b.manifest
	for _, text := range opts.Sets {
		key, value, ok := strings.Cut(text, "=")
		o := &override{text: text, value: strings.TrimSpace(value)}
		key = strings.TrimSpace(key)
		end := strings.IndexAny(key, "./")
		var problem *fault.Error
		switch {
		case ok && slices.Contains([]string{"rate", "substeps", "up_axis"}, key):
			problem = m.set(key, o.value)
		case !ok || end < 0 || o.value == "":
			problem = fault.New(fault.Usage, "expected member.param=VALUE or member/glob.column=VALUE").Hintf("`lsd describe` lists the members and their parameters")
		default:
			o.member, o.column, o.target = key[:end], key[end] == '/', key[end+1:]
			b.sets, problem = append(b.sets, o), m.lacks(o.member)
		}
		if problem != nil {
			problem.Code = fault.Usage
			b.faults.Add(problem.At(o.place()))
		}
	}
	if opts.Rate != 0 {
		if m.bundle.Rate = opts.Rate; !opts.Rate.Valid() {
			b.faults.Add(fault.New(fault.Usage, "expected a rate from 1 to %d, found %d", MaxRate, opts.Rate).Hintf("the rate is whole ticks a second"))
		}
	}
	*b.project.Bundle = m.bundle
	return b.faults.Err()
}

func (m *manifest) lacks(member string) *fault.Error {
	var ids []string
	for _, o := range m.members {
		ids = append(ids, o.ID)
	}
	if slices.Contains(ids, member) {
		return nil
	}
	return fault.New(fault.Usage, "no member has the id %q", member).Suggest(member, ids)
}

// applyOverrides puts a member's overrides into its parameters (with a nil
// nameOf) or into one of its tables.
func (b *builder) applyOverrides(m *Member, sh *sheet, nameOf func(row int) string) {
	for _, o := range b.sets {
		if o.member != m.ID || o.column != (nameOf != nil) {
			continue
		}
		for i, c := range sh.schema {
			if c.is("skip") || o.column && c.Name == "oid" {
				continue
			}
			o.names = append(o.names, c.Name)
			glob, spelling, part, ok := o.addresses(c)
			if !ok {
				continue
			}
			o.named = true
			picks := func(row int) bool { return !o.column || matchGlob(glob, nameOf(row)) }
			if err := o.apply(sh, i, spelling, part, picks); err != nil {
				e := fault.From(err, fault.Usage)
				e.Code = fault.Usage
				sh.faults.Add(e.At(o.place()))
			}
		}
	}
}

// addresses reports whether the override's target ends in a name of column c,
// or of one part of it (else part is −1), and returns the glob before that.
func (o *override) addresses(c *spec) (glob, spelling string, part int, ok bool) {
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
	if i := slices.IndexFunc(names, endsIn); i >= 0 {
		return glob, names[i], -1, true
	}
	if c.Type == TypeVector {
		for i, part := range c.want().Parts {
			if endsIn(c.Name+"."+part) || endsIn(c.Name+"_"+part) {
				return glob, c.Name, i, true
			}
		}
	}
	return "", "", -1, false
}

func (o *override) apply(sh *sheet, column int, spelling string, part int, picks func(row int) bool) error {
	c := *sh.schema[column]
	if c.ReadOnly || c.Runtime {
		return fault.New(fault.Usage, "%s is read-only", c.Name).Hintf("its system does not let --set change it")
	}
	if part >= 0 {
		c.Type, c.spellings = TypeNumber, nil
	}
	value, err := c.read(table.FromCell(o.place(), spelling, o.value))
	if err != nil {
		return err
	}
	if !slices.Contains(value.Set, true) {
		return fault.New(fault.Usage, "%s: expected a value, found %q", c.Name, o.value).Hintf("give one after the =")
	}
	if problem := c.problem(&value, 0); problem != nil {
		return problem
	}
	col := sh.whole(column)
	for _, row := range sh.rows {
		if !picks(int(row)) {
			continue
		}
		if part < 0 {
			col.put(int(row), &value)
		} else {
			if !col.Set[row] {
				col.put(int(row), &c.fallback)
			}
			col.Floats[3*int(row)+part] = value.Floats[0]
		}
		col.Set[row], o.applied = true, true
	}
	return nil
}

// checkOverrides refuses those that changed nothing.
func (b *builder) checkOverrides() error {
	for _, o := range b.sets {
		name, kind := o.target[strings.LastIndex(o.target, ".")+1:], "parameter"
		if o.column {
			kind = "column"
		}
		switch {
		case o.applied:
		case o.named:
			b.faults.Add(fault.New(fault.Usage, "no row of %s matches", o.member).At(o.place()).Hintf("the glob is matched against each row's oid"))
		default:
			b.faults.Add(fault.New(fault.Usage, "%s has no %s %q", o.member, kind, name).At(o.place()).
				Hintf("a column is set as in %s/OID.column=VALUE", o.member).Suggest(name, o.names))
		}
	}
	return b.faults.Err()
}
