package scene

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/lsd/lsd/internal/formats/buildlist"
	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
)

// The keys of a built table's metadata.
const (
	metaContract  = "lsd.contract"
	metaPin       = "lsd.pin"
	metaNamespace = "lsd.namespace"
	metaSchema    = "lsd.schema_version"
	metaPort      = "lsd.port"
)

// The files of a built scene, in addition to [ManifestName] and one table for each other port.
const (
	sceneFile   = buildlist.File
	objectsFile = "objects.parquet"
	inputsFile  = "inputs.parquet"
)

// Files returns the files that `lsd build` writes: the scene and objects tables, a table
// for each other port, the embedded files, and a manifest. Building those files gives the
// same bundle.
func (p *Project) Files() ([]File, error) {
	b := p.Bundle
	tables := []builtTable{{objectsFile, objectsPort, b.objectsTable()}}
	for _, m := range b.Members {
		for _, d := range m.authoredTables() {
			tables = append(tables, builtTable{tableFile(m, d), d.Port, b.flatten(d)})
		}
	}
	if p.Inputs != nil {
		tables = append(tables, builtTable{inputsFile, "inputs", p.Inputs.flatten(b)})
	}
	manifest, err := p.manifest()
	if err != nil {
		return nil, err
	}
	files := append([]File{{Name: ManifestName, Data: manifest}}, b.Files...)
	for _, t := range tables {
		data, err := t.encode(map[string]string{})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.file, err)
		}
		files = append(files, File{Name: t.file, Data: data})
	}
	written := buildlist.New(b.Name)
	for _, f := range files {
		written.Add(f.Name, f.Data)
	}
	list, err := json.Marshal(written)
	if err != nil {
		return nil, err
	}
	summary, err := builtTable{sceneFile, sceneRole, b.sceneTable()}.encode(map[string]string{buildlist.Key: string(list)})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", sceneFile, err)
	}
	files = slices.Insert(files, 1+len(b.Files), File{Name: sceneFile, Data: summary})
	names := map[string]bool{}
	for _, f := range files {
		if names[f.Name] {
			return nil, fault.New(fault.Scene, "the scene embeds a file with the name of a built one, %s", f.Name).Hintf("build the scene again")
		}
		names[f.Name] = true
	}
	return files, nil
}

func tableFile(m *Member, d *Data) string { return m.ID + "." + d.Port + ".parquet" }

type builtTable struct {
	file, port string
	*flatTable
}

