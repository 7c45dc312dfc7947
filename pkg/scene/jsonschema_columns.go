package scene

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/table"
)

// anyPortsColumns names the definition that refuses a column which no port reads. A row may have
// the columns of other ports than its own, because a YAML anchor can give one table to several.
const anyPortsColumns = "columns"

func anyPortsColumnsSchema(roles []Role) *jsonSchema {
	var all schema
	for i := range roles {
		for _, version := range roles[i].versions() {
			for _, p := range version.Ports {
				all = append(all, p.declared().schema...)
			}
		}
	}
	return &jsonSchema{PatternProperties: all.spellingsPattern(), AdditionalProperties: new(false)}
}

// rowSchema checks the columns that an editor should offer, and allows any others.
func (s schema) rowSchema() *jsonSchema {
	row := &jsonSchema{Type: []string{"object"}, Properties: map[string]*jsonSchema{}}
	for _, c := range s {
		if c.Runtime || c.Hidden || c.hasOption("skip") {
			continue
		}
		for _, name := range append([]string{c.Name}, c.Aliases...) {
			row.Properties[name] = c.cellSchema().described(c.description())
		}
		if c.Type == TypeRotation {
			row.Properties[c.degrees().Name] = vectorSchema(c.degrees().Parts, numberSchema(nil, nil)).described("Turns about the fixed x, y and z axes, in degrees.")
		}
	}
	return row
}

// requiredColumns asks for each column that every row must have. An object is left out, since a
// table that also lists the objects need not name them.
func (s schema) requiredColumns() (all []*jsonSchema) {
	if slices.ContainsFunc(s, func(c *columnSpec) bool { return c.hasOption("any") || c.hasOption("skip") }) {
		return nil // it leaves some rows out
	}
	for _, c := range s {
		if !c.Required || c.Type == TypeObject || c.param != "" || c.Type.Width() > 1 {
			continue
		}
		var names []string
		for _, query := range c.queries() {
			names = append(append(names, query.Name), query.Aliases...)
		}
		all = append(all, withAnyKey(names))
	}
	return all
}

// paramsSchema is the schema of one row that has no other columns.
func (s schema) paramsSchema() *jsonSchema {
	params := optionalMapping(s.rowSchema().Properties)
	params.PatternProperties = s.spellingsPattern()
	return params
}

// spellingsPattern allows every name under which a table may give one of these columns, or a part of one.
func (s schema) spellingsPattern() map[string]*jsonSchema {
	names := map[string]bool{}
	for _, c := range s {
		for _, query := range c.queries() {
			for _, name := range append([]string{query.Name}, query.Aliases...) {
				pattern := regexp.QuoteMeta(name)
				if len(query.Parts) > 0 {
					pattern += "([_. ](" + strings.Join(query.Parts, "|") + "))?"
				}
				names[pattern] = true
			}
			for _, name := range slices.Concat(query.Spellings...) {
				names[regexp.QuoteMeta(name)] = true
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	return map[string]*jsonSchema{"^(" + strings.Join(slices.Sorted(maps.Keys(names)), "|") + ")$": {}}
}

// queries returns each way in which an author may give the column.
func (c *columnSpec) queries() []table.ColumnQuery {
	want := c.want()
	switch {
	case c.Runtime:
		return nil
	case c.Type == TypeColor:
		want.Parts = colorParts()
	case c.products != nil:
		want.Parts = tensorParts()
	case c.isNumberOrVector():
		want.Parts = []string{"x", "y", "z"}
	case c.Type == TypeRotation:
		return []table.ColumnQuery{want, c.degrees()}
	case c.since != "":
		return []table.ColumnQuery{want, {Name: c.since}}
	}
	return []table.ColumnQuery{want}
}

func (c *columnSpec) cellSchema() *jsonSchema {
	number := numberSchema(c.Min, c.Max)
	switch {
	case c.numericChoices != nil:
		return optionalEnum(c.numericChoices...)
	case c.Choices != nil:
		return optionalEnum(c.Choices...)
	case c.Type == TypeInteger:
		number.Type[0] = "integer"
		return number
	case c.Type == TypeSeconds:
		number.Pattern = "" // a text may be a duration or a date
		return number
	case c.Type == TypeNumber && !c.isNumberOrVector():
		return number
	case c.Type == TypeBool:
		s := optional("boolean", "integer", "string") // YAML 1.2 reads yes and no as texts
		s.Minimum, s.Maximum, s.Pattern = new(0.0), new(1.0), "^(true|false|yes|no|on|off)$"
		return s
	case c.Type == TypeText || c.Type == TypeObject:
		s := textSchema()
		if c.hasOption("formula") {
			s.Type = append(s.Type, "array", "object")
		}
		return s
	}
	vector := vectorSchema(c.queries()[0].Parts, number)
	if c.Type == TypeColor || c.products != nil { // the alpha and the products may be left out
		vector.MinItems = 3
	}
	if c.hasOption("uniform") || c.isNumberOrVector() {
		vector.Type, vector.Minimum, vector.Maximum = append(vector.Type, "number"), c.Min, c.Max
	}
	return vector
}

// description is what an editor shows of a column.
func (c *columnSpec) description() string {
	text := cmp.Or(c.Label, string(c.Type))
	if c.Unit != "" {
		text += ", in " + c.Unit
	}
	if c.Default != "" {
		text += "; by default " + c.Default
	}
	return text
}

// textSchema allows any scalar, since a number or a boolean is read as it is spelt.
func textSchema() *jsonSchema { return optional("string", "number", "boolean") }

// numberSchema allows a number as a text too, because YAML 1.1 reads 1e-6 as one.
func numberSchema(low, high *float64) *jsonSchema {
	s := optional("number", "string")
	s.Minimum, s.Maximum, s.Pattern = low, high, `^([-+]?[0-9.][0-9.,_]*([eE][-+]?[0-9]+)?)?$`
	return s
}

// vectorSchema allows a list of the parts, a mapping of them by name, or a text.
func vectorSchema(parts []string, number *jsonSchema) *jsonSchema {
	s := optional("array", "object", "string")
	s.Items, s.MinItems, s.MaxItems = number, len(parts), len(parts)
	s.PatternProperties, s.AdditionalProperties = map[string]*jsonSchema{"^(" + strings.Join(parts, "|") + ")$": number}, new(false)
	return s
}
