package scene

import (
	"encoding/json"
	"fmt"
	"slices"
)

// ManifestSchema returns the JSON Schema (draft 7) of a manifest whose members may have these roles,
// as in [Options.Roles]. An editor uses it to complete and check keys.
func ManifestSchema(roles []Role) ([]byte, error) {
	if err := CheckRoles(roles); err != nil {
		return nil, err
	}
	roles = append([]Role{SceneRole()}, roles...)
	root := closedMapping()
	root.Dialect, root.Title = "http://json-schema.org/draft-07/schema#", "lsd scene manifest"
	root.Required = []string{"members"}
	root.Definitions = map[string]*jsonSchema{anyPortsColumns: anyPortsColumnsSchema(roles)}
	for _, key := range manifestKeys() {
		root.Properties[key] = manifestKeySchema(key, roles)
	}
	root.AllOf = []*jsonSchema{notBoth("rate", "step"), notBoth("ticks", "duration")}
	for i := range roles {
		for _, version := range roles[i].versions() {
			root.Definitions[version.definitionName()] = version.memberSchema(root.Definitions)
		}
		root.AllOf = append(root.AllOf, roles[i].versionChoiceSchema())
	}
	return json.MarshalIndent(root, "", " ")
}

// jsonSchema has the keywords of JSON Schema that a manifest needs.
type jsonSchema struct {
	Dialect     string `json:"$schema,omitempty"`
	Ref         string `json:"$ref,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`

	Type    []string          `json:"type,omitempty"`
	Enum    []json.RawMessage `json:"enum,omitempty"`
	Minimum *float64          `json:"minimum,omitempty"`
	Maximum *float64          `json:"maximum,omitempty"`
	Pattern string            `json:"pattern,omitempty"`

	Items    *jsonSchema `json:"items,omitempty"`
	MinItems int         `json:"minItems,omitempty"`
	MaxItems int         `json:"maxItems,omitempty"`
	Contains *jsonSchema `json:"contains,omitempty"`

	Properties           map[string]*jsonSchema `json:"properties,omitempty"`
	PatternProperties    map[string]*jsonSchema `json:"patternProperties,omitempty"`
	AdditionalProperties *bool                  `json:"additionalProperties,omitempty"`
	Required             []string               `json:"required,omitempty"`

	AllOf []*jsonSchema `json:"allOf,omitempty"`
	AnyOf []*jsonSchema `json:"anyOf,omitempty"`
	Not   *jsonSchema   `json:"not,omitempty"`
	If    *jsonSchema   `json:"if,omitempty"`
	Then  *jsonSchema   `json:"then,omitempty"`
	Else  *jsonSchema   `json:"else,omitempty"`

	Definitions map[string]*jsonSchema `json:"definitions,omitempty"`
}

// optional allows these types, and null: a key with no value counts as left out.
func optional(types ...string) *jsonSchema { return &jsonSchema{Type: append(types, "null")} }

// closedMapping allows no keys but those that are then added to it.
func closedMapping() *jsonSchema {
	return &jsonSchema{Type: []string{"object"}, Properties: map[string]*jsonSchema{}, AdditionalProperties: new(false)}
}

func optionalMapping(properties map[string]*jsonSchema) *jsonSchema {
	s := optional("object")
	s.Properties, s.AdditionalProperties = properties, new(false)
	return s
}

func wholeSchema(low, high float64) *jsonSchema {
	s := optional("integer")
	s.Minimum, s.Maximum = &low, &high
	return s
}

func enumSchema[T string | int | float64](choices ...T) *jsonSchema {
	s := &jsonSchema{}
	for _, choice := range choices {
		text, _ := json.Marshal(choice) // texts and finite numbers always encode
		s.Enum = append(s.Enum, text)
	}
	return s
}

func optionalEnum[T string | int | float64](choices ...T) *jsonSchema {
	s := enumSchema(choices...)
	s.Enum = append(s.Enum, json.RawMessage("null"))
	return s
}

func definition(name string) *jsonSchema { return &jsonSchema{Ref: "#/definitions/" + name} }

func (s *jsonSchema) described(text string) *jsonSchema {
	s.Description = text
	return s
}

// withKey matches a mapping that has the key, with such a value.
func withKey(key string, value *jsonSchema) *jsonSchema {
	return &jsonSchema{Required: []string{key}, Properties: map[string]*jsonSchema{key: value}}
}

