package scene

import (
	"slices"

	"github.com/lsd/lsd/pkg/fault"
)

// prefabEdition is the first edition that has prefabs.
const prefabEdition = 2

// buildSceneParams builds the parameters of a scene member. Its objects depend on them, so they come first.
func (b *builder) buildSceneParams(o *memberDecl) error {
	d, err := b.buildParams(o)
	if err != nil {
		return err
	}
	place := o.place
	if o.params != nil {
		place = b.manifest.place(o.params)
	}
	copies, root := d.Column(copiesParam), d.Column(rootParam)
	switch {
	case !copies.Has(0) && root.Text(0) != "":
		return fault.New(fault.Scene, "%s has a root, which is for a prefab, and no copies", o.ID).At(place).Hintf("add copies: N, or remove root")
	case !copies.Has(0):
		d.Columns = slices.DeleteFunc(d.Columns, func(c Column) bool { return c.Name == copiesParam || c.Name == rootParam })
	case b.manifest.bundle.Edition < prefabEdition:
		hint := "write edition: 2 at the top of the manifest"
		if b.loneTable {
			hint = "add --set edition=2"
		}
		return fault.New(fault.Scene, "%s has copies, and a prefab needs edition %d", o.ID, prefabEdition).At(place).Hintf("%s", hint)
	case copies.Int(0) > maxCopies:
		return exceeded("copies of a prefab", maxCopies).At(place).Hintf("ask for as many as are in play at one time: despawn frees a copy for the next spawn")
	}
	o.Params = d
	return nil
}

// copyObjects replaces each row of a prefab's objects, whose oids are all set, by its copies.
// In a table that `lsd build` wrote, the rows are copies already.
func (b *builder) copyObjects(o *memberDecl, dr *tableBuilder) error {
	oids := dr.column("oid")
	if len(dr.rows) == 0 {
		return fault.New(fault.Scene, "the prefab %s has no objects", o.ID).At(o.place).Hintf("give its objects table at least one row")
	}
	if dr.source.Meta(metaPin) != "" && slices.Contains(dr.source.Names(), spawnEnabledColumn) {
		return b.adoptBuiltCopies(o, dr)
	}
	o.authoredOIDs = slices.Clone(oids.Texts)
	if err := b.copyRows(dr, slices.Repeat([]*Member{o.Member}, dr.length())); err != nil {
		return err
	}
	dr.renameCopies(oids)
	return nil
}

// adoptBuiltCopies takes the rows of a built table as the copies that they are.
func (b *builder) adoptBuiltCopies(o *memberDecl, dr *tableBuilder) error {
	dr.copies = make([]rowCopy, dr.length())
	count := 0
	for _, row := range dr.rows {
		authored, k, ok := splitCopyName(dr.column("oid").Texts[row])
		if !ok {
			count = 0
			break
		}
		if k == 0 {
			o.authoredOIDs = append(o.authoredOIDs, authored)
		}
		dr.copies[row], count = rowCopy{o.Member, int32(k), row}, max(count, k+1)
	}
	if len(o.authoredOIDs) == 0 { // the first copy is missing
		count = 0
	}
	if count != o.copyCount() {
		return fault.New(fault.Scene, "%s asks for %d copies, and was built with %d", o.ID, o.copyCount(), count).At(o.place).
			Hintf("change copies in the scene that it was built from")
	}
	return nil
}

// finishPrefab moves the authored values of enabled aside, so that every copy starts disabled.
func (b *builder) finishPrefab(o *memberDecl, d *Data) {
	enabled := d.Column("enabled")
	authored := *enabled
	authored.Name = spawnEnabledColumn
	enabled.Bools = []bool{false}
	d.Columns = append(d.Columns, authored)
	if !slices.Contains(authored.Bools, true) {
		b.project.Warnings = append(b.project.Warnings, fault.New(fault.Scene, "every object of the prefab %s has enabled: false, so a spawn switches none on", o.ID).
			At(o.place).Hintf("remove enabled: a copy is disabled until it is spawned"))
	}
}

// chooseRoots gives each prefab that names no root its first listed object with no parent.
// A root that is named may have a parent only if all the prefab's objects do.
func (b *builder) chooseRoots() {
	if len(b.objects.prefabs) == 0 {
		return
	}
	isChild := make([]bool, b.objects.Len())
	for _, o := range b.manifest.members {
		parents := o.Table(parentsPort)
		if children := parents.Column("oid"); children != nil && children.Type == TypeObject {
			for _, row := range children.Ints[:min(len(children.Ints), parents.Rows)] {
				isChild[max(row, 0)] = true
			}
		}
	}
	for _, o := range b.manifest.members {
		if o.copyCount() == 0 {
			continue
		}
		hasNoParent := func(oid string) bool {
			row, found := o.Row(copyName(oid, 0))
			return found && !isChild[row]
		}
		root, first := &o.Params.Column(rootParam).Texts[0], slices.IndexFunc(o.authoredOIDs, hasNoParent)
		switch {
		case *root == "":
			*root = o.authoredOIDs[max(first, 0)]
		case !slices.Contains(o.authoredOIDs, *root):
			b.faults.Add(fault.New(fault.Scene, "root: the prefab %s has no object %q", o.ID, *root).At(o.place).Suggest(*root, o.authoredOIDs))
		case first >= 0 && !hasNoParent(*root):
			b.faults.Add(fault.New(fault.Scene, "root: %q has a parent", *root).At(o.place).Hintf("name an object with none, such as %q", o.authoredOIDs[first]))
		}
	}
}

// warnOfNamesOfCopies warns, once for each member, of an object that was authored with the name of a
// prefab's copy. Members may share an oid, but the author cannot see this one in any table.
func (b *builder) warnOfNamesOfCopies() {
	if len(b.objects.prefabs) == 0 {
		return
	}
	for _, o := range b.manifest.members {
		oids := o.authoredOIDs
		if o.copyCount() == 0 && o.oids != nil {
			oids = o.oids.Texts
		}
		for _, oid := range oids {
			if prefab := b.objects.prefabWithCopy(oid); prefab != nil {
				b.project.Warnings = append(b.project.Warnings, fault.New(fault.Scene, "%s has an object %q, and that is also the name of a copy in the prefab %s", o.ID, oid, prefab.ID).
					At(o.place).Hintf("rename the object; a name that ends in @ and a number stands for a copy"))
				break
			}
		}
	}
}
