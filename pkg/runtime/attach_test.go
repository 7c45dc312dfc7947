package runtime_test

import (
	"errors"
	"math"
	"testing"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

// sparks returns a system with an attached world, which spawns short-lived entities every tick.
// touch is called with each entity's remaining life once a tick.
func sparks(t tester, born func(*runtime.Random) int, touch func(*runtime.Tick, ecs.Entity, *float64)) runtime.System {
	return system("fire", func(l *runtime.Loader) {
		world := ecs.NewWorld()
		life, err := ecs.Register[float64](world, "life")
		ok(t, err)
		hot, err := ecs.Register[struct{}](world, "hot")
		ok(t, err)
		random, err := ecs.RegisterResource(world, "random", runtime.NewRandom(5))
		ok(t, err)
		scheduler := ecs.NewScheduler(world)
		attached := l.Attach("sparks", scheduler)
		_, err = scheduler.Register(ecs.System{Name: "fade", Requires: []ecs.Term{life}, Update: func(c *ecs.Context) error {
			for e := range c.Group().Entities() {
				left := life.Write(e)
				touch(attached.Tick(), e, left)
				*left--
				if *left <= 0 {
					world.Destroy(e)
				}
				hot.Remove(e)
			}
			return nil
		}})
		ok(t, err)
		_, err = scheduler.Register(ecs.System{Name: "spawn", Update: func(*ecs.Context) error {
			for e := range world.CreateN(born(random.Write())) {
				life.Add(e, float64(2+e.Index%3))
				hot.Add(e, struct{}{})
			}
			return nil
		}})
		ok(t, err)
		l.On(runtime.Step, attached.Update)
	})
}

func untouched(*runtime.Tick, ecs.Entity, *float64) {}

func three(*runtime.Random) int { return 3 }

func TestAttachedWorldsAreRestoredAtEveryTick(t *testing.T) {
	churn := sparks(t, func(r *runtime.Random) int { return r.IntN(120) }, untouched)
	checkRestorable(t, func() *runtime.World { return testScene{}.load(t, churn) }, 30, func(tick int64) state.Input {
		return map[int64]state.Input{17: {Commands: []state.Command{{Name: "reset"}}}}[tick]
	})
}

func TestAttachedColumnsAreFields(t *testing.T) {
	w := testScene{}.load(t, sparks(t, three, untouched))
	start := w.Hashes()
	ok(t, w.Wake(2, nil))
	equal(t, "lives", read[float64](t, w, "fire", "sparks.life"), []float64{1, 2, 3, 2, 3, 4})
	life, random := fieldOf(t, w, "fire", "sparks.life"), fieldOf(t, w, "fire", "sparks.random")
	equal(t, "fields", []any{life.World, life.Extent, random.Extent}, []any{"sparks", state.PerEntity, state.PerWorld})
	ok(t, w.Schema().Check(4))
	send(t, w, "reset", "")
	equal(t, "hashes after a reset", w.Hashes(), start)
}

func TestFailuresInAnAttachedWorld(t *testing.T) {
	for want, corrupt := range map[state.Failure]func(*float64){
		{Kind: state.NotFinite, Tick: 3, System: "fire", Name: "sparks.life", Member: "sparks", OID: "#4"}: func(life *float64) { *life = math.NaN() },
		{Kind: state.Panicked, Tick: 3, System: "fire", Nested: "sparks.fade"}:                             func(*float64) { panic("boom") },
	} {
		w := testScene{}.load(t, sparks(t, three, func(_ *runtime.Tick, e ecs.Entity, life *float64) {
			if e.Index == 4 {
				corrupt(life)
			}
		}))
		ok(t, w.Wake(2, nil))
		capture := w.Capture()
		for range 2 {
			wantFailure(t, w.Step(state.Input{}), want)
			ok(t, w.Restore(capture))
			equal(t, "hashes", w.Hashes(), capture.Hashes)
		}
	}
}

func TestAttachedSchedulersStartAndStopWithTheWorld(t *testing.T) {
	var log []string
	host := func(initErr error) runtime.System {
		return system("host", func(l *runtime.Loader) {
			scheduler := emptyScheduler()
			_, err := scheduler.Register(ecs.System{
				Name:       "guest",
				Initialize: func(*ecs.Context) error { log = append(log, "initialize"); return initErr },
				Finalize:   func(*ecs.Context) error { log = append(log, "finalize"); return nil },
			})
			l.Fail(err)
			l.Attach("inner", scheduler)
			on(l, runtime.Start, func(*runtime.Tick) { log = append(log, "start") })
		})
	}
	ok(t, testScene{}.load(t, host(nil)).Close())
	_, err := testScene{}.try(t, host(errors.New("no room")))
	wantFault(t, err, fault.Run, "system host", "guest", "no room")
	equal(t, "calls", log, []string{"initialize", "start", "finalize", "initialize", "finalize"})
}

func TestADamagedAttachedWorldIsRefused(t *testing.T) {
	w := testScene{}.load(t, sparks(t, three, untouched))
	ok(t, w.Wake(2, nil))
	good, bad := w.Capture(), w.Capture()
	bad.Column("fire", "sparks.entity:alive").WriteBytes(0, 1)[0] = 0
	wantFault(t, w.Restore(bad), fault.Trace, "damaged")
	ok(t, w.Restore(good))
	equal(t, "hashes", w.Hashes(), good.Hashes)
}
