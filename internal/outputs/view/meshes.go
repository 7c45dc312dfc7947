package view

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
)

// meshEntry describes a mesh in the page's JSON. Its vertices are stored relative to the centre of its
// AABB, so that a mesh far from its file's origin keeps its precision in float32. Half is the AABB's half extents.
type meshEntry struct {
	Name     string     `json:"name"`
	Builtin  bool       `json:"builtin"`
	Centre   [3]float64 `json:"centre"`
	Half     [3]float64 `json:"half"`
	Vertices int        `json:"vertices"`
	Indices  int        `json:"indices"`
}

// meshes collects the meshes of the shown objects. A mesh that both runs use is stored once.
type meshes struct {
	entries []meshEntry
	sources []*mesh.Mesh
	byName  map[string][]int
	// data has, for each mesh, its vertex buffer (position and normal, in float32) and then its index buffer (uint32).
	data []byte
}

// of adds the meshes of a run's slots, and returns each slot's index in ms.entries.
func (ms *meshes) of(l *layout) []int {
	indices, indexOf := make([]int, len(l.slots)), map[int32]int{}
	for i, s := range l.slots {
		switch _, known := indexOf[s.mesh]; {
		case known:
		case s.mesh == appearance.NoMesh:
			indexOf[s.mesh] = ms.add(appearance.Mesh{Name: "no mesh", Mesh: &mesh.Mesh{}})
		case s.mesh == jointMesh:
			indexOf[s.mesh] = ms.add(appearance.Mesh{Mesh: &mesh.Mesh{}})
		case s.mesh == markerMesh:
			indexOf[s.mesh] = ms.add(appearance.Mesh{Name: "sphere", Mesh: mesh.Builtin("sphere", geom.UpZ)})
		default:
			indexOf[s.mesh] = ms.add(l.model.Meshes[s.mesh])
		}
		indices[i] = indexOf[s.mesh]
	}
	return indices
}

func (ms *meshes) add(named appearance.Mesh) int {
	m := named.Mesh
	for _, i := range ms.byName[named.Name] {
		if slices.Equal(ms.sources[i].Vertices, m.Vertices) && slices.Equal(ms.sources[i].Triangles, m.Triangles) {
			return i
		}
	}
	surface := appearance.Smooth(m)
	var low, high geom.Vec3
	for i, v := range surface.Vertices {
		if i == 0 {
			low, high = v, v
		}
		low, high = low.Min(v), high.Max(v)
	}
	centre, half := low.Scale(0.5).Add(high.Scale(0.5)), high.Scale(0.5).Sub(low.Scale(0.5))
	for i, v := range surface.Vertices {
		v, n := v.Sub(centre), surface.Normals[i]
		for _, x := range [6]float64{v.X, v.Y, v.Z, n.X, n.Y, n.Z} {
			ms.data = binary.LittleEndian.AppendUint32(ms.data, math.Float32bits(float32(x)))
		}
	}
	for _, t := range surface.Triangles {
		for _, corner := range t {
			ms.data = binary.LittleEndian.AppendUint32(ms.data, uint32(corner))
		}
	}
	ms.byName[named.Name] = append(ms.byName[named.Name], len(ms.entries))
	ms.sources = append(ms.sources, m)
	ms.entries = append(ms.entries, meshEntry{
		Name: report.EscapeControls(named.Name), Builtin: mesh.Builtin(named.Name, geom.UpZ) != nil,
		Centre: [3]float64{centre.X, centre.Y, centre.Z}, Half: [3]float64{half.X, half.Y, half.Z},
		Vertices: len(surface.Vertices), Indices: 3 * len(surface.Triangles),
	})
	return len(ms.entries) - 1
}
