package scene

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

// otherVersion returns a hint on how to play the newest version of a member's
// role that has something which its own version lacks, or "" if none has it.
func (b *builder) otherVersion(o *memberDecl, has func(*Role) bool) string {
	role := &b.roles[b.roleIndex(o)]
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
