package raster

import (
	"slices"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/render/stream"
)

// Store is the rasteriser's own copy of a streaming scene, so that the scene can
// change while a picture is drawn. It is the scene's sink.
type Store struct {
	vertices  []stream.Vertex
	indices   []uint8
	clusters  []stream.Cluster
	instances []stream.Instance
}

// Write implements [stream.Sink]. It must not be called while a picture is being drawn.
func (s *Store) Write(g stream.Geometry) {
	s.vertices = writeAt(s.vertices, g.FirstVertex, g.Vertices)
	s.indices = writeAt(s.indices, g.FirstIndex, g.Indices)
}

// writeAt copies values into a list at an offset, and grows the list if it is too short.
func writeAt[T any](list []T, at int, values []T) []T {
	list = resized(list, max(len(list), at+len(values)))
	copy(list[at:], values)
	return list
}

type edit[T any] struct {
	at    int
	value T
}

type placement struct {
	transform stream.Matrix
	bounds    stream.Sphere
}

// Patch is a scene's dirty ranges together with a copy of their new values.
type Patch struct {
	clusters   []edit[[]stream.Cluster]
	instances  []edit[[]stream.Instance]
	transforms []edit[placement]
	visibility []edit[bool]
	materials  []edit[stream.Material]
}

// TakePatch drains a scene's journal into a patch. The patch shares no mutable memory with the scene.
func TakePatch(s *stream.Scene) Patch {
	dirty, all := s.TakeDirty(), s.Instances()
	return Patch{
		clusters:   copySpans(dirty.Clusters, s.Clusters()),
		instances:  copySpans(dirty.Instances, all),
		transforms: collectEdits(dirty.Transforms, func(i int) placement { return placement{all[i].Transform, all[i].Bounds} }),
		visibility: collectEdits(dirty.Visibility, func(i int) bool { return all[i].Visible }),
		materials:  collectEdits(dirty.Materials, func(i int) stream.Material { return all[i].Material }),
	}
}

func copySpans[T any](spans []stream.Span, all []T) (edits []edit[[]T]) {
	for _, span := range spans {
		edits = append(edits, edit[[]T]{span.Lo, slices.Clone(all[span.Lo:span.Hi])})
	}
	return edits
}

func collectEdits[T any](spans []stream.Span, value func(int) T) (edits []edit[T]) {
	for _, span := range spans {
		edits = slices.Grow(edits, span.Len())
		for i := span.Lo; i < span.Hi; i++ {
			edits = append(edits, edit[T]{i, value(i)})
		}
	}
	return edits
}

// Apply brings the store up to date. Patches apply in the order that they were taken.
func (s *Store) Apply(p Patch) {
	for _, e := range p.clusters {
		s.clusters = writeAt(s.clusters, e.at, e.value)
	}
	for _, e := range p.instances {
		s.instances = writeAt(s.instances, e.at, e.value)
	}
	for _, e := range p.transforms {
		s.instances[e.at].Transform, s.instances[e.at].Bounds = e.value.transform, e.value.bounds
	}
	for _, e := range p.visibility {
		s.instances[e.at].Visible = e.value
	}
	for _, e := range p.materials {
		s.instances[e.at].Material = e.value
	}
}

func toVec3(v *[3]float32) geom.Vec3 {
	return geom.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}
