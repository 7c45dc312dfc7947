package scene

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

// The defaults of a manifest.
const (
	defaultSubsteps      = 4
	defaultRate     Rate = 60
)

const (
	sceneRole   = "scene"
	objectsPort = "objects"
	paramsKey   = "params"
)

func memberKeys() []string { return []string{"id", paramsKey, "window", "version"} }

// manifest is a parsed manifest, whose tables are not yet opened.
type manifest struct {
	file    string
	bundle  Bundle // holds only the top-level settings
	length  Moment
	inputs  *yaml.Node
	members []*memberDecl
	ids     map[string]bool // of the members, in lower case
	faults  fault.List
}

// memberDecl is one member as the manifest declares it.
type memberDecl struct {
	*Member
	role   *Role
	place  string
	line   int
	params *yaml.Node
	ports  map[string]*yaml.Node // a path, or a table written inline

	shapes, entities []Object // as a [Source] was given them

	robot *robotDecl // nil unless the member is a robot

	authoredOIDs []string // of a prefab's objects, in the file's order and without @
}

func newManifest(file, name string) *manifest {
	return &manifest{file: file, ids: map[string]bool{}, bundle: Bundle{Name: strings.TrimSpace(strings.ToValidUTF8(name, "?")), Up: UpZ, Rate: defaultRate, Substeps: defaultSubsteps}}
}

func manifestKeys() []string {
	return []string{editionKey, "name", "up_axis", "rate", "step", "substeps", "ticks", "duration", "inputs", compareKey, "members"}
}

// parse returns an error only if the text cannot be parsed. It collects other faults in
// m.faults, to be reported with those of the tables.
func (m *manifest) parse(text []byte, roles []Role) error {
	text = normalizeText(text)
	root, err := m.document(text)
	if err != nil {
		return err
	}
	if _, err := m.measure(root, 0, map[*yaml.Node]treeSize{}); err != nil {
		return err
	}
	m.refuseTags(root, string(text))
	entries := m.entries(root, "a manifest", manifestKeys())
	m.refuseRateWithStep(entries)
	for _, e := range entries {
		switch e.key {
		case "inputs":
			m.inputs = e.value
		case compareKey:
			m.parseCompare(e.value)
		case "members":
			m.parseMembers(e.value, roles)
		default:
			if text, ok := m.scalar(e); ok {
				if problem := m.set(e.key, text); problem != nil {
					m.fail(e.value, problem)
				}
			}
		}
	}
	if m.members == nil && m.faults.Err() == nil {
		m.fail(root, fault.New(fault.Scene, "the manifest has no members").Hintf("add one, as in members: [{id: scene, objects: objects.csv}]"))
	}
	return nil
}

// refuseRateWithStep reports a manifest that gives the length of a tick twice.
func (m *manifest) refuseRateWithStep(entries []entry) {
	given := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.key != "rate" && e.key != "step" })
	if len(given) > 1 {
		m.fail(given[1].value, fault.New(fault.Scene, "both rate and step are given").Hintf("keep one of them"))
	}
}

// set reads one of the settings at the top of a manifest. A bad value changes nothing.
func (m *manifest) set(key, text string) *fault.Error {
	switch key {
	case editionKey:
		n, problem := parseWhole(key, text, 1, MaxEdition)
		if problem != nil {
			return problem.Hintf("write edition: %d; a later edition needs a later lsd", MaxEdition)
		}
		m.bundle.Edition = int(n)
	case "name":
		m.bundle.Name = text
	case "up_axis":
		up := Axis(strings.ToLower(text))
		if up != UpY && up != UpZ {
			return fault.New(fault.Scene, "up_axis: expected y or z, found %q", text).Hintf("leave it out for z")
		}
		m.bundle.Up = up
	case "rate":
		n, problem := parseWhole(key, text, 1, MaxRate)
		if problem != nil {
			return problem.Hintf("the rate is whole ticks a second, with no unit; for any other, give a step, as in step: 15ms")
		}
		m.bundle.Rate = Rate(n)
	case "step":
		step, err := time.ParseDuration(joinUnits(text))
		if err != nil || RateOfStep(step) == 0 {
			return fault.New(fault.Scene, "step: expected a time from %v to %v, found %q", minStep, maxStep, text).Hintf("it is the length of a tick, with its unit, as in 15ms")
		}
		m.bundle.Rate = RateOfStep(step)
	case "substeps":
		n, problem := parseWhole(key, text, 1, MaxSubsteps)
		if problem != nil {
			return problem
		}
		m.bundle.Substeps = int(n)
	default:
		return m.setLength(key, text)
	}
	return nil
}

