package calibration_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lsd/lsd/internal/systems/calibration"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// moving has closed forms. The puck is at (2t, 0, 1) and turns about z at 1 rad/s, the joint rail is
// at 3t, and the world's clock is t.
const moving = `
rate: 10
members:
  - id: scene
    objects: [{oid: puck, position: [0, 0, 1]}, {oid: post}, {oid: cart, position: [0, 5, 0]}]
  - motion: [{oid: puck, velocity: [2, 0, 0], angular_velocity: [0, 0, 1]}]
  - bodies: [{oid: cart, body: dynamic, velocity: [3, 0, 0], gravity_scale: 0}]
    joints: [{name: rail, joint: slider, a: cart, axis: [1, 0, 0]}]
  - variables: [{name: clock, value: 0}]
    kernels: [{set: clock, to: time}]
`

const withLog = moving + "  - {id: log, measurements: log.csv}\n"

func build(t *testing.T, manifest, log string) testscene.Scene {
	t.Helper()
	return testscene.Build(t, systems.Builtin(), manifest, "log.csv", log)
}

func residual(t *testing.T, w *testscene.World) float64 {
	t.Helper()
	r := calibration.Residual(systems.Builtin(), w.World)
	if r == nil {
		t.Fatalf("no residual at tick %d", w.Tick())
	}
	return *r
}

func expectResidual(t *testing.T, w *testscene.World, want float64) {
	t.Helper()
	if got := residual(t, w); !(math.Abs(got-want) < 1e-5) {
		t.Errorf("the residual is %g, want %g", got, want)
	}
}

func TestResidual(t *testing.T) {
	turned := func(angle float64) string { return fmt.Sprintf("0,0,%g,%g", math.Sin(angle/2), math.Cos(angle/2)) }
	for name, c := range map[string]struct {
		log  string
		want float64
	}{
		"a distance":         {"time,oid,position\n1,puck,\"[2, 3, 5]\"", 5},
		"a root mean square": {"time,oid,x\n0,puck,1\n1,puck,9", 5},
		"between ticks":      {"time,oid,x,y,z\n0.025,puck,0.05,0,1\n0.07,puck,0.14,0,1\n0.1,puck,0.2,0,1\n1.99,puck,3.98,0,1", 0},
		"gaps":               {"time,oid,x,y,z\n0.15,puck,,NaN,4\n0.17,puck,,,\n0.18,puck,NA,3,", 3},
		"timestamps":         {"timestamp,oid,tx\n1700000001.5,puck,3\n1700000000,puck,0", 0},
		"past the end":       {"time,oid,x\n1,puck,3\n2.01,puck,100\n1e300,puck,0", 1},
		"an angle":           {"time,oid,qx,qy,qz,qw\n0.55,puck," + turned(0.55+0.3), 0.3},
		"the other sign":     {"time,oid,orientation\n0.55,puck,\"[" + turned(0.55-0.3+2*math.Pi) + "]\"", 0.3},
		"half a turn":        {"time,oid,rotation_deg\n0,puck,\"[180, 0, 0]\"", math.Pi},
		"a lost marker":      {"time,oid,qx,qy,qz,qw\n0,puck,nan,nan,nan,nan\n1,puck," + turned(1), 0},
		"a joint":            {"time,joint,position,speed\n0.55,rail,1.65,\n1,rail,,5", math.Sqrt(2)},
		"joints and objects": {"time,oid,joint,position\n1,NA,rail,3\n1,puck,NA,\"[2, 0, 1]\"", 0},
		"two systems' field": {"time,oid,velocity_x\n1,puck,2\n1,cart,3", 0},
		"a field's owner":    {"time,oid,motion.velocity.x\n1,puck,6", 4},
		"the world's field":  {"time,clock\n0.55,0.55\n1,1", 0},
		"a flag":             {"time,oid,enabled\n0.55,post,false", 1},
		"an absurd value":    {"time,oid,x\n1,puck,-1e308", 1e100},
	} {
		t.Run(name, func(t *testing.T) { expectResidual(t, build(t, withLog, c.log).Load(t, 1).To(20), c.want) })
	}
}

func TestWeightsWindowsAndTheDefaultObject(t *testing.T) {
	manifest := moving + `
  - {id: a, measurements: log.csv, params: {object: puck, weight: 0.5}, window: {start: 1s, end: 1.5s}}
  - {id: b, measurements: [{time: 0.33, oid: post, x: 1}]}`
	log := "time,x\n0.95,100\n1,16\n1.45,100\n1.5,100\n"
	expectResidual(t, build(t, manifest, log).Load(t, 1).To(20), 5) // the errors are 7 and 1
}

// noisyRows returns rows about the puck and the rail, at times that mostly fall between ticks.
func noisyRows(random *rand.Rand) (rows []string) {
	for i := range 60 {
		time := 0.03 * float64(i)
		rows = append(rows, fmt.Sprintf("%g,puck,,%g,", time, random.Float64()), fmt.Sprintf("%g,cart,,%g,", time, random.Float64()),
			fmt.Sprintf("%g,,rail,,%g", time, random.Float64()))
	}
	return rows
}

