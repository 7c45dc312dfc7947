package scene

import (
	"maps"
	"slices"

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
		i := b.roleIndex(o)
		o.role = b.activeRoles[i]
		if o.Version != 0 {
			o.role = b.roles[i].At(o.Version)
		} else if asked[o.Role] == 0 && o.role != b.roles[i].versions()[0] {
			o.Version = o.role.Version // so that the bundle plays alike whatever a later release makes the default
		}
		b.refuseOtherVersionsPorts(o)
	}
}

// roleIndex returns the index of a member's role in b.roles.
func (b *builder) roleIndex(o *memberDecl) int {
	return slices.IndexFunc(b.roles, func(r Role) bool { return r.Name == o.Role })
}

// refuseOtherVersionsPorts reports the ports that a member gives and its version lacks.
func (b *builder) refuseOtherVersionsPorts(o *memberDecl) {
	for _, name := range slices.Sorted(maps.Keys(o.ports)) {
		if o.role.port(name) == nil {
			hint := b.otherVersion(o, func(r *Role) bool { return r.port(name) != nil })
			b.faults.Add(fault.New(fault.Scene, "version %d of %s has no port %s", o.role.Version, o.Role, name).
				At(b.manifest.place(o.ports[name])).Hintf("%s", hint))
			delete(o.ports, name)
			if o.Role == physicsRole && name == robotPort { // so that its unknown objects and parameters draw no further faults
				o.robot, o.params = &robotDecl{}, nil
			}
		}
	}
}