// encode returns the table as Parquet. It adds the identifying keys to meta.
func (s builtTable) encode(meta map[string]string) ([]byte, error) {
	maps.Copy(meta, map[string]string{
		metaContract: Contract, metaPin: ContractsPin, metaNamespace: ObjectNamespace,
		metaSchema: strconv.Itoa(SchemaVersion), metaPort: s.port,
	})
	var out bytes.Buffer
	w, err := table.NewWriter(&out, table.Parquet, s.fields, meta)
	if err != nil {
		return nil, err
	}
	if err := w.Write(s.rows, s.values); err != nil {
		return nil, err
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// flatTable is a table in the form that is written to a file, with constant columns
// expanded to every row.
type flatTable struct {
	rows   int
	fields []table.Field
	values []table.Values
}

// add appends the rows of a table that has the same columns as those before it.
func (f *flatTable) add(d *Data, b *Bundle) {
	f.rows += d.Rows
	for i := range d.Columns {
		c := &d.Columns[i]
		if i == len(f.fields) {
			f.fields = append(f.fields, fieldOf(c))
			f.values = append(f.values, table.Values{})
		}
		v := &f.values[i]
		for row := range d.Rows {
			has := c.Has(row)
			switch c.Type {
			case TypeObject:
				name := ""
				has = has && c.Int(row) >= 0
				if has {
					name = b.Ref(Row(c.Int(row)))
				}
				v.Texts = append(v.Texts, name)
			case TypeText:
				v.Texts = append(v.Texts, c.Text(row))
				has = has && c.Text(row) != ""
			case TypeInteger:
				v.Ints = append(v.Ints, c.Int(row))
			case TypeBool:
				v.Bools = append(v.Bools, c.Bool(row))
			default:
				v.Floats = append(v.Floats, c.Numbers(row)...)
			}
			v.Set = append(v.Set, has)
		}
	}
}

func fieldOf(c *Column) table.Field {
	switch c.Type {
	case TypeObject, TypeText:
		return table.Field{Name: c.Name, Type: table.Text}
	case TypeInteger:
		return table.Field{Name: c.Name, Type: table.Int64}
	case TypeBool:
		return table.Field{Name: c.Name, Type: table.Bool}
	default:
		return table.Field{Name: c.Name, Type: table.Float64, Width: c.Type.Width()}
	}
}

func (b *Bundle) flatten(d *Data) *flatTable {
	f := &flatTable{}
	f.add(d, b)
	return f
}

func (in *Inputs) flatten(b *Bundle) *flatTable {
	d := Data{Rows: in.data.Rows, Columns: slices.Clone(in.data.Columns)}
	for _, c := range in.actions {
		column := Column{Name: c.name, Type: TypeNumber, Floats: c.Values, Set: c.Set}
		if c.err != nil { // kept, so that it is still a fault if it turns out to be an action
			column = Column{Name: c.name, Type: TypeText, Texts: c.rawText.Values, Set: c.rawText.Set}
		}
		d.Columns = append(d.Columns, column)
	}
	return b.flatten(&d)
}

func textColumn(name, text string) Column {
	return Column{Name: name, Type: TypeText, Texts: []string{text}}
}

func integerColumn(name string, values ...int64) Column {
	return Column{Name: name, Type: TypeInteger, Ints: values}
}

// sceneTable has one row for each member that has objects.
func (b *Bundle) sceneTable() *flatTable {
	f, up, fingerprint := &flatTable{}, b.Up.Vector(), b.MeshFingerprint()
	for _, m := range b.Members {
		if m.Objects == nil && m.Program == nil {
			continue
		}
		lo, hi := m.Rows()
		f.add(&Data{Rows: 1, Columns: []Column{
			textColumn("scene_id", m.SceneID()), textColumn("entity_id", m.ID), textColumn("name", b.Name),
			textColumn("up_axis", string(b.Up)), {Name: "up", Type: TypeVector, Floats: []float64{up.X, up.Y, up.Z}},
			integerColumn("objects", int64(hi-lo)), integerColumn("schema_version", SchemaVersion),
			textColumn("contract", Contract), textColumn("contracts_pin", ContractsPin), textColumn("namespace", ObjectNamespace),
			textColumn("mesh_fingerprint", fingerprint),
		}}, b)
	}
	return f
}

// objectsTable returns the objects of all the members with the scene role, and of robots. It leaves out
// the objects of path ports, since a rebuild adds those again.
func (b *Bundle) objectsTable() *flatTable {
	f := &flatTable{}
	columns := func(eids []int64, id string, objects *Data) []Column {
		all := append([]Column{integerColumn("eid", eids...), textColumn("entity_id", id)}, objects.Columns[:len(objectColumns())]...)
		if len(b.prefabs) > 0 {
			authored := *cmp.Or(objects.Column(spawnEnabledColumn), objects.Column("enabled"))
			authored.Name = spawnEnabledColumn
			all = append(all, authored)
		}
		return all
	}
	f.add(&Data{Columns: columns(nil, "", &Data{Columns: objectColumns()})}, b)
	for _, m := range b.Members {
		if m.Role != sceneRole && !m.isRobot() || m.Objects == nil {
			continue
		}
		id, eids := m.SceneID(), make([]int64, m.Objects.Rows)
		for i := range eids {
			eids[i] = ObjectEID(id, m.oids.Text(i))
		}
		f.add(&Data{Rows: len(eids), Columns: columns(eids, m.ID, m.Objects)}, b)
	}
	return f
}
