package scene

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/internal/base/filename"
	"github.com/lsd/lsd/internal/base/hostfs"
	"github.com/lsd/lsd/pkg/fault"
)

// placeholderCommand stands for a program's command in a manifest that is written from a trace.
const placeholderCommand = "REPLACE_WITH_THE_COMMAND"

// programPort returns the role's port for a command line, or nil if it has none.
func (r *Role) programPort() *port {
	if i := slices.IndexFunc(r.Ports, func(p Port) bool { return p.Kind() == KindProgram }); i >= 0 {
		return r.Ports[i].declared()
	}
	return nil
}

// buildProgram gives a member its command and its parameters, and returns the objects that its
// program declares.
func (b *builder) buildProgram(o *memberDecl) (_ *Data, err error) {
	p := o.role.programPort()
	o.Program, err = b.parseCommand(p.name, o.ports[p.name])
	if err != nil {
		return nil, err
	}
	o.Params, err = b.programParams(o)
	if err != nil {
		return nil, err
	}
	if !b.mayStartPrograms() {
		return nil, fault.New(fault.Scene, "the program %s is not started, because its manifest is outside the working folder", o.ID).At(o.place).
			Hintf("a trace may name any manifest; if you trust this one, work in a folder that holds it")
	}
	if err := b.faults.Err(); err != nil { // start nothing for a scene that is refused anyway
		return nil, errAlreadyListed
	}
	src := Source{Member: o.Member, Up: b.project.Bundle.Up, Rate: b.project.Bundle.Rate}
	if err := p.read(&src); err != nil {
		return nil, placeAt(err, o.place)
	}
	d, err := b.addedObjects(o, &src, &meshFolder{o.Program.Folder, b.readFile, map[string]string{}})
	return d, placeAt(err, o.place)
}

// mayStartPrograms applies [Options.ProgramsUnder]. The manifest may be a link, so its folder, in
// which a program starts, is checked too.
func (b *builder) mayStartPrograms() bool {
	file := b.manifest.file
	return b.trusted == "" || filename.IsUnder(file, b.trusted) && filename.IsUnder(filepath.Dir(file), b.trusted)
}

// errAlreadyListed says that a member's objects are unknown because of a fault that is already listed.
var errAlreadyListed = fault.New(fault.Scene, "the objects of a member are unknown")

// placeAt gives a place to the faults in err that have none.
func placeAt(err error, place string) error {
	var faults fault.List
	faults.Add(err)
	for _, e := range faults.Faults {
		e.Place = cmp.Or(e.Place, place)
	}
	return faults.Err()
}

// discardPrograms ends the processes of a build that has failed.
func (b *builder) discardPrograms() {
	for _, o := range b.manifest.members {
		if o.Program != nil {
			o.Program.discard()
		}
	}
}

// parseCommand reads a command line: a list of words, one text to be split at its spaces, or a
// mapping with either of those as its command, and a folder.
func (b *builder) parseCommand(key string, n *yaml.Node) (*Program, error) {
	m, folder := b.manifest, "."
	if n.Kind == yaml.MappingNode {
		keys := &manifest{file: m.file}
		entries := keys.entries(n, "a program", []string{"command", "folder"})
		for _, e := range entries {
			if e.key == "command" {
				n = e.value
			} else {
				folder, _ = keys.scalar(e)
			}
		}
		if err := keys.faults.Err(); err != nil {
			return nil, err
		}
	}
	var words []string
	switch {
	case n.Kind == yaml.ScalarNode && !strings.ContainsAny(n.Value, `"'`):
		words = strings.Fields(n.Value)
	case n.Kind == yaml.SequenceNode && !slices.ContainsFunc(n.Content, func(w *yaml.Node) bool { return unalias(w).Kind != yaml.ScalarNode }):
		for _, word := range n.Content {
			words = append(words, unalias(word).Value)
		}
	}
	host, isHost := b.fs.(hostfs.FS)
	switch {
	case len(words) == 0 || words[0] == "":
		return nil, fault.New(fault.Scene, "%s: expected a command as a list of words, found %s", key, describeNode(n)).
			At(m.place(n)).Hintf("write it as in %s: [python3, sim.py]", key)
	case words[0] == placeholderCommand:
		return nil, fault.New(fault.Scene, "%s: the command is a placeholder, because a trace stores none", key).
			At(m.place(n)).Hintf("write the program's own, as in %s: [python3, sim.py]", key)
	case !isHost:
		return &Program{}, nil
	}
	absolute, err := filepath.Abs(filepath.FromSlash(resolvePath(m.file, folder)))
	if err != nil {
		return nil, fault.File("read", folder, err)
	}
	host.LogCommand(hostfs.Command{Words: words, Folder: absolute})
	return &Program{Command: words, Folder: absolute}, nil
}