func notBoth(a, b string) *jsonSchema {
	given := &jsonSchema{Type: []string{"string", "number"}}
	return &jsonSchema{If: withKey(a, given), Then: &jsonSchema{Not: withKey(b, given)}}
}

const durationPattern = `^( *[0-9.]+ *(ns|us|µs|ms|s|m|h))+$`

func manifestKeySchema(key string, roles []Role) *jsonSchema {
	switch key {
	case editionKey:
		return wholeSchema(1, MaxEdition).described(fmt.Sprintf("Which versions of the built-in systems play. Write %d in a new manifest. Default: 1.", MaxEdition))
	case "name":
		return textSchema().described("The scene's name. Default: the file's name.")
	case "up_axis":
		return optionalEnum(string(UpY), string(UpZ)).described("The axis that points up. Default: z.")
	case "rate":
		return wholeSchema(1, MaxRate).described(fmt.Sprintf("Ticks a second. Default: %d.", defaultRate))
	case "step":
		s := optional("string")
		s.Pattern = durationPattern
		return s.described("The length of a tick, in place of rate, such as 15ms.")
	case "substeps":
		return wholeSchema(1, MaxSubsteps).described(fmt.Sprintf("The parts into which physics divides a tick. Default: %d.", defaultSubsteps))
	case "ticks":
		return wholeSchema(0, MaxTicks).described("The length of a run, in ticks.")
	case "duration":
		s := optional("string", "integer")
		s.Maximum, s.Pattern = new(0.0), durationPattern // only zero needs no unit
		return s.described("The length of a run, with its unit, such as 10s.")
	case "inputs":
		row := Table[inputRow](key).schema.rowSchema()
		row.Properties["payload"] = &jsonSchema{Description: "The command's arguments."}
		row.AllOf = []*jsonSchema{withAnyKey([]string{"tick", "time"})}
		return tableSchema(row).described("What seats do, and the commands that are sent: a path, or rows. Any other column is an action.")
	case compareKey:
		tolerance := numberSchema(new(0.0), nil)
		tolerance.Type = append(tolerance.Type, "object")
		tolerance.PatternProperties = map[string]*jsonSchema{"": numberSchema(new(0.0), nil)}
		return optionalMapping(map[string]*jsonSchema{
			"tolerance": tolerance.described("How far each field may be off, in its unit. '*' is every other float field."),
			"resync":    wholeSchema(1, MaxTicks).described("Restore the golden's state every so many ticks."),
		}).described("How to compare a simulation that is not bit-exact.")
	case "members":
		return &jsonSchema{Type: []string{"array"}, MinItems: 1, MaxItems: MaxMembers, Items: anyMemberSchema(roles),
			Description: "The parts of the scene. A member's ports decide its role."}
	}
	panic("lsd: the manifest's key " + key + " has no schema")
}

// anyMemberSchema has what holds for a member of any role. A role's own schema then checks its ports and parameters.
func anyMemberSchema(roles []Role) *jsonSchema {
	moment := func(text string) *jsonSchema { return optional("integer", "string").described(text) }
	member := closedMapping()
	member.Properties["id"] = textSchema().described("The member's name: letters, digits, _ and -. Default: its role's name.")
	member.Properties[paramsKey] = optional("object").described("The role's parameters.")
	member.Properties["version"] = optional("integer").described("The system's behaviour version. Default: the edition's.")
	member.Properties["window"] = optionalMapping(map[string]*jsonSchema{
		"start": moment("The first tick, or a time with its unit, such as 1s."),
		"end":   moment("The tick after the last, or a time with its unit."),
	}).described("When the member plays. Default: always.")
	var ports []string
	for i := range roles {
		for _, name := range roles[i].portNames() {
			member.Properties[name] = &jsonSchema{Description: "A port of the role " + roles[i].Name + "."}
			ports = append(ports, name)
		}
	}
	member.AllOf = []*jsonSchema{withAnyKey(ports)}
	return member
}

func withAnyKey(keys []string) *jsonSchema {
	s := &jsonSchema{}
	for _, key := range keys {
		s.AnyOf = append(s.AnyOf, &jsonSchema{Required: []string{key}})
	}
	return s
}