const noisyHeader = "time,oid,joint,x,position\n"

func noisyLog() string {
	return noisyHeader + strings.Join(noisyRows(rand.New(rand.NewPCG(1, 1))), "\n")
}

func TestTheOrderOfRowsChangesNoBit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	rows := noisyRows(random)
	want := residual(t, build(t, withLog, noisyLog()).Load(t, 1).To(20))
	for range 5 {
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		if got := residual(t, build(t, withLog, noisyHeader+strings.Join(rows, "\n")).Load(t, 1).To(20)); got != want {
			t.Errorf("%v, want %v", got, want)
		}
	}
}

func TestMeasurementsAreInNoHash(t *testing.T) {
	for _, edition := range []string{"edition: 1", "edition: 2"} {
		with, without := build(t, edition+withLog, noisyLog()).Load(t, 1), build(t, edition+moving, "").Load(t, 1)
		for tick := range int64(20) {
			if with.To(tick).Hashes() != without.To(tick).Hashes() {
				t.Fatalf("%s: the hashes differ at tick %d", edition, tick)
			}
		}
	}
}

func TestTheResidualIsStateLikeAnyOther(t *testing.T) {
	s := build(t, withLog, noisyLog())
	s.ExpectRestorable(t, s.Load(t, 1), 10, 5)
	want := residual(t, s.Load(t, 1).To(20))

	reset := s.Load(t, 1)
	reset.Send(6, "reset", "{}")
	expectResidual(t, reset.To(27), want)

	paused := s.Load(t, 1)
	paused.Send(3, "pause", "{}")
	paused.Send(8, "resume", "{}")
	expectResidual(t, paused.To(25), want)
}

func TestAPausedSystemMissesMeasurements(t *testing.T) {
	w := build(t, withLog, "time,oid,x\n0.25,puck,100\n0.55,puck,100\n0.65,puck,2.3").Load(t, 1)
	w.Send(2, "pause", `{"system": "calibration"}`)
	w.Send(5, "resume", `{"system": "calibration"}`)
	expectResidual(t, w.To(10), 1)
}

func TestABuiltSceneKeepsItsMeasurements(t *testing.T) {
	s := build(t, withLog, noisyLog())
	files, err := s.Files()
	if err != nil {
		t.Fatal(err)
	}
	folder := fstest.MapFS{}
	for _, f := range files {
		folder[f.Name] = &fstest.MapFile{Data: f.Data}
	}
	built, err := scene.Build(scene.ManifestName, scene.Options{Roles: s.Registry.Roles(), FS: folder})
	if err != nil || built.Warnings != nil {
		t.Fatal(err, built)
	}
	expectResidual(t, testscene.Scene{Project: built, Registry: s.Registry}.Load(t, 1).To(20), residual(t, s.Load(t, 1).To(20)))
}

func TestBadRows(t *testing.T) {
	for log, want := range map[string][]string{
		"time,oid,x\n0,puck,1\n1,puck,[2]":                             {"log.csv:3", "found a list"},
		"time,joint,speed\n0,rail,1\n1,rail,[2]":                       {"log.csv:3", "found a list"},
		"time,joint,position\n0,rail,1\n1,rail,[2]":                    {"log.csv:3", "found a list"},
		"time,oid,x\n0,puck,1\n1,puck,(2)":                             {"log.csv:3", `"(2)"`},
		"time,rail\n0,1":                                               {"put rail in a column named joint"},
		"time,Rail.position\n0,1":                                      {"put rail in a column named joint"},
		"time,puck_position_x\n0,1":                                    {"put puck in a column named oid"},
		"time,joint,angle\n0,rail,1":                                   {`did you mean "position"`},
		"oid,x\npuck,1":                                                {"time is missing"},
		"time,oid,x\n0,puck,1\n-1,puck,1":                              {"log.csv:3", "at least 0"},
		"time,oid,x\n0,puck,1\n1,puck,2\n2,puck,far":                   {"log.csv:4", `"far"`},
		"time,oid,x\n0,puck,inf":                                       {"log.csv:2", "finite", "gap"},
		"time,oid,x\n0,puk,1":                                          {"log.csv:2", `did you mean "puck"`},
		"time,joint,position\n1,rail,1\n0,rial,1":                      {"log.csv:3", `did you mean "rail"`},
		"time,oid,joint,position\n0,puck,rail,1":                       {"log.csv:2", "found both"},
		"time,oid,x\n0,puck,1\n1,,1":                                   {"log.csv:3", "whose position"},
		"time,oid,velocity_x\n0,puck,1\n1,post,1":                      {"log.csv:3", `"post" has no velocity`, "position"},
		"time,joint,x\n0,rail,1":                                       {"log.csv:2", `the joint "rail" has no x`, "speed"},
		"time,oid,position\n0,puck,1":                                  {"log.csv:2", "found one number", "position_x"},
		"time,oid,position\n0,puck,\"[1, 2]\"":                         {"log.csv:2", "expected 3 numbers, found 2"},
		"time,oid,position\n0,puck,\"[1, 2, 3, 4]\"":                   {"log.csv:2", "expected 3 numbers, found more"},
		"time,oid,x,position_x\n0,puck,1,1":                            {"log.csv:2", "the same number"},
		"time,oid,v,v_0\n0,puck,\"[1, 2]\",1":                          {"v_0 is both"},
		"time,oid,qx,qy,qz\n0,puck,0,0,0":                              {"log.csv:2", "expected 4 numbers, found 3"},
		"time,oid,rotation\n0,puck,\"[0, 0, 90, 1]\"":                  {"log.csv:2", "length 1"},
		"time,oid,velocty_x\n0,puck,1":                                 {"log.csv:2", `did you mean "velocity_x"`},
		"time,oid,note\n0,puck,fine":                                   {"log.csv:2", "expected a measured column"},
		"time,oid,x\n0,puck,\"[" + strings.Repeat("1,", 5000) + "1]\"": {"limit"},
	} {
		testscene.ExpectAdvice(t, testscene.Refusal(t, systems.Builtin(), withLog, "log.csv", log), want...)
	}
}

