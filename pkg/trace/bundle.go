package trace

import (
	"bytes"

	"github.com/lsd/lsd/pkg/scene"
)

// bundleJSON is the part of a bundle that is stored as JSON. The values of its columns and the
// bytes of its files follow in binary, in the order in which the JSON lists them.
type bundleJSON struct {
	Name    text       `json:"name"`
	Edition int        `json:"edition,omitzero"`
	Up      scene.Axis `json:"up"`
	rateJSON
	Substeps int           `json:"substeps"`
	Members  []memberJSON  `json:"members"`
	Files    []text        `json:"files,omitzero"`
	Compare  scene.Compare `json:"compare,omitzero"`
}

type memberJSON struct {
	ID      text         `json:"id"`
	Role    text         `json:"role"`
	Version int          `json:"version,omitzero"`
	Window  scene.Window `json:"window,omitzero"`
	Params  *tableJSON   `json:"params,omitzero"`
	Objects *tableJSON   `json:"objects,omitzero"`
	Tables  []tableJSON  `json:"tables,omitzero"`
	Paths   []pathJSON   `json:"paths,omitzero"`
	Program bool         `json:"program,omitzero"` // its command is never stored
}

type tableJSON struct {
	Port    text         `json:"port"`
	Rows    int          `json:"rows"`
	Columns []columnJSON `json:"columns,omitzero"`
}

type columnJSON struct {
	Name text       `json:"name"`
	Type scene.Type `json:"type"`
}

type pathJSON struct {
	Port text `json:"port"`
	File text `json:"file"`
}

func bundleToJSON(b *scene.Bundle) bundleJSON {
	return bundleJSON{
		Name: text(b.Name), Edition: b.Edition, Up: b.Up, rateJSON: rateToJSON(b.Rate), Substeps: b.Substeps, Compare: b.Compare,
		Members: mapSlice(b.Members, memberToJSON),
		Files:   mapSlice(b.Files, func(f scene.File) text { return text(f.Name) }),
	}
}

func memberToJSON(m *scene.Member) memberJSON {
	return memberJSON{
		ID: text(m.ID), Role: text(m.Role), Version: m.Version, Window: m.Window, Program: m.Program != nil,
		Params: tableToJSON(m.Params), Objects: tableToJSON(m.Objects),
		Tables: mapSlice(m.Tables, func(d *scene.Data) tableJSON { return *tableToJSON(d) }),
		Paths:  mapSlice(m.Paths, func(p scene.PathRef) pathJSON { return pathJSON{text(p.Port), text(p.File)} }),
	}
}

func tableToJSON(d *scene.Data) *tableJSON {
	if d == nil {
		return nil
	}
	return &tableJSON{
		Port: text(d.Port), Rows: d.Rows,
		Columns: mapSlice(d.Columns, func(c scene.Column) columnJSON { return columnJSON{text(c.Name), c.Type} }),
	}
}

func writeBundleValues(c *chunkWriter, b *scene.Bundle) {
	for _, m := range b.Members {
		for _, d := range append([]*scene.Data{m.Params, m.Objects}, m.Tables...) {
			for i := 0; d != nil && i < len(d.Columns); i++ {
				writeColumn(c, &d.Columns[i])
			}
		}
	}
	for _, f := range b.Files {
		c.writeVarint(len(f.Data))
		c.write(f.Data)
	}
}

func (j *bundleJSON) parse(p *parser) *scene.Bundle {
	return &scene.Bundle{
		Name: string(j.Name), Edition: j.Edition, Up: j.Up, Rate: j.rate(), Substeps: j.Substeps, Compare: j.Compare,
		Members: mapSlice(j.Members, func(m memberJSON) *scene.Member { return m.parse(p) }),
		Files:   mapSlice(j.Files, func(name text) scene.File { return scene.File{Name: string(name), Data: bytes.Clone(p.blob())} }),
	}
}

func (j *memberJSON) parse(p *parser) *scene.Member {
	var program *scene.Program
	if j.Program {
		program = &scene.Program{}
	}
	return &scene.Member{
		ID: string(j.ID), Role: string(j.Role), Version: j.Version, Window: j.Window, Program: program,
		Params: j.Params.parse(p), Objects: j.Objects.parse(p),
		Tables: mapSlice(j.Tables, func(t tableJSON) *scene.Data { return t.parse(p) }),
		Paths:  mapSlice(j.Paths, func(r pathJSON) scene.PathRef { return scene.PathRef{Port: string(r.Port), File: string(r.File)} }),
	}
}

func (j *tableJSON) parse(p *parser) *scene.Data {
	if j == nil {
		return nil
	}
	return &scene.Data{
		Port: string(j.Port), Rows: j.Rows,
		Columns: mapSlice(j.Columns, func(c columnJSON) scene.Column { return parseColumn(p, string(c.Name), c.Type) }),
	}
}
