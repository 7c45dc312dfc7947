package physics

import (
	"sync"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
)

// prober is the memory that one goroutine collides shapes with, and what it found last.
type prober struct {
	manifolds, trials [collide.MaxMeshManifolds]collide.Manifold
	axis              collide.Cache
	shift             geom.Vec3 // by which b was moved, relative to a, for the manifolds
	scratch           collide.Scratch
}

// probers lends each job a prober. Which one it gets makes no difference.
type probers struct {
	mu   sync.Mutex
	idle []*prober
}

func (ps *probers) take() *prober {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if len(ps.idle) == 0 {
		return new(prober)
	}
	p := ps.idle[len(ps.idle)-1]
	ps.idle = ps.idle[:len(ps.idle)-1]
	return p
}

func (ps *probers) give(p *prober) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.idle = append(ps.idle, p)
}

// onMesh collides a convex collider, at a pose, with a mesh. The normals point
// towards the mesh, and the offsets are from the pose.
func (p *prober) onMesh(a *collider, pose *geom.Pose, mesh *collider, margin float64, out *[collide.MaxMeshManifolds]collide.Manifold) []collide.Manifold {
	found := out[:collide.CollideMesh(mesh.shape, &mesh.pose, a.shape, pose, margin, &p.scratch, out)]
	origin := mesh.pose.Position.Sub(pose.Position)
	for i := range found {
		m := &found[i]
		m.Normal = m.Normal.Neg()
		for k := range m.Count {
			m.Points[k].Offset = m.Points[k].Offset.Add(origin)
		}
	}
	return found
}

// within reports whether two colliders are no more than a margin apart.
func (p *prober) within(a, b *collider, margin float64) bool {
	if a.kind == collide.KindMesh {
		a, b = b, a
	}
	if b.kind == collide.KindMesh {
		return a.kind != collide.KindMesh && a.kind != collide.KindPlane && len(p.onMesh(a, &a.pose, b, margin, &p.trials)) > 0
	}
	p.axis = 0
	collide.Collide(a.shape, &a.pose, b.shape, &b.pose, margin, &p.axis, &p.scratch, &p.trials[0])
	return p.trials[0].Count > 0
}

// gapOf returns the least separation of a manifold that has points.
func gapOf(m *collide.Manifold) float64 {
	gap := m.Points[0].Separation
	for k := 1; k < m.Count; k++ {
		gap = lesser(m.Points[k].Separation, gap)
	}
	return gap
}
