package game_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/examples/flock/game"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

// The example's own scene, and its length.
const (
	meadow = ".."
	ticks  = 360
)

func registry() runtime.Registry { return systems.Builtin().With(game.Systems()...) }

// manifest is a scene at 10 Hz with some objects, and more members.
func manifest(members ...string) string {
	return `
rate: 10
members:
- id: scene
  objects:
  - {oid: nest}
  - {oid: hawk}
  - {oid: pile_1, enabled: false, position: [0, 0, -9]}
  - {oid: pile_2, enabled: false}
- {` + strings.Join(members, "}\n- {") + "}"
}

func play(t *testing.T, members ...string) *testscene.World {
	t.Helper()
	return testscene.Build(t, registry(), manifest(members...)).Load(t, 1)
}

func flockOf(birds int, params string) string {
	return fmt.Sprintf("id: flock, nests: [{oid: nest, birds: %d}], params: {%s}", birds, params)
}

const food = "id: food, food: [{oid: pile_1}, {oid: pile_2}]"

func sprites(w *testscene.World) []geom.Pose {
	return testscene.Field[geom.Pose](w, "flock", "sprites")
}

// countEvents returns the number of each event on the bus from now on.
func countEvents(w *testscene.World) map[string]int {
	counts := map[string]int{}
	w.Subscribe(func(m runtime.Message) { counts[m.Name]++ })
	return counts
}

func TestEveryBirdIsAccountedFor(t *testing.T) {
	built := testscene.Open(t, registry(), meadow)
	if len(built.Warnings) > 0 {
		t.Errorf("warnings: %v", built.Warnings)
	}
	w := built.Load(t, 1)
	events := countEvents(w)
	for tick := range int64(ticks + 1) {
		if got, want := len(sprites(w.To(tick))), 24+events["hatched"]-events["starved"]-events["caught"]; got != want || len(w.Refusals()) > 0 {
			t.Fatalf("tick %d: %d birds after %v, with the refusals %v", tick, got, events, w.Refusals())
		}
	}
	catches := testscene.Field[int64](w, "hawks", "catches")
	player, rival := catches[w.Row("player")], catches[w.Row("rival")]
	t.Logf("events %v; the player has caught %d and the rival %d", events, player, rival)
	if events["hatched"] == 0 || events["starved"] == 0 || player == 0 || player+rival != int64(events["caught"]) {
		t.Error("the example must show each event, and the scores must add up")
	}
	d, err := w.Describe()
	if err != nil {
		t.Fatal(err)
	}
	flock := d.Systems[slices.IndexFunc(d.Systems, func(s runtime.SystemInfo) bool { return s.Name == "flock" })]
	if string(flock.Detail) != fmt.Sprintf(`{"birds":%d}`, len(sprites(w))) || flock.Counters["pairs_compared"] < 24*24 {
		t.Errorf("the flock is described as %s, with the counters %v", flock.Detail, flock.Counters)
	}
}

func TestEveryTickRestoresIntoAFreshWorld(t *testing.T) {
	built := testscene.Open(t, registry(), meadow)
	straight := built.Load(t, 3)
	straight.Send(300, "reset", "")
	built.ExpectRestorable(t, straight, ticks, 10)
}

func TestSpritesAreRebuiltByARestore(t *testing.T) {
	built := testscene.Open(t, registry(), meadow)
	straight, fresh := built.Load(t, 1).To(100), built.Load(t, 1)
	if err := fresh.Restore(straight.Capture()); err != nil || !slices.Equal(sprites(fresh), sprites(straight)) {
		t.Fatalf("the sprites differ after a restore that gave %v", err)
	}
}

func TestTheSeedDecidesTheFlock(t *testing.T) {
	start := func(seed string) []geom.Pose { return sprites(play(t, flockOf(5, seed))) }
	if !slices.Equal(start("seed: 1"), start("")) || slices.Equal(start("seed: 1"), start("seed: 2")) {
		t.Error("the same seed must give the same birds, and another seed others")
	}
}

