package render

import (
	"reflect"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/render/stream"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// object is the part of an object's appearance that can change from frame to frame.
type object struct {
	transform stream.Matrix
	material  stream.Material
	visible   bool
}

func objectOf(in *stream.Instance) object { return object{in.Transform, in.Material, in.Visible} }

func (r *Renderer) check(f *state.Frame) error {
	if f == nil || f.Bundle == nil {
		return fault.New(fault.Usage, "the frame is nil or empty").Hintf("UnsetTime shows the scene as authored")
	}
	if f.Bundle.Len() != r.bundle.Len() {
		return fault.New(fault.Usage, "the frame has %d objects, and the renderer's scene has %d", f.Bundle.Len(), r.bundle.Len()).Hintf("make a renderer from the frame's bundle")
	}
	if f.Bundle != r.bundle && f.Bundle != r.compatible.Load() {
		if !sameMeshes(f.Bundle, r.bundle) {
			return fault.New(fault.Usage, "the frame's objects have other meshes than those of the renderer's scene").Hintf("make a renderer from the frame's bundle")
		}
		r.compatible.Store(f.Bundle)
	}
	return nil
}

// sameMeshes reports whether two bundles, which must have the same number of objects, draw the same meshes.
func sameMeshes(a, b *scene.Bundle) bool {
	for row := range scene.Row(a.Len()) {
		if a.Object(row).Mesh != b.Object(row).Mesh {
			return false
		}
	}
	return a.Up == b.Up && a.MeshFingerprint() == b.MeshFingerprint() && reflect.DeepEqual(styleColumns(a), styleColumns(b))
}

// styleColumns returns the columns of the tables that say how shapes and keyed tables are drawn.
func styleColumns(b *scene.Bundle) (columns []scene.Column) {
	for _, m := range b.Members {
		for _, table := range []*scene.Data{m.Table("shapes"), m.Table("entities")} {
			if table != nil {
				columns = append(columns, table.Columns...)
			}
		}
	}
	return columns
}
