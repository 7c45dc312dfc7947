package systems_test

import (
	"testing"

	"github.com/lsd/lsd/internal/formats/gltf/gltftest"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// paddle has the kinematic body k, the child of p, with a box 1 cm beyond where k is after a jump of 0.3 m.
func paddle() *physicsScene {
	return withoutGravity().add("oid: k, body: kinematic").dynamic("a", "position: [-1.31, 0, 0]").member("id: g, parents: [{oid: k, parent: p}]")
}

// paddleOnTimeline adds p and a timeline member to the paddle.
func paddleOnTimeline(format string, args ...any) *physicsScene {
	return paddle().member("id: o, objects: [{oid: p}]").member("id: t, "+format, args...)
}

// paddleOnClip makes p the child of a glTF node that a clip moves along x.
func paddleOnClip(params, interpolation string, times []float32, xs ...float32) *physicsScene {
	f, keys := new(gltftest.File), gltftest.Channel{Path: "translation", Interpolation: interpolation, Times: times}
	for _, x := range xs {
		keys.Values = append(keys.Values, x, 0, 0)
	}
	model := f.Embedded(`"nodes":[{"children":[1]},{"name":"p"}],"animations":[` + f.Clip("", keys) + "]")
	return paddle().file("m.gltf", model).member("id: m, animation: m.gltf, params: {%s}", params)
}

// speedsOf returns the least and the greatest speed of an object in ticks 2 to 80.
func speedsOf(w *testscene.World, oid string) (least, most float64) {
	least = velocityOf(w.To(2), oid).Len()
	for w.Tick() < 80 {
		speed := velocityOf(w.To(w.Tick()+1), oid).Len()
		least, most = min(least, speed), max(most, speed)
	}
	return least, most
}

func TestPhysicsATrackThatJumpsHasNoSpeed(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		const (
			ramp = "timeline: [{time: 0, position: [-0.3, 0, 0]}, {time: 0.5, position: [0, 0, 0]}]"
			rise = "timeline: [{time: 0, position: [0, 0, 0]}, {time: 5, position: [3, 0, 0]}]"
			both = "timeline: [{time: 0, position: [0, 0, 0], rotation_deg: [0, 0, 0]}, {time: 5, position: [3, 0, 0], rotation_deg: [0, 0, 0]}]"
			pair = "timeline: [{oid: k, time: 0, position: [0, 0, 0]}, {oid: k, time: 5, position: [1.5, 0, 0]}, " +
				"{oid: p, time: 0, position: [0, 0, 0]}, {oid: p, time: 5, position: [1.5, 0, 0]}]"
		)
		for name, c := range map[string]struct {
			scene   *physicsScene
			off, on []string // a command and its payload at tick 10, and at tick 40
		}{
			"an open loop":         {scene: paddleOnTimeline("params: {object: k, loop: true}, %s", ramp)},
			"of its parent":        {scene: paddleOnTimeline("params: {object: p, loop: true}, %s", ramp)},
			"between ticks":        {scene: paddleOnTimeline("params: {object: k, loop: true}, timeline: [{time: 0, position: [-0.3, 0, 0]}, {time: 0.505, position: [0, 0, 0]}]")},
			"driven":               {scene: paddleOnTimeline("params: {object: k, loop: true, time: time}, %s", ramp)},
			"driven backwards":     {scene: paddleOnTimeline("params: {object: k, loop: true, time: 0.25 - time}, %s", ramp)},
			"a late window":        {scene: paddleOnTimeline("params: {object: k}, window: {start: 20}, %s", ramp)},
			"a step":               {scene: paddleOnTimeline("params: {object: k}, timeline: [{time: 0, position: [0, 0, 0], interpolation: step}, {time: 0.5, position: [-0.3, 0, 0]}]")},
			"a step in a turn":     {scene: paddleOnTimeline("params: {object: p}, timeline: [{time: 0, rotation_deg: [0, 0, 0], interpolation: step}, {time: 0.5, rotation_deg: [0, 0, 20]}]")},
			"two keys at one time": {scene: paddleOnTimeline("params: {object: k}, timeline: [{time: 0.5, position: [0, 0, 0]}, {time: 0.5, position: [-0.3, 0, 0]}]")},
			"a parent rejoins":     {paddleOnTimeline("params: {object: p}, %s", rise), []string{"disable", `{"object": "p"}`}, []string{"enable", `{"object": "p"}`}},
			"a pause":              {paddleOnTimeline("params: {object: k}, %s", rise), []string{"pause", `{"system": "timeline"}`}, []string{"resume", `{"system": "timeline"}`}},
			"a driven pause":       {paddleOnTimeline("params: {object: k, time: time}, %s", rise), []string{"pause", `{"system": "timeline"}`}, []string{"resume", `{"system": "timeline"}`}},
			"two tracks pause":     {paddleOnTimeline("params: {object: k, time: time}, %s", both), []string{"pause", `{"system": "timeline"}`}, []string{"resume", `{"system": "timeline"}`}},
			"two objects pause":    {paddleOnTimeline("%s", pair), []string{"pause", `{"system": "timeline"}`}, []string{"resume", `{"system": "timeline"}`}},
			"a clip's loop":        {scene: paddleOnClip("loop: true", "LINEAR", []float32{0, 0.5}, -0.3, 0)},
			"a clip backwards":     {scene: paddleOnClip("loop: true, speed: -1", "LINEAR", []float32{0, 0.5}, 0, -0.3)},
			"a driven clip":        {scene: paddleOnClip("loop: true, time: time", "LINEAR", []float32{0, 0.5}, -0.3, 0)},
			"a clip's step":        {scene: paddleOnClip("", "STEP", []float32{0, 0.5}, 0, -0.3)},
			"a clip's pause":       {paddleOnClip("", "LINEAR", []float32{0, 5}, 0, 3), []string{"pause", `{"system": "animation"}`}, []string{"resume", `{"system": "animation"}`}},
		} {
			t.Run(name, func(t *testing.T) {
				s := c.scene.build(t)
				load := func() *testscene.World {
					w := s.Load(t, 1)
					if c.off != nil {
						w.Send(10, c.off[0], c.off[1])
						w.Send(40, c.on[0], c.on[1])
					}
					return w
				}
				for _, oid := range []string{"k", "a"} {
					w := load()
					if _, most := speedsOf(w, oid); most > 0.61 {
						t.Errorf("%s went at %v m/s, and the track at no more than 0.6", oid, most)
					}
				}
				for w := load(); w.Tick() < 80; {
					nearPoint(t, "spin", spinOf(w.To(w.Tick()+1), "k"), geom.Vec3{}, 0)
				}
				s.ExpectRestorable(t, load(), 45, 3)
			})
		}
	})
}

