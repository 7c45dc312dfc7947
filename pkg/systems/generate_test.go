package systems_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/systems"
)

// TestMain seeds the property tests; -rapid.seed=0 generates new scenes.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// Every generated scene has this rate, and is played for this many ticks.
const (
	rate  = 10
	ticks = 40
)

type cells = map[string]any

// member is one member of a generated scene.
type member struct {
	port           string
	rows           []cells
	window, params cells
}

// generatedScene is a random scene for property tests. Its objects are o0, o1 and so on.
type generatedScene struct {
	up      string
	objects int
	members []*member
}

func vector(t *rapid.T) []float64 {
	part := rapid.Map(rapid.IntRange(-30, 30), func(n int) float64 { return float64(n) / 7 })
	return rapid.SliceOfN(part, 3, 3).Draw(t, "vector")
}

func rotation(t *rapid.T) []float64 {
	v := vector(t)
	q := geom.EulerDegrees(geom.Vec3{X: v[0], Y: v[1], Z: v[2]}.Scale(80))
	return []float64{q.X, q.Y, q.Z, q.W}
}

func pick[V any](t *rapid.T, from ...V) V { return rapid.SampledFrom(from).Draw(t, "pick") }

// addMemberPair adds two members with the same port and random windows, and returns them.
func (s *generatedScene) addMemberPair(t *rapid.T, port string) []*member {
	for range 2 {
		m := &member{port: port, window: cells{}}
		start := pick(t, 0, 0, 0, 1, 4, 9, 10)
		m.window["start"] = start
		if rapid.Bool().Draw(t, "ends") {
			m.window["end"] = start + rapid.IntRange(1, ticks).Draw(t, "length")
		}
		s.members = append(s.members, m)
	}
	return s.members[len(s.members)-2:]
}

func add(t *rapid.T, members []*member, rows ...cells) {
	m := pick(t, members...)
	m.rows = append(m.rows, rows...)
}

// keys generates a track. Its key times fall on ticks and between them, and some are equal.
func keys(t *rapid.T, oid, property string, value func(*rapid.T) any) (rows []cells) {
	for _, time := range rapid.SliceOfN(rapid.IntRange(-2, 60), 1, 5).Draw(t, "times") {
		rows = append(rows, cells{"oid": oid, "time": float64(time) / (4 * rate), property: value(t), "interpolation": pick(t, "linear", "step", "cubic")})
	}
	return rows
}

// generateScene generates a scene in which no two systems claim the same property. If pure is set, the
// scene has only timelines and parents.
func generateScene(t *rapid.T, pure bool) *generatedScene {
	s := &generatedScene{up: pick(t, "z", "y"), objects: rapid.IntRange(2, 6).Draw(t, "objects")}
	objects, timelines, parents := s.addMemberPair(t, "objects"), s.addMemberPair(t, "timeline"), s.addMemberPair(t, "parents")
	for _, m := range timelines {
		m.params = cells{"loop": rapid.Bool().Draw(t, "loop")}
	}
	var motions, actors []*member
	movers, rotators := []string{"timeline", ""}, []string{"timeline", ""}
	if !pure {
		motions, actors = s.addMemberPair(t, "motion"), s.addMemberPair(t, "actors")
		movers, rotators = append(movers, "motion", "actors"), append(rotators, "motion")
	}
	var older []string
	for _, n := range rapid.Permutation([]int{0, 1, 2, 3, 4, 5}[:s.objects]).Draw(t, "order") {
		oid := fmt.Sprint("o", n)
		add(t, objects, cells{"oid": oid, "position": vector(t), "rotation": rotation(t), "enabled": pick(t, true, true, false)})
		if older != nil && rapid.Bool().Draw(t, "child") {
			add(t, parents, cells{"oid": oid, "parent": pick(t, older...)})
		}
		older = append(older, oid)

		motion := cells{"oid": oid}
		switch pick(t, movers...) {
		case "timeline":
			add(t, timelines, keys(t, oid, "position", func(t *rapid.T) any { return vector(t) })...)
		case "motion":
			motion["velocity"], motion["acceleration"] = vector(t), vector(t)
		case "actors":
			add(t, actors, cells{"oid": oid, "seat": pick(t, 0, 1)})
		}
		switch pick(t, rotators...) {
		case "timeline":
			add(t, timelines, keys(t, oid, "rotation", func(t *rapid.T) any { return rotation(t) })...)
		case "motion":
			motion["angular_velocity"] = vector(t)
		}
		if len(motion) > 1 {
			add(t, motions, motion)
		}
		if rapid.Bool().Draw(t, "switched") {
			add(t, timelines, keys(t, oid, "enabled", func(t *rapid.T) any { return pick(t, true, false) })...)
		}
		if rapid.Bool().Draw(t, "painted") {
			add(t, timelines, keys(t, oid, "color", func(t *rapid.T) any { return pick(t, "#ff0000", "#0080ff40", "#123456") })...)
			add(t, timelines, keys(t, oid, "scale", func(t *rapid.T) any { return pick(t, 1, 2.5, 4) })...)
		}
	}
	s.members = slices.DeleteFunc(s.members, func(m *member) bool { return m.rows == nil })
	return s
}

