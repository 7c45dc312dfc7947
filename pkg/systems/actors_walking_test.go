package systems_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
)

// walkerTrial is a random character of height 1.8 m, on ground of boxes or of a mesh.
type walkerTrial struct {
	*rand.Rand

	shape         string
	radius, speed float64
	isMesh        bool
	heading       geom.Quat // of the ground about the up axis
}

func walkerTrials(t *testing.T, count int, test func(t *testing.T, w walkerTrial)) {
	t.Helper()
	for i := range count {
		w := walkerTrial{Rand: rand.New(rand.NewPCG(18, uint64(i))), shape: []string{"capsule", "box", "capsule", "cylinder", "capsule"}[i%5], isMesh: i%2 == 1}
		w.radius, w.speed, w.heading = w.between(0.2, 0.45), w.between(1, 7), geom.AxisAngle(xyz(0, 0, 1), w.between(0, 6))
		t.Run(fmt.Sprint(i, "_", w.shape), func(t *testing.T) { test(t, w) })
	}
}

func (w walkerTrial) between(lo, hi float64) float64 { return lo + w.Float64()*(hi-lo) }

// scene returns ground whose section is a line of points (x, z), with the character at a height above x = 0.
func (w walkerTrial) scene(section [][2]float64, height float64, actor string) *physicsScene {
	l := edition2()
	var obj strings.Builder
	for i, p := range section[1:] {
		from, to := xyz(section[i][0], 0, section[i][1]), xyz(p[0], 0, p[1])
		fmt.Fprintf(&obj, "v %v -40 %v\nv %v -40 %v\nv %[3]v 40 %[4]v\nv %[1]v 40 %[2]v\nf -4 -3 -2\nf -4 -2 -1\n", from.X, from.Z, to.X, to.Z)
		if along := to.Sub(from); !w.isMesh && along.X > 0 {
			tilt := geom.AxisAngle(xyz(0, 1, 0), -math.Atan2(along.Z, along.X))
			l.add("oid: g%d, body: static, scale: [%v, 80, 1], position: %v, rotation: %v, friction: %v",
				i, along.Len(), w.heading.Rotate(from.Lerp(to, 0.5).Add(tilt.Rotate(xyz(0, 0, -0.5)))), w.heading.Mul(tilt), w.between(0, 1.5))
		}
	}
	if w.isMesh {
		l.file("ground.obj", obj.String()).add("oid: ground, body: static, mesh: ground.obj, rotation: %v, friction: %v", w.heading, w.between(0, 1.5))
	}
	return w.withHero(l, xyz(0, 0, height), actor)
}

func (w walkerTrial) withHero(l *physicsScene, sole geom.Vec3, actor string) *physicsScene {
	return l.dynamic("hero", "mesh: %s, mass: 80, scale: [%v, %[2]v, 1.8], position: %v, lock_rotation: true", w.shape, 2*w.radius, sole.Add(xyz(0, 0, 0.9))).
		member("id: player, actors: [{oid: hero, speed: %v, %s}]", w.speed, actor)
}

// walk makes the character walk from a tick on, at an angle to the ground's x axis.
func (w walkerTrial) walk(world *testscene.World, tick int64, angle float64) {
	direction := w.heading.Rotate(xyz(math.Cos(angle), math.Sin(angle), 0))
	world.Set(tick, 0, "move_x", direction.X)
	world.Set(tick, 0, "move_y", direction.Y)
}

// sole returns where the character's lowest point is, in the ground's axes.
func (w walkerTrial) sole(world *testscene.World) geom.Vec3 {
	return w.heading.Conj().Rotate(world.Position("hero")).Sub(xyz(0, 0, 0.9))
}

func isGrounded(w *testscene.World) bool {
	return testscene.Field[bool](w, "actors", "grounded")[w.Row("hero")]
}