func (m *manifest) setLength(key, text string) (problem *fault.Error) {
	if m.length.IsSet() {
		return fault.New(fault.Scene, "both ticks and duration are given").Hintf("keep one of them")
	}
	if key == "duration" {
		m.length, problem = parseMomentAs(key, text)
		return problem
	}
	n, problem := parseWhole(key, text, 0, MaxTicks)
	if problem != nil {
		return problem.Hintf("for a time, use duration, as in duration: 10s")
	}
	m.length = Tick(n)
	return nil
}

func parseWhole(key, text string, lo, hi int64) (int64, *fault.Error) {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || !(n >= float64(lo) && n <= float64(hi)) || n != float64(int64(n)) {
		return 0, fault.New(fault.Scene, "%s: expected %w from %d to %d, found %q", key, literal.ErrNotWhole, lo, hi, text).Hintf("check the value")
	}
	return int64(n), nil
}

func parseMomentAs(key, text string) (Moment, *fault.Error) {
	moment, err := ParseMoment(text)
	if err == nil && key == "duration" && moment.tick > 0 {
		err = fault.New(fault.Scene, "%q has no unit", text).Hintf("write %ss for seconds, or use ticks", text)
	}
	if err != nil {
		e := fault.From(err, fault.Scene)
		return Moment{}, fault.New(fault.Scene, "%s: %s", key, e.Message).Hintf("%s", e.Hint)
	}
	return moment, nil
}

func (m *manifest) place(n *yaml.Node) string {
	if n.Line == 0 { // a synthesised node, for a lone table
		return m.file
	}
	return fmt.Sprintf("%s:%d", m.file, n.Line)
}

// placeOfKey returns the place of a mapping's key, or of the mapping if it lacks that key.
func (m *manifest) placeOfKey(mapping *yaml.Node, key string) string {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if strings.EqualFold(strings.TrimSpace(pair[0].Value), key) {
			return m.place(pair[0])
		}
	}
	return m.place(mapping)
}

func (m *manifest) fail(n *yaml.Node, e *fault.Error) { m.faults.Add(e.At(m.place(n))) }

// entry is one key of a mapping, with its value.
type entry struct {
	key   string
	value *yaml.Node
}

// entries returns the keys of a mapping that have a value, and reports those
// that are unknown or repeated. An unknown key that is in params gets the hint to move it under params.
func (m *manifest) entries(n *yaml.Node, what string, known []string, params ...string) []entry {
	n = unalias(n)
	if n.Kind != yaml.MappingNode {
		m.fail(n, fault.New(fault.Scene, "expected %s, as keys with values, found %s", what, describeNode(n)).Hintf("its keys are %s", strings.Join(known, ", ")))
		return nil
	}
	var entries []entry
	seen := map[string]bool{}
	for pair := range slices.Chunk(mergedPairs(n, map[*yaml.Node]bool{}), 2) {
		key, value := unalias(pair[0]).Value, unalias(pair[1])
		switch {
		case !slices.Contains(known, key) && slices.Contains(params, key):
			m.fail(pair[0], fault.New(fault.Scene, "unknown key %q in %s", key, what).Hintf("it is a parameter: put it under params, as in params: {%s: …}", key))
		case !slices.Contains(known, key):
			m.fail(pair[0], fault.New(fault.Scene, "unknown key %q in %s", key, what).Suggest(key, known))
		case seen[key]:
			m.fail(pair[0], fault.New(fault.Scene, "the key %s is repeated", key).Hintf("keep one; each new member starts with a dash"))
		case !isNull(value):
			entries = append(entries, entry{key, value})
		}
		seen[key] = true
	}
	return entries
}

func (m *manifest) scalar(e entry) (string, bool) {
	if e.value.Kind != yaml.ScalarNode {
		m.fail(e.value, fault.New(fault.Scene, "%s: expected one value, found %s", e.key, describeNode(e.value)).Hintf("remove the brackets, or quote it"))
		return "", false
	}
	return strings.TrimSpace(e.value.Value), true
}
