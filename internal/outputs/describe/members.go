package describe

import (
	"encoding/json"
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Member is one member of the scene.
type Member struct {
	ID      string       `json:"id"`
	Role    string       `json:"role"`
	SceneID string       `json:"scene_id,omitempty"`
	Objects int          `json:"objects"`
	Window  scene.Window `json:"window,omitzero"`
	Ports   []Port       `json:"ports"`
	Params  []Param      `json:"params"`
}

// Port is the table or file that a member supplies to one port.
type Port struct {
	Name    string             `json:"name"`
	Rows    int                `json:"rows"`
	File    string             `json:"file,omitempty"`
	Columns []scene.ColumnInfo `json:"columns,omitempty"`
}

// Param is one parameter with its value.
type Param struct {
	scene.ColumnInfo
	Value json.RawMessage `json:"value"`
}

// membersOf describes each member by the version of its role that the schema names.
func membersOf(b *scene.Bundle, schema *state.Schema, registry runtime.Registry) (members []Member) {
	roles := append(registry.Roles(), scene.SceneRole())
	for _, m := range b.Members {
		role := scene.Role{}
		if i := slices.IndexFunc(roles, func(r scene.Role) bool { return r.Name == m.Role }); i >= 0 {
			role = roles[i]
		}
		if i := slices.IndexFunc(schema.Systems, func(s state.System) bool { return s.Name == m.Role }); i >= 0 {
			role = *role.At(schema.Systems[i].Version)
		}
		lo, hi := m.Rows()
		out := Member{ID: m.ID, Role: m.Role, Objects: int(hi - lo), Window: m.Window, Ports: portsOf(m, role), Params: paramsOf(b, m, role)}
		if m.Objects != nil {
			out.SceneID = m.SceneID()
		}
		members = append(members, out)
	}
	return members
}

func portsOf(m *scene.Member, role scene.Role) []Port {
	ports, tables := []Port{}, m.Tables
	if m.Role == state.OwnerScene && m.Objects != nil {
		tables = []*scene.Data{m.Objects}
	}
	for _, d := range tables {
		port := Port{Name: d.Port, Rows: d.Rows}
		if i := slices.IndexFunc(role.Ports, func(p scene.Port) bool { return p.Name() == d.Port }); i >= 0 {
			port.Columns = visibleColumns(role.Ports[i].Columns())
		}
		ports = append(ports, port)
	}
	for _, p := range m.Paths {
		ports = append(ports, Port{Name: p.Port, File: p.File})
	}
	return ports
}

// paramsOf returns a robot's own parameters, if the member has them, and then those of its role.
func paramsOf(b *scene.Bundle, m *scene.Member, role scene.Role) []Param {
	params := []Param{}
	ofRobot, values := m.RobotParams()
	for _, info := range ofRobot {
		params = append(params, Param{info, values.Column(info.Name).JSON(0, b)})
	}
	var declared []scene.ColumnInfo
	if role.Params != nil {
		declared = visibleColumns(role.Params.Columns())
	} else if m.Params != nil {
		for _, c := range m.Params.Columns {
			declared = append(declared, scene.ColumnInfo{Name: c.Name, Type: c.Type})
		}
	}
	for _, info := range declared {
		param := Param{ColumnInfo: info, Value: json.RawMessage("null")}
		if c := m.Params.Column(info.Name); c != nil {
			param.Value = c.JSON(0, b)
		} else if m.Role == state.OwnerScene && m.Params != nil {
			continue // only a prefab has the parameters copies and root
		}
		params = append(params, param)
	}
	return params
}