func TestPhysicsATrackThatDoesNotJumpKeepsItsSpeed(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		const out = "{time: 0, position: [0, 0, 0]}, {time: 0.25, position: [0.5, 0, 0]}"
		for name, l := range map[string]*physicsScene{
			"a closed loop":    paddleOnTimeline("params: {object: p, loop: true}, timeline: [%s, {time: 0.5, position: [0.00001, 0, 0]}]", out),
			"a key said twice": paddleOnTimeline("params: {object: k}, timeline: [%s, {time: 0.25, position: [0.5, 0, 0]}, {time: 2, position: [4, 0, 0]}]", out),
			"a closed clip":    paddleOnClip("loop: true", "LINEAR", []float32{0, 0.25, 0.5}, 0, 0.5, 0),
		} {
			least, most := speedsOf(l.load(t), "k")
			near(t, name+": the least speed", least, 2, 1e-3)
			near(t, name+": the greatest", most, 2, 1e-3)
		}
		w := paddleOnTimeline("params: {object: k, loop: true}, timeline: [{time: 0, rotation_deg: [0, 0, 0]}, {time: 0.2, rotation_deg: [120, 0, 0]}, " +
			"{time: 0.4, rotation_deg: [240, 0, 0]}, {time: 0.6, rotation_deg: [360, 0, 0]}]").load(t)
		for w.Tick() < 80 {
			nearPoint(t, "the spin of a wheel", spinOf(w.To(w.Tick()+1), "k"), xyz(10.472, 0, 0), 1e-3)
		}
	})
}

func TestPhysicsAFastTrackPushes(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for name, l := range map[string]*physicsScene{
			"timeline":  paddleOnTimeline("params: {object: k}, timeline: [{time: 0, position: [5, 0, 0]}, {time: 1, position: [-115, 0, 0]}]"),
			"animation": paddleOnClip("", "LINEAR", []float32{0, 1}, 5, -115),
		} {
			near(t, name+": the speed of what it hit", velocityOf(l.load(t).To(20), "a").X, -120, 1)
		}
	})
}

