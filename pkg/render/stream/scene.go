package stream

import (
	"math"

	"github.com/lsd/lsd/pkg/scene"
)

// Capacity is a number of elements for each of a scene's four buffers.
type Capacity struct{ Vertices, Indices, Clusters, Instances int }

// Material is how an instance's surface looks.
type Material struct{ Color scene.Color }

// Instance is one placement of a mesh. The zero value is an empty slot.
type Instance struct {
	Shape     *Shape
	Clusters  Span // of [Scene.Clusters], the finest level first
	Transform Matrix
	Bounds    Sphere // in world space
	Material  Material
	Visible   bool
}

// Handle identifies an instance in the scene that returned it. The zero handle is invalid. So is the handle
// of a removed instance, even after its slot is reused. An edit through an invalid handle does nothing.
type Handle struct {
	slot       int32
	generation uint32
}

// Slot returns the instance's index in [Scene.Instances], or −1 for the zero handle.
func (h Handle) Slot() int {
	if h.generation == 0 {
		return -1
	}
	return int(h.slot)
}

// resident is a loaded mesh's ranges in the buffers, with a count of the instances that use it.
type resident struct {
	vertices, indices, clusters Span
	instances                   int
}

// Scene holds meshes and their instances, in a fixed capacity.
type Scene struct {
	allocators  struct{ vertices, indices, clusters, instances allocator }
	residents   map[*Shape]*resident // by shape, so as not to keep a mesh's geometry alive
	clusters    []Cluster
	instances   []Instance
	generations []uint32 // by slot; incremented at each add and each remove
	live        int
	journal     journal

	sink     Sink
	attached bool
	staged   []staged
}

// NewScene returns an empty scene. Memory is allocated only as the capacity is used.
func NewScene(capacity Capacity) *Scene {
	s := &Scene{residents: map[*Shape]*resident{}}
	s.allocators.vertices, s.allocators.indices = newAllocator(capacity.Vertices), newAllocator(capacity.Indices)
	s.allocators.clusters, s.allocators.instances = newAllocator(capacity.Clusters), newAllocator(min(capacity.Instances, math.MaxInt32))
	return s
}

// Add adds a visible instance of a mesh. It needs one instance slot. If the mesh is not loaded yet, it also
// needs [Mesh.Needs] as one contiguous range in each buffer. If any of that is not free, or the mesh
// did not come from [NewMesh], it reports false and changes nothing.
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
	s.residents[m.shape] = at
	s.clusters = grown(s.clusters, at.clusters.Hi)
	for i, c := range m.clusters {
		c.Vertices, c.Indices = c.Vertices.shifted(at.vertices.Lo), c.Indices.shifted(at.indices.Lo)
		s.clusters[at.clusters.Lo+i] = c
		s.journal.clusters.add(at.clusters.Lo + i)
	}
	s.send(m, at)
	return at
}

// Remove removes an instance. Removing a mesh's last instance frees the mesh's ranges.
// Like the setters, it reports whether it changed anything.
func (s *Scene) Remove(h Handle) bool {
	in := s.instance(h)
	if in == nil {
		return false
	}
	if in.Visible {
		s.live -= in.Clusters.Len()
	}
	at, slot := s.residents[in.Shape], h.Slot()
	at.instances--
	if at.instances == 0 {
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
	in.Visible = visible
	if visible {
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

// Instances returns every slot that has ever been used. The result is read-only, and valid until the next change.
func (s *Scene) Instances() []Instance { return s.instances }

// Clusters returns the part of the cluster buffer that has ever been used. The result is read-only, and valid
// until the next change. Only the clusters that an instance refers to are meaningful.
func (s *Scene) Clusters() []Cluster { return s.clusters }

// LiveClusters counts the clusters of the visible instances, at all levels of detail.
func (s *Scene) LiveClusters() int { return s.live }

// Capacity returns what the scene was made with.
func (s *Scene) Capacity() Capacity { return s.measure(func(r *allocator) int { return r.size }) }

// Free returns the capacity left in each buffer, which may be fragmented.
func (s *Scene) Free() Capacity { return s.measure(func(r *allocator) int { return r.size - r.used }) }

// HighWater returns the peak usage of each buffer.
func (s *Scene) HighWater() Capacity { return s.measure(func(r *allocator) int { return r.highWater }) }

func (s *Scene) measure(of func(*allocator) int) Capacity {
	return Capacity{of(&s.allocators.vertices), of(&s.allocators.indices), of(&s.allocators.clusters), of(&s.allocators.instances)}
}

// Bounds returns a sphere that contains the visible instances: [Enclose] of their bounds.
func (s *Scene) Bounds() Sphere {
	return Enclose(func(yield func(Sphere) bool) {
		for i := range s.instances {
			if in := &s.instances[i]; in.Visible && !yield(in.Bounds) {
				return
			}
		}
	})
}
