package scene

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

// MaxEdition is the newest edition that a manifest can ask for. An edition
// chooses the behaviour version of each built-in system; see [Role.Edition].
const MaxEdition = 2

const editionKey = "edition"

// versions returns every version of a role, oldest first.
func (r *Role) versions() []*Role {
	var all []*Role
	for i := range r.Older {
		all = append(all, &r.Older[i])
	}
	return append(all, r)
}

// At returns the ports and parameters of one behaviour version. For a version
// that the role lacks, it returns the newest.
func (r *Role) At(version int) *Role {
	for _, v := range r.versions() {
		if v.Version == version {
			return v
		}
	}
	return r
}

// inEdition returns the version that plays in an edition when no member asks for one.
func (r *Role) inEdition(edition int) *Role {
	all := r.versions()
	chosen := all[0]
	for _, v := range all {
		if v.Edition > 0 && v.Edition <= edition {
			chosen = v
		}
	}
	return chosen
}

// port returns the role's port of that name, or nil.
func (r *Role) port(name string) Port {
	if i := slices.IndexFunc(r.Ports, func(p Port) bool { return p.Name() == name }); i >= 0 {
		return r.Ports[i]
	}
	return nil
}

// portNames returns the names of the ports of all the role's versions.
func (r *Role) portNames() []string {
	var names []string
	for _, v := range r.versions() {
		for _, p := range v.Ports {
			if !slices.Contains(names, p.Name()) {
				names = append(names, p.Name())
			}
		}
	}
	return names
}

// chooseVersions settles which version of each role reads the members' tables:
// the one that any of its members asks for, or else the edition's. Loading
// refuses a version that does not exist, and members that disagree.
func (b *builder) chooseVersions() {
	m := b.manifest
	asked := map[string]int{}
	for _, o := range m.members {
		if o.Version != 0 {
			asked[o.Role] = o.Version
		}
	}
	b.activeRoles = make([]*Role, len(b.roles))
	for i := range b.roles {
		b.activeRoles[i] = b.roles[i].inEdition(m.bundle.Edition)
		if version := asked[b.roles[i].Name]; version != 0 {
			b.activeRoles[i] = b.roles[i].At(version)
		}
	}
	for _, o := range m.members {
		i := slices.IndexFunc(b.roles, func(r Role) bool { return r.Name == o.Role })
		o.role = b.activeRoles[i]
		if o.Version != 0 {
			o.role = b.roles[i].At(o.Version)
		} else if asked[o.Role] == 0 && o.role != b.roles[i].versions()[0] {
			o.Version = o.role.Version // so that the bundle plays alike whatever a later release makes the default
		}
		b.refuseOtherVersionsPorts(o)
	}
}

// refuseOtherVersionsPorts reports the ports that a member gives and its version lacks.
func (b *builder) refuseOtherVersionsPorts(o *memberDecl) {
	for _, name := range slices.Sorted(maps.Keys(o.ports)) {
		if o.role.port(name) == nil {
			hint := b.otherVersion(o, func(r *Role) bool { return r.port(name) != nil })
			b.faults.Add(fault.New(fault.Scene, "version %d of %s has no port %s", o.role.Version, o.Role, name).
				At(b.manifest.place(o.ports[name])).Hintf("%s", hint))
			delete(o.ports, name)
			if o.Role == physicsRole && name == robotPort { // its objects and parameters are unknown, and no further faults
				o.robot, o.params = &robotDecl{}, nil
			}
		}
	}
}

// otherVersion returns a hint on how to play the newest version of a member's
// role that has something which its own version lacks, or "" if none has it.
func (b *builder) otherVersion(o *memberDecl, has func(*Role) bool) string {
	role := &b.roles[slices.IndexFunc(b.roles, func(r Role) bool { return r.Name == o.Role })]
	for _, v := range slices.Backward(role.versions()) {
		switch {
		case v == o.role || !has(v):
		case v.Edition > 1 && b.loneTable:
			return fmt.Sprintf("version %d of %s reads it, in edition %d: add --set edition=%[3]d", v.Version, o.Role, v.Edition)
		case v.Edition > 1 && o.Version == 0:
			return fmt.Sprintf("version %d of %s reads it: write edition: %d at the top of the manifest", v.Version, o.Role, v.Edition)
		case v.Edition > 1:
			return fmt.Sprintf("version %d of %s reads it, in edition %d: give the member version: %[1]d", v.Version, o.Role, v.Edition)
		default:
			return fmt.Sprintf("version %d of %s reads it: give the member version: %[1]d", v.Version, o.Role)
		}
	}
	return ""
}

// otherVersionsColumn is otherVersion for a column of a table that no port has read.
func (b *builder) otherVersionsColumn(t *openTable, column string) string {
	for _, o := range b.manifest.members {
		for _, name := range slices.Sorted(maps.Keys(o.ports)) {
			if b.tables[b.keyOf(o.ports[name])] != t {
				continue
			}
			reads := func(r *Role) bool { return r.port(name) != nil && r.port(name).declared().schema.reads(column) }
			if hint := b.otherVersion(o, reads); hint != "" {
				return hint
			}
		}
	}
	return ""
}

// otherVersionsParam is otherVersion for a parameter.
func (b *builder) otherVersionsParam(o *memberDecl, name string) string {
	return b.otherVersion(o, func(r *Role) bool { return r.Params != nil && r.Params.parameters().schema.reads(name) })
}

// hintAtVectorParams gives otherVersion's hint to the faults of a list given for a number, where another version takes a vector.
func (b *builder) hintAtVectorParams(o *memberDecl, err error) {
	var faults fault.List
	faults.Add(err)
	for _, e := range faults.Faults {
		name, found, _ := strings.Cut(e.Message, ": expected a number, found ")
		takesVector := func(r *Role) bool {
			return r.Params != nil && slices.ContainsFunc(r.Params.parameters().schema, func(c *columnSpec) bool { return c.Name == name && c.isNumberOrVector() })
		}
		if strings.Contains(found, "[") || strings.Contains(found, "list") {
			e.Hint = cmp.Or(b.otherVersion(o, takesVector), e.Hint)
		}
	}
}

// otherVersionsOverride is otherVersion for an override that names nothing in its member's version.
func (b *builder) otherVersionsOverride(set *override) string {
	i := slices.IndexFunc(b.manifest.members, func(o *memberDecl) bool { return o.ID == set.member })
	if i < 0 || set.nameFound {
		return ""
	}
	if !set.column {
		return b.otherVersionsParam(b.manifest.members[i], set.target)
	}
	addressed := func(c *columnSpec) bool {
		_, _, _, ok := set.addresses(c)
		return ok
	}
	return b.otherVersion(b.manifest.members[i], func(r *Role) bool {
		return slices.ContainsFunc(r.Ports, func(p Port) bool { return slices.ContainsFunc(p.declared().schema, addressed) })
	})
}