// versionChoiceSchema checks each member of a role by the version that [builder.chooseVersions] would choose.
func (r *Role) versionChoiceSchema() *jsonSchema {
	hasRole := withAnyKey(r.portNames())
	var numbers []int
	for _, v := range r.versions() {
		numbers = append(numbers, max(v.Version, 1))
	}
	membersPlay := func(v *Role) *jsonSchema {
		member := &jsonSchema{AllOf: []*jsonSchema{definition(v.definitionName())}, Properties: map[string]*jsonSchema{"version": optionalEnum(numbers...)}}
		return &jsonSchema{Properties: map[string]*jsonSchema{"members": {Items: &jsonSchema{If: hasRole, Then: member}}}}
	}
	choice := membersPlay(r.inEdition(1))
	if len(r.Older) == 0 {
		return choice
	}
	for edition := 2; edition <= MaxEdition; edition++ {
		choice = &jsonSchema{If: withKey(editionKey, enumSchema(edition)), Then: membersPlay(r.inEdition(edition)), Else: choice}
	}
	for _, v := range r.versions() {
		asks := &jsonSchema{AllOf: []*jsonSchema{hasRole, withKey("version", enumSchema(v.Version))}}
		choice = &jsonSchema{If: withKey("members", &jsonSchema{Contains: asks}), Then: membersPlay(v), Else: choice}
	}
	return choice
}

func (r *Role) definitionName() string { return fmt.Sprintf("%s.%d", r.Name, max(r.Version, 1)) }

// memberSchema returns the schema of a member that plays this version. It adds its ports' rows to definitions.
func (r *Role) memberSchema(definitions map[string]*jsonSchema) *jsonSchema {
	member := closedMapping()
	for _, key := range memberKeys() {
		member.Properties[key] = &jsonSchema{}
	}
	for _, p := range r.Ports {
		member.Properties[p.Name()] = p.declared().valueSchema(r.definitionName()+"."+p.Name(), definitions)
	}
	var params schema
	if r.Params != nil {
		params = r.Params.parameters().schema
	}
	switch {
	case r.programPort() != nil:
		member.Properties[paramsKey] = optional("object").described("Any that the program reads.")
	case r.readsRobots():
		member.If = &jsonSchema{Required: []string{robotPort}}
		member.Then = &jsonSchema{Properties: map[string]*jsonSchema{paramsKey: robotParamsSchema(params)}}
		member.Else = &jsonSchema{Properties: map[string]*jsonSchema{paramsKey: params.paramsSchema()}}
	default:
		member.Properties[paramsKey] = params.paramsSchema()
	}
	return member
}

func robotParamsSchema(ofPhysics schema) *jsonSchema {
	s := slices.Concat(Params[robotParams]().port.schema, ofPhysics).paramsSchema()
	byName := func(value *jsonSchema, text string) *jsonSchema {
		mapping := optional("object")
		mapping.PatternProperties = map[string]*jsonSchema{"": value}
		return mapping.described(text)
	}
	s.Properties[startParam] = byName(numberSchema(nil, nil), "Each joint's position at the start, in rad or m.")
	s.Properties[startSpeedParam] = byName(numberSchema(nil, nil), "Each joint's speed at the start, in rad/s or m/s.")
	s.Properties[packagesParam] = byName(textSchema(), "The folder of each package that package:// paths name.")
	return s
}

// valueSchema returns the schema of what a manifest gives the port. The rows of a table are defined once, under name.
func (p *port) valueSchema(name string, definitions map[string]*jsonSchema) *jsonSchema {
	switch {
	case p.kind == KindProgram:
		words := func() *jsonSchema { return &jsonSchema{Type: []string{"array", "string"}, Items: textSchema()} }
		s := words()
		s.Type = append(s.Type, "object")
		s.Properties, s.AdditionalProperties = map[string]*jsonSchema{"command": words(), "folder": textSchema()}, new(false)
		return s.described("The program's command, as a list of words.")
	case p.robot:
		s := optionalMapping(map[string]*jsonSchema{objectsPort: textSchema(), shapesTable: textSchema()}) // as `lsd build` writes it
		s.Type = append([]string{"string"}, s.Type...)
		return s.described("The path of a URDF file.")
	case p.kind == KindPath:
		return optional("string").described("The path of a file.")
	}
	row := p.schema.rowSchema()
	row.AllOf = p.schema.requiredColumns()
	if !p.open {
		row.AllOf = append(row.AllOf, definition(anyPortsColumns))
	}
	definitions[name] = row
	return tableSchema(definition(name)).described("A table: its path, or its rows.")
}

// tableSchema allows a path, a list of rows, or one row.
func tableSchema(row *jsonSchema) *jsonSchema {
	s := optional("string", "array", "object")
	s.Items = row
	s.If, s.Then = &jsonSchema{Type: []string{"object"}}, row
	return s
}
