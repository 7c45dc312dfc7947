package serve_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lsd/lsd/internal/outputs/serve"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

// The ball goes 1 m a tick, and may not pass x = 10.
const manifest = `rate: 4
members: [{objects: [{oid: ball}, {oid: rock, position: [0, 5, 0]}]}, {actors: [{oid: ball}]}]`

func registry() runtime.Registry {
	return systems.Builtin().With(runtime.System{Name: "referee", Version: 1, Load: func(l *runtime.Loader) error {
		steps, passed := runtime.PerWorld(l, "steps", int64(0)), runtime.NewEvent[float64](l, "passed")
		l.On(runtime.After, func(t *runtime.Tick) error {
			*steps.Write(t)++
			if x := t.Positions()[0].X; x > 10 {
				t.FailCheck("inside", 0)
			} else if x == 2 {
				passed.Emit(t, 0, scene.NoRow, x)
			}
			return nil
		})
		return nil
	}})
}

type reply struct {
	OK      bool
	Tick    int64
	TimeUS  int64  `json:"time_us"`
	State   string `json:"state_hash"`
	Capture int
	Objects []string
	Camera  json.RawMessage
	Fields  map[string]map[string][]float64
	World   map[string]int
	Events  []map[string]any
	Images  map[string]struct {
		DType string
		Shape []int
		Data  []byte
	}
	Check *struct{ Name, OID string }
	Error *struct{ Code, Message, Hint string }
}

func (r reply) x() float64 { return r.Fields["ball"]["position"][0] }

// session serves some lines and returns the replies, with arrays flattened.
func session(t testing.TB, config serve.Config, lines ...string) (replies []reply, traces []string) {
	t.Helper()
	config.Registry, config.Envs = registry(), max(config.Envs, 1)
	config.Bundle = testscene.Build(t, config.Registry, manifest).Bundle
	s, err := serve.Open(t.Context(), config)
	var out bytes.Buffer
	if err == nil {
		err = s.Serve(strings.NewReader(strings.Join(lines, "\n")), &out)
	}
	if err != nil || s.Close(true) != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(out.String()) {
		var some []reply
		if line[0] != '[' {
			line = "[" + line + "]"
		}
		if !json.Valid([]byte(line)) {
			t.Fatalf("the reply is not JSON: %s", line)
		}
		_ = json.Unmarshal([]byte(line), &some) // a field of another shape stays zero
		replies = append(replies, some...)
	}
	return replies, s.Traces()
}

func step(env, ticks int, x float64) string {
	return fmt.Sprintf(`{"op":"step","env":%d,"ticks":%d,"seats":{"0":{"move_x":%v}},"observe":{"objects":"ball","fields":["position"]}}`, env, ticks, x)
}

// expectReplay fails unless a trace replays, straight and split, to the hash of a reply.
func expectReplay(t *testing.T, path string, last reply) {
	t.Helper()
	r, err := trace.OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	for _, check := range []replay.Check{{}, {Split: true}} {
		got, err := replay.Verify(t.Context(), r, check, replay.Options{Registry: registry()})
		if err != nil || got.OK() != last.OK || got.Reproduced == last.OK || got.Tick != last.Tick || got.State.String() != last.State {
			t.Errorf("%s: got %+v, %v; want %+v", path, got, err, last)
		}
	}
}

func TestASessionStepsObservesAndReplays(t *testing.T) {
	config := serve.Config{Trace: filepath.Join(t.TempDir(), "a.lsdt"), Header: trace.Header{CheckpointEvery: 2}}
	r, traces := session(t, config,
		`{"op":"observe"}`,
		`{"op":"step","ticks":3,"seats":{"0":{"move_x":true}},"observe":{"objects":"b*","world":"steps","events":true}}`,
		`{"op":"capture"}`,
		`{"op":"command","name":"teleport","payload":{"object":"ball","position":[-4,0,0]}}`,
		`{"op":"step","observe":{"fields":"position"}}`, // the action holds
		`{"op":"restore","capture":1}`, step(0, 2, -1),
		`{"op":"restore","capture":1}`, step(0, 2, -1),
		`{"op":"reset"}`,
	)
	wantEvents := []map[string]any{{"tick": 2.0, "system": "referee", "event": "passed", "a": "ball", "data": 2.0}}
	if diff := cmp.Diff(wantEvents, r[1].Events); diff != "" || r[1].x() != 3 || r[1].World["steps"] != 3 || len(r[1].Fields) != 1 || len(r[0].Fields) != 2 {
		t.Errorf("got %+v; %s", r[1], diff)
	}
	if r[2].Capture != 1 || r[3].State != r[2].State || r[4].x() != -3 {
		t.Errorf("got %+v", r[2:5])
	}
	if r[5].State != r[2].State || r[5].Tick != 5 || r[5].TimeUS != 750_000 || r[6].x() != 1 || r[8].State != r[6].State || r[9].State != r[0].State {
		t.Errorf("got %+v", r[5:])
	}
	expectReplay(t, traces[0], r[9])
}

