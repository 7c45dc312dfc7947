package stream

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/lsd/lsd/pkg/fault"
)

// Sink receives a scene's geometry. It is typically a renderer's vertex and index buffers.
type Sink interface {
	// Write stores a mesh's geometry, overwriting whatever a removed mesh left at those
	// offsets. It must not change or keep the slices, nor call the scene.
	Write(Geometry)
}

// Geometry is the vertices and indices of one mesh, with their offsets in the sink's buffers.
type Geometry struct {
	FirstVertex int
	Vertices    []Vertex
	FirstIndex  int
	Indices     []uint8 // each relative to the first vertex of its [Cluster]
}

// ErrAttached is returned when a second sink is attached.
var ErrAttached = errors.New("the streaming scene has had its one sink, and keeps no copy of the geometry for another")

// staged is a mesh that was loaded before a sink was attached.
type staged struct {
	mesh *Mesh
	at   *resident
}

// Attach gives the scene its sink, and sends it the geometry staged so far. It
// works once: after that, even after [Scene.Detach], it returns [ErrAttached].
func (s *Scene) Attach(sink Sink) error {
	if sink == nil {
		return fault.New(fault.Usage, "the sink is nil").Hintf("Detach is how to leave a scene without one")
	}
	if s.attached {
		return ErrAttached
	}
	s.sink, s.attached = sink, true
	for _, waiting := range s.staged {
		s.send(waiting.mesh, waiting.at)
	}
	s.staged = nil
	return nil
}

// Detach disconnects the sink. Adds and removes still update the scene,
// but new geometry is discarded. Before [Scene.Attach] it does nothing.
func (s *Scene) Detach() { s.sink = nil }

// HeldBytes returns the size of the geometry that is staged for a sink. It is 0 once
// a sink has been attached.
func (s *Scene) HeldBytes() (bytes int) {
	for _, waiting := range s.staged {
		bytes += len(waiting.mesh.vertices)*int(unsafe.Sizeof(Vertex{})) + len(waiting.mesh.indices)
	}
	return bytes
}

func (s *Scene) send(m *Mesh, at *resident) {
	if !s.attached {
		s.staged = append(s.staged, staged{m, at})
	} else if s.sink != nil {
		s.sink.Write(Geometry{at.vertices.Lo, m.vertices, at.indices.Lo, m.indices})
	}
}

func (s *Scene) unstage(at *resident) {
	s.staged = slices.DeleteFunc(s.staged, func(waiting staged) bool { return waiting.at == at })
}
