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

// rays implements [api.Ray]. A ray sees the rows as they are at the call, so
// it has a tree of its own, which costs nothing until the first is cast.
type rays struct {
	w       *world
	watcher runtime.Watcher
	tree    *broadphase.Tree
}

type rayPayload struct {
	Origin      geom.Vec3            `lsd:"origin,required" unit:"m"`
	Direction   geom.Vec3            `lsd:"direction,required"`
	MaxDistance scene.Opt[float64]   `lsd:"max_distance" min:"0" unit:"m"`
	Mask        uint32               `lsd:"mask" default:"4294967295"`
	Ignore      scene.Opt[scene.Row] `lsd:"ignore"`
}

func offerRays(l *runtime.Loader, w *world) {
	r := &rays{w: w}
	runtime.Watch(l, &r.watcher, runtime.Position())
	runtime.Watch(l, &r.watcher, runtime.Rotation())
	runtime.Watch(l, &r.watcher, runtime.Property[geom.Pose]{Owner: api.System, Name: "settled"})
	runtime.Offer[api.Ray](l, "ray", r)
	answer := runtime.NewEvent[api.RayHit](l, api.RayEvent)
	runtime.Command(l, "ray", func(_ *runtime.View, p rayPayload) (runtime.Commit, error) {
		if p.Direction == (geom.Vec3{}) {
			return nil, fault.New(fault.Usage, "physics.ray has a direction of zero").Hintf("give one of any other length")
		}
		q := api.RayQuery{Origin: p.Origin, Direction: p.Direction, MaxDistance: math.Inf(1), Mask: p.Mask, Ignore: scene.NoRow}
		if p.MaxDistance.Set {
			q.MaxDistance = p.MaxDistance.Value
		}
		if p.Ignore.Set {
			q.Ignore = p.Ignore.Value
		}
		return func(t *runtime.Tick) error {
			hit, _ := r.Cast(t, q)
			answer.Emit(t, hit.Object, scene.NoRow, hit.RayHit)
			return nil
		}, nil
	})
}

// Cast gives the lesser row of two colliders that are equally near.
func (r *rays) Cast(t *runtime.Tick, q api.RayQuery) (api.Hit, bool) {
	w, direction := r.w, q.Direction.Unit()
	best := api.Hit{Object: scene.NoRow}
	if direction == (geom.Vec3{}) || !(q.MaxDistance >= 0) {
		return best, false
	}
	r.follow(t)
	ignored, limit := int32(none), q.MaxDistance
	if q.Ignore >= 0 && int(q.Ignore) < len(w.bodyAt) {
		ignored = w.bodyAt[q.Ignore]
	}
	r.tree.CastRay(q.Origin, direction, limit, func(i int32) float64 {
		c := &w.colliders[i]
		whole := w.bodies[c.body].row
		if c.body == ignored || c.layer&q.Mask == 0 || !w.isHere(t.View, c.row) || !w.isHere(t.View, whole) {
			return limit
		}
		pose := poseOf(t.View, whole)
		pose = c.poseIn(&pose)
		hit, ok := c.shape.Ray(&pose, q.Origin, direction, q.MaxDistance)
		if ok && (best.Object == scene.NoRow || hit.Distance < limit || hit.Distance == limit && c.row < best.Object) {
			limit, best.Object = hit.Distance, c.row
			best.RayHit = api.RayHit{Point: q.Origin.AddScaled(direction, limit), Normal: hit.Normal.Add(geom.Vec3{}), Distance: limit}
		}
		return limit
	})
	return best, best.Object != scene.NoRow
}

// follow brings the tree up to date with the rows that have been written.
func (r *rays) follow(t *runtime.Tick) {
	w, isNew := r.w, r.tree == nil
	if isNew {
		var solid []int32
		for i := range w.colliders {
			if !w.colliders[i].sensor {
				solid = append(solid, int32(i))
			}
		}
		r.tree = broadphase.NewTree(solid, true)
	}
	for lo, hi := range r.watcher.Written(t) {
		for row := lo; row < hi; row++ {
			if i := w.bodyAt[row]; i != none && w.bodies[i].row == row {
				r.enclose(poseOf(t.View, row), w.bodies[i].colliders...)
			} else if part := w.colliderAt[row]; part != none {
				r.enclose(poseOf(t.View, w.bodies[i].row), part)
			}
		}
	}
	if isNew {
		r.tree.Build()
	}
	r.tree.Refit()
}

func (r *rays) enclose(pose geom.Pose, colliders ...int32) {
	for _, i := range colliders {
		if c := &r.w.colliders[i]; !c.sensor {
			bounds := c.shape.Bounds(c.poseIn(&pose))
			box := broadphase.NewAABB(bounds.Min, bounds.Max)
			r.tree.Set(i, &box)
		}
	}
}
