package systems_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

// roundedShape is a convex shape for brute force: a core, which is a box or a cylinder, inflated by a radius.
type roundedShape struct {
	pose     geom.Pose
	half     geom.Vec3
	radius   float64
	cylinder bool
}

// nearest returns the point of the core that is nearest to another.
func (s roundedShape) nearest(to geom.Vec3) geom.Vec3 {
	p := s.pose.Inverse().Apply(to)
	if s.cylinder {
		across := xyz(p.X, p.Y, 0).ClampLen(s.half.X)
		p.X, p.Y = across.X, across.Y
	}
	return s.pose.Apply(p.Max(s.half.Neg()).Min(s.half))
}

// gapTo returns the distance between two shapes, by projecting a point on each in turn. It is at most 0 if they overlap.
func (s roundedShape) gapTo(other roundedShape) float64 {
	p := s.pose.Position
	for range 5000 {
		next := s.nearest(other.nearest(p))
		if next.Sub(p).Len() < 1e-9 {
			break
		}
		p = next
	}
	return other.nearest(p).Sub(p).Len() - s.radius - other.radius
}

func TestPhysicsShapeQueriesAgreeWithBruteForce(t *testing.T) {
	const slack = 1e-3
	random := rand.New(rand.NewPCG(18, 3))
	point := func(reach float64) geom.Vec3 {
		return xyz(random.Float64()-0.5, random.Float64()-0.5, random.Float64()-0.5).Scale(2 * reach)
	}
	pose := func() geom.Pose {
		return geom.Pose{Position: point(4), Rotation: geom.AxisAngle(point(1).Unit(), 6*random.Float64())}
	}
	l := edition2().file("grid.obj", gridOBJ(4, 0.25))
	solids, layers := map[string]roundedShape{}, map[string]uint32{}
	for i := range 35 {
		s, r, oid := roundedShape{pose: pose()}, 0.3+random.Float64()/2, fmt.Sprint("o", i)
		columns, scale := "mesh: box", point(0.6).Add(xyz(1, 1, 1))
		s.half = scale.Scale(0.5)
		switch i % 7 {
		case 0:
			columns, scale, s.half, s.radius = "mesh: sphere", xyz(2*r, 2*r, 2*r), geom.Vec3{}, r
		case 1:
			columns, scale, s.half, s.radius = "mesh: capsule", xyz(2*r, 2*r, 2*r+1), xyz(0, 0, 0.5), r
		case 2:
			columns, scale, s.half, s.cylinder = "mesh: cylinder", xyz(2*r, 2*r, 1), xyz(r, r, 0.5), true
		case 3:
			columns = "collider: hull"
		case 4:
			columns, s.half.Z = "mesh: grid.obj", 0
		case 5:
			columns = []string{"sensor: true", "enabled: false"}[i%2]
		}
		layers[oid] = 1 << (i % 3)
		l.add("oid: %s, body: static, %s, scale: %v, position: %v, rotation: %v, layer: %d", oid, columns, scale, s.pose.Position, s.pose.Rotation, layers[oid])
		if i%7 != 5 {
			solids[oid] = s
		}
	}
	l.add("oid: floor, body: static, mesh: plane, position: [0, 0, -4]")
	solids["floor"], layers["floor"] = roundedShape{pose: geom.Pose{Position: xyz(0, 0, -54), Rotation: geom.Identity()}, half: xyz(50, 50, 50)}, 1

	hits, overlaps := 0, 0
	query := func(tick *runtime.Tick, caster physics.ShapeCast, finder physics.ShapeOverlap, kind int) {
		probe := roundedShape{pose: pose(), radius: 0.1 + random.Float64()}
		shape := physics.Shape{Radius: probe.radius, Rotation: probe.pose.Rotation}
		switch kind {
		case 1:
			shape.Height, probe.half.Z = 2*probe.radius+1.5, 0.75
		case 2:
			shape.Radius, shape.Size, probe.radius = 0, point(0.8).Add(xyz(1, 1, 1)), 0
			probe.half = shape.Size.Scale(0.5)
		}
		q := physics.RayQuery{Origin: probe.pose.Position, Direction: point(3), MaxDistance: 6, Mask: 1 + random.Uint32N(7), Ignore: scene.Row(random.IntN(36))}
		found := finder.Overlap(tick, shape, physics.OverlapQuery{Origin: q.Origin, Mask: q.Mask, Ignore: q.Ignore}, nil)
		hit, didHit := caster.Cast(tick, shape, q)
		if !slices.IsSorted(found) {
			t.Errorf("the overlaps %v are out of order", found)
		}
		overlaps += len(found)
		end := q.MaxDistance
		if didHit {
			end = hit.Distance
		}
		at := func(distance float64) roundedShape {
			moved := probe
			moved.pose.Position = q.Origin.AddScaled(q.Direction.Unit(), distance)
			return moved
		}
		for row := range scene.Row(tick.Bundle().Len()) {
			oid := tick.Bundle().OID(row)
			s, isSolid := solids[oid]
			isFound, isHit := slices.Contains(found, row), hit.Object == row
			if !isSolid || row == q.Ignore || layers[oid]&q.Mask == 0 {
				if isFound || isHit {
					t.Errorf("%s got past the filters", oid)
				}
				continue
			}
			gap := probe.gapTo(s)
			if isFound && gap > slack || !isFound && gap < 1e-6 {
				t.Errorf("%+v is %v from %s, and overlaps it: %v", shape, gap, oid, isFound)
			}
			if isFound {
				continue
			}
			for d := gap; d < end-0.02; d += max(gap, 0.02) {
				gap = at(d).gapTo(s)
				if gap < 1e-7 {
					t.Errorf("%+v is in %s after %v m, but went on to %v", shape, oid, d, end)
					break
				}
			}
			if isHit {
				hits++
				outside := roundedShape{pose: geom.Pose{Position: hit.Point.AddScaled(hit.Normal, 0.1), Rotation: geom.Identity()}}
				inside := roundedShape{pose: geom.Pose{Position: hit.Point.AddScaled(hit.Normal, -0.1), Rotation: geom.Identity()}}
				// Together these show that the shapes touch at the point, on either side of the normal's plane.
				onPoint := roundedShape{pose: geom.Pose{Position: hit.Point, Rotation: geom.Identity()}}
				errs := xyz(max(onPoint.gapTo(s), onPoint.gapTo(at(end))), outside.gapTo(s)-0.1, inside.gapTo(at(end))-0.1)
				if errs.Len() > slack {
					t.Errorf("%+v hits %s at %+v, with the errors %v", shape, oid, hit, errs)
				}
			}
		}
	}
	asker := runtime.System{Name: "asker", Version: 1, Load: func(l *runtime.Loader) error {
		l.Prepare(func() error {
			caster, _ := runtime.Capability[physics.ShapeCast](l, physics.CastName)
			finder, _ := runtime.Capability[physics.ShapeOverlap](l, physics.OverlapName)
			l.On(runtime.Before, func(tick *runtime.Tick) error {
				for i := range 600 {
					query(tick, caster, finder, i%3)
				}
				return nil
			})
			return nil
		})
		return nil
	}}
	testscene.Build(t, systems.Builtin().With(asker), l.manifest(), l.files...).Load(t, 1).To(1)
	if hits < 150 || overlaps < 150 {
		t.Errorf("only %d hits and %d overlaps were checked", hits, overlaps)
	}
}

func TestPhysicsShapeQueriesAsCommands(t *testing.T) {
	l := edition2().add("oid: left, body: static, position: [5, 0.5, 0]").add("oid: right, body: static, position: [5, -0.5, 0]")
	const along = `"origin": [0, 0, 0], "direction": [2, 0, 0]`
	for _, c := range []struct {
		command, payload, want string
		distance               float64
	}{
		{"cast", `"shape": "sphere", "radius": 0.5, ` + along, "[cast left -]", 4},
		{"cast", `"shape": "sphere", "radius": 0.5, "ignore": "left", ` + along, "[cast right -]", 4},
		{"cast", `"shape": "sphere", "radius": 0.5, "max_distance": 3.9, ` + along, "[cast - -]", 0},
		{"cast", `"shape": "capsule", "radius": 0.5, "height": 3, "rotation": [0, 0.7071067811865476, 0, 0.7071067811865476], "ignore": "left", ` + along, "[cast right -]", 3},
		{"cast", `"shape": "box", "size": [1, 1, 1], "origin": [4.2, 0.7, 0], "direction": [1, 0, 0], "ignore": "right"`, "[cast left -]", 0},
		{"cast", `"shape": "box", "size": [1, 1, 1], "origin": [4.2, 0.7, 0], "direction": [-1, 0, 0]`, "[cast - -]", 0},
		{"overlap", `"shape": "sphere", "radius": 4.6, "origin": [0, 0, 0]`, "[overlap left - overlap right -]", 0},
		{"overlap", `"shape": "sphere", "radius": 4.6, "origin": [0, 0, 0], "mask": 2`, "[overlap - -]", 0},
	} {
		w := l.load(t)
		w.Send(0, "physics."+c.command, "{"+c.payload+"}")
		events, _ := eventsUntil(w, 1)
		if fmt.Sprint(events) != c.want {
			t.Errorf("%s gives %v, want %s", c.payload, events, c.want)
		}
		for e := range w.Frame().Events() {
			if e.Name == physics.CastEvent && math.Abs(e.Data.Float(6)-c.distance) > 1e-9 {
				t.Errorf("%s gives %v, want the distance %v", c.payload, e.Data, c.distance)
			}
		}
	}
	w := l.load(t)
	for payload, want := range map[string]string{
		`"shape": "cone", "radius": 1`:                 "cone",
		`"shape": "sphere"`:                            "a sphere to have radius, found no length",
		`"shape": "box", "radius": 1`:                  "a box to have size, found radius",
		`"shape": "capsule", "radius": 1`:              "a capsule to have radius and height, found radius",
		`"shape": "capsule", "radius": 1, "height": 1`: "twice the radius",
		`"shape": "box", "size": [1, 0, 1]`:            "above 0",
		`"shape": "sphere", "radius": 1e10`:            "within",
	} {
		testscene.ExpectMention(t, w.TryCommand(state.Command{Name: physics.CastName, Payload: []byte("{" + payload + ", " + along + "}")}), want)
		testscene.ExpectMention(t, w.TryCommand(state.Command{Name: physics.OverlapName, Payload: []byte("{" + payload + `, "origin": [0, 0, 0]}`)}), want)
	}
}
