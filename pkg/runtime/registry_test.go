package runtime_test

import (
	"io/fs"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func bare(name string, version int) runtime.System {
	return runtime.System{Name: name, Version: version}
}

func versionOf(name string, version int) runtime.System {
	s := systemWithPort(name, func(*runtime.Loader, *runtime.Set[item]) {})
	s.Version = version
	return s
}

func namesOf(r runtime.Registry) []string {
	var names []string
	for _, s := range r.Systems() {
		names = append(names, s.Name)
	}
	return names
}

func TestRegisterAgainAndUnregister(t *testing.T) {
	first := runtime.Registry{}.With(bare("a", 1), bare("b", 1), bare("b", 2))
	again := first.With(runtime.System{Name: "a", Version: 1, Description: "new"})
	without := again.Without("b")
	ok(t, without.Err())

	equal(t, "a system that is registered again keeps its place", namesOf(again), []string{"a", "b", "b"})
	equal(t, "every version goes", namesOf(without), []string{"a"})
	old, _ := first.Find("a", 1)
	replaced, _ := again.Find("a", 1)
	equal(t, "descriptions", []string{old.Description, replaced.Description}, []string{"", "new"})
}

func TestRanksOrderSystemsAndTiesKeepTheirOrder(t *testing.T) {
	r := runtime.Registry{}.With(
		ranked(runtime.RankCalibration, bare("calibration", 1)), bare("zebra", 1), ranked(runtime.RankAudio, bare("audio", 1)),
		ranked(500, bare("ant", 1)), ranked(499, bare("early", 1)), ranked(runtime.RankFirst, bare("first", 1)))
	equal(t, "order", namesOf(r), []string{"first", "early", "zebra", "ant", "audio", "calibration"})
	equal(t, "ranks", []int{runtime.DefaultRank, runtime.RankAudio, runtime.RankCalibration}, []int{500, 800, 900})
}

func TestRegistryKeepsItsFirstMistake(t *testing.T) {
	r := runtime.Registry{}.With(bare("timeline", 1), versionOf("fans", 1)).Reserve("timeline", "ui")
	rival := versionOf("fans", 1)
	rival.Name = "rival"
	for words, wrong := range map[string]runtime.Registry{
		`cannot be named ""`:        r.With(bare("", 1)),
		`cannot be named "Big"`:     r.With(bare("Big", 1), bare("", 1)),
		`cannot be named "9lives"`:  r.With(bare("9lives", 1)),
		`cannot be named "a.b"`:     r.With(bare("a.b", 1)),
		"scene is reserved":         r.With(bare("scene", 1)),
		"runtime is reserved":       r.With(bare("runtime", 1)),
		"timeline is reserved":      r.With(bare("timeline", 2)),
		"ui is reserved":            r.With(bare("ui", 1)),
		"has version 0":             r.With(bare("a", 0)),
		"cannot be unregistered":    r.Without("timeline"),
		`no system is named "fan"`:  r.Without("fan"),
		"is already a port of fans": r.With(rival),
	} {
		wantFault(t, wrong.Err(), fault.Usage, words)
		_, err := runtime.Load(t.Context(), testScene{}.build(t, r), wrong, runtime.Options{})
		wantFault(t, err, fault.Usage, words)
	}
	ok(t, r.With(bare("a_1", 1)).Err())
}

func TestMembersPickVersions(t *testing.T) {
	systems := []runtime.System{versionOf("fans", 3), versionOf("fans", 2), versionOf("unused", 1), bare("probe", 2), bare("probe", 1)}
	member := func(id, version string) string { return "{id: " + id + ", fans: [{oid: o" + id + "}]" + version + "}" }
	for want, members := range map[int][]string{2: {member("0", "")}, 3: {member("0", ", version: 3"), member("1", "")}} {
		w := testScene{members: members}.load(t, systems...)
		equal(t, "systems", w.Schema().Systems, []state.System{{Name: "fans", Version: want}, {Name: "probe", Version: 2}})
	}
	_, err := testScene{members: []string{member("0", ", version: 4")}}.try(t, systems...)
	wantFault(t, err, fault.Scene, "member 0", "no version 4 of fans")
	_, err = testScene{members: []string{member("0", ", version: 2"), member("1", ", version: 3")}}.try(t, systems...)
	wantFault(t, err, fault.Scene, "versions 2 and 3")
	_, err = testScene{members: []string{"{id: more, version: 99, objects: [{oid: x}]}"}}.try(t)
	wantFault(t, err, fault.Scene, "no version 99 of scene")

	r := runtime.Registry{}.With(systems...)
	equal(t, "versions", r.Versions("fans"), []int{2, 3})
	equal(t, "one role a name", len(r.Roles()), 2)
	_, err = runtime.Load(t.Context(), testScene{members: []string{member("0", "")}}.build(t, r), r.Without("fans"), runtime.Options{})
	wantFault(t, err, fault.Scene, "no system fans")
}

func TestRecordedSystemsAreSelected(t *testing.T) {
	systems := []runtime.System{bare("a", 2), bare("a", 4), bare("b", 1), bare("newcomer", 1)}
	play := func(recorded ...state.System) (*runtime.World, error) {
		return testScene{options: runtime.Options{Recorded: append([]state.System{}, recorded...)}}.try(t, systems...)
	}
	b := state.System{Name: "b", Version: 1}
	for recorded, played := range map[int]int{1: 2, 2: 2, 3: 4, 4: 4, 5: 4} {
		w, err := play(b, state.System{Name: "a", Version: recorded})
		ok(t, err)
		equal(t, "systems", w.Schema().Systems, []state.System{b, {Name: "a", Version: played}})
	}
	w, err := play()
	ok(t, err)
	equal(t, "the systems of a trace with no systems", w.Schema().Systems, nil)
	_, err = play(state.System{Name: "flock", Version: 7})
	wantFault(t, err, fault.Trace, `"flock"`, "version 7")
	_, err = play(b, b)
	wantFault(t, err, fault.Trace, "twice")
}

func TestPortlessSystemsAreOfferedEveryScene(t *testing.T) {
	picky := system("picky", func(l *runtime.Loader) {
		if l.Bundle().Len() < 5 {
			l.Decline()
		}
	})
	equal(t, "declined", testScene{}.load(t, picky).Schema().Systems, nil)
	equal(t, "taken", testScene{objects: 5}.load(t, picky).Schema().Systems, []state.System{{Name: "picky", Version: 1}})

	_, err := testScene{members: []string{"{id: m, fans: [{oid: o0}]}"}}.try(t, systemWithPort("fans", func(l *runtime.Loader, _ *runtime.Set[item]) { l.Decline() }))
	wantFault(t, err, fault.Usage, "system fans", "decline")
}

func TestASystemThatDeclinesMayDeclareNothing(t *testing.T) {
	for name, declare := range declarations() {
		t.Run(name, func(t *testing.T) {
			_, err := testScene{}.try(t, system("shy", func(l *runtime.Loader) { declare(l); l.Decline() }))
			wantFault(t, err, fault.Usage, "decline")
			_, err = testScene{}.try(t, system("shy", func(l *runtime.Loader) { l.Decline(); declare(l) }))
			wantFault(t, err, fault.Usage, "decline")
		})
	}
}

func TestPortsOfEveryKindReachTheSystem(t *testing.T) {
	type settings struct {
		Gain float64 `lsd:"gain" default:"2"`
	}
	table, script, route, params := scene.Table[item]("crew"), scene.Path("script", nil), scene.Trips("route"), scene.Params[settings]()
	s := system("tour", func(l *runtime.Loader) {
		m := l.Members()[0]
		equal(t, "table", runtime.Objects(l, table).Rows(), []item{{2}})
		files, name, _ := script.Open(m)
		text, err := fs.ReadFile(files, name)
		ok(t, err)
		equal(t, "path", string(text), "go north")
		trip, err := route.Trip(m)
		ok(t, err)
		pose, _ := trip.At(1, 1)
		equal(t, "trip", pose.Position, geom.Vec3{X: 4})
		p, err := params.Of(m)
		ok(t, err)
		equal(t, "params", p.Gain, 5)
	})
	s.Ports, s.Params = []scene.Port{table, script, route}, params
	w := testScene{
		members: []string{"{id: m, crew: [{oid: o2}], script: s.txt, route: r.csv, params: {gain: 5}}"},
		files:   map[string]string{"s.txt": "go north", "r.csv": "oid,time,x,y,z\no1,0,0,0,0\no1,2,8,0,0\n"},
	}.load(t, s)
	equal(t, "role", w.Bundle().Member("m").Role, "tour")
	equal(t, "systems", len(w.Schema().Systems), 1)
}