func TestAnEmptyListIsNotTakenForOneLeftOut(t *testing.T) {
	r, _ := session(t, serve.Config{}, `{"op":"observe","objects":[]}`, `{"op":"observe"}`, `{"op":"observe","objects":[]}`)
	if len(r[0].Fields) != 0 || len(r[1].Fields) != 2 || len(r[2].Fields) != 0 {
		t.Errorf("got %+v", r)
	}
}

func TestWorldsStepInParallelAndShareCaptures(t *testing.T) {
	config := serve.Config{Envs: 3, Workers: 3, Trace: filepath.Join(t.TempDir(), "a.lsdt")}
	r, traces := session(t, config,
		"["+step(0, 6, 1)+","+step(1, 2, -1)+","+step(0, 1, 1)+`,{"op":"capture"},{"op":"restore","env":2,"capture":1},`+step(2, 1, 1)+"]",
		`{"op":"release","capture":1}`, `{"op":"restore","capture":1}`, "[]",
	)
	if r[0].x() != 6 || r[1].x() != -2 || r[2].x() != 7 || r[5].x() != 8 || r[5].Tick != 2 || !r[6].OK || r[7].OK {
		t.Errorf("got %+v", r)
	}
	for env, last := range []reply{r[2], r[1], r[5]} {
		if filepath.Base(traces[env]) != fmt.Sprintf("a-%d.lsdt", env) {
			t.Errorf("world %d records to %s", env, traces[env])
		}
		expectReplay(t, traces[env], last)
	}
}

func TestAFailedRunKeepsItsTraceAndAResetStartsAnother(t *testing.T) {
	r, traces := session(t, serve.Config{Trace: filepath.Join(t.TempDir(), "a.lsdt")}, step(0, 50, 1), step(0, 1, 0), `{"op":"reset"}`, step(0, 2, 1))
	if r[0].OK || r[0].Tick != 11 || r[0].Check.Name != "inside" || r[0].Check.OID != "ball" || r[1].Error.Code != "run_error" || r[3].x() != 2 {
		t.Fatalf("got %+v", r)
	}
	expectReplay(t, traces[0], r[0])
	expectReplay(t, traces[1], r[3])
}

