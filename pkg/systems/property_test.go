package systems_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/scene"
)

// expectSame plays two worlds side by side on the inputs of the first.
func expectSame(straight, other *testscene.World) {
	other.Inputs = straight.Inputs
	for tick := range int64(ticks + 1) {
		other.To(tick).ExpectState(straight.To(tick).Frame())
	}
}

func TestEveryTickRestoresIntoAFreshWorld(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := generateScene(t, false)
		built := s.build(t)
		straight := built.Load(t, 1)
		s.generateInputs(t, straight)
		built.ExpectRestorable(t, straight, ticks, ticks)
	})
}

func TestTheOrderOfAuthoredRowsChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := generateScene(t, false)
		straight := s.build(t).Load(t, 1)
		s.generateInputs(t, straight)
		expectSame(straight, s.shuffled(rapid.Uint64().Draw(t, "seed")).build(t).Load(t, 1))
	})
}

func TestTheWorkerCountChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := generateScene(t, false)
		built := s.build(t)
		straight := built.Load(t, 1)
		s.generateInputs(t, straight)
		expectSame(straight, built.Load(t, rapid.IntRange(2, 9).Draw(t, "workers")))
	})
}

// manyObjects is large enough that a sixth of the objects still make several parallel jobs.
const manyObjects = 12_000

// generateLargeScene returns a scene of manyObjects objects that uses all four systems.
func generateLargeScene(seed int) *generatedScene {
	return rapid.Custom(func(t *rapid.T) *generatedScene { return generateScene(t, false) }).Filter(func(s *generatedScene) bool {
		ports := map[string]bool{}
		for _, m := range s.members {
			ports[m.port] = true
		}
		return len(ports) == 5
	}).Example(seed).repeated(manyObjects)
}

func TestTheWorkerCountChangesNothingInALargeScene(t *testing.T) {
	for seed, workers := range []int{2, 3, 8} {
		s := generateLargeScene(seed)
		built := s.build(t)
		straight := built.Load(t, 1)
		rapid.Custom(func(t *rapid.T) bool {
			s.generateInputs(t, straight)
			return true
		}).Example(seed)
		expectSame(straight, built.Load(t, workers))
	}
}

func TestSeekingGivesTheStraightRun(t *testing.T) {
	for name, pure := range map[string]bool{"pure": true, "with state": false} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			s := generateScene(t, pure)
			built := s.build(t)
			captures, seeker := built.Load(t, 1).Captures(3*ticks), built.Load(t, 1)
			if pure && !seeker.Pure() && !slices.ContainsFunc(built.Bundle.Members, loopsAnEnabledTrack) {
				t.Fatalf("a scene of timelines and parents is not pure")
			}
			s.generateInputs(t, seeker)
			seeker.To(rapid.Int64Range(0, ticks).Draw(t, "played before"))
			for _, tick := range rapid.SliceOfN(rapid.IntRange(0, 3*ticks), 30, 30).Draw(t, "seeks") {
				if err := seeker.SeekTo(int64(tick)); err != nil {
					t.Fatal(err)
				}
				seeker.ExpectState(captures[tick])
			}
		}))
	}
}

// loopsAnEnabledTrack reports whether a member is a looping timeline that enables an object. Without
// params.time, only such a timeline can be impure.
func loopsAnEnabledTrack(m *scene.Member) bool {
	loop, enabled := m.Params.Column("loop"), m.Table("timeline").Column("enabled")
	return enabled != nil && loop.Bool(0) && slices.Contains(enabled.Bools, true)
}
