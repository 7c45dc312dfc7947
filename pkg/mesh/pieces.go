package mesh

import (
	"cmp"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// objModel is an OBJ file's mesh, and how its o and g statements divide it.
type objModel struct {
	*Mesh
	pieces [][][3]int32 // the triangles of each piece that has any
	errs   []error      // for each piece, the error of a vertex that it uses
}

// whole returns all the pieces as one mesh.
func (o objModel) whole() (*Mesh, error) {
	if err := cmp.Or(o.errs...); err != nil {
		return nil, err
	}
	return o.Mesh, nil
}

// piece returns one piece, counted from 1, with only the vertices that it uses.
func (o objModel) piece(file string, n int) (*Mesh, error) {
	if n < 1 || n > len(o.pieces) {
		return nil, fault.New(fault.Scene, "expected a piece from 1 to %d after the #, found %d", len(o.pieces), n).At(file).
			Hintf("each o or g with faces is a piece")
	}
	if err := o.errs[n-1]; err != nil {
		return nil, err
	}
	var w welder
	for _, t := range o.pieces[n-1] {
		w.add([3]geom.Vec3{o.Vertices[t[0]], o.Vertices[t[1]], o.Vertices[t[2]]})
	}
	return &w.mesh, nil
}
