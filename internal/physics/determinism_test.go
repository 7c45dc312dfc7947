package physics_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

const circusManifest = `
members:
- {id: scene, objects: o.csv}
- {id: physics, bodies: o.csv, joints: [{joint: ball, a: s0, b: s1}, {joint: distance, a: s2, b: lift}]}
- {id: parents, parents: o.csv}
- {id: toys, objects: &toys [
    {oid: marble, mesh: sphere, scale: 0.4, body: dynamic, position: [-6, 3, 0.3], velocity: [2, -1, 0], rolling_resistance: 0.1},
    {oid: log, mesh: cylinder, body: dynamic, position: [3, 3, 3], rotation_deg: [80, 0, 0], rolling_resistance: 0.2},
    {oid: wiper, body: kinematic}]}
- {id: toy_bodies, bodies: *toys}
- {id: wipe, params: {object: wiper, loop: true}, timeline: [
    {time: 0, position: [7, 1, 0.5], rotation_deg: [0, 0, 0]}, {time: 0.9, position: [5, 1, 0.5], rotation_deg: [0, 0, 30]}]}
- {id: late, objects: [{oid: guest, position: [0, 0, 3]}]}
- {id: guests, bodies: [{oid: guest, body: dynamic}], window: {start: 30, end: 200}}
- {id: track, timeline: [{oid: lift, time: 1, position: [-4, 0, 0.1]}, {oid: lift, time: 2, position: [-4, 1, 0.6]}]}
`

// circus has some of everything, in islands that fall asleep at different times.
func circus(t *testing.T, seed uint64) testscene.Scene {
	t.Helper()
	var table strings.Builder
	table.WriteString(`oid,position,scale,mesh,body,collider,sensor,parent,restitution,angular_damping,angular_velocity
floor,"[0,0,0]",1,plane,static,,,,,,
deck,"[3,3,0.2]","[3,3,1]",plane,static,mesh,,,,,
lift,"[-4,0,0.1]","[2,2,0.2]",box,kinematic,,,,,,
rider,"[-4,0,0.5]",0.5,box,dynamic,,,,,,
fan,"[0,-4,0.3]","[2,0.2,0.4]",box,kinematic,,,,,,"[0,0,1]"
zone,"[0,0,1]","[4,4,2]",box,static,,true,,,,
bell,"[6,-3,1]",0.5,box,dynamic,,,,,2,
bell_end,"[0.6,0,0]",0.7,sphere,,sphere,,bell,,,
bell_eye,"[0,0,0]",3,sphere,,sphere,true,bell,,,
`)
	r := rand.New(rand.NewPCG(seed, 0))
	for i := range 40 {
		mesh := []string{"box", "sphere", "capsule", "cylinder"}[i%4]
		scale := []string{`0.6`, `"[0.5,0.5,0.9]"`, `"[0.7,0.4,0.5]"`}[i%3]
		fmt.Fprintf(&table, "s%d,\"[%g,%g,%g]\",%s,%s,dynamic,,,,%g,5,\n",
			i, 2*float64(i/2%5-2)+r.Float64()/5, 2.5*float64(i/10-1), 0.7+float64(i%2), scale, mesh, float64(i%5)/8)
	}
	return testscene.Build(t, systems.Builtin().With(meddler(seed)), circusManifest, "o.csv", table.String())
}

// meddler changes rows before and after the step of physics, so that some changes
// lie between that step and a capture. It stores what rays and touches tell it.
func meddler(seed uint64) runtime.System {
	return runtime.System{Name: "meddler", Version: 1, Load: func(l *runtime.Loader) error {
		random, seen := runtime.PerWorld(l, "random", runtime.NewRandom(seed)), runtime.PerWorld(l, "seen", 0.0)
		l.Prepare(func() error {
			impulses, _ := runtime.Capability[api.Impulse](l, api.ImpulseName)
			rays, _ := runtime.Capability[api.Ray](l, api.RayName)
			drive, _ := runtime.Capability[api.Drive](l, api.DriveName)
			touches, _ := runtime.Capability[api.Touches](l, api.TouchesName)
			meddle := func(t *runtime.Tick) error {
				r := random.Write(t)
				row, spot := scene.Row(r.IntN(t.Bundle().Len())), geom.Vec3{X: r.Between(-4, 4), Y: r.Between(-4, 4), Z: 1}
				switch what := r.IntN(80); {
				case t.Bundle().OID(row) == "floor":
				case what == 0:
					t.Disable(row)
				case what == 1:
					t.Teleport(row, geom.Pose{Position: spot, Rotation: geom.Identity()})
				case what == 2:
					impulses.ApplyAt(t, row, spot.Scale(30), t.Positions()[row].Add(geom.Vec3{Z: 0.1}))
				case what == 3:
					drive.Steer(t, row, api.Steering{Velocity: spot, ForceScale: 1, Jump: true, JumpImpulse: 2})
				case what < 40:
					t.Enable(row)
				}
				hit, _ := rays.Cast(t, api.RayQuery{Origin: spot, Direction: t.Positions()[row].Sub(spot), MaxDistance: 20, Mask: api.AllLayers, Ignore: scene.NoRow})
				sum := hit.Distance
				for touch := range touches.Contacts(t) {
					sum = sum/2 + touch.Depth
				}
				*seen.Write(t) = sum
				return nil
			}
			l.On(runtime.Before, meddle)
			l.On(runtime.After, meddle)
			return nil
		})
		return nil
	}}
}

