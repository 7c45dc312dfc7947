package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/rollback"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

const rollbackTicks = 8

// BenchmarkRollback times whole frames of a peer that goes back 8 ticks in every one. The baseline is a
// world that only steps, with no hashes. The frame's one new tick is taken off at the baseline's price,
// so the rollback bears all the hashing, saving and packets.
func BenchmarkRollback(b *testing.B) {
	// A tenth of these fall for the whole run, beside the ground on which the others sleep.
	var yard strings.Builder
	yard.WriteString(benchscenes.Pile(15, 2))
	for i := range 50 {
		fmt.Fprintf(&yard, "falling%02d,%d,600,0,1,box,dynamic\n", i, 2*i)
	}
	for _, c := range []struct {
		name, table string
		sleep       bool
	}{{"pile", benchscenes.Pile(10, 5), false}, {"spheres", benchscenes.Spheres(10, 5), false}, {"asleep", yard.String(), true}} {
		stick := runtime.System{Name: "stick", Version: 1, Load: func(l *runtime.Loader) error {
			l.Axis(1, "lean")
			return nil
		}}
		s := testscene.Build(b, systems.Builtin().With(stick), "edition: 2\n"+benchscenes.Manifest(c.sleep), benchscenes.Table, c.table)
		b.Run(c.name, func(b *testing.B) {
			var ratios, millis, plainMillis []float64
			for b.Loop() {
				replayed, plain := timeRollbacks(b, s)
				ratios, millis, plainMillis = append(ratios, replayed/plain), append(millis, replayed), append(plainMillis, plain)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ratios), "ratio")
			b.ReportMetric(median(millis), "ms/rollback")
			b.ReportMetric(median(plainMillis), "ms/plain")
		})
	}
}

// timeRollbacks returns the median milliseconds of a rollback, and of the same ticks as plain steps.
func timeRollbacks(b *testing.B, s testscene.Scene) (replayed, plain float64) {
	const warmUp, frames = 90, 210
	var sessions [2]*rollback.Session
	var worlds [2]*runtime.World
	var inFlight [2][][]byte
	for i := range sessions {
		var err error
		worlds[i] = physicsWorld(b, s, runtime.Options{Workers: 1})
		sessions[i], err = rollback.New(worlds[i], rollback.Config{
			Peers: 2, Local: i, MaxPrediction: 2 * rollbackTicks,
			Transmit: func(to int, packet []byte) { inFlight[to] = append(inFlight[to], slices.Clone(packet)) },
		})
		must(b, err)
	}
	baseline := physicsWorld(b, s, runtime.Options{Workers: 1})
	var steps, rollbacks, plains []float64
	for frame := range frames {
		for i, session := range sessions {
			if len(inFlight[i]) == rollbackTicks {
				must(b, session.Receive(inFlight[i][0]))
				inFlight[i] = inFlight[i][1:]
			}
		}
		must(b, sessions[1].Set("lean", float64(frame)))
		_, err := sessions[1].Advance()
		must(b, err)
		before := sessions[0].Stats().Replayed
		whole := millisEach(1, func() { _, err = sessions[0].Advance() })
		must(b, err)
		for baseline.Tick() < worlds[0].Tick() {
			steps = append(steps, millisEach(1, func() { err = baseline.Step(state.Input{}) }))
			must(b, err)
		}
		if frame < warmUp {
			continue
		}
		if back := sessions[0].Stats().Replayed - before; back != rollbackTicks || baseline.Hashes().Pose != worlds[0].Hashes().Pose {
			b.Fatalf("frame %d went back %d ticks, or ends in other poses", frame, back)
		}
		rollbacks = append(rollbacks, whole-steps[len(steps)-1])
		var sum float64
		for _, step := range steps[len(steps)-1-rollbackTicks : len(steps)-1] {
			sum += step
		}
		plains = append(plains, sum)
	}
	return median(rollbacks), median(plains)
}
