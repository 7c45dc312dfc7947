package timeline_test

import (
	"testing"

	"github.com/lsd/lsd/internal/systems/timeline"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/runtime"
)

func TestOnlyALoopThatFlickersBetweenTicksIsNotPure(t *testing.T) {
	for keys, pure := range map[string]bool{
		"{time: 0.005, enabled: false}, {time: 0.125}": false, // on for 0.3 of 7.5 ticks
		"{time: 0.05, enabled: false}, {time: 0.125}":  true,  // on for 3
		"{time: 0.005, enabled: false}, {time: 0.1}":   true,  // every lap has the same 6 ticks
	} {
		manifest := "members: [{objects: [{oid: a}]}, {params: {object: a, loop: true}, timeline: [{time: 0, enabled: true}, " + keys + "]}]"
		if w := testscene.Build(t, runtime.Registry{}.With(timeline.System()), manifest).Load(t, 1); w.Pure() != pure {
			t.Errorf("%s: pure is %v", keys, !pure)
		}
	}
}
