package collide_test

import (
	"encoding/binary"
	"hash/fnv"
	"testing"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
)

// Traces depend on every bit of every result, on every platform.
func TestBitsAreFrozen(t *testing.T) {
	const want = 0x3606a656800493a8
	hash := fnv.New64a()
	record := func(values ...any) {
		for _, v := range values {
			if err := binary.Write(hash, binary.LittleEndian, v); err != nil {
				t.Fatal(err)
			}
		}
	}
	recordAll := func(manifolds ...collide.Manifold) {
		for _, m := range manifolds {
			record(m.Normal, m.Points[:m.Count])
		}
	}
	d := newGenerator(1)
	var s collide.Scratch
	terrain, _ := d.floor(t, 12, 0.5, hills)
	fixed := []*collide.Shape{terrain, cubeMesh(t, 0.5), collide.Plane(2)}
	for i := range 5000 {
		a := body{d.model(t, convexKinds()[i%5]), geom.Pose{Position: d.within(0.6), Rotation: d.rotation()}}
		b := body{d.model(t, convexKinds()[i/5%5]), geom.Pose{Position: d.within(1.2), Rotation: d.rotation()}}
		if i%2 == 0 {
			a.Shape = fixed[d.IntN(len(fixed))]
		}
		var cache collide.Cache
		recordAll(collideBodies(a, b, margin, &cache, &s), collideBodies(a, b, 1, &cache, &s))
		recordAll(collideWithMesh(a.Shape, a.pose, b, margin, &s)...)
		from := geom.Pose{Position: d.within(3), Rotation: d.rotation()}
		hit, ok := a.Ray(&a.pose, from.Position, from.Position.Neg().Unit(), 10)
		record(cache, hit, ok, b.Mass(), b.Bounds(b.pose), b.InnerRadius(), b.OuterRadius())
	}
	if got := hash.Sum64(); got != want {
		t.Errorf("the results hash to %#x, want %#x", got, uint64(want))
	}
}
