package physics

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// maxQueryLength bounds a command's shape and each coordinate of its origin, in metres. Within it a cast still resolves a micrometre.
const maxQueryLength = 1e9

// OverlapPayload is a shape, its place and its filters. The name is exported so that the decoder can fill it where it is embedded.
type OverlapPayload struct {
	Shape    string               `lsd:"shape,required" choices:"sphere capsule box"`
	Radius   scene.Opt[float64]   `lsd:"radius" unit:"m"`
	Height   scene.Opt[float64]   `lsd:"height" unit:"m"`
	Size     scene.Opt[geom.Vec3] `lsd:"size" unit:"m"`
	Origin   geom.Vec3            `lsd:"origin,required" unit:"m"`
	Rotation scene.Opt[geom.Quat] `lsd:"rotation"`
	Mask     uint32               `lsd:"mask" default:"4294967295"`
	Ignore   scene.Opt[scene.Row] `lsd:"ignore"`
}

type castPayload struct {
	OverlapPayload

	Direction   geom.Vec3          `lsd:"direction,required"`
	MaxDistance scene.Opt[float64] `lsd:"max_distance" min:"0" unit:"m"`
}

// offerShapeQueries offers the capabilities and the commands physics.cast and physics.overlap.
func offerShapeQueries(l *runtime.Loader, colliders *queryTree) {
	s := &shapeCaster{colliders: colliders}
	runtime.Offer[api.ShapeCast](l, "cast", s)
	runtime.Offer[api.ShapeOverlap](l, "overlap", s)

	castAnswer := runtime.NewEvent[api.RayHit](l, api.CastEvent)
	runtime.Command(l, "cast", func(_ *runtime.View, p castPayload) (runtime.Commit, error) {
		if p.Direction == (geom.Vec3{}) {
			return nil, fault.New(fault.Usage, "physics.cast has a direction of zero").Hintf("give one of any other length, or use physics.overlap")
		}
		return func(t *runtime.Tick) error {
			q := api.RayQuery{Origin: p.Origin, Direction: p.Direction, MaxDistance: tables.ValueOr(p.MaxDistance, math.Inf(1)), Mask: p.Mask, Ignore: tables.ValueOr(p.Ignore, scene.NoRow)}
			hit, _ := s.Cast(t, p.shape(), q)
			castAnswer.Emit(t, hit.Object, scene.NoRow, hit.RayHit)
			return nil
		}, p.check()
	})

	overlapAnswer := runtime.NewEvent[api.Overlap](l, api.OverlapEvent)
	runtime.Command(l, "overlap", func(_ *runtime.View, p OverlapPayload) (runtime.Commit, error) {
		return func(t *runtime.Tick) error {
			found := s.Overlap(t, p.shape(), api.OverlapQuery{Origin: p.Origin, Mask: p.Mask, Ignore: tables.ValueOr(p.Ignore, scene.NoRow)}, nil)
			if len(found) == 0 {
				found = []scene.Row{scene.NoRow}
			}
			for _, row := range found {
				overlapAnswer.Emit(t, row, scene.NoRow, api.Overlap{})
			}
			return nil
		}, p.check()
	})
}

func (p *OverlapPayload) shape() api.Shape {
	return api.Shape{Radius: p.Radius.Value, Height: p.Height.Value, Size: p.Size.Value, Rotation: p.Rotation.Value}
}

// lengthKeys returns the names of the chosen keys of a shape.
func lengthKeys(radius, height, size bool) (keys []string) {
	for i, chosen := range [...]bool{radius, height, size} {
		if chosen {
			keys = append(keys, [...]string{"radius", "height", "size"}[i])
		}
	}
	return keys
}

// check refuses lengths that do not describe the shape.
func (p *OverlapPayload) check() error {
	isBox, isCapsule := p.Shape == "box", p.Shape == "capsule"
	radius, height, size := p.Radius.Value, p.Height.Value, p.Size.Value
	least, reach := radius, p.Origin.Max(p.Origin.Neg()).Max(size)
	if isBox {
		least = min(size.X, size.Y, size.Z)
	}
	expected, found := lengthKeys(!isBox, isCapsule, isBox), lengthKeys(p.Radius.Set, p.Height.Set, p.Size.Set)
	switch greatest := max(radius, height, reach.X, reach.Y, reach.Z); {
	case !slices.Equal(found, expected):
		return fault.New(fault.Usage, "expected a %s to have %s, found %s", p.Shape, strings.Join(expected, " and "), cmp.Or(strings.Join(found, " and "), "no length")).
			Hintf("a sphere has a radius, a capsule a radius and a height, and a box a size")
	case least <= 0:
		return fault.New(fault.Usage, "expected the %s's lengths to be above 0, found %v", p.Shape, least).Hintf("for a point, use physics.ray")
	case isCapsule && height < 2*radius:
		return fault.New(fault.Usage, "height: expected at least twice the radius, %v, found %v", 2*radius, height).Hintf("a capsule's height is from tip to tip")
	case greatest > maxQueryLength:
		return fault.New(fault.Usage, "expected the shape's lengths and origin within ±%g, found %v", maxQueryLength, greatest).Hintf("they are in metres")
	}
	return nil
}