func TestASteadyFlockAllocatesNothing(t *testing.T) {
	w := play(t, flockOf(50, "hunger: 0"), food)
	w.Send(0, "food.drop", `{"x": 9, "y": 9, "portions": 50}`)
	w.To(200).ExpectNoAllocations()
}

func TestALoneBirdFliesStraightThenTurnsBack(t *testing.T) {
	w := play(t, flockOf(1, "hunger: 0, range: 12"))
	start := sprites(w)[0]
	want := start.Apply(geom.Vec3{X: 10})
	if got := sprites(w.To(20))[0].Position; got.Sub(want).Len() > 1e-9 {
		t.Fatalf("after 2 s at 5 m/s the bird is at %v, want %v", got, want)
	}
	for tick := range int64(600) {
		if at := sprites(w.To(20 + tick))[0].Position; at.Len() > 13.5 {
			t.Fatalf("tick %d: the bird has strayed to %v", w.Tick(), at)
		}
	}
}

func TestBirdsInSightComeToHeadOneWay(t *testing.T) {
	w := play(t, flockOf(30, "hunger: 0, sight: 50, range: 1000"))
	order := func() float64 {
		var sum geom.Vec3
		for _, s := range sprites(w) {
			sum = sum.Add(s.Rotation.Rotate(geom.Vec3{X: 1}))
		}
		return sum.Len() / 30
	}
	before := order()
	w.To(150)
	if before > 0.5 || order() < 0.9 {
		t.Errorf("the mean heading's length went from %.2f to %.2f", before, order())
	}
}

// Birds start with half a portion to one, and here lose a hundredth in a tick.
func TestTheRoundStartsOverWhenAllHaveStarved(t *testing.T) {
	w := play(t, flockOf(20, "hunger: 0.1"))
	start := w.Hashes()
	if n := len(sprites(w.To(49))); n != 20 {
		t.Fatalf("%d birds are left before any can have starved", n)
	}
	for w.Frame().Play() != 0 && w.Tick() <= 100 {
		w.To(w.Tick() + 1)
	}
	if w.Hashes() != start {
		t.Errorf("tick %d is not the start of a new round", w.Tick())
	}
}

func TestTheRefereeDeclinesASceneWithoutAFlock(t *testing.T) {
	if systems := play(t, food).Schema().Systems; len(systems) != 1 {
		t.Errorf("the systems are %v", systems)
	}
}

func TestFeedingMovesEnergyFromFoodToBirds(t *testing.T) {
	for limit, birds := range map[int]int{100: 9, 6: 6} {
		w := play(t, flockOf(6, fmt.Sprint("hunger: 0, speed: 0, limit: ", limit)), food)
		energy := func() (sum float64) {
			for _, e := range testscene.Field[float64](w, "flock", "birds.energy") {
				sum += e
			}
			return sum
		}
		before := energy()
		w.Send(0, "food.drop", `{"x": 0, "y": 0, "portions": 3.5}`)
		w.To(5)
		if math.Abs(energy()-before-3) > 1e-9 || len(sprites(w)) != birds || w.Alive("pile_1") {
			t.Errorf("limit %d: %d birds gained %v, and the pile's alive is %v", limit, len(sprites(w)), energy()-before, w.Alive("pile_1"))
		}
	}
}

func TestFoodComesFromThePoolAndSpoilsBackIntoIt(t *testing.T) {
	w := play(t, food)
	w.Send(0, "food.drop", `{"x": 3, "y": 4, "portions": 1.51}`)
	w.Send(0, "food.drop", `{"x": 5, "y": 6}`)
	w.To(20).ExpectAt("pile_1", 3, 4, 0)
	w.ExpectAt("pile_2", 5, 6, 0)
	if left := testscene.Field[float64](w, "food", "portions")[w.Row("pile_2")]; math.Abs(left-7.5) > 1e-9 || !w.Alive("pile_1") {
		t.Fatalf("after 2 s, %v of 8 portions are left, and alive is %v", left, w.Alive("pile_1"))
	}
	w.To(21).ExpectAt("pile_1", 0, 0, -9)
	if w.Alive("pile_1") {
		t.Fatal("a spoilt pile is still out")
	}
	w.Send(21, "food.drop", `{"x": 7, "y": 8}`)
	w.To(22).ExpectAt("pile_1", 7, 8, 0)
}

