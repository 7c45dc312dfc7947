package bench

import (
	"io"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

// BenchmarkTick records a million objects at the detail hashes on two workers,
// in turns with three loops that only move all million. It reports the medians.
//
// The exact loop does lsd's own arithmetic on one goroutine. The simple loop is
// the cheaper one that a user would write, and runs on one goroutine and on two.
func BenchmarkTick(b *testing.B) {
	const ticks = 20    // in one turn
	const dt = 1.0 / 60 // seconds, as at a scene's default rate
	for _, c := range []struct {
		name   string
		moving int
	}{{"all_move", million}, {"a_thousand_move", 1000}} {
		b.Run(c.name, func(b *testing.B) {
			crowd := newCrowd(million, c.moving)
			project, err := scene.Build(crowd.parquet(b, false), scene.Options{Roles: systems.Builtin().Roles()})
			must(b, err)
			w, err := runtime.Load(b.Context(), project.Bundle, systems.Builtin(), runtime.Options{Workers: 2})
			must(b, err)
			recorder, err := replay.NewRecorder(w, io.Discard, trace.Header{Detail: trace.Hashes})
			must(b, err)
			step := func() {
				if err := recorder.Step(state.Input{}); err != nil {
					b.Fatal(err)
				}
			}
			simpleLoop, parallelLoop := newSimpleLoop(crowd), newSimpleLoop(crowd)
			var exact, simple, parallel, ours []float64
			for b.Loop() {
				exact = append(exact, millisEach(ticks, func() { crowd.step(dt) }))
				simple = append(simple, millisEach(ticks, func() { simpleLoop.step(0, million, dt) }))
				parallel = append(parallel, millisEach(ticks, func() { parallelLoop.stepOnTwoGoroutines(dt) }))
				ours = append(ours, millisEach(ticks, step))
			}
			simpleLoop.checkAgainst(b, crowd, len(exact)*ticks, dt)
			parallelLoop.checkAgainst(b, crowd, len(exact)*ticks, dt)
			positions, rotations := w.Frame().Positions(), w.Frame().Rotations()
			for i, moves := range crowd.moves {
				if moves && (positions[i] != crowd.position[i] || rotations[i] != crowd.rotation[i]) {
					b.Fatalf("the exact loop does other arithmetic: object %d differs", i)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ours), "ms/lsd-tick")
			b.ReportMetric(median(exact), "ms/exact-tick")
			b.ReportMetric(median(simple), "ms/simple-tick")
			b.ReportMetric(median(parallel), "ms/parallel-tick")
			b.ReportMetric(median(ours)/median(exact), "ratio")
			b.ReportMetric(median(ours)/median(simple), "simple-ratio")
			b.ReportMetric(median(ours)/median(parallel), "parallel-ratio")
			b.ReportMetric(testing.AllocsPerRun(ticks, step), "allocs/tick")
		})
	}
}

// simpleLoop moves a copy of a crowd as a game commonly would. It turns each
// object by the first-order update q += ½·dt·ω·q, and then normalises q.
type simpleLoop struct {
	position, velocity, spin []geom.Vec3
	rotation                 []geom.Quat
}

func newSimpleLoop(c *crowd) *simpleLoop {
	return &simpleLoop{position: slices.Clone(c.position), rotation: slices.Clone(c.rotation), velocity: c.velocity, spin: c.spin}
}

// step moves the objects from lo up to hi. The arithmetic is written out, so that it pays for no call.
func (l *simpleLoop) step(lo, hi int, dt float64) {
	position, velocity, rotation, spin := l.position[lo:hi], l.velocity[lo:hi], l.rotation[lo:hi], l.spin[lo:hi]
	half := dt / 2
	for i := range position {
		p, v, q, w := &position[i], velocity[i], rotation[i], spin[i]
		p.X += v.X * dt
		p.Y += v.Y * dt
		p.Z += v.Z * dt
		x := q.X + half*(w.X*q.W+w.Y*q.Z-w.Z*q.Y)
		y := q.Y + half*(w.Y*q.W+w.Z*q.X-w.X*q.Z)
		z := q.Z + half*(w.Z*q.W+w.X*q.Y-w.Y*q.X)
		s := q.W - half*(w.X*q.X+w.Y*q.Y+w.Z*q.Z)
		scale := 1 / math.Sqrt(x*x+y*y+z*z+s*s)
		rotation[i] = geom.Quat{X: x * scale, Y: y * scale, Z: z * scale, W: s * scale}
	}
}

func (l *simpleLoop) stepOnTwoGoroutines(dt float64) {
	middle := len(l.position) / 2
	var other sync.WaitGroup
	other.Go(func() { l.step(0, middle, dt) })
	l.step(middle, len(l.position), dt)
	other.Wait()
}

// checkAgainst fails unless the loop has done the same job as the exact one, in as many steps.
// For a turn of θ it turns by 2·atan(θ/2), which is less than θ³/12 too little. Two unit
// quaternions are at most half their angle apart.
func (l *simpleLoop) checkAgainst(b *testing.B, exact *crowd, steps int, dt float64) {
	const rounding = 1e-9
	for i, q := range l.rotation {
		theta, r := l.spin[i].Len()*dt, exact.rotation[i]
		apart := math.Hypot(math.Hypot(q.X-r.X, q.Y-r.Y), math.Hypot(q.Z-r.Z, q.W-r.W))
		turnedAlike := apart <= float64(steps)*theta*theta*theta/24+rounding
		movedAlike := l.position[i].Sub(exact.position[i]).Len() <= rounding
		if !turnedAlike || !movedAlike {
			b.Fatalf("the simple loop has object %d at %v, %v, and the exact one at %v, %v", i, l.position[i], q, exact.position[i], r)
		}
	}
}

func millisEach(times int, do func()) float64 {
	start := time.Now()
	for range times {
		do()
	}
	return time.Since(start).Seconds() * 1000 / float64(times)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkAllocations counts the allocations in a tick of the pile, once it has settled.
func BenchmarkAllocations(b *testing.B) {
	w := physicsWorld(b, physicsScene(b, benchscenes.Pile(16, 16), false), runtime.Options{Workers: 2})
	hashedTicks(b, w, standardTicks)
	var allocations float64
	for b.Loop() {
		allocations = max(allocations, testing.AllocsPerRun(50, func() { hashedTicks(b, w, 1) }))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(allocations, "allocs/tick")
}
