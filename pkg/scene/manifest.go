package scene

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/pkg/fault"
)

// The defaults of a manifest.
const (
	DefaultRate     Rate = 60
	DefaultSubsteps      = 4
)

const (
	sceneRole   = "scene"
	objectsPort = "objects"
	paramsKey   = "params"
)

func memberKeys() []string { return []string{"id", paramsKey, "window", "version"} }

// manifest is a scene's outline, with its tables not yet opened.
type manifest struct {
	file    string
	bundle  Bundle // its settings
	length  Moment
	inputs  *yaml.Node
	members []*outline
	faults  fault.List
}

// outline is one member of a manifest.
type outline struct {
	*Member
	role   *Role
	place  string
	params *yaml.Node
	ports  map[string]*yaml.Node // a path, or a table written inline
}

func newManifest(file, name string) *manifest {
	return &manifest{file: file, bundle: Bundle{Name: name, Up: UpZ, Rate: DefaultRate, Substeps: DefaultSubsteps}}
}

func (m *manifest) parse(text []byte, roles []Role) error {
	root, err := m.document(text)
	if err != nil {
		return err
	}
	keys := []string{"name", "up_axis", "rate", "substeps", "ticks", "duration", "inputs", "members"}
	for _, e := range m.entries(root, "a manifest", keys) {
		switch e.key {
		case "inputs":
			m.inputs = e.value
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
	return m.faults.Err()
}

func (m *manifest) document(text []byte) (*yaml.Node, error) {
	var doc, extra yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	err := decoder.Decode(&doc)
	if errors.Is(err, io.EOF) {
		return nil, fault.New(fault.Scene, "the manifest is empty").At(m.file).Hintf("`lsd init` writes one to start from")
	}
	for err == nil {
		if err = decoder.Decode(&extra); err == nil && !isNull(extra.Content[0]) {
			return nil, fault.New(fault.Scene, "a second document starts here").At(m.place(&extra)).Hintf("keep one scene in a file")
		}
	}
	if errors.Is(err, io.EOF) {
		return doc.Content[0], nil
	}
	place, message := m.file, strings.TrimPrefix(err.Error(), "yaml: ")
	if parts := regexp.MustCompile(`^line (\d+): (.*)`).FindStringSubmatch(message); parts != nil {
		place, message = m.file+":"+parts[1], parts[2]
	}
	return nil, fault.New(fault.Scene, "not valid YAML: %s", message).At(place).Hintf("check the brackets, quotes and indentation (spaces, not tabs) at and just before this place")
}

// set reads one of the settings at the top of a manifest.
func (m *manifest) set(key, text string) *fault.Error {
	whole := func(lo, hi int64) (int64, *fault.Error) {
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || !(n >= float64(lo) && n <= float64(hi)) || n != float64(int64(n)) {
			return 0, fault.New(fault.Scene, "%s: expected a whole number from %d to %d, found %q", key, lo, hi, text).Hintf("check the value")
		}
		return int64(n), nil
	}
	var n int64
	var problem *fault.Error
	switch key {
	case "name":
		m.bundle.Name = text
	case "up_axis":
		if m.bundle.Up = Axis(strings.ToLower(text)); m.bundle.Up != UpY && m.bundle.Up != UpZ {
			problem = fault.New(fault.Scene, "up_axis: expected y or z, found %q", text).Hintf("leave it out for z")
		}
	case "rate":
		n, problem = whole(1, MaxRate)
		m.bundle.Rate = Rate(n)
	case "substeps":
		n, problem = whole(1, MaxSubsteps)
		m.bundle.Substeps = int(n)
	default:
		if m.length.IsSet() {
			return fault.New(fault.Scene, "both ticks and duration are given").Hintf("keep one of them")
		}
		if key == "duration" {
			m.length, problem = parseMomentAs(key, text)
		} else if n, problem = whole(0, MaxTicks); problem == nil {
			m.length = Tick(n)
		}
	}
	return problem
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

func (m *manifest) place(n *yaml.Node) string { return fmt.Sprintf("%s:%d", m.file, n.Line) }

func (m *manifest) fail(n *yaml.Node, e *fault.Error) { m.faults.Add(e.At(m.place(n))) }

// entry is one key of a mapping, with its value.
type entry struct {
	key   string
	value *yaml.Node
}

// entries returns the keys of a mapping that have a value, and reports those
// that are unknown or repeated.
func (m *manifest) entries(n *yaml.Node, what string, known []string) []entry {
	if n = unalias(n); n.Kind != yaml.MappingNode {
		m.fail(n, fault.New(fault.Scene, "expected %s, as keys with values", what).Hintf("its keys are %s", strings.Join(known, ", ")))
		return nil
	}
	var entries []entry
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := unalias(pair[0]).Value, unalias(pair[1])
		switch {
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
		m.fail(e.value, fault.New(fault.Scene, "%s: expected one value, found a list or a mapping", e.key).Hintf("remove the brackets, or quote it"))
		return "", false
	}
	return strings.TrimSpace(e.value.Value), true
}

func unalias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }
