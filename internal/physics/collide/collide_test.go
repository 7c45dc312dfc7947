package collide_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
)

var cases = flag.Int("cases", 200, "random cases for each property and pair of kinds")

const margin = 0.02

func collideBodies(a, b body, margin float64, cache *collide.Cache, s *collide.Scratch) collide.Manifold {
	var m collide.Manifold
	collide.Collide(a.Shape, &a.pose, b.Shape, &b.pose, margin, cache, s, &m)
	if m.Count == 0 {
		return collide.Manifold{}
	}
	clear(m.Points[m.Count:])
	return m
}

// pair draws two bodies that coincide, overlap, just touch or are apart.
func (d generator) pair(tb testing.TB, ka, kb collide.Kind) (a, b body) {
	tb.Helper()
	a = body{d.model(tb, ka), geom.Pose{Position: d.within(float64(1e5 * d.IntN(2))), Rotation: d.rotation()}}
	b = body{d.model(tb, kb), geom.Pose{Position: a.pose.Position, Rotation: d.rotation()}}
	switch d.IntN(8) {
	case 0:
	case 1:
		b.pose.Position = b.pose.Position.Add(d.within(2))
	case 2, 3:
		n := v3(0, 0, 1)
		b.pose.Position = b.pose.Position.Add(d.within(0.5).Scale(float64(d.IntN(2))))
		b.pose.Position = b.pose.Position.AddScaled(n, float64(d.IntN(3)-1)*0.002-separationAlong(a, b, n))
	default:
		b.pose.Position = b.pose.Position.Add(d.within(1.5))
		n, gap := d.searchSeparation(a, b)
		b.pose.Position = b.pose.Position.AddScaled(n, d.between(-0.03, 0.03)-gap)
	}
	return a, b
}

// checkManifold compares a manifold with the best separation that a random search found.
func checkManifold(a, b body, m collide.Manifold, margin, searched float64) error {
	if m.Count == 0 {
		// The search may miss the separating axis, so get a candidate from a query with a wide
		// margin.
		wide := collideBodies(a, b, 100, new(collide.Cache), new(collide.Scratch))
		if proven := max(searched, separationAlong(a, b, wide.Normal)); wide.Count == 0 || proven < margin-0.0021 {
			return fmt.Errorf("no points at a separation of %v", proven)
		}
		return nil
	}
	// A face normal may be 1 mm worse than the best axis, or 5 mm if it comes from the cache.
	// Corners may overhang by 1 mm.
	own, least := separationAlong(a, b, m.Normal), deepest(m)
	// In a deep overlap the normal need only be close to the direction of least penetration.
	allowed := 0.0051 + 0.2*max(-searched-0.05, 0)
	switch {
	case !near(m.Normal.Len(), 1, 1e-12):
		return fmt.Errorf("the normal is %v", m.Normal)
	case own < searched-allowed:
		return fmt.Errorf("the separation is %v along the normal and %v along another", own, searched)
	case !(least >= own-0.0021 && least <= max(own, searched)+allowed):
		return fmt.Errorf("the deepest point is at %v, and the separation along the normal is %v", least, own)
	}
	for i, p := range m.Points[:m.Count] {
		middle := a.pose.Position.Add(p.Offset)
		offA := a.distanceTo(middle.AddScaled(m.Normal, -p.Separation/2))
		offB := b.distanceTo(middle.AddScaled(m.Normal, p.Separation/2))
		// A capsule's tilted side is taken as a line, a little inside its surface.
		switch {
		case p.Separation > margin+1e-12:
			return fmt.Errorf("point %d is beyond the margin, at %v", i, p.Separation)
		case !(max(offA, offB) <= 0.004+allowed && (min(offA, offB) >= -allowed || p.Separation > least)):
			return fmt.Errorf("point %d (id %#x) is %v and %v from the surfaces", i, p.ID, offA, offB)
		case slices.ContainsFunc(m.Points[:i], func(q collide.Point) bool { return q.ID == p.ID }):
			return fmt.Errorf("id %#x is used twice", p.ID)
		}
	}
	return nil
}

func TestManifoldsAgreeWithSupportFunctions(t *testing.T) {
	var used collide.Scratch
	for _, ka := range convexKinds() {
		for _, kb := range convexKinds() {
			t.Run(fmt.Sprint(ka, "-", kb), func(t *testing.T) {
				var stale collide.Cache
				for i := range *cases {
					d := newGenerator(uint64(i)<<8 | uint64(ka)<<4 | uint64(kb))
					a, b := d.pair(t, ka, kb)
					_, searched := d.searchSeparation(a, b)
					margin := []float64{margin, margin, 3}[i%3]
					var cache collide.Cache
					first := collideBodies(a, b, margin, &cache, &used)
					if collideBodies(a, b, margin, new(collide.Cache), new(collide.Scratch)) != first {
						t.Fatalf("case %d: the scratch changed the result", i)
					}
					junk := collide.Cache(d.Uint32() >> (28 * d.IntN(2)))
					for k, m := range []collide.Manifold{
						first, collideBodies(a, b, margin, &cache, &used), collideBodies(a, b, margin, &stale, &used), collideBodies(a, b, margin, &junk, &used),
					} {
						if err := checkManifold(a, b, m, margin, searched); err != nil {
							t.Errorf("case %d, cache %d: %v", i, k, err)
							break
						}
					}
				}
			})
		}
	}
}

func TestPlaneFindsTheLowestPoint(t *testing.T) {
	var s collide.Scratch
	for _, kind := range convexKinds() {
		for i := range *cases {
			d := newGenerator(uint64(i))
			ground := body{model{Shape: collide.Plane(1 + i%2)}, geom.Pose{Position: d.within(1e5), Rotation: d.rotation()}}
			up := ground.pose.Rotation.Rotate([]vec{{Y: 1}, {Z: 1}}[i%2])
			b := body{d.model(t, kind), geom.Pose{Position: ground.pose.Position.Add(d.within(1.5)), Rotation: d.rotation()}}
			want := -b.extent(up.Neg(), ground.pose.Position)
			m, flipped := collideBodies(ground, b, margin, new(collide.Cache), &s), collideBodies(b, ground, margin, new(collide.Cache), &s)
			if (m.Count > 0) != (want <= margin) || flipped.Count != m.Count {
				t.Fatalf("%v %d: %d and %d points at a height of %v", kind, i, m.Count, flipped.Count, want)
			}
			if m.Count > 0 && (!near(deepest(m), want, 1e-3) || m.Normal.Sub(up).Len() > 1e-14 || flipped.Normal != m.Normal.Neg()) {
				t.Fatalf("%v %d: got %+v, want a height of %v along %v", kind, i, m, want, up)
			}
			for k, p := range m.Points[:m.Count] {
				onB := ground.pose.Position.Add(p.Offset).AddScaled(up, p.Separation/2)
				same := b.pose.Position.Add(flipped.Points[k].Offset).AddScaled(up, p.Separation/2)
				if !near(p.Offset.Dot(up), p.Separation/2, 1e-9) || b.distanceTo(onB) > 1e-9 || same.Sub(onB).Len() > 1e-9 {
					t.Fatalf("%v %d: point %+v is out of place", kind, i, p)
				}
			}
		}
	}
	plane := body{model{Shape: collide.Plane(2)}, at(0, 0, 0)}
	if m := collideBodies(plane, plane, margin, new(collide.Cache), &s); m.Count != 0 {
		t.Errorf("two planes gave %+v", m)
	}
}

func idsOf(m collide.Manifold) (ids []uint32) {
	for _, p := range m.Points[:m.Count] {
		ids = append(ids, p.ID)
	}
	slices.Sort(ids)
	return ids
}

func TestRestingContactsAreSteady(t *testing.T) {
	half := v3(0.5, 0.5, 0.5)
	cube, ground, drum, log := box(half), box(v3(500, 500, 0.5)), cylinder(0.5, 0.5, 2), cylinder(0.5, 0.5, 1)
	cubeHull, pill := hull(t, cornersOf(half)), capsule(0.5, 0.4, 1)
	for name, c := range map[string]struct {
		below, above model
		shift, yaw   float64
		count        int
		spacing      float64 // the least distance between two points
	}{
		"equal boxes":           {cube, cube, 0, 0, 4, 0.99},
		"boxes as bricks":       {cube, cube, 0.5, 0, 4, 0.49},
		"crossed boxes":         {cube, cube, 0, math.Pi / 4, 4, 0.75},
		"box on the ground":     {ground, cube, 400, 1, 4, 0.99},
		"equal hulls":           {cubeHull, cubeHull, 0, 0, 4, 0.99},
		"hull on the ground":    {ground, cubeHull, 400, 1, 4, 0.99},
		"drum on the ground":    {ground, drum, 400, 1, 4, 0.7},
		"equal drums":           {drum, drum, 0, 0, 4, 0.7},
		"box on a drum":         {drum, cube, 0, 0.3, 4, 0.7},
		"box at a table's rim":  {cylinder(5, 0.5, 2), cube, 4.45, 0, 4, 0.99},
		"log on the ground":     {ground, log, 400, 1, 2, 0.99},
		"capsule on the ground": {ground, pill, 400, 1, 2, 0.79},
		"box on a log":          {log, cube, 0, 0, 2, 0.99},
		"equal logs":            {log, log, 0, 0, 2, 0.99},
		"equal capsules":        {pill, pill, 0, 0, 2, 0.79},
	} {
		d := newGenerator(1)
		var s collide.Scratch
		var cache collide.Cache
		var ids []uint32
		for i := range 200 {
			a, b := body{c.below, at(1e5, 0, 0)}, body{c.above, at(1e5+c.shift, 0, 0.9995)}
			b.pose.Rotation = geom.AxisAngle(v3(0, 0, 1), c.yaw)
			if i > 0 {
				b.pose.Position = b.pose.Position.Add(d.within(1e-4))
				b.pose.Rotation = b.pose.Rotation.Integrate(d.within(3e-5), 1)
			}
			m := collideBodies(a, b, margin, &cache, &s)
			if i == 0 {
				ids = idsOf(m)
			}
			ok := m.Count == c.count && slices.Equal(ids, idsOf(m)) && m.Normal.Sub(v3(0, 0, 1)).Len() < 1e-3
			for k, p := range m.Points[:m.Count] {
				ok = ok && near(p.Separation, -0.0005, 2e-4) && p.Offset.Sub(m.Points[(k+1)%m.Count].Offset).Len() >= c.spacing
			}
			if !ok {
				t.Errorf("%s, tick %d: got %+v, want the ids %v", name, i, m, ids)
				break
			}
		}
	}
}

func TestACylinderRollsLevel(t *testing.T) {
	var s collide.Scratch
	for _, ground := range []body{{box(v3(50, 50, 1)), at(0, 0, -1)}, {model{Shape: collide.Plane(2)}, at(0, 0, 0)}} {
		var cache collide.Cache
		for x := 0.0; x < 4; x += 0.013 {
			log := body{cylinder(0.5, 1, 1), geom.Pose{Position: v3(x, 0, 0.499), Rotation: geom.AxisAngle(v3(0, 1, 0), 2*x)}}
			m := collideBodies(ground, log, margin, &cache, &s)
			for _, p := range m.Points[:2] {
				if m.Count != 2 || m.Normal != v3(0, 0, 1) || !near(p.Separation, -0.001, 1e-12) || !near(p.Offset.X, x, 1e-12) {
					t.Fatalf("on a %v at %v: got %+v", ground.Kind(), x, m)
				}
			}
		}
	}
}
