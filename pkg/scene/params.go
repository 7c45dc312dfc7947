package scene

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
)

// ParamSet is a role's parameters, as [Params] declares them.
type ParamSet interface {
	// Columns describes the parameters.
	Columns() []ColumnInfo

	parameters() *port
}

// Parameters is a set of named values, declared by the fields of T.
type Parameters[T any] struct{ port *port }

// Params declares named values as the fields of the struct T, with the tags of
// [Table]. They serve as a role's `params`, and as a command's payload.
func Params[T any]() Parameters[T] {
	p := Table[T](paramsKey).port
	if i := slices.IndexFunc(p.schema, func(c *columnSpec) bool { return c.hasOption("any") || c.hasOption("skip") }); i >= 0 {
		p.err = fmt.Errorf("%s: the options any and skip leave out rows, so they are for tables", p.schema[i].Name)
	}
	return Parameters[T]{p}
}

// Columns describes the parameters.
func (p Parameters[T]) Columns() []ColumnInfo { return p.port.Columns() }

func (p Parameters[T]) parameters() *port { return p.port }

// Err reports a mistake in the declaration of T.
func (p Parameters[T]) Err() error { return p.port.err }

// Of returns a member's parameters.
func (p Parameters[T]) Of(m *Member) (T, error) {
	if m.Params == nil {
		return p.first(&Data{Port: paramsKey, Rows: 1}, p.port.err)
	}
	return p.first(m.Params, p.port.err)
}

// Decode reads and checks a JSON object, whose oids name objects of b. Errors
// have the given place.
func (p Parameters[T]) Decode(b *Bundle, place string, object []byte) (T, error) {
	if p.port.err != nil {
		return p.first(nil, p.port.err)
	}
	if len(bytes.TrimSpace(object)) == 0 {
		object = []byte("{}")
	}
	t, err := table.FromJSONObject(place, object)
	if err != nil {
		return p.first(nil, err)
	}
	dr, err := readParams(p.port.schema, t, func(string) string { return place }, func(string) string { return "" })
	if err != nil {
		return p.first(nil, err)
	}
	return p.first(dr.finish(paramsKey, b))
}

func (p Parameters[T]) first(d *Data, err error) (value T, _ error) {
	if err != nil {
		return value, err
	}
	rows, err := decode[T](p.port.schema, d)
	if err != nil {
		return value, err
	}
	return rows[0], nil
}

// readParams reads a table of one row in which an unknown name is an error.
// hintFor gives the hint for such a name, or "" for the usual one.
func readParams(s schema, t *table.Table, placeOf, hintFor func(key string) string) (*tableBuilder, error) {
	dr, err := readDraft(s, t, "")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, c := range s {
		if !c.Runtime && !c.Hidden {
			names = append(names, c.Name)
		}
	}
	for _, key := range t.Unread() {
		unknown := fault.New(fault.Scene, "unknown key %q", key).At(placeOf(key))
		if hint := hintFor(key); hint != "" {
			dr.faults.Add(unknown.Hintf("%s", hint))
			continue
		}
		dr.faults.Add(unknown.Hintf("remove it: nothing is expected here").Suggest(key, names))
		if near, ok := fault.Nearest(key, names); ok {
			dr.incomplete[slices.Index(s, s.find(near))] = true // it is misspelt, not missing too
		}
	}
	return dr, nil
}
