package stream

import (
	"errors"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
	"github.com/lsd/lsd/pkg/scene"
)

func mustNewMesh(t *testing.T, m *mesh.Mesh) *Mesh {
	t.Helper()
	made, err := NewMesh(Surface{Positions: m.Vertices, Triangles: m.Triangles})
	if err != nil {
		t.Fatal(err)
	}
	return made
}

// device stands for a GPU. It is a sink, and keeps a copy of the scene that it updates only from the journal.
type device struct {
	vertices  []Vertex
	indices   []uint8
	clusters  []Cluster
	instances []Instance
	writes    int
}

func (d *device) Write(g Geometry) {
	copy(d.vertices[g.FirstVertex:][:len(g.Vertices)], g.Vertices)
	copy(d.indices[g.FirstIndex:][:len(g.Indices)], g.Indices)
	d.writes++
}

func newDevice(c Capacity) *device {
	return &device{make([]Vertex, c.Vertices), make([]uint8, c.Indices), make([]Cluster, c.Clusters), make([]Instance, c.Instances), 0}
}

func (d *device) upload(s *Scene) {
	dirty, all := s.TakeDirty(), s.Instances()
	each := func(spans []Span, do func(int)) {
		for _, span := range spans {
			for i := span.Lo; i < span.Hi; i++ {
				do(i)
			}
		}
	}
	each(dirty.Clusters, func(i int) { d.clusters[i] = s.Clusters()[i] })
	each(dirty.Instances, func(i int) { d.instances[i] = all[i] })
	each(dirty.Transforms, func(i int) { d.instances[i].Transform, d.instances[i].Bounds = all[i].Transform, all[i].Bounds })
	each(dirty.Visibility, func(i int) { d.instances[i].Visible = all[i].Visible })
	each(dirty.Materials, func(i int) { d.instances[i].Material = all[i].Material })
}

type placed struct {
	handle    Handle
	mesh      *Mesh
	transform Matrix
	material  Material
	visible   bool
}

// model is a naive reference scene, which records the owner of every element of every buffer.
type model struct {
	owners    [3][]*Mesh
	capacity  Capacity
	placed    []*placed
	highWater Capacity
}

func (m *model) has(mesh *Mesh) bool { return slices.Contains(m.owners[0], mesh) }

func (m *model) add(mesh *Mesh) bool {
	if len(m.placed) == m.capacity.Instances || m.has(mesh) {
		return len(m.placed) < m.capacity.Instances
	}
	var taken [3][]*Mesh
	for buffer, n := range []int{len(mesh.vertices), len(mesh.indices), len(mesh.clusters)} {
		run := 0
		for i := 0; i < len(m.owners[buffer]) && run < n; i++ {
			run++
			if m.owners[buffer][i] != nil {
				run = 0
			}
			taken[buffer] = m.owners[buffer][i+1-run : i+1]
		}
		if run < n {
			return false
		}
	}
	for _, indices := range taken {
		for i := range indices {
			indices[i] = mesh
		}
	}
	return true
}

func (m *model) remove(i int) {
	mesh := m.placed[i].mesh
	m.placed = slices.Delete(m.placed, i, i+1)
	if slices.ContainsFunc(m.placed, func(p *placed) bool { return p.mesh == mesh }) {
		return
	}
	for _, indices := range m.owners {
		for i := range indices {
			if indices[i] == mesh {
				indices[i] = nil
			}
		}
	}
}