func TestWarnsOfWhatIsLeftOut(t *testing.T) {
	s := build(t, withLog, "time,oid,x,battery,note\n3,puck,6,,a\n1,puck,2,12,b\n2.05,puck,4,,c\n2,puck,4,,d")
	warnings := slices.Concat(s.Warnings, calibration.Warnings(s.Registry, s.Load(t, 1).World, 20))
	if len(warnings) != 3 {
		t.Fatal(warnings)
	}
	testscene.ExpectMention(t, warnings[0], `nothing reads the column "note"`)
	testscene.ExpectAdvice(t, warnings[1], "log.csv:3", `nothing reads the column "battery"`)
	testscene.ExpectAdvice(t, warnings[2], "log.csv:4", "2 of the 4 rows", "duration to 3s")
}

func TestAUsersOwnNamesWin(t *testing.T) {
	type reading struct{ Time, X float64 }
	type sums struct{ Squares, Values, Numbers, Play float64 }
	for _, name := range []string{calibration.Name, "lab"} {
		loaded := false
		registry := systems.Builtin().With(runtime.System{
			Name: name, Version: 1, Ports: []scene.Port{scene.Table[reading]("measurements")},
			Load: func(l *runtime.Loader) error {
				loaded = true
				runtime.PerWorld(l, "totals", sums{1, 1, 1, 1})
				return nil
			},
		})
		w := testscene.Build(t, registry, withLog, "log.csv", "time,x\n100,1").Load(t, 1).To(2)
		if !loaded || calibration.Residual(registry, w.World) != nil || calibration.Warnings(registry, w.World, 2) != nil {
			t.Errorf("the built-in system played in place of %s", name)
		}
	}
}

// A motor holds 2 kg up and a floor bears 3 kg, where gravity is 10 m/s².
const holding = `edition: 2
rate: 100
members:
  - {id: scene, objects: [{oid: load, position: [0, 9, 0]}, {oid: crate, position: [0, 0, 1]}, {oid: floor, scale: [5, 5, 1]}, {oid: bob, position: [0, -9, 0]}]}
  - params: {gravity: 10}
    bodies: [{oid: load, body: dynamic, mass: 2}, {oid: crate, body: dynamic, mass: 3}, {oid: floor, body: static}, {oid: bob, body: dynamic}]
    joints: [{name: lift, joint: slider, a: load, axis: [0, 0, 1], motor: speed, max_force: 100}, {name: spare, joint: ball, a: bob}]
  - {id: log, measurements: log.csv}
`

func TestAForceBeforeTheFirstTickIsComparedWithThatTicks(t *testing.T) {
	for log, weight := range map[string]float64{
		"time,joint,motor_force\n0,lift,20\n0.004,lift,20": 20,
		"time,joint,position,force\n0,lift,0,20":           20,
		"time,oid,contact_force_z\n0,crate,30":             30,
	} {
		// A contact takes some substeps to bear its load, so this bound is loose. Tick 0 is off by all of the weight.
		if got := residual(t, build(t, holding, log).Load(t, 1).To(3)); got > weight/4 {
			t.Errorf("%q: the residual is %g", log, got)
		}
	}
}

func TestAMistakeInEveryRowIsReportedOnce(t *testing.T) {
	for log, want := range map[string]string{
		"time,joint,position,velocity\n0,lift,0,0\n0,spare,0,0\n1,lift,0,0":    `did you mean "speed"`,
		"time,joint,position\n0,lfit,0\n1,lfit,0":                              `did you mean "lift"`,
		"timestamp,joint,position\n1700000000000,lift,0\n1700000000010,lift,0": "looks like milliseconds",
		"time,joint,effort\n0,lift,0\n1,lift,0":                                `did you mean "motor_force"`,
	} {
		var faults fault.List
		faults.Add(testscene.Refusal(t, systems.Builtin(), holding, "log.csv", log))
		if len(faults.Faults) != 1 {
			t.Errorf("%q: %v", log, faults.Err())
		}
		testscene.ExpectAdvice(t, faults.Err(), "log.csv:2", want)
	}
}
