package systems_test

import (
	"flag"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
)

//nolint:gochecknoglobals // flags
var (
	physicsSeeds  = flag.Int("physics.seeds", 4, "how many random scenes the self-test of physics plays")
	physicsTraces = flag.String("physics.traces", "", "record the random scenes into this `folder`")
)

const randomTicks = 120

// randomPhysics builds a seeded scene that mixes the features of version 2, and sends it random commands.
type randomPhysics struct {
	*physicsScene
	*draws
	dynamics, objects, jointNames []string
}

func (d *draws) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func newRandomPhysics(seed int) *physicsScene {
	r := randomPhysics{physicsScene: new(physicsScene).v2(), draws: newDraws(seed)}
	r.params = r.pick("", "", "gravity: [0.5, -0.3, -12]", "contact_hertz: 25, contact_damping: 3")
	r.addScenery()
	for i := range 8 {
		r.addLooseBody(fmt.Sprint("loose", i))
	}
	for i := range 3 { // these fall asleep early
		r.addBody(fmt.Sprint("stacked", i), "scale: 0.5, position: [-5, -5, %v]", 0.25+0.5*float64(i))
	}
	r.addMechanism()
	if seed%2 == 0 {
		r.addRagdoll()
	}
	if seed%4 == 1 {
		r.addNet()
	}
	if seed%4 == 3 {
		r.addHub()
		for i := range 150 { // enough to be cut into several jobs
			r.dynamic(fmt.Sprint("pebble", i), "mesh: %s, scale: 0.3, position: [%v, %v, %v]", r.pick("box", "sphere"), 0.4*float64(i%10), -9+0.4*float64(i/10%5), 0.2+0.4*float64(i/50))
		}
	}
	r.head += fmt.Sprintf("\nticks: %d\ninputs:", randomTicks)
	for tick := 0; tick < randomTicks; tick += r.IntN(5) {
		r.head += fmt.Sprintf("\n  - {tick: %d, %s}", tick, r.command())
	}
	return r.physicsScene
}

func (r *randomPhysics) addScenery() {
	var terrain strings.Builder
	for line := range strings.Lines(gridOBJ(6, 1)) {
		terrain.WriteString(strings.Replace(line, " 0\n", fmt.Sprintf(" %v\n", r.Between(0, 0.3)), 1))
	}
	r.file("terrain.obj", terrain.String()).file("cube.obj", cubeOBJ).
		add("oid: floor, body: static, mesh: plane").add("oid: terrain, body: static, mesh: terrain.obj, surface_velocity: [%s, 0, 0]", r.pick("0", "0", "1")).
		add("oid: gate, body: static, sensor: true, position: [1, 1, 1]").
		add("oid: table, body: kinematic, scale: [2, 2, 0.2], position: [2, -2, 0.4], angular_velocity: [0, 0, %v]", r.Between(-2, 2)).
		add("oid: post, body: %s, scale: 0.2, position: [5, 0, 2]", r.pick("static", "kinematic"))
	r.addBody("hammer", "scale: 0.4, position: [0, 2, 1]")
	r.add("oid: head, collider: %s, position: [1, 0, 0]", r.pick("sphere", "box")).member("id: graph, parents: [{oid: head, parent: hammer}]")
	r.objects = append(r.objects, "terrain", "table", "post", "post", "head")
}

func (r *randomPhysics) addBody(oid, format string, args ...any) {
	r.dynamic(oid, format, args...)
	r.dynamics, r.objects = append(r.dynamics, oid), append(r.objects, oid)
}

func (r *randomPhysics) addJoint(format string, args ...any) {
	name := fmt.Sprint("j", len(r.jointNames))
	r.jointNames = append(r.jointNames, name)
	r.joint("name: "+name+", "+format, args...)
}