func TestEveryTickOfAMeddledSceneRestores(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for seed := range uint64(3) {
			s := circus(t, seed)
			straight, other := s.Load(t, 1), s.Load(t, 1)
			captures := straight.Captures(400)
			slept, woke := false, false
			// One world takes every capture, out of order, so whatever it keeps of its past would show.
			for _, tick := range rand.New(rand.NewPCG(seed, 1)).Perm(len(captures) - 3) {
				if err := other.Restore(captures[tick]); err != nil {
					t.Fatal(err)
				}
				other.To(int64(tick + 3)).ExpectState(captures[tick+3])
				change := captures[tick+1].Column("physics", "resting_contacts").Len() - captures[tick].Column("physics", "resting_contacts").Len()
				slept, woke = slept || change > 0, woke || change < 0
			}
			if !slept || !woke {
				t.Errorf("seed %d tests too little: slept %v, woke %v", seed, slept, woke)
			}
		}
	})
}

func TestEveryBeginHasItsEnd(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := circus(t, 7).Load(t, 1)
		open, count := map[string]bool{}, 0
		w.Subscribe(func(m runtime.Message) {
			kind, edge, _ := strings.Cut(m.Name, "_")
			if edge != "begin" && edge != "end" {
				return
			}
			key := fmt.Sprint(kind, m.A, m.B)
			if edge == "impulse" {
				if !open[key] {
					t.Errorf("tick %d: %d and %d hit, and do not touch", m.Tick, m.A, m.B)
				}
				return
			}
			if open[key] == (edge == "begin") {
				t.Errorf("tick %d: %s of %d and %d comes out of turn", m.Tick, m.Name, m.A, m.B)
			}
			open[key], count = edge == "begin", count+1
		})
		if w.To(600); count < 200 {
			t.Errorf("only %d events", count)
		}
	})
}

func TestWorkersAndLanesChangeNoHash(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		heap := testscene.Build(t, systems.Builtin(), benchscenes.Manifest(true), benchscenes.Table, benchscenes.Spheres(24, 4))
		pile := testscene.Build(t, systems.Builtin(), benchscenes.Manifest(true), benchscenes.Table, benchscenes.Pile(24, 2))
		for i, s := range []testscene.Scene{circus(t, 11), heap, pile} {
			ticks := []int{300, 45, 20}[i]
			var want []state.Hashes
			for _, opts := range []runtime.Options{{Workers: 1}, {Workers: 2}, {Workers: 7}, {Workers: 2, Plain: true}, {Backwards: true}} {
				w, err := runtime.Load(t.Context(), s.Bundle, s.Registry, opts)
				for tick := 0; tick < ticks && err == nil; tick++ {
					if err = w.Step(state.Input{}); len(want) == tick {
						want = append(want, w.Hashes())
					} else if w.Hashes() != want[tick] {
						t.Fatalf("scene %d differs at tick %d with %+v", i, tick+1, opts)
					}
				}
				if err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}

func TestSteadyTicksAllocateNothing(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, sleep := range []bool{false, true} {
			testscene.Build(t, systems.Builtin(), benchscenes.Manifest(sleep), benchscenes.Table, benchscenes.Pile(6, 4)).Load(t, 1).To(120).ExpectNoAllocations()
		}
	})
}

func TestASleepingPileWritesNothing(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := testscene.Build(t, systems.Builtin(), benchscenes.Manifest(true), benchscenes.Table, benchscenes.Pile(3, 16)).Load(t, 1).To(200)
		stamps := func() (sum uint64) {
			for _, name := range []string{"velocity", "angular_velocity", "rest", "settled", "contacts", "resting_contacts"} {
				sum += w.Frame().Column("physics", name).Latest()
			}
			return sum + w.Frame().Column("scene", "position").Latest()
		}
		before := stamps()
		if w.To(210); stamps() != before || w.Frame().Column("physics", "resting_contacts").Len() != 3*3*16 {
			t.Error("the pile is not asleep, or is still being written")
		}
	})
}

// A restored world looks for all neighbours again, so it shows any that the straight run has missed.
func TestAFewStraysAmongStillBodiesMissNoNeighbour(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		manifest := benchscenes.Manifest(false) + `- {id: more, objects: &more [
    {oid: shot, body: dynamic, position: [0, 9, 0.5], velocity: [0, -3, 0], friction: 0},
    {oid: plough, body: kinematic, position: [-11, -3.3, 0.5], velocity: [2, 0, 0]},
    {oid: post, body: static, position: [40, 0, 0.5]}]}
- {id: early, objects: &early [{oid: dart, body: dynamic, position: [3.3, -11, 0.5], velocity: [0, 3, 0], friction: 0}]}
- {id: strays, bodies: *more}
- {id: darts, bodies: *early}
`
		s := testscene.Build(t, systems.Builtin(), manifest, benchscenes.Table, benchscenes.Pile(16, 1))
		w := s.Load(t, 1)
		w.Send(20, "teleport", `{"object": "post", "position": [8.69, 0, 0.5]}`)
		s.ExpectRestorable(t, w, 50, 1)
	})
}
