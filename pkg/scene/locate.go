package scene

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
)

// ManifestName is the manifest that is looked for when a scene is given as a folder.
const ManifestName = "scene.yaml"

// locate finds and parses the manifest for a path, or synthesises one for a lone table.
func (b *builder) locate(name string, sets []string) (*manifest, error) {
	info, err := fs.Stat(b.fs, name)
	if err != nil {
		return nil, fault.File("read", name, err)
	}
	if info.IsDir() {
		name, err = b.findInFolder(name)
		if err != nil {
			return nil, err
		}
	}
	ext := strings.ToLower(path.Ext(name))
	m := newManifest(name, strings.TrimSuffix(path.Base(name), path.Ext(name)))
	b.manifest = m
	switch ext {
	case ".yaml", ".yml", ".json":
		text, fits, err := readAtMost(b.fs, name, maxManifestBytes)
		switch {
		case err != nil:
			return nil, fault.File("read", name, err)
		case ext == ".json" && !info.IsDir() && (!fits || !isJSONManifest(text)):
		case !fits:
			return nil, exceeded("bytes in a manifest", maxManifestBytes).At(name).Hintf("move its inline tables to files of their own")
		default:
			b.project.Reads = append(b.project.Reads, name)
			return m, m.parse(text, b.roles)
		}
	case ".urdf", ".xacro":
		return m, b.synthesizeRobot(m)
	case ".py":
		return nil, fault.New(fault.Usage, "expected a scene, found a Python script").At(name).
			Hintf("name it in a manifest, as in members: [{id: sim, program: [python3, %s]}]", path.Base(name))
	case ".lsdt", ".partial":
		return nil, fault.New(fault.Usage, "expected a scene, found a trace").At(name).Hintf("play a trace with `lsd replay`")
	}
	for _, set := range sets { // the edition decides which ports a lone table is given to
		if key, value, _ := strings.Cut(set, "="); strings.TrimSpace(key) == editionKey {
			_ = m.set(editionKey, strings.TrimSpace(value)) // parseOverrides reports a bad value
		}
	}
	return m, b.synthesizeManifest(m)
}

// synthesizeManifest makes the manifest for a lone table. The table lists the objects, and
// is also given to each role that one of its columns selects.
func (b *builder) synthesizeManifest(m *manifest) error {
	b.loneTable = true
	source := textNode(path.Base(m.file))
	t, err := b.open(source)
	if err != nil {
		return err
	}
	add := func(role *Role, port Port, source, params *yaml.Node) {
		m.add(&memberDecl{Member: &Member{}, role: role, place: m.file, params: params, ports: map[string]*yaml.Node{port.Name(): source}})
	}
	has := func(name string) bool { return t.Has(table.ColumnQuery{Name: name}) }
	var roles []*Role
	for i := range b.roles {
		roles = append(roles, b.roles[i].inEdition(m.bundle.Edition))
	}
	if i := slices.IndexFunc(roles, func(r *Role) bool { return r.Trajectories }); i >= 0 && has("timestamp") && !has("oid") && !has("name") {
		oid := MintOID("", 0)
		add(roles[0], roles[0].Ports[0], mappingNode("oid", oid), nil)
		add(roles[i], roles[i].Ports[0], source, mappingNode("object", oid))
		return m.faults.Err()
	}
	for i, role := range roles {
		for _, p := range role.Ports {
			if i == 0 || slices.ContainsFunc(p.declared().schema, func(c *columnSpec) bool { return c.hasOption("lone") && c.presentIn(t.Table) }) {
				add(role, p, source, nil)
				break
			}
			others := slices.DeleteFunc(slices.Clone(p.declared().schema), func(c *columnSpec) bool { return !c.hasOption("lone") })
			t.knownColumns = append(t.knownColumns, others.columnNames()...)
		}
	}
	return m.faults.Err()
}

// resolvePath resolves name against the folder of the file from.
func resolvePath(from, name string) string {
	if filepath.IsAbs(name) {
		return path.Clean(filepath.ToSlash(name))
	}
	return path.Join(path.Dir(from), strings.ReplaceAll(name, `\`, "/"))
}

func (b *builder) readFile(name string) ([]byte, error) {
	data, fits, err := readAtMost(b.fs, name, maxFileBytes)
	if err != nil {
		return nil, fault.File("read", name, err)
	}
	if !fits {
		return nil, exceeded("bytes in an embedded file", maxFileBytes).At(name).Hintf("simplify or split the file")
	}
	b.project.Reads = append(b.project.Reads, name)
	return data, nil
}
