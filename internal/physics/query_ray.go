package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/broadphase"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// rayCaster implements [api.Ray]. A ray sees the rows as they are at the call, and not as
// the last step left them. So it has a tree of its own, which is built at the first cast.
type rayCaster struct {
	bodies  *bodySet
	watcher runtime.Watcher
	tree    *broadphase.Tree
	poseOf  func(*runtime.View, scene.Row) geom.Pose // of a body
}

type rayPayload struct {
	Origin      geom.Vec3            `lsd:"origin,required" unit:"m"`
	Direction   geom.Vec3            `lsd:"direction,required"`
	MaxDistance scene.Opt[float64]   `lsd:"max_distance" min:"0" unit:"m"`
	Mask        uint32               `lsd:"mask" default:"4294967295"`
	Ignore      scene.Opt[scene.Row] `lsd:"ignore"`
}

func newRayCaster(l *runtime.Loader, bodies *bodySet, poseOf func(*runtime.View, scene.Row) geom.Pose) *rayCaster {
	r := &rayCaster{bodies: bodies, poseOf: poseOf}
	runtime.Watch(l, &r.watcher, runtime.Position())
	runtime.Watch(l, &r.watcher, runtime.Rotation())
	runtime.Watch(l, &r.watcher, runtime.Property[geom.Pose]{Owner: api.System, Name: "settled"}) // for a part that moves on its body
	if bodies.free != nil {
		runtime.Watch(l, &r.watcher, runtime.FreeCopy())
	}
	return r
}

// offerRays offers the capability and the command physics.ray.
func offerRays(l *runtime.Loader, bodies *bodySet) *rayCaster {
	r := newRayCaster(l, bodies, poseOf)
	runtime.Offer[api.Ray](l, "ray", r)
	answer := runtime.NewEvent[api.RayHit](l, api.RayEvent)
	runtime.Command(l, "ray", func(_ *runtime.View, p rayPayload) (runtime.Commit, error) {
		if p.Direction == (geom.Vec3{}) {
			return nil, fault.New(fault.Usage, "physics.ray has a direction of zero").Hintf("give one of any other length")
		}
		q := api.RayQuery{Origin: p.Origin, Direction: p.Direction, MaxDistance: given(p.MaxDistance, math.Inf(1)), Mask: p.Mask, Ignore: rowOrNone(p.Ignore)}
		return func(t *runtime.Tick) error {
			hit, _ := r.Cast(t, q)
			answer.Emit(t, hit.Object, scene.NoRow, hit.RayHit)
			return nil
		}, nil
	})
	return r
}

// Cast returns the nearest hit. Of two colliders that are equally near, the lesser row wins.
func (r *rayCaster) Cast(t *runtime.Tick, q api.RayQuery) (api.Hit, bool) {
	bodies, direction := r.bodies, q.Direction.Unit()
	best := api.Hit{Object: scene.NoRow}
	if direction == (geom.Vec3{}) || !(q.MaxDistance >= 0) {
		return best, false
	}
	r.updateTree(t)
	ignored, limit := bodies.indexOf(q.Ignore), q.MaxDistance
	r.tree.CastRay(q.Origin, direction, limit, func(i int32) float64 {
		c := &bodies.colliders[i]
		root := bodies.all[c.body].row
		if c.body == ignored || c.layer&q.Mask == 0 || !bodies.isPresentNow(t.View, c.row) || !bodies.isPresentNow(t.View, root) {
			return limit
		}
		pose := r.poseOf(t.View, root)
		pose = c.poseOn(&pose)
		hit, ok := c.shape.Ray(&pose, q.Origin, direction, q.MaxDistance)
		if ok && isNearer(hit.Distance, c.row, &best) {
			limit = hit.Distance
			best.Object = c.row
			best.RayHit = api.RayHit{Point: q.Origin.AddScaled(direction, limit), Normal: hit.Normal.Add(geom.Vec3{}), Distance: limit}
		}
		return limit
	})
	return best, best.Object != scene.NoRow
}

// updateTree brings the tree up to date with the rows that have been written since the last cast.
func (r *rayCaster) updateTree(t *runtime.Tick) {
	bodies, isNew := r.bodies, r.tree == nil
	if isNew {
		var solid []int32
		for i := range bodies.colliders {
			if !bodies.colliders[i].sensor {
				solid = append(solid, int32(i))
			}
		}
		r.tree = broadphase.NewTree(solid, true)
	}
	for lo, hi := range r.watcher.Written(t) {
		for row := lo; row < hi; row++ {
			if i := bodies.bodyAt[row]; i != none && bodies.all[i].row == row {
				r.updateAABBs(r.poseOf(t.View, row), bodies.all[i].colliders...)
			} else if part := bodies.colliderAt[row]; part != none {
				r.updateAABBs(r.poseOf(t.View, bodies.all[i].row), part)
			}
		}
	}
	if isNew {
		r.tree.Build()
	}
	r.tree.Refit()
}

// updateAABBs sets the AABBs of some colliders of a body that is at a pose.
func (r *rayCaster) updateAABBs(pose geom.Pose, colliders ...int32) {
	for _, i := range colliders {
		switch c := &r.bodies.colliders[i]; {
		case c.sensor:
		case r.bodies.isFree(c.row): // free copies all lie in one place, where they would slow a ray down
			box := broadphase.Empty()
			r.tree.Set(i, &box)
		default:
			bounds := c.shape.Bounds(c.poseOn(&pose))
			box := broadphase.NewAABB(bounds.Min, bounds.Max)
			r.tree.Set(i, &box)
		}
	}
}
