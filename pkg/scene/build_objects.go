package scene

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// buildObjects gives every member its objects, so that oids can be resolved.
func (b *builder) buildObjects() {
	bundle, count, valid := b.project.Bundle, 0, b.manifest.faults.Err() == nil
	tooMany := b.countObjects() > MaxRows
	for _, o := range b.manifest.members {
		var err error
		if o.Role == sceneRole {
			err = b.buildSceneParams(o)
		}
		switch {
		case tooMany:
		case err != nil: // the faults of its objects are still worth listing
			b.faults.Add(err)
			_, err = b.listObjects(o)
			err = cmp.Or[error](b.addLineNumber(err, o.ports[objectsPort]), errAlreadyListed)
		case o.Role == sceneRole:
			o.Objects, err = b.listObjects(o)
			err = b.addLineNumber(err, o.ports[objectsPort])
		case o.robot != nil:
			o.Objects, err = b.robotObjects(o)
		case o.role.programPort() != nil:
			o.Objects, err = b.buildProgram(o)
		default:
			o.Objects, err = b.readPaths(o)
		}
		if !errors.Is(err, errAlreadyListed) {
			b.faults.Add(err)
		}
		if o.Objects != nil {
			count += o.Objects.Rows
		}
		bundle.Members = append(bundle.Members, o.Member)
		valid = valid && err == nil
	}
	switch {
	case tooMany || count > MaxRows:
		b.faults.Add(exceeded("objects", MaxRows).At(b.manifest.file).Hintf("split the scene"))
	case !valid:
	case count == 0 && !bundle.HasProgram():
		b.faults.Add(fault.New(fault.Scene, "the scene has no objects").At(b.manifest.file).Hintf("give a member an objects table with at least one row"))
	default:
		if err := bundle.indexObjects(); err != nil {
			b.faults.Add(err)
			return
		}
		b.objects = bundle
	}
}

// countObjects returns how many objects the tables list, before any is read.
func (b *builder) countObjects() (count int) {
	built := map[*openTable]bool{} // built tables hold the rows of several members, so count once
	for _, o := range b.manifest.members {
		if o.Role != sceneRole {
			continue
		}
		if t, err := b.open(o.ports[objectsPort]); err == nil && !built[t] { // listObjects reports the fault
			count += t.Rows()
			built[t] = t.Meta(metaPin) != ""
		}
	}
	return count
}

// listObjects builds the objects table of a member with the scene role, or of a robot.
func (b *builder) listObjects(o *memberDecl) (*Data, error) {
	p := ObjectsPort().port
	t, err := b.openPort(o, p)
	if err != nil {
		return nil, err
	}
	t.objectOwners, t.objectOwner = t.objectOwners+1, o
	dr, err := readDraft(p.schema, t.Table, "")
	if err != nil {
		return nil, err
	}
	if err := b.readBuiltColumns(dr, o.Member); err != nil {
		return nil, err
	}
	oids, names := dr.materialize(0), dr.column("name")
	someNamed := slices.Contains(oids.Set, true)
	for row, set := range oids.Set {
		if set {
			continue
		}
		name := ""
		if names.Set != nil {
			name = names.Texts[row]
		}
		oids.Texts[row] = MintOID(name, row)
		oids.Set[row] = true
		if someNamed && name == "" {
			someNamed = false
			b.project.Warnings = append(b.project.Warnings,
				fault.New(fault.Scene, "this row has no oid, though others have, so it is named %s after its place", oids.Texts[row]).
					At(t.Places().At(row)).Hintf("give it an oid, or remove the row"))
		}
	}
	if o.copyCount() > 0 {
		if err := b.copyObjects(o, dr); err != nil {
			return nil, err
		}
	}
	b.applyOverrides(o.Member, dr, dr.globMatcher(nil))
	dr.fillDefaults()
	dr.sort(nil)
	b.embedMeshes(dr)
	if err := dr.faults.Err(); err != nil {
		return nil, err
	}
	d := dr.data(objectsPort)
	if o.copyCount() > 0 {
		b.finishPrefab(o, d)
	}
	return d, nil
}