func badRequests() map[string]string {
	return map[string]string{
		`nonsense`:                       "not a request",
		`[{"op":"step"}`:                 "not a request",
		`{"op":"step"} {"op":"step"}`:    "more on the line",
		`7`:                              "cannot be a JSON number",
		`null`:                           "no op",
		`{"op":"stpe"}`:                  `did you mean "step"`,
		`{"op":"step","tick":2}`:         `unknown field "tick"`,
		`{"op":"step","ticks":0}`:        "ticks: expected",
		`{"op":"step","ticks":1.5}`:      "ticks cannot be",
		`{"op":"step","env":1}`:          "env: expected",
		`{"op":"reset","ticks":1}`:       "takes no ticks",
		`{"op":"restore"}`:               "needs a capture",
		`{"op":"release","capture":9}`:   "no capture 9",
		`{"op":"command","name":"jump"}`: "no command",
		`{"op":"command","name":"teleport","payload":{"object":"bal"}}`:                  `did you mean "ball"`,
		`{"op":"command","name":"teleport","payload":{"object":"ball"}}`:                 "neither a position",
		`{"op":"command","name":"restore","payload":{"state":"AAAA"}}`:                   "not a capture",
		`{"op":"step","seats":{"0":{"move_x":1,"move_z":1}}}`:                            "nothing reads",
		`{"op":"step","seats":{"0":{"move_x":"1"}}}`:                                     "expected a finite number",
		`{"op":"step","seats":{"0":{"move_x":1e999}}}`:                                   "expected a finite number",
		`{"op":"step","seats":{"first":{"move_x":1}}}`:                                   "a seat's number",
		`{"op":"step","seats":{"0":{"move_x":1}},"observe":{"objects":"bal"}}`:           "no object matches",
		`{"op":"step","seats":{"0":{"move_x":1}},"observe":{"fields":"speed"}}`:          "no field",
		`{"op":"step","size":"4x4"}`:                                                     "takes no key of render",
		`{"op":"render","aov":"dept"}`:                                                   `did you mean "depth"`,
		`{"op":"render","aov":[]}`:                                                       "the list is empty",
		`{"op":"render","format":"jpg"}`:                                                 "no format",
		`{"op":"render","size":[4,0]}`:                                                   "size: expected",
		`{"op":"render","size":7}`:                                                       "size: expected",
		`{"op":"render","size":"9000x4"}`:                                                "past the limit",
		`{"op":"render","size":"8192x8192","aov":["color","depth"]}`:                     "more than 67108864 pixels",
		`{"op":"render","camera":"main"}`:                                                "no camera",
		`{"op":"render","camera":{"position":[0,0,0]}}`:                                  "another point",
		`{"op":"render","camera":{"position":[0,0,1],"fov":2}}`:                          `unknown field "fov"`,
		`{"op":"render","camera":{"position":[0,1]}}`:                                    "position of three",
		`{"op":"render","camera":{"position":[0,0,1],"rotation":[0,0,1]}}`:               "rotation of four",
		`{"op":"render","camera":{"position":[0,0,0],"rotation":[0,0,0,0],"fov_deg":0}}`: "are zero",
		`{"op":"render","width":84}`:                                                     `"size"`,
		`{"op":"render","aov":"rgb"}`:                                                    `did you mean "color"`,
		`{"op":"render","camera":{"position":[0,0,1],"fov_deg":180}}`:                    "field of view",
	}
}

func TestABadRequestChangesNothing(t *testing.T) {
	want, _ := session(t, serve.Config{}, `{"op":"step"}`)
	requests := badRequests()
	requests[strings.Repeat(" ", serve.MaxRequestBytes)+`{"op":"step"}`] = "longer than"
	for request, words := range requests {
		r, _ := session(t, serve.Config{}, request, "", `{"op":"step"}`)
		if len(r) != 2 || r[0].OK || !strings.Contains(r[0].Error.Message+r[0].Error.Hint, words) || r[1].Tick != 1 || r[1].State != want[0].State {
			t.Errorf("%.80s: got %+v, %+v", request, r, r[0].Error)
		}
	}
}

func FuzzRequests(f *testing.F) {
	for request := range badRequests() {
		f.Add(request)
	}
	f.Add("[" + step(0, 2, 1) + `,{"op":"capture"},{"op":"restore","capture":1},{"op":"describe"}]`)
	f.Add(`[{"op":"render","size":[9,7],"aov":["color","depth"],"format":"png"},` + step(0, 2, 1) + `,{"op":"render","size":"8x8","camera":"auto"}]`)
	f.Add(`{"op":"render","size":"70x9","aov":["color","segmentation"],"format":"npy","camera":{"position":[0.5,0.5,0.5],"look_at":[0,5,0],"fov_deg":170}}`)
	f.Add(`[{"op":"command","name":"teleport","payload":{"object":"ball","position":[-1e30,0,1e-9]}},{"op":"step"},{"op":"render","size":[5,5],"camera":{"position":[1e9,2e-9,3e20]}}]`)
	long := regexp.MustCompile(`(?i)ticks.{0,9}\d(\d{4}|e)|\d{3}(x|\s*,\s*)\d{3}`)
	f.Fuzz(func(t *testing.T, request string) {
		if long.MatchString(request) {
			t.Skip("that may be a long run, or a large picture")
		}
		session(t, serve.Config{}, request) // which checks that each reply is JSON
	})
}

// A robot's joint may have capitals in its name, and its action has none.
func TestAnActionMayBeNamedInCapitals(t *testing.T) {
	lower, _ := session(t, serve.Config{}, step(0, 10, 1))
	upper, _ := session(t, serve.Config{}, strings.Replace(step(0, 10, 1), "move_x", "Move_X", 1))
	if lower[0].x() == 0 || upper[0].x() != lower[0].x() {
		t.Errorf("the ball is at %v, want %v", upper[0].x(), lower[0].x())
	}
}