func TestPhysicsAUsersSystemSaysWhenItJumps(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		saw := runtime.System{Name: "saw", Version: 1, Load: func(l *runtime.Loader) error {
			k, _ := l.Bundle().Members[0].Row("k")
			position := runtime.Claims(runtime.Select(l, []scene.Row{k}, func(row scene.Row) scene.Row { return row }), runtime.Position())
			l.On(runtime.Before, func(t *runtime.Tick) error {
				position.At(t, k).X = float64(t.Play%30) / 100
				return nil
			})
			runtime.Offer[physics.Jumps](l, physics.JumpsName, func(scene.Row) physics.Take {
				return func(v *runtime.View) int64 { return v.Play / 30 }
			})
			return nil
		}}
		l := paddle().member("id: o, objects: [{oid: p}]")
		_, most := speedsOf(testscene.Build(t, systems.Builtin().With(saw), l.manifest()).Load(t, 1), "k")
		near(t, "the greatest speed", most, 0.6, 1e-9)
	})
}

func TestPhysicsTheJumpsOfABodyAndItsParentDoNotCancel(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		saw := runtime.System{Name: "saw", Version: 1, Load: func(l *runtime.Loader) error {
			k, _ := l.Bundle().Members[0].Row("k")
			p, _ := l.Bundle().Members[len(l.Bundle().Members)-1].Row("p")
			position := runtime.Claims(runtime.Select(l, []scene.Row{k, p}, func(row scene.Row) scene.Row { return row }), runtime.Position())
			l.On(runtime.Before, func(t *runtime.Tick) error {
				position.At(t, p).X = float64(t.Play%30) / 100
				return nil
			})
			runtime.Offer[physics.Jumps](l, physics.JumpsName, func(scene.Row) physics.Take {
				return func(v *runtime.View) int64 { return v.Play / 30 << 63 }
			})
			return nil
		}}
		l := paddle().member("id: o, objects: [{oid: p}]")
		_, most := speedsOf(testscene.Build(t, systems.Builtin().With(saw), l.manifest()).Load(t, 1), "k")
		near(t, "the greatest speed", most, 0.6, 1e-9)
	})
}

func TestPhysicsAParentTeleportedJustBeforeTheStepImpartsNoSpeed(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		early := runtime.System{Name: "early", Version: 1, Rank: 50, Load: func(l *runtime.Loader) error {
			p, _ := l.Bundle().Members[len(l.Bundle().Members)-1].Row("p")
			l.On(runtime.Step, func(t *runtime.Tick) error {
				if t.Play == 10 {
					t.Teleport(p, geom.Pose{Position: xyz(-0.3, 0, 0)})
				}
				return nil
			})
			return nil
		}}
		s := testscene.Build(t, systems.Builtin().With(early), paddle().member("id: o, objects: [{oid: p}]").manifest())
		w := s.Load(t, 1)
		_, most := speedsOf(w, "k")
		near(t, "the greatest speed", most, 0, 0)
		w.ExpectAt("k", -0.3, 0, 0)
		s.ExpectRestorable(t, s.Load(t, 1), 15, 3)
	})
}

func TestPhysicsAChildPushesAgainAfterItsParentsTeleport(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		early := runtime.System{Name: "early", Version: 1, Rank: 50, Load: func(l *runtime.Loader) error {
			p, _ := l.Bundle().Members[len(l.Bundle().Members)-1].Row("p")
			position := runtime.Claims(runtime.Select(l, []scene.Row{p}, func(row scene.Row) scene.Row { return row }), runtime.Position())
			l.On(runtime.Step, func(t *runtime.Tick) error {
				position.At(t, p).X += 0.01
				if t.Play == 10 {
					t.Teleport(p, geom.Pose{Position: xyz(5, 0, 0)})
				}
				return nil
			})
			return nil
		}}
		s := testscene.Build(t, systems.Builtin().With(early), paddle().member("id: o, objects: [{oid: p}]").manifest())
		_, most := speedsOf(s.Load(t, 1), "k")
		near(t, "the greatest speed", most, 0.6, 1e-9)
		near(t, "the speed long after", velocityOf(s.Load(t, 1).To(20), "k").X, 0.6, 1e-9)
		s.ExpectRestorable(t, s.Load(t, 1), 15, 3)
	})
}