func TestARefusedDropChangesNothing(t *testing.T) {
	for payload, reason := range map[string]string{
		`{"x": 30, "y": 40}`:               "20 m, not 50",
		`{"x": 0, "y": 0}`:                 "out already",
		`{"x": 0}`:                         "y",
		`{"x": 0, "y": 0, "portions": 99}`: "portions",
	} {
		w, quiet := play(t, food), play(t, food)
		for _, world := range []*testscene.World{w, w, quiet, quiet} {
			world.Send(0, "food.drop", `{"x": 1, "y": 1}`)
		}
		w.Send(1, "food.drop", payload)
		w.To(2).ExpectState(quiet.To(2).Frame())
		if len(w.Refusals()) != 1 {
			t.Fatalf("%s was not refused", payload)
		}
		testscene.ExpectMention(t, w.Refusals()[0].Err, reason)
	}
}

func TestADivingHawkIsFasterAndCannotTurn(t *testing.T) {
	w := play(t, "id: hawks, hawks: [{oid: hawk, seat: 2, speed: 10}]")
	var published []geom.Vec3
	w.Subscribe(func(m runtime.Message) { published = append(published, m.Trip[0].Position) })
	w.Set(0, 2, "move_x", 5)
	w.Set(1, 2, "dive", 1)
	w.Set(1, 2, "move_x", 0)
	w.Set(1, 2, "move_y", 1)
	w.Set(3, 2, "dive", 0)
	w.To(4)
	if want := []geom.Vec3{{X: 1}, {X: 3}, {X: 5}, {X: 5, Y: 1}}; w.Position("hawk") != want[3] || !slices.Equal(published, want) {
		t.Errorf("the published flight is %v, want %v", published, want)
	}
}

func TestAPatrolGoesRoundUnlessAPlayerTakesOver(t *testing.T) {
	const route = "id: patrol, route: [{oid: hawk, time: 0, position: [1, 0, 0]}, {oid: hawk, time: 0.2, position: [5, 0, 0]}, {oid: hawk, time: 0.4, position: [1, 0, 0]}]"
	patrolling, flown := play(t, route, "id: hawks, hawks: [{oid: hawk}]"), play(t, route, "id: hawks, hawks: [{oid: hawk, seat: 0}]")
	for tick, x := range []float64{1, 3, 5, 3, 1, 3, 5, 3, 1} {
		patrolling.To(int64(tick)).ExpectAt("hawk", x, 0, 0)
		flown.To(int64(tick)).ExpectAt("hawk", 0, 0, 0)
	}
}

func TestAMapPlantsTrees(t *testing.T) {
	w := testscene.Build(t, registry(), manifest(flockOf(1, "")+", woods: map.txt"), "map.txt", "#..\r\n.#.\r\n").Load(t, 1)
	w.ExpectAt("tree_0_0", -4, 2, 0)
	w.ExpectAt("tree_1_1", 0, -2, 0)
}

func TestBadScenesAreRefused(t *testing.T) {
	for member, parts := range map[string][]string{
		flockOf(1, "") + ", woods: map.txt":         {"map.txt", "row 2"},
		flockOf(1, "speed: 21"):                     {"speed", "21"},
		"id: flock, nests: []":                      {"one nest"},
		"id: food, food: [{oid: nest}]":             {"scene.yaml:10", "nest is enabled"},
		"id: patrol, route: [{oid: hawk, time: 0}]": {"scene.yaml:10", "takes no time"},
	} {
		testscene.ExpectMention(t, testscene.Refusal(t, registry(), manifest(member), "map.txt", "...\n.x.\n"), parts...)
	}
}