// manifestNode returns the value of the program's key in a built manifest.
func (p *Program) manifestNode() *yaml.Node {
	words := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	if len(p.Command) == 0 {
		words.Content = append(words.Content, textNode(placeholderCommand))
		return words
	}
	for _, word := range p.Command {
		words.Content = append(words.Content, textNode(word))
	}
	n := mappingNode("folder", filepath.ToSlash(p.Folder))
	putNode(n, "command", words)
	return n
}

// programParams returns the parameters that the manifest and the overrides give a program, sorted
// by name. Only the program knows which names it reads, so any name is taken here.
func (b *builder) programParams(o *memberDecl) (*Data, error) {
	given := map[string]*yaml.Node{}
	if o.params != nil && o.params.Kind != yaml.MappingNode {
		return nil, fault.New(fault.Scene, "params: expected keys with values, found %s", describeNode(o.params)).
			At(b.manifest.place(o.params)).Hintf("write them as in params: {gain: 5}")
	}
	for pair := range slices.Chunk(mergedPairs(cmp.Or(o.params, mappingNode()), map[*yaml.Node]bool{}), 2) {
		name := unalias(pair[0]).Value
		if given[name] != nil {
			return nil, fault.New(fault.Scene, "the key %s is repeated", name).At(b.manifest.place(pair[0])).Hintf("keep one")
		}
		given[name] = unalias(pair[1])
	}
	maps.DeleteFunc(given, func(_ string, value *yaml.Node) bool { return isNull(value) })
	for _, set := range b.overrides {
		if set.member == o.ID && !set.column {
			given[set.target] = overrideNode(set.value)
			set.applied = true
		}
	}
	d := &Data{Port: paramsKey, Rows: 1}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		c, err := paramColumn(name, given[name])
		if err != nil {
			return nil, fault.New(fault.Scene, "%s: expected a finite number, a boolean, a text or a list of those", name).
				At(b.manifest.place(given[name])).Hintf("quote it to give it as text")
		}
		d.Columns = append(d.Columns, c)
	}
	return d, nil
}

// overrideNode reads the value of a --set as a manifest would, except that what looks like neither
// a list nor a quoted text is one scalar, whatever characters it has.
func overrideNode(text string) *yaml.Node {
	var document yaml.Node
	if strings.ContainsAny(text[:1], `["'`) && !strings.Contains(text, "&") { // an anchor could make it huge
		if err := yaml.Unmarshal([]byte(text), &document); err == nil {
			return document.Content[0]
		}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: text}
}

// paramColumn returns a program's parameter as a number, a boolean or a text. A list becomes its
// JSON, and an integer that a float64 would round becomes its digits.
func paramColumn(name string, n *yaml.Node) (Column, error) {
	if n.Kind == yaml.ScalarNode && !slices.Contains([]string{"!!int", "!!float", "!!bool"}, n.ShortTag()) {
		return textColumn(name, n.Value), nil
	}
	var value any // at the boundary to YAML
	if err := n.Decode(&value); err != nil {
		return Column{}, err
	}
	text, err := json.Marshal(value)
	if err != nil {
		return Column{}, err
	}
	if flag, ok := value.(bool); ok {
		return Column{Name: name, Type: TypeBool, Bools: []bool{flag}}, nil
	}
	var number float64
	if err := json.Unmarshal(text, &number); err == nil && (n.ShortTag() == "!!float" || math.Abs(number) < 1<<53) {
		return Column{Name: name, Type: TypeNumber, Floats: []float64{number + 0}}, nil // −0 + 0 is +0
	}
	return textColumn(name, string(text)), nil
}
