package stream

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/lsd/lsd/pkg/fault"
)

// Sink is the one place that a scene's geometry goes to.
type Sink interface {
	// Write stores a mesh's geometry, over whatever a removed mesh left in its
	// places. It must not change or keep the slices, nor call the scene.
	Write(Geometry)
}

// Geometry is the vertices and indices of one mesh, with the place of the first of each.
type Geometry struct {
	FirstVertex int
	Vertices    []Vertex
	FirstIndex  int
	Indices     []uint8 // each counted from the first vertex of its [Cluster]
}

// ErrAttached is the refusal of a second sink.
var ErrAttached = errors.New("the streaming scene has had its one sink, and keeps no copy of the geometry for another")

// staged is a mesh that waits for the sink.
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

// Detach says that the sink has gone. Adds and removes still keep the records,
// and geometry goes nowhere. Before [Scene.Attach] it does nothing.
func (s *Scene) Detach() { s.sink = nil }

// HeldBytes returns the size of the geometry that the scene holds: what is staged
// before a sink is attached, and from then on nothing.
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