// rewritten returns a copy of the scene in which each member's rows have been passed through a function.
func (s generatedScene) rewritten(rows func([]cells) []cells) *generatedScene {
	s.members = slices.Clone(s.members)
	for i, m := range s.members {
		s.members[i] = &member{port: m.port, rows: rows(m.rows), window: m.window, params: m.params}
	}
	return &s
}

// repeated returns the scene with its objects duplicated, up to the given total.
func (s *generatedScene) repeated(objects int) *generatedScene {
	return s.rewritten(func(rows []cells) []cells {
		all := slices.Clone(rows)
		for n := range objects/s.objects - 1 {
			for _, row := range rows {
				row = maps.Clone(row)
				for _, column := range []string{"oid", "parent"} {
					if oid, ok := row[column]; ok {
						row[column] = fmt.Sprint("copy", n, oid)
					}
				}
				all = append(all, row)
			}
		}
		return all
	})
}

// shuffled returns the scene with its rows in random order. Keys of one object at the same time keep
// their order, because it defines a jump.
func (s *generatedScene) shuffled(seed uint64) *generatedScene {
	random := rand.New(rand.NewPCG(seed, 0))
	return s.rewritten(func(rows []cells) (shuffled []cells) {
		key := func(row cells) [2]any { return [2]any{row["oid"], row["time"]} }
		waiting := map[[2]any][]cells{}
		for _, row := range rows {
			waiting[key(row)] = append(waiting[key(row)], row)
		}
		for _, i := range random.Perm(len(rows)) {
			k := key(rows[i])
			shuffled = append(shuffled, waiting[k][0])
			waiting[k] = waiting[k][1:]
		}
		return shuffled
	})
}

func (s *generatedScene) build(t testscene.T) testscene.Scene {
	encode := func(value any) string {
		text, err := json.Marshal(value)
		if err != nil {
			t.Fatalf("%v", err)
		}
		return string(text)
	}
	var members []cells
	var files []string
	for i, m := range s.members {
		name := fmt.Sprint("m", i)
		members = append(members, cells{"id": name, m.port: name + ".json", "window": m.window, "params": m.params})
		files = append(files, name+".json", encode(m.rows))
	}
	return testscene.Build(t, systems.Builtin(), encode(cells{"rate": rate, "up_axis": s.up, "members": members}), files...)
}

// generateInputs gives w random samples and commands. They include pauses, and resets both by command
// and by button.
func (s *generatedScene) generateInputs(t *rapid.T, w *testscene.World) {
	for range rapid.IntRange(0, 25).Draw(t, "inputs") {
		tick := rapid.Int64Range(0, ticks-1).Draw(t, "tick")
		object := fmt.Sprint(`"object": "o`, rapid.IntRange(0, s.objects-1).Draw(t, "object"), `"`)
		switch kind := pick(t, "sample", "sample", "sample", "teleport", "enable", "disable", "resume", "pause", "reset"); kind {
		case "sample":
			if actions := w.Schema().Actions; len(actions) > 0 {
				action := pick(t, actions...)
				w.Set(tick, action.Seat, action.Name, pick(t, 1, 0, -0.3))
			}
		case "teleport":
			w.Send(tick, kind, `{`+object+`, "position": [1, 2, 3]}`)
		case "enable", "disable":
			w.Send(tick, kind, `{`+object+`}`)
		case "pause", "resume":
			system := ""
			if rapid.Bool().Draw(t, "one system") && len(w.Schema().Systems) > 0 {
				system = pick(t, w.Schema().Systems...).Name
			}
			w.Send(tick, kind, `{"system": "`+system+`"}`)
		default:
			w.Send(tick, kind, "")
		}
	}
}