// cross walks the character past an x. It must keep to the ground, and on average to its speed within a share.
func (w walkerTrial) cross(t *testing.T, world *testscene.World, end, angle, share float64) {
	t.Helper()
	w.walk(world, 0, angle)
	start, ticks := w.sole(world.To(20)), int64(60*end/w.speed/math.Cos(angle))
	for world.Tick() < 20+ticks {
		if !isGrounded(world.To(world.Tick() + 1)) {
			t.Fatalf("it is off the ground at %v", w.sole(world))
		}
	}
	moved := w.sole(world).Sub(start).Scale(60 / float64(ticks) / w.speed)
	nearPoint(t, "its velocity over its speed", xyz(moved.X, moved.Y, 0), xyz(math.Cos(angle), math.Sin(angle), 0), share)
}

func TestActorsClimbAndDescendStairs(t *testing.T) {
	walkerTrials(t, 60, func(t *testing.T, w walkerTrial) {
		limit := w.between(0.1, 0.45)
		section, x, z := [][2]float64{{-5, 0}}, 3.0, 0.0
		for i := range 10 {
			rise := min(w.between(0.3, 1.2), 1) * limit
			if i >= 5 {
				rise = -rise
			}
			section = append(section, [2]float64{x, z}, [2]float64{x, z + rise})
			x, z = x+w.between(0.28, 0.8), z+rise
			if i == 4 {
				x++
			}
		}
		world := w.scene(append(section, [2]float64{x + 9, z}), 0, fmt.Sprint("step_height: ", limit)).load(t)
		w.cross(t, world, x+1, w.between(-0.7, 0.7), 0.02)
		near(t, "its height", w.sole(world).Z, z, 0.002)
	})
}

func TestActorsSlideAlongWhatIsTooHighOrTooSteep(t *testing.T) {
	walkerTrials(t, 60, func(t *testing.T, w walkerTrial) {
		limit, steepest, angle := w.between(0, 0.4), w.between(20, 60), w.between(-1, 1)
		top := [2]float64{2, limit + 0.015}
		if w.IntN(3) == 0 {
			top = [2]float64{2 + 3/math.Tan((steepest+w.between(1, 20))*math.Pi/180), 3}
		}
		world := w.scene([][2]float64{{-5, 0}, {2, 0}, top, {20, top[1]}}, 0, fmt.Sprintf("step_height: %v, max_slope_deg: %v", limit, steepest)).load(t)
		w.walk(world, 0, angle)
		for world.Tick() < 240 {
			if at := w.sole(world.To(world.Tick() + 1)); at.Z > 0.01 || !isGrounded(world) {
				t.Fatalf("it has left the floor at %v, by a rise to %v", at, top)
			}
		}
		start := w.sole(world)
		nearPoint(t, "its move in a second", w.sole(world.To(300)).Sub(start), xyz(0, w.speed*math.Sin(angle), 0), 0.01*w.speed)
	})
}

func TestActorsWalkOverHillsAtTheirSpeed(t *testing.T) {
	walkerTrials(t, 40, func(t *testing.T, w walkerTrial) {
		section, x, z := [][2]float64{{-5, 0}, {3, 0}}, 3.0, 0.0
		for range 5 {
			run := w.between(1, 3)
			x, z = x+run, z+run*math.Tan(w.between(-0.75, 0.75))
			section = append(section, [2]float64{x, z})
		}
		w.cross(t, w.scene(append(section, [2]float64{x + 9, z}), 0, "").load(t), x+1, w.between(-0.7, 0.7), 0.01)
	})
}

