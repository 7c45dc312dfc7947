package scene

import (
	"fmt"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// shapeRow is a row of a robot's table of shapes, which are what its links are drawn as.
type shapeRow struct {
	Object   Row        `lsd:"oid,order"`
	Mesh     string     `lsd:"mesh" default:"box"`
	Position geom.Vec3  `lsd:"position"`
	Rotation geom.Quat  `lsd:"rotation"`
	Scale    geom.Vec3  `lsd:"scale,uniform" default:"1"`
	Color    Opt[Color] `lsd:"color"`
}

// robotObjects builds the objects of a robot. If it has none, a fault is listed already.
func (b *builder) robotObjects(o *memberDecl) (*Data, error) {
	if o.ports[objectsPort] == nil {
		return nil, errAlreadyListed
	}
	return b.listObjects(o)
}

// buildShapes builds a robot's table of shapes. No override reaches it, as its columns have the names of its objects'.
func (b *builder) buildShapes(o *memberDecl) (*Data, error) {
	p := Table[shapeRow](shapesTable).port
	t, err := b.openPort(o, p)
	if err != nil {
		return nil, err
	}
	dr, err := readDraft(p.schema, t.Table, "")
	if err != nil {
		return nil, err
	}
	return b.finishWithMeshes(o, dr, shapesTable, "mesh")
}

// finishWithMeshes finishes a table, and embeds the meshes that one of its columns names.
func (b *builder) finishWithMeshes(o *memberDecl, dr *tableBuilder, port, column string) (*Data, error) {
	d, err := dr.finish(port, b.objects)
	if err != nil || b.objects == nil || d.Column(column) == nil {
		return d, err
	}
	from := b.manifest.file
	if o.robot != nil && o.robot.model != nil {
		from = "." // the expansion has resolved the paths
	}
	folder := &meshFolder{from, func(name string) ([]byte, error) { return b.readFile(resolvePath(from, name)) }, map[string]string{}}
	meshes, failed := d.Column(column).Texts, map[string]bool{}
	var faults fault.List
	for row, authored := range meshes {
		if authored == "" || failed[authored] {
			continue
		}
		var problem *fault.Error
		meshes[row], problem = b.embedMesh(folder, authored)
		if problem != nil {
			failed[authored] = true
			problem.Message = fmt.Sprintf("link %q: %s", b.objects.OID(Row(d.Column("oid").Int(row))), problem.Message)
			faults.Add(problem.At(d.origin.places.At(int(d.origin.rows[row]))))
		}
	}
	return d, faults.Err()
}
