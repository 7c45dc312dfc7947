package replay

import (
	"slices"

	"github.com/lsd/lsd/pkg/scene"
)

// versionsChangedScene reports whether the scenes differ only in ways that a new version brings with
// it: other ports, columns, parameters or defaults. No table need have been edited for that.
func (diag *diagnosis) versionsChangedScene() bool {
	changes := diag.divergence.Scene
	return len(changes) > 0 && !slices.ContainsFunc(changes, func(c SceneChange) bool { return !diag.comesWithVersion(c) })
}

func (diag *diagnosis) comesWithVersion(change SceneChange) bool {
	member, registry := diag.config.bundle.Member(change.Member), diag.options.Registry
	if member == nil {
		return false
	}
	versions, roles := diag.divergence.Version, registry.Roles()
	v := slices.IndexFunc(versions, func(v VersionChange) bool { return v.System == member.Role })
	r := slices.IndexFunc(roles, func(r scene.Role) bool { return r.Name == member.Role })
	if v < 0 || r < 0 {
		return false
	}
	if _, known := registry.Find(member.Role, versions[v].Expected); !known {
		return true // the old ports are gone, so any change to this member may be theirs
	}
	return declarationOf(roles[r].At(versions[v].Expected), change) != declarationOf(roles[r].At(versions[v].Actual), change)
}

// declaration is what a role says about the port and the column or parameter of a change.
type declaration struct {
	hasPort, hasColumn bool
	defaultValue       string
}

func declarationOf(role *scene.Role, change SceneChange) (d declaration) {
	var columns []scene.ColumnInfo
	if i := slices.IndexFunc(role.Ports, func(p scene.Port) bool { return p.Name() == change.Port }); i >= 0 {
		d.hasPort, columns = true, role.Ports[i].Columns()
	} else if role.Params != nil && change.Port == "params" {
		d.hasPort, columns = true, role.Params.Columns()
	}
	if i := slices.IndexFunc(columns, func(c scene.ColumnInfo) bool { return c.Name == change.Column }); i >= 0 {
		d.hasColumn, d.defaultValue = true, columns[i].Default
	}
	return d
}