func TestActorsStandOnSlopesUpToTheirSteepest(t *testing.T) {
	walkerTrials(t, 40, func(t *testing.T, w walkerTrial) {
		steepest := w.between(10, 65)
		for _, degrees := range []float64{w.between(0, steepest), steepest, steepest + 1} {
			sin, cos := math.Sincos(degrees * math.Pi / 180)
			world := w.scene([][2]float64{{-40 * cos, -40 * sin}, {40 * cos, 40 * sin}}, 1.5*w.radius*sin/cos, fmt.Sprint("max_slope_deg: ", steepest)).load(t)
			start := w.sole(world.To(60))
			moved := w.sole(world.To(120)).Sub(start).Len()
			if stands := degrees <= steepest; isGrounded(world) != stands || stands && moved > 1e-4 || !stands && moved < gravity*sin/2 {
				t.Errorf("on %v° of %v° it moves by %v in a second; grounded: %v", degrees, steepest, moved, isGrounded(world))
			}
		}
	})
}

func TestActorsRidePlatforms(t *testing.T) {
	walkerTrials(t, 20, func(t *testing.T, w walkerTrial) {
		spin, velocity := w.between(-1, 1), xyz(w.between(-2, 2), w.between(-2, 2), w.between(-3, 3))
		l := edition2().add("oid: deck, body: kinematic, scale: [30, 30, 1], position: [0, 0, -0.5], friction: 0, velocity: %v, angular_velocity: [0, 0, %v]", velocity, spin)
		world := w.withHero(l, xyz(2, 0, 0), "").load(t)
		onDeck := func(tick int64) geom.Vec3 {
			return world.To(tick).Rotation("deck").Conj().Rotate(world.Position("hero").Sub(world.Position("deck")))
		}
		start := onDeck(60)
		nearPoint(t, "its place on the deck", onDeck(240), xyz(start.X, start.Y, 1.4), 0.01)
		w.walk(world, 240, 0)
		start = onDeck(270)
		near(t, "its speed on the deck", 60*onDeck(271).Sub(start).Len(), w.speed, 0.02*w.speed)
		if !isGrounded(world) {
			t.Error("it is not grounded")
		}
	})
}

func TestActorsPushLightBodiesAndStepOnHeavyOnes(t *testing.T) {
	walkerTrials(t, 5, func(t *testing.T, w walkerTrial) {
		w.heading, w.speed = geom.Identity(), 2
		for _, c := range []struct{ mass, height, heroX, crateX float64 }{{10, 0.6, 6, 6.5 + w.radius}, {2000, 0.6, 1.5 - w.radius, 2}, {2000, 0.25, 6, 2}} {
			l := withFloor("").v2().dynamic("crate", "mass: %v, scale: [1, 1, %v], position: [2, 0, %v]", c.mass, c.height, c.height/2)
			world := w.withHero(l, geom.Vec3{}, "").load(t)
			w.walk(world, 0, 0)
			nearPoint(t, "the places of the hero and the crate", xyz(world.To(180).Position("hero").X, world.Position("crate").X, 0), xyz(c.heroX, c.crateX, 0), 0.35)
		}
	})
}

func TestActorsJumpFallAndRestore(t *testing.T) {
	walkerTrials(t, 2, func(t *testing.T, w walkerTrial) {
		w.speed = 3
		s := w.scene([][2]float64{{-5, 0}, {1, 0}, {1, 0.2}, {2, 0.2}, {2, -0.7}, {20, -0.7}}, 0, "").build(t)
		world := s.Load(t, 1)
		world.Set(5, 0, "jump", 1)
		world.Set(6, 0, "jump", 0)
		world.Set(20, 0, "jump", 1) // in the air
		near(t, "the height of a jump", w.sole(world.To(36)).Z, 25/(2*gravity), 0.01)
		w.walk(world, 80, 0)
		inAir := 0.0
		for world.To(80); world.Tick() < 180; {
			if !isGrounded(world.To(world.Tick() + 1)) {
				inAir += 1.0 / 60
			}
		}
		near(t, "the time of its fall from the ledge", inAir, math.Sqrt(2*0.9/gravity), 0.06)
		world = s.Load(t, 1)
		w.walk(world, 0, 0)
		s.ExpectRestorable(t, world, 70, 5)
	})
}