func (r *randomPhysics) addLooseBody(oid string) {
	r.addBody(oid, "mesh: %s, scale: %s, position: %v, rotation: %v, velocity: %v, angular_velocity: %v, %s, %s",
		r.pick("box", "sphere", "capsule", "cylinder", "cube.obj"), r.pick("0.5", "0.3", "[0.1, 0.1, 1]", "[0.8, 0.5, 0.1]"),
		r.vector(2).Mul(xyz(1, 1, 0.3)).Add(xyz(0, 0, 1.5)), r.rotation(), r.vector(r.Between(0, 6)), r.vector(r.Between(0, 20)),
		r.pick("restitution: 0", "restitution: 0.6", "rolling_resistance: 0.1", "linear_damping: 3, angular_damping: 3, sleep_speed: 1"),
		r.pick("mass: 5", "center_of_mass: [0.02, 0, 0.03]", "mass: 8, inertia: [0.3, 0.4, 0.5, 0.05, 0, -0.02]"))
}

// addMechanism adds a tree that is solved directly.
func (r *randomPhysics) addMechanism() {
	for i := range 5 {
		parent := "b: " + link(r.IntN(max(i, 1)))
		if i == 0 {
			parent = r.pick("b: post", "b: post", "b: hammer", "collide: true")
		}
		r.addBody(link(i), "scale: 0.3, mass: %v, position: [%v, %v, 1.5], sleep_speed: 0.5", r.Between(2, 10), 4.5-0.5*float64(i), r.Between(-0.3, 0.3))
		r.addJoint("a: %s, %s, axis: %v, joint: %s", link(i), parent, r.vector(1), r.pick(
			"fixed", "fixed, break_force: 300", "ball, max: 1, friction: 1", "ball, twist_min: -0.3, twist_max: 0.3", "slider, min: -0.2, max: 0.2, damping: 20",
			"hinge, min: -1, max: 4, armature: 0.1", "hinge, motor: position, target: 1, max_force: 200", "hinge, motor: speed, target: 3, max_force: 30"))
	}
}

// addRagdoll adds a free tree that is solved iteratively.
func (r *randomPhysics) addRagdoll() {
	for i := range 7 {
		r.addBody(fmt.Sprint("bone", i), "mesh: capsule, scale: [0.2, 0.2, 0.4], position: [%v, 4, %v], sleep_speed: 1", 0.3*float64(i), r.Between(0.4, 0.6))
		if i > 0 {
			r.addJoint("a: bone%d, b: bone%d, joint: %s", i, i-1, []string{"hinge, min: -1, max: 1", "ball", "ball, max: 1, damping: 1"}[i%3])
		}
	}
}

// addHub adds a body with so many joints that the direct solver splits it. One of them mimics another.
func (r *randomPhysics) addHub() {
	r.addBody("hub", "scale: 0.4, position: [-4, 3, 1]")
	for i := range 20 {
		sin, cos := math.Sincos(0.3 * float64(i))
		r.dynamic(fmt.Sprint("spoke", i), "mesh: sphere, scale: 0.2, position: %v", xyz(cos-4, sin+3, 1))
		mimic := ""
		if i == 1 {
			mimic = "mimic: " + r.jointNames[len(r.jointNames)-1]
		}
		r.addJoint("a: spoke%d, b: hub, joint: hinge, anchor: [-4, 3, 1], axis: %v, min: -0.4, max: 0.4, %s", i, xyz(-sin, cos, 0), mimic)
	}
}

func (r *randomPhysics) addNet() {
	const side = 9
	for i := range side * side {
		r.dynamic(fmt.Sprint("knot", i), "mesh: sphere, scale: 0.2, position: [%v, %v, 0.8]", -3+0.3*float64(i%side), 0.3*float64(i/side))
		if i%side > 0 {
			r.joint("a: knot%d, b: knot%d, joint: ball", i, i-1)
		}
		if i >= side {
			r.joint("a: knot%d, b: knot%d, joint: ball", i, i-side)
		}
	}
	r.addJoint("a: knot0, joint: ball")
	r.objects = append(r.objects, "knot40")
}