func (m *model) expect(t *rapid.T, s *Scene) {
	var used [3]int
	for buffer, indices := range m.owners {
		used[buffer] = len(slices.DeleteFunc(slices.Clone(indices), func(owner *Mesh) bool { return owner == nil }))
	}
	c, h := m.capacity, m.highWater
	m.highWater = Capacity{max(h.Vertices, used[0]), max(h.Indices, used[1]), max(h.Clusters, used[2]), max(h.Instances, len(m.placed))}
	free := Capacity{c.Vertices - used[0], c.Indices - used[1], c.Clusters - used[2], c.Instances - len(m.placed)}
	live, held, whole := 0, 0, s.Bounds()
	for _, p := range m.placed {
		own := s.Instances()[p.handle.Slot()].Bounds
		if p.visible {
			live += len(p.mesh.clusters)
			if own.Center.Sub(whole.Center).Len()+own.Radius > whole.Radius+1e-9 {
				t.Fatalf("%v is not inside the scene's %v", own, whole)
			}
		}
		for _, v := range p.mesh.vertices {
			if at := p.transform.Apply(toVec3(v.Position).Add(p.mesh.shape.Center)); at.Sub(own.Center).Len() > own.Radius+1e-9 {
				t.Fatalf("the vertex at %v is outside its instance's %v", at, own)
			}
		}
	}
	if !s.attached {
		held = 24*used[0] + used[1]
	}
	if s.Free() != free || s.HighWater() != m.highWater || s.Capacity() != c || s.LiveClusters() != live || s.HeldBytes() != held || live == 0 && whole != (Sphere{}) {
		t.Fatalf("free %v, high water %v, %d live, %d held; want %v, %v, %d, %d", s.Free(), s.HighWater(), s.LiveClusters(), s.HeldBytes(), free, m.highWater, live, held)
	}
}

// expectDrawable fails unless the device has exactly the model's instances, each with its own mesh's geometry.
func (m *model) expectDrawable(t *rapid.T, d *device, geometry bool) {
	if n := len(slices.DeleteFunc(slices.Clone(d.instances), func(in Instance) bool { return in == Instance{} })); n != len(m.placed) {
		t.Fatalf("the device has %d instances, want %d", n, len(m.placed))
	}
	for _, p := range m.placed {
		in := d.instances[p.handle.Slot()]
		if in.Transform != p.transform || in.Material != p.material || in.Visible != p.visible || in.Clusters.Len() != len(p.mesh.clusters) {
			t.Fatalf("the device has %+v for %+v", in, p)
		}
		for i, want := range p.mesh.clusters {
			got := d.clusters[in.Clusters.Lo+i]
			if got.Bounds != want.Bounds || geometry && (!slices.Equal(d.vertices[got.Vertices.Lo:got.Vertices.Hi], p.mesh.vertices[want.Vertices.Lo:want.Vertices.Hi]) ||
				!slices.Equal(d.indices[got.Indices.Lo:got.Indices.Hi], p.mesh.indices[want.Indices.Lo:want.Indices.Hi])) {
				t.Fatalf("cluster %d points at another's geometry", i)
			}
		}
	}
}