// readBuiltColumns handles an objects table that `lsd build` wrote. It consumes the
// columns that the build added. If the table holds several members, it keeps only this
// member's rows.
func (b *builder) readBuiltColumns(dr *tableBuilder, m *Member) error {
	t, member := dr.source, m.ID
	switch {
	case t.Meta(metaPin) == "":
		return nil
	case t.Meta(metaPort) == sceneRole:
		return fault.New(fault.Scene, "expected objects, found the summary of a built scene").At(t.Name()).
			Hintf("name its folder, or the %s beside it", objectsFile)
	}
	var faults fault.List
	_, err := t.Integers(table.ColumnQuery{Name: "eid"})
	faults.Add(err)
	owners, err := t.Texts(table.ColumnQuery{Name: "entity_id"})
	faults.Add(err)
	if slices.Contains(t.Names(), spawnEnabledColumn) {
		authored, err := t.Bools(table.ColumnQuery{Name: spawnEnabledColumn})
		faults.Add(err)
		if err == nil && m.copyCount() > 0 {
			*dr.column("enabled") = Column{Name: "enabled", Type: TypeBool, Bools: slices.Clone(authored.Values), Set: slices.Clone(authored.Set)}
		}
	}
	if !b.loneTable && slices.ContainsFunc(owners.Values, func(owner string) bool { return owner != owners.Values[0] }) {
		dr.rows = slices.DeleteFunc(dr.rows, func(row int32) bool { return owners.Values[row] != member })
		if len(dr.rows) == 0 {
			faults.Add(fault.New(fault.Scene, "the built table holds several members, and none has the id %q", member).At(t.Name()).
				Hintf("use an id from its entity_id column"))
		}
	}
	return faults.Err()
}

// readPaths embeds the files of a member's path ports, and returns the objects that they add.
func (b *builder) readPaths(o *memberDecl) (*Data, error) {
	var objects []Object
	for _, p := range o.role.Ports {
		source := o.ports[p.Name()]
		if source == nil || p.Kind() != KindPath {
			continue
		}
		if source.Kind != yaml.ScalarNode || strings.TrimSpace(source.Value) == "" {
			return nil, fault.New(fault.Scene, "%s: expected the path of a file, found %s", p.Name(), describeNode(source)).
				At(b.manifest.place(source)).Hintf("this port takes no table")
		}
		file, folder := resolvePath(b.manifest.file, source.Value), path.Join("files", o.ID, p.Name())
		if !validFileName(path.Base(file)) {
			return nil, fault.New(fault.Scene, "%s: expected a file name that every system allows, found %q", p.Name(), path.Base(file)).
				At(b.manifest.place(source)).Hintf("rename the file")
		}
		embed := func(name string) ([]byte, error) {
			data, err := b.readFile(resolvePath(file, name))
			if err != nil {
				return nil, err
			}
			if p.Name() == animationPort && name == path.Base(file) {
				data = b.adoptGLTF(file, data, true)
			}
			b.files[path.Join(folder, name)] = data
			return data, nil
		}
		src := Source{FS: funcFS(embed), Name: path.Base(file), Up: b.project.Bundle.Up}
		if _, err := embed(src.Name); err != nil {
			return nil, b.hintWhereNamed(source, err)
		}
		var faults fault.List
		if read := p.declared().read; read != nil {
			faults.Add(read(&src))
		}
		for _, e := range faults.Faults { // read knows only the base name, so restore the full path
			if e.Place == src.Name || strings.HasPrefix(e.Place, src.Name+":") {
				e.Place = file + strings.TrimPrefix(e.Place, src.Name)
			}
		}
		// Read meshes through the port's file system, which embeds them for a later rebuild.
		meshes := &meshFolder{file, func(name string) ([]byte, error) { return fs.ReadFile(src.FS, name) }, map[string]string{}}
		for i := range src.objects {
			faults.Add(b.checkAddedObject(&src.objects[i], meshes))
		}
		for _, e := range faults.Faults {
			e.Place = cmp.Or(e.Place, file)
		}
		if err := faults.Err(); err != nil {
			return nil, err
		}
		objects = append(objects, src.objects...)
		o.Paths = append(o.Paths, PathRef{Port: p.Name(), File: path.Join(folder, src.Name)})
		b.project.Documents = append(b.project.Documents, Document{Member: o.ID, Port: p.Name(), Path: file})
	}
	if objects == nil {
		return nil, nil
	}
	d := objectData(objects)
	if err := checkObjects(d); err != nil {
		return nil, fault.From(fmt.Errorf("the objects that %s adds: %w", o.ID, err), fault.Scene).At(o.place).
			Hintf("each needs its own name and finite values")
	}
	return d, nil
}

// checkAddedObject checks an object that a path port made from a file, and embeds its mesh.
func (b *builder) checkAddedObject(o *Object, meshes *meshFolder) error {
	if o.Rotation == (geom.Quat{}) {
		return fault.New(fault.Scene, "the object %q has a rotation of length 0", o.OID).Hintf("[0, 0, 0, 1] is no turn")
	}
	mesh, problem := b.embedMesh(meshes, o.Mesh)
	o.Mesh = mesh
	if problem != nil {
		return problem
	}
	return nil
}