func TestActorsCrossRoughTerrainAndSlideAlongTiledWalls(t *testing.T) {
	walkerTrials(t, 10, func(t *testing.T, w walkerTrial) {
		var obj strings.Builder
		for line := range strings.Lines(gridOBJ(40, 0.6)) {
			if start, isVertex := strings.CutSuffix(line, " 0\n"); isVertex {
				line = fmt.Sprintln(start, w.between(-0.25, 0))
			}
			obj.WriteString(line)
		}
		rough := edition2().file("rough.obj", obj.String()).add("oid: ground, body: static, mesh: rough.obj")
		w.cross(t, w.withHero(rough, geom.Vec3{}, "").load(t), 8, 0, 0.02)

		tiled := withFloor("").v2()
		for i := range 40 {
			tiled.add("oid: w%d, body: static, scale: [1, 1, 3], position: %v, rotation: %v", i, w.heading.Rotate(xyz(1, float64(i), 0)), w.heading)
		}
		world := w.withHero(tiled, geom.Vec3{}, "").load(t)
		w.walk(world, 0, 0.8)
		start := w.sole(world.To(60))
		nearPoint(t, "its move along the wall", w.sole(world.To(180)).Sub(start), xyz(0, 2*w.speed*math.Sin(0.8), 0), 0.02*w.speed)
	})
}

func TestActorsUnderCeilingsOnBeltsAndWhenThrown(t *testing.T) {
	walkerTrials(t, 2, func(t *testing.T, w walkerTrial) {
		w.heading = geom.Identity()
		low := w.scene([][2]float64{{-5, 0}, {2, 0}, {2, 0.29}, {20, 0.29}}, 0, "").add("oid: roof, body: static, scale: [40, 40, 1], position: [0, 0, 2.32]").load(t)
		w.walk(low, 0, 0)
		nearPoint(t, "its place before a step with no headroom", w.sole(low.To(180)), xyz(2-w.radius, 0, 0), 0.02)

		belt := w.withHero(withFloor("surface_velocity: [0, 1.5, 0]").v2(), geom.Vec3{}, "").load(t)
		start := w.sole(belt.To(30))
		nearPoint(t, "its ride on a belt", w.sole(belt.To(90)).Sub(start), xyz(0, 1.5, 0), 1e-3)
		belt.Send(90, "physics.impulse", `{"object": "hero", "impulse": [0, 0, 160]}`)
		near(t, "its height when thrown at 2 m/s", w.sole(belt.To(102)).Z, 4/(2*gravity), 0.005)
		w.walk(belt, 140, 0)
		belt.To(200)
		belt.Send(200, "disable", `{"object": "hero"}`)
		if !isGrounded(belt) || isGrounded(belt.To(201)) {
			t.Error("it must be grounded until it is disabled")
		}
	})
}

func TestActorsClimbWhereYIsUpAndABallRolls(t *testing.T) {
	l := (&physicsScene{head: "edition: 2\nup_axis: y"}).add("oid: floor, body: static, mesh: plane").add("oid: step, body: static, scale: [20, 0.5, 2], position: [11, 0, 0]").
		dynamic("hero", "mesh: capsule, scale: [0.6, 1.8, 0.6], position: [0, 0.9, 0], lock_rotation: true").dynamic("ball", "mesh: sphere, position: [0, 0.5, 5]").
		member("id: player, actors: [{oid: hero}, {oid: ball}]")
	w := l.load(t)
	w.Set(0, 0, "move_x", 1)
	nearPoint(t, "the hero", w.To(60).Position("hero"), xyz(3.77, 1.15, 0), 0.02)
	nearPoint(t, "the ball's spin", spinOf(w, "ball"), xyz(0, 0, -8), 0.1)
	if !testscene.Field[bool](w, "actors", "grounded")[w.Row("ball")] {
		t.Error("the ball is not grounded")
	}
}
