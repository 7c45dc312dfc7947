package systems_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/systems"
)

// tiles returns a scene with a row of separate static tiles along x, whose tops are at z = 0.
func tiles(pitch float64, count int, more string) *physicsScene {
	l := awakeV2()
	for i := range count {
		l.add("oid: tile%d, body: static, position: [%v, 0, -0.25], scale: [%v, 4, 0.5], %s", i, float64(i)*pitch, pitch, more)
	}
	return l
}

func TestPhysicsNothingSnagsOnASeamAtAnySpeed(t *testing.T) {
	trials(t, 40, func(t *testing.T, d *draws) {
		size, speed, mesh := d.scale(0.1, 1), d.scale(0.003, 0.5), d.pick("box", "sphere", "cylinder")
		start := 0.5 - speed
		if mesh != "sphere" {
			start -= size / 2
		}
		l := tiles(1, 4, d.pick("friction: 0", "friction: 0, collider: hull")).dynamic("it", "mesh: %s, scale: %v, position: [%v, 0, %v], velocity: [%v, 0, 0]", mesh, size, start, size/2, speed)
		within(t, l, "the speed", velocityOf(l.load(t).To(240), "it").X, speed, 0.02*speed)
	})
}

func TestPhysicsALandingBesideASeamIsLevel(t *testing.T) {
	trials(t, 60, func(t *testing.T, d *draws) {
		size, speed, fall, e := d.scale(0.1, 0.6), d.scale(1, 15), d.scale(2, 20), d.pick("0", "0.5")
		l := tiles(1, 12, "friction: 0").dynamic("it", "mesh: %s, scale: %v, position: [%v, 0, %v], velocity: %v, restitution: %s",
			d.pick("box", "sphere"), size, 1.5-0.05*speed-d.Between(0, size), size/2+0.05*fall, xyz(speed, 0, -fall), e)
		within(t, l, "the level speed", velocityOf(l.load(t).To(12), "it").X, speed, 0.01*speed)
	})
}

func TestPhysicsALightBoxCarriesAFarHeavierOne(t *testing.T) {
	trials(t, 20, func(t *testing.T, d *draws) {
		size, ratio, drop := d.scale(0.1, 1), d.scale(30, 1000), []float64{0, d.scale(0.05, 0.5)}[d.IntN(2)]
		load := size * d.Between(1, 3)
		l := awakeV2().add("oid: floor, body: static, %s", d.pick("mesh: plane", "mesh: plane, collider: mesh, scale: 99")).
			dynamic("light", "scale: %v, position: [3, 1, %v], mass: 1", size, size/2).
			dynamic("heavy", "scale: %v, position: [%v, 1, %v], mass: %v", load, 3+0.1*size, size+load/2+drop, ratio)
		w := l.load(t).To(240)
		within(t, l, "the displacement", w.Position("heavy").Sub(xyz(3+0.1*size, 1, size+load/2)).Len(), 0, 0.012+0.05*drop)
		within(t, l, "the speed", velocityOf(w, "heavy").Len(), 0, 0.02)
	})
}

func TestPhysicsATallColumnStands(t *testing.T) {
	trials(t, 10, func(t *testing.T, d *draws) {
		size, count := d.scale(0.1, 1), 10+d.IntN(21)
		l := awakeV2().add("oid: floor, body: static, mesh: plane")
		for i := range count {
			l.dynamic(fmt.Sprint("b", i), "scale: %v, position: %v", size, xyz(d.Between(-0.01, 0.01), d.Between(-0.01, 0.01), float64(i)+0.5).Scale(size))
		}
		top := l.load(t).To(900).Position(fmt.Sprint("b", count-1))
		within(t, l, "the lean", math.Hypot(top.X, top.Y), 0, 0.2*size)
	})
}

// With so many bodies the solver takes the islands in groups.
func TestPhysicsDistantPilesLeaveAColumnAlone(t *testing.T) {
	top := func(pyramids int) geom.Vec3 {
		l := awakeV2().add("oid: floor, body: static, mesh: plane")
		for i := range 30 {
			l.dynamic(fmt.Sprint("b", i), "position: [0, 0, %v]", float64(i)+0.5)
		}
		for p := range pyramids {
			for level := range 6 {
				for k := range 6 - level {
					l.dynamic(fmt.Sprintf("p%d_%d_%d", p, level, k), "position: %v", xyz(100+float64(2*k+level)/2, 3*float64(p), float64(level)+0.5))
				}
			}
		}
		return l.load(t).To(60).Position("b29")
	}
	nearPoint(t, "the top", top(26), top(0), 0)
}

func TestPhysicsABoxWithLittleInertiaRests(t *testing.T) {
	trials(t, 10, func(t *testing.T, d *draws) {
		size := d.scale(0.1, 1)
		moment := size * size / 6 / d.scale(15, 500)
		l := awakeV2().add("oid: floor, body: static, mesh: plane").
			dynamic("box", "scale: %v, position: [0, 0, %v], rotation_deg: %v, mass: 1, inertia: %v", size, 0.6*size, d.vector(5), xyz(moment, moment, moment))
		w := l.load(t).To(180)
		within(t, l, "the height", w.Position("box").Z, size/2, 0.002)
		within(t, l, "the speed", velocityOf(w, "box").Len(), 0, 0.01)
	})
}

func TestPhysicsATallPyramidStands(t *testing.T) {
	const base = 24
	pyramid := benchscenes.TallPyramid(base)
	w := testscene.Build(t, systems.Builtin(), pyramid.Manifest(2), pyramid.Files...).Load(t, 1)
	start := slices.Clone(w.Frame().Positions())
	var farthest float64
	for row, position := range w.To(1000).Frame().Positions() {
		farthest = max(farthest, position.Sub(start[row]).Len())
	}
	near(t, "the farthest that a box has moved", farthest, 0, 0.05)
	near(t, "the greatest speed", fastest(w), 0, 0.01)
}
