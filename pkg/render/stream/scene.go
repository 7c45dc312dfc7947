package stream

import (
	"math"

	"github.com/lsd/lsd/pkg/scene"
)

// Capacity is an amount on each of a scene's four axes.
type Capacity struct{ Vertices, Indices, Clusters, Instances int }

// Material is how an instance's surface looks.
type Material struct{ Color scene.Color }

// Instance is a mesh in its place. The zero value is an empty slot.
type Instance struct {
	Shape     *Shape
	Clusters  Span // of [Scene.Clusters], the finest level first
	Transform Matrix
	Bounds    Sphere // in the world
	Material  Material
	Visible   bool
}

// Handle names an instance of the scene that gave it. The zero value names none, nor does
// that of a removed one, even when its slot has been taken again: an edit through either does nothing.
type Handle struct {
	slot       int32
	generation uint32
}

// Slot returns the instance's place in [Scene.Instances], or −1 for the zero handle.
func (h Handle) Slot() int {
	if h.generation == 0 {
		return -1
	}
	return int(h.slot)
}

// resident is where a mesh is, while any instance has it.
type resident struct {
	vertices, indices, clusters Span
	instances                   int
}

// Scene is meshes and their instances, in a fixed capacity.
type Scene struct {
	allocators  struct{ vertices, indices, clusters, instances allocator }
	residents   map[*Shape]*resident // by shape, so as not to keep a mesh's geometry alive
	clusters    []Cluster
	instances   []Instance
	generations []uint32 // rises at each add and each remove of a slot
	live        int
	journal     journal

	sink     Sink
	attached bool
	staged   []staged
}

// NewScene returns an empty scene. Memory is taken as the capacity is used.
func NewScene(capacity Capacity) *Scene {
	s := &Scene{residents: map[*Shape]*resident{}}
	s.allocators.vertices, s.allocators.indices = newAllocator(capacity.Vertices), newAllocator(capacity.Indices)
	s.allocators.clusters, s.allocators.instances = newAllocator(capacity.Clusters), newAllocator(min(capacity.Instances, math.MaxInt32))
	return s
}

// Add places a mesh, visible. It takes one instance and, unless another instance has
// the mesh, [Mesh.Needs] in one piece on each axis. If any of that is not there, it
// reports false and has changed nothing, as it does for a mesh that is not from [NewMesh].
func (s *Scene) Add(m *Mesh, transform Matrix, material Material) (Handle, bool) {
	if m == nil || m.shape == nil {
		return Handle{}, false
	}
	allocators, at, needs := &s.allocators, s.residents[m.shape], m.Needs()
	if !allocators.instances.fits(1) {
		return Handle{}, false
	}
	if at == nil {
		if !allocators.vertices.fits(needs.Vertices) || !allocators.indices.fits(needs.Indices) || !allocators.clusters.fits(needs.Clusters) {
			return Handle{}, false
		}
		at = s.load(m)
	}
	at.instances++
	slot := allocators.instances.alloc(1).Lo
	s.instances, s.generations = grown(s.instances, slot+1), grown(s.generations, slot+1)
	s.instances[slot] = Instance{m.shape, at.clusters, transform, m.shape.bounds(&transform), material, true}
	s.generations[slot]++
	s.live += at.clusters.Len()
	s.journal.instances.add(slot)
	return Handle{int32(slot), s.generations[slot]}, true
}

func (s *Scene) load(m *Mesh) *resident {
	at := &resident{vertices: s.allocators.vertices.alloc(len(m.vertices)), indices: s.allocators.indices.alloc(len(m.indices)), clusters: s.allocators.clusters.alloc(len(m.clusters))}
	s.residents[m.shape], s.clusters = at, grown(s.clusters, at.clusters.Hi)
	for i, c := range m.clusters {
		c.Vertices, c.Indices = c.Vertices.shifted(at.vertices.Lo), c.Indices.shifted(at.indices.Lo)
		s.clusters[at.clusters.Lo+i] = c
		s.journal.clusters.add(at.clusters.Lo + i)
	}
	s.send(m, at)
	return at
}

// Remove takes an instance out, and with the last of a mesh gives that mesh's ranges back.
// Like the edits, it reports whether it changed anything.
func (s *Scene) Remove(h Handle) bool {
	in := s.instance(h)
	if in == nil {
		return false
	}
	if in.Visible {
		s.live -= in.Clusters.Len()
	}
	at, slot := s.residents[in.Shape], h.Slot()
	if at.instances--; at.instances == 0 {
		s.allocators.vertices.release(at.vertices)
		s.allocators.indices.release(at.indices)
		s.allocators.clusters.release(at.clusters)
		delete(s.residents, in.Shape)
		s.unstage(at)
	}
	*in = Instance{}
	s.generations[slot]++
	s.allocators.instances.release(Span{slot, slot + 1})
	s.journal.instances.add(slot)
	return true
}

func (s *Scene) instance(h Handle) *Instance {
	if h.generation == 0 || int(h.slot) >= len(s.generations) || s.generations[h.slot] != h.generation {
		return nil
	}
	return &s.instances[h.slot]
}

// SetTransform moves an instance, and reports whether that changed it.
func (s *Scene) SetTransform(h Handle, transform Matrix) bool {
	in := s.instance(h)
	if in == nil || in.Transform == transform {
		return false
	}
	in.Transform, in.Bounds = transform, in.Shape.bounds(&transform)
	s.journal.transforms.add(h.Slot())
	return true
}

// SetVisible shows or hides an instance, and reports whether that changed it.
func (s *Scene) SetVisible(h Handle, visible bool) bool {
	in := s.instance(h)
	if in == nil || in.Visible == visible {
		return false
	}
	if in.Visible = visible; visible {
		s.live += in.Clusters.Len()
	} else {
		s.live -= in.Clusters.Len()
	}
	s.journal.visibility.add(h.Slot())
	return true
}

// SetMaterial gives an instance a material, and reports whether that changed it.
func (s *Scene) SetMaterial(h Handle, material Material) bool {
	in := s.instance(h)
	if in == nil || in.Material == material {
		return false
	}
	in.Material = material
	s.journal.materials.add(h.Slot())
	return true
}

// Instances returns the slots that have ever been used, for reading until the next change.
func (s *Scene) Instances() []Instance { return s.instances }

// Clusters returns the places that have ever been used, for reading until the next
// change. Only those that an instance names mean anything.
func (s *Scene) Clusters() []Cluster { return s.clusters }

// LiveClusters counts the clusters of the visible instances, at all levels of detail.
func (s *Scene) LiveClusters() int { return s.live }

// Capacity returns what the scene was made with.
func (s *Scene) Capacity() Capacity { return s.measure(func(r *allocator) int { return r.size }) }

// Free returns the room left on each axis, which may be in pieces.
func (s *Scene) Free() Capacity { return s.measure(func(r *allocator) int { return r.size - r.used }) }

// HighWater returns the most that has been in use at once on each axis.
func (s *Scene) HighWater() Capacity { return s.measure(func(r *allocator) int { return r.highWater }) }

func (s *Scene) measure(of func(*allocator) int) Capacity {
	return Capacity{of(&s.allocators.vertices), of(&s.allocators.indices), of(&s.allocators.clusters), of(&s.allocators.instances)}
}

// Bounds returns a sphere round the visible instances: [Enclose] of their own.
func (s *Scene) Bounds() Sphere {
	return Enclose(func(yield func(Sphere) bool) {
		for i := range s.instances {
			if in := &s.instances[i]; in.Visible && !yield(in.Bounds) {
				return
			}
		}
	})
}
