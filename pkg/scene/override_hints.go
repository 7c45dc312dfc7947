package scene

import (
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

// improveOverrideHints replaces the hint of a refused override if the rest of the scene
// shows what was meant.
func (b *builder) improveOverrideHints() {
	for _, o := range b.overrides {
		if o.err == nil || b.objects == nil || b.otherVersionsOverride(o) != "" {
			continue
		}
		target := o.target
		if !o.column { // the user may have written ball.speed, with an object in place of the member
			target = o.member + "." + target
		}
		switch member, port := b.findColumnOwner(target, o.member); {
		case o.nameFound && o.column && b.objects.Match(o.glob) == nil:
			if near, ok := b.nearestGlob(o.glob); ok {
				o.err = o.err.Hintf("did you mean %s/%s%s?", o.member, near, o.target[len(o.glob):])
			}
		case !o.column && b.objects.Member(o.member) != nil:
		case member != "":
			o.err = o.err.Hintf("%s has that column: write --set %s/%s=%s", member, member, target, o.value)
		case port != "" && !o.nameFound:
			o.err = o.err.Hintf("it is a column of the port %s, and no member has such a table for the object", port)
		}
	}
}

// findColumnOwner returns a member, other than except, whose table has the column and the
// objects that target ("glob.column") names. It also returns a port that declares the
// column, for when no member has it.
func (b *builder) findColumnOwner(target, except string) (member, port string) {
	probe := override{column: true, target: target}
	for _, role := range b.activeRoles {
		for _, p := range role.Ports {
			for _, c := range p.declared().schema {
				glob, _, _, ok := probe.addresses(c)
				if !ok || c.hasOption("skip") || c.Runtime || c.ReadOnly || b.objects.Match(glob) == nil {
					continue
				}
				for _, o := range b.manifest.members {
					switch source := o.ports[p.Name()]; {
					case source == nil || o.ID == except:
					case b.hasMatchingRow(o, p.Name(), glob):
						return o.ID, ""
					case member == "" && slices.ContainsFunc(b.openTables, func(t *openTable) bool { return t.objectOwners > 0 && t == b.tables[b.keyOf(source)] }):
						member = o.ID // its table has the object's row, though the port currently drops that row
					}
				}
				if port == "" {
					port = p.Name()
				}
			}
		}
	}
	return member, port
}

// hasMatchingRow reports whether a member's table for a port has a row for an object that a glob matches.
func (b *builder) hasMatchingRow(o *memberDecl, port, glob string) bool {
	rows := b.objects.Match(glob)
	if o.Role == sceneRole {
		return slices.ContainsFunc(rows, func(row Row) bool { return b.objects.MemberOf(row) == o.Member })
	}
	for _, d := range o.Tables {
		if d == nil || d.Port != port {
			continue
		}
		if oid := d.Column("oid"); oid != nil && oid.Type == TypeObject {
			for i := range d.Rows {
				if _, found := slices.BinarySearch(rows, Row(oid.Int(i))); found {
					return true
				}
			}
		}
	}
	return false
}

// nearestGlob suggests a correction for a mistyped glob: an oid, or a prefix of one followed by *.
func (b *builder) nearestGlob(glob string) (string, bool) {
	const most = 10_000 // bounds the cost of a hint
	stem, open := strings.CutSuffix(glob, "*")
	var names []string
	for row := range min(b.objects.Len(), most) {
		oid := []rune(b.objects.OID(Row(row)))
		if !open {
			names = append(names, string(oid))
			continue
		}
		for _, more := range []int{1, 0, -1} {
			names = append(names, string(oid[:max(min(len([]rune(stem))+more, len(oid)), 0)]))
		}
	}
	near, ok := fault.Nearest(stem, names)
	return near + glob[len(stem):], ok
}