func TestTheSceneAgreesWithANaiveModelUnderChurn(t *testing.T) {
	var meshes []*Mesh
	for i, name := range []string{"box", "plane", "cylinder", "box", "plane", "cylinder", "box"} {
		m := mesh.Builtin(name, geom.UpZ)
		for k := range m.Vertices {
			m.Vertices[k] = m.Vertices[k].Scale(float64(i + 1)).Add(geom.Vec3{X: float64(i)})
		}
		meshes = append(meshes, mustNewMesh(t, m))
	}
	rapid.Check(t, func(t *rapid.T) {
		number := func(lo, hi int) int { return rapid.IntRange(lo, hi).Draw(t, "n") }
		transform := func() Matrix {
			v := func() geom.Vec3 { return geom.Vec3{X: float64(number(-2, 2)), Y: float64(number(-2, 2)), Z: 1} }
			m := PoseMatrix(geom.Pose{Position: v(), Rotation: geom.EulerDegrees(v().Scale(25))}, v())
			m[0][1] += float64(number(0, 1)) // shear
			return m
		}
		c := Capacity{400 - number(0, 400), 900 - number(0, 900), 8 - number(0, 8), 9 - number(0, 9)}
		s, d, detached := NewScene(c), newDevice(c), false
		m := &model{owners: [3][]*Mesh{make([]*Mesh, c.Vertices), make([]*Mesh, c.Indices), make([]*Mesh, c.Clusters)}, capacity: c}
		stale := []Handle{{}}
		for range 80 {
			switch op, writes := number(0, 11), d.writes; {
			case op < 4 || len(m.placed) == 0:
				p := &placed{mesh: meshes[number(0, len(meshes)-1)], transform: transform(), visible: true}
				if op == 0 {
					d.upload(s)
				}
				sent := !m.has(p.mesh) && s.attached && !detached
				var ok bool
				p.handle, ok = s.Add(p.mesh, p.transform, p.material)
				modelOK := m.add(p.mesh)
				if ok != modelOK || (d.writes > writes) != (ok && sent) {
					t.Fatalf("added: %v, with %d writes", ok, d.writes-writes)
				}
				if ok {
					m.placed = append(m.placed, p)
				} else if op == 0 && !s.TakeDirty().Empty() {
					t.Fatal("a refusal is in the journal")
				}
			case op < 7:
				i := number(0, len(m.placed)-1)
				stale = append(stale, m.placed[i].handle)
				s.Remove(m.placed[i].handle)
				m.remove(i)
			case op < 9:
				p := m.placed[number(0, len(m.placed)-1)]
				p.transform, p.visible, p.material.Color.R = transform(), number(0, 1) == 0, float32(number(0, 1))
				s.SetTransform(p.handle, p.transform)
				s.SetVisible(p.handle, p.visible)
				s.SetMaterial(p.handle, p.material)
			case op == 9:
				if h := stale[number(0, len(stale)-1)]; s.Remove(h) || s.SetVisible(h, false) || s.SetTransform(h, Matrix{}) || s.SetMaterial(h, Material{scene.Color{G: 1}}) {
					t.Fatal("a stale handle changed something")
				}
			case op == 10:
				if again := s.attached; errors.Is(s.Attach(d), ErrAttached) != again {
					t.Fatalf("attached before: %v", again)
				}
				if number(0, 9) == 9 {
					s.Detach()
					detached = true
				}
			default:
				d.upload(s)
				m.expectDrawable(t, d, s.attached && !detached)
			}
			m.expect(t, s)
		}
		d.upload(s)
		m.expectDrawable(t, d, s.attached && !detached)
	})
}

func TestEachEditHasItsOwnPartOfTheJournal(t *testing.T) {
	box := mustNewMesh(t, mesh.Builtin("box", geom.UpZ))
	s, still := NewScene(Capacity{24, 36, 1, 2}), PoseMatrix(geom.Pose{Rotation: geom.Identity()}, geom.Vec3{X: 2, Y: 4, Z: 4})
	s.Add(box, still, Material{})
	h, _ := s.Add(box, still, Material{})
	s.TakeDirty()
	if s.Bounds() != (Sphere{Radius: 3}) {
		t.Errorf("got %v", s.Bounds())
	}
	moved := still
	moved[0][3] = 8
	for i, edit := range []func() bool{
		func() bool { return s.SetTransform(h, moved) },
		func() bool { return s.SetMaterial(h, Material{scene.Color{R: 1}}) },
		func() bool { return s.SetVisible(h, false) },
	} {
		changed, d := edit(), s.TakeDirty()
		paths := [][]Span{d.Transforms, d.Materials, d.Visibility, d.Instances, d.Clusters}
		if !changed || !slices.Equal(paths[i], []Span{{1, 2}}) || len(slices.Concat(paths...)) != 1 {
			t.Errorf("edit %d gave %+v", i, d)
		}
		if edit() || !s.TakeDirty().Empty() {
			t.Errorf("edit %d is in the journal when it changes nothing", i)
		}
		if i == 0 && s.Bounds() != (Sphere{geom.Vec3{X: 4}, 7}) {
			t.Errorf("got %v", s.Bounds())
		}
	}
}

func TestPoseMatrixScalesThenTurnsThenMovesColumnVectors(t *testing.T) {
	m := PoseMatrix(geom.Pose{Position: geom.Vec3{X: 10, Y: 20, Z: 30}, Rotation: geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2)}, geom.Vec3{X: 2, Y: 3, Z: 4})
	want := Matrix{{0, -3, 0, 10}, {2, 0, 0, 20}, {0, 0, 4, 30}}
	for i := range 12 {
		if math.Abs(m[i/4][i%4]-want[i/4][i%4]) > 1e-14 {
			t.Fatalf("got %v, want %v", m, want)
		}
	}
}