// command returns a random row of the inputs, but for its tick. A step may refuse it.
func (r *randomPhysics) command() string {
	object, dynamic, joint := r.pick(r.objects...), r.pick(r.dynamics...), r.pick(r.jointNames...)
	var name, payload string
	switch q := r.rotation(); r.IntN(10) {
	case 0:
		name, payload = "teleport", fmt.Sprintf("object: %s, position: %s", object, jsonOf(r.vector(1).Add(xyz(0, 0, 1.5))))
	case 1:
		name, payload = "teleport", fmt.Sprintf("object: %s, rotation: [%v, %v, %v, %v]", object, q.X, q.Y, q.Z, q.W)
	case 2:
		name, payload = r.pick("disable", "enable", "enable"), "object: "+r.pick(object, "stacked0", "link1", "terrain")
	case 3:
		name, payload = "physics.velocity", fmt.Sprintf("object: %s, velocity: %s", dynamic, jsonOf(r.vector(8)))
	case 4:
		name, payload = "physics.set", fmt.Sprintf("object: %s, %s: %v", dynamic, r.pick("mass", "damping"), r.Between(1, 20))
	case 5:
		name, payload = "physics.set", fmt.Sprintf("object: %s, %s: %v", r.pick(object, "floor"), r.pick("friction", "restitution"), r.Between(0, 1))
	case 6, 7:
		name, payload = "physics.set", fmt.Sprintf("joint: %s, %s: %s", joint, r.pick("stiffness", "damping", "friction", "max_force"), r.pick("0", "3", "40"))
	case 8:
		name, payload = "physics.joint", fmt.Sprintf("name: %s, %s", joint, r.pick("enabled: false", "enabled: true", "position: 0.1", "speed: 2"))
	default: // while physics is paused, the other commands pile up
		name, payload = r.pick("pause", "resume", "resume", "resume"), "system: physics"
	}
	return fmt.Sprintf("command: %s, payload: {%s}", name, payload)
}

func TestPhysicsPassesTheSelfTestOnRandomScenes(t *testing.T) {
	var running sync.WaitGroup // side by side, because each self-test waits for the clock's next second
	slots := make(chan struct{}, 4)
	for seed := range *physicsSeeds {
		slots <- struct{}{}
		running.Go(func() {
			t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
				s := newRandomPhysics(seed).build(t)
				proof, err := replay.SelfTest(t.Context(), replay.Plan{Project: s.Project}, replay.Options{Registry: s.Registry})
				if err != nil {
					t.Fatal(err)
				}
				if !proof.OK() || proof.Failure != nil || proof.Ticks != randomTicks {
					t.Errorf("after %d ticks, the trial %s gives %+v and the failure %v", proof.Ticks, proof.Trials[len(proof.Trials)-1].Name, proof.Divergence, proof.Failure)
				}
			})
			<-slots
		})
	}
	running.Wait()
}

// CI replays these traces on other processors.
func TestPhysicsRecordsRandomScenes(t *testing.T) {
	if *physicsTraces == "" {
		t.Skip("give -physics.traces FOLDER to record the random scenes")
	}
	for seed := range *physicsSeeds {
		s := newRandomPhysics(seed).build(t)
		run, err := replay.Plan{Project: s.Project}.Load(t.Context(), replay.Options{Registry: s.Registry})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := run.RecordFile(filepath.Join(*physicsTraces, fmt.Sprint(seed, replay.Extension))); err != nil {
			t.Fatal(err)
		}
	}
}

// The self-test restores into fresh worlds. A rollback restores into one whose caches are of another tick.
func TestPhysicsRollsBackOnRandomScenes(t *testing.T) {
	for seed := range *physicsSeeds {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			s := newRandomPhysics(seed).build(t)
			captures, used, d := s.Load(t, 1).Captures(randomTicks), s.Load(t, 1), newDraws(seed)
			for range 60 {
				tick := int64(d.IntN(randomTicks - 4))
				if err := used.Restore(captures[tick]); err != nil {
					t.Fatal(err)
				}
				used.To(tick + 4).ExpectState(captures[tick+4])
			}
		})
	}
}

// The fastest thing in these scenes is a limb that snaps back after a teleport, at some 100 m/s.
func TestPhysicsStaysCalmOnRandomScenes(t *testing.T) {
	for seed := range 2 * *physicsSeeds {
		w := newRandomPhysics(seed).load(t)
		for tick := range int64(randomTicks) {
			for row, velocity := range testscene.Field[geom.Vec3](w.To(tick), physics.System, "velocity") {
				if !(velocity.Len() < 400) {
					t.Fatalf("seed %d, tick %d: %s goes at %.0f m/s", seed, tick, w.Bundle().OID(scene.Row(row)), velocity.Len())
				}
			}
		}
	}
}
