package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// rayCaster implements [api.Ray].
type rayCaster struct{ colliders *queryTree }

type rayPayload struct {
	Origin      geom.Vec3            `lsd:"origin,required" unit:"m"`
	Direction   geom.Vec3            `lsd:"direction,required"`
	MaxDistance scene.Opt[float64]   `lsd:"max_distance" min:"0" unit:"m"`
	Mask        uint32               `lsd:"mask" default:"4294967295"`
	Ignore      scene.Opt[scene.Row] `lsd:"ignore"`
}

// offerRays offers the capability and the command physics.ray.
func offerRays(l *runtime.Loader, colliders *queryTree) {
	r := rayCaster{colliders}
	runtime.Offer[api.Ray](l, "ray", r)
	answer := runtime.NewEvent[api.RayHit](l, api.RayEvent)
	runtime.Command(l, "ray", func(_ *runtime.View, p rayPayload) (runtime.Commit, error) {
		if p.Direction == (geom.Vec3{}) {
			return nil, fault.New(fault.Usage, "physics.ray has a direction of zero").Hintf("give one of any other length")
		}
		q := api.RayQuery{Origin: p.Origin, Direction: p.Direction, MaxDistance: tables.ValueOr(p.MaxDistance, math.Inf(1)), Mask: p.Mask, Ignore: tables.ValueOr(p.Ignore, scene.NoRow)}
		return func(t *runtime.Tick) error {
			hit, _ := r.Cast(t, q)
			answer.Emit(t, hit.Object, scene.NoRow, hit.RayHit)
			return nil
		}, nil
	})
}

// Cast returns the nearest hit. Of two colliders that are equally near, the lesser row wins.
func (r rayCaster) Cast(t *runtime.Tick, q api.RayQuery) (api.Hit, bool) {
	direction := q.Direction.Unit()
	if direction == (geom.Vec3{}) || !(q.MaxDistance >= 0) {
		return api.Hit{Object: scene.NoRow}, false
	}
	hit, found := r.colliders.castRay(t, q.Origin, direction, q.MaxDistance, r.colliders.filter(q.Mask, q.Ignore))
	hit.Normal = hit.Normal.Add(geom.Vec3{}) // adding 0 turns −0 into 0
	return hit, found
}
