package physics

import (
	"sync"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
)

// pairTester is the scratch memory with which one goroutine collides two colliders. It also holds the last result.
type pairTester struct {
	manifolds, trials manifoldBuffer
	axis              collide.Cache          // the separating axis to try first, and then the one that was found
	shift             geom.Vec3              // how far b was advanced, relative to a, to find the manifolds
	triangles         *collide.TriangleCache // of the pair, if b is a mesh; may be nil

	motion   pairMotion
	anchors  [collide.MaxMeshManifolds]anchors
	anchored uint8 // has a bit for each manifold that was found at a later time, and so has anchors

	scratch collide.Scratch
}

// manifoldBuffer has room for all manifolds of one pair.
type manifoldBuffer = [collide.MaxMeshManifolds]collide.Manifold

// testerPool lends each job a pairTester. Which one a job gets affects no result.
type testerPool struct {
	simd bool // whether the testers may use SIMD code

	mu   sync.Mutex
	idle []*pairTester
}

func (pool *testerPool) get() *pairTester {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	if len(pool.idle) == 0 {
		return &pairTester{scratch: collide.Scratch{SIMD: pool.simd}}
	}
	p := pool.idle[len(pool.idle)-1]
	pool.idle = pool.idle[:len(pool.idle)-1]
	return p
}

func (pool *testerPool) put(p *pairTester) {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	pool.idle = append(pool.idle, p)
}

// collideMesh collides the convex collider a, at a pose, with a triangle mesh. The
// normals point towards the mesh, and the points' offsets are from the pose.
func (p *pairTester) collideMesh(a *collider, pose *geom.Pose, mesh *collider, margin float64, out *manifoldBuffer) []collide.Manifold {
	found := out[:collide.CollideMesh(mesh.shape, &mesh.pose, a.shape, pose, margin, &p.scratch, out)]
	flipManifolds(found, mesh.pose.Position.Sub(pose.Position))
	return found
}

// flipManifolds exchanges the shapes of some manifolds. origin is where the first shape is, seen from the second.
func flipManifolds(found []collide.Manifold, origin geom.Vec3) {
	for i := range found {
		m := &found[i]
		m.Normal = m.Normal.Neg()
		for k := range m.Count {
			m.Points[k].Offset = m.Points[k].Offset.Add(origin)
		}
	}
}

// within reports whether two colliders are no more than a margin apart.
func (p *pairTester) within(a, b *collider, margin float64) bool {
	if a.kind == collide.KindMesh {
		a, b = b, a
	}
	if b.kind == collide.KindMesh {
		return a.kind != collide.KindMesh && a.kind != collide.KindPlane && len(p.collideMesh(a, &a.pose, b, margin, &p.trials)) > 0
	}
	p.axis = 0
	collide.Collide(a.shape, &a.pose, b.shape, &b.pose, margin, &p.axis, &p.scratch, &p.trials[0])
	return p.trials[0].Count > 0
}

// gapOf returns the least separation of a manifold, which must have a point.
func gapOf(m *collide.Manifold) float64 {
	gap := m.Points[0].Separation
	for k := 1; k < m.Count; k++ {
		gap = fastMin(m.Points[k].Separation, gap)
	}
	return gap
}
