package ecs_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lsd/lsd/pkg/ecs"
)

// harness is a scheduler whose systems log their callbacks: "+a" for the Initialize
// of a, "a" for its Update and "-a" for its Finalize.
type harness struct {
	*ecs.Scheduler
	t     *testing.T
	world fixture
	log   []string
	hooks map[string]func(*ecs.Context) error // by log entry
}

func newHarness(t *testing.T, systems ...ecs.System) *harness {
	f := populated()
	r := &harness{Scheduler: ecs.NewScheduler(f.World), t: t, world: f, hooks: map[string]func(*ecs.Context) error{}}
	for _, sys := range systems {
		r.add(sys)
	}
	return r
}

func named(names ...string) (systems []ecs.System) {
	for _, name := range names {
		systems = append(systems, ecs.System{Name: name})
	}
	return systems
}

func (r *harness) add(sys ecs.System) ecs.SystemID {
	callback := func(entry string) func(*ecs.Context) error {
		return func(c *ecs.Context) error {
			r.log = append(r.log, entry)
			if hook := r.hooks[entry]; hook != nil {
				return hook(c)
			}
			return nil
		}
	}
	sys.Initialize, sys.Update, sys.Finalize = callback("+"+sys.Name), callback(sys.Name), callback("-"+sys.Name)
	return must(r.Register(sys))
}

func (r *harness) on(entry string, hook func(*ecs.Context)) {
	r.hooks[entry] = func(c *ecs.Context) error { hook(c); return nil }
}

func (r *harness) fail(entry string) error {
	err := errors.New("failed at " + entry)
	r.hooks[entry] = func(*ecs.Context) error { return err }
	return err
}

// expectLog checks the log since its last call, and that all errs are nil.
func (r *harness) expectLog(want string, errs ...error) {
	r.t.Helper()
	wantIs(r.t, errors.Join(errs...), nil)
	equal(r.t, "log", strings.Join(r.log, " "), want)
	r.log = nil
}

func idle(*ecs.Context) error { return nil }

func id(name string) ecs.SystemID { return ecs.SystemIDOf(name) }

func TestOrder(t *testing.T) {
	r := newHarness(t,
		ecs.System{Name: "draw", Bucket: ecs.Render, Order: -9},
		ecs.System{Name: "c", Order: 1},
		ecs.System{Name: "post", Bucket: ecs.PostUpdate},
		ecs.System{Name: "b", Order: 1},
		ecs.System{Name: "a", Order: -1},
		ecs.System{Name: "pre", Bucket: ecs.PreUpdate, Order: 9})
	r.expectLog("+draw +c +post +b +a +pre pre a c b post draw pre a c b post draw -pre -a -b -post -c -draw", r.Run(2, 1))
	r.expectLog("+draw +c +post +b +a +pre a c b", r.Start(), r.RunBucket(ecs.Update, 1))
	wantError(t, r.RunBucket(ecs.Render+1, 1), "bucket(4) does not exist")
}

func TestStartAndStopRepeat(t *testing.T) {
	r := newHarness(t, named("a", "b", "c")...)
	wantIs(t, r.Update(1), ecs.ErrNotStarted)
	r.expectLog("+b b", r.StartSystem(id("b")), r.StartSystem(id("b")), r.Update(1))
	r.expectLog("+a +c", r.Start(), r.Start())
	r.expectLog("-a b c", r.StopSystem(id("a")), r.StopSystem(id("a")), r.Update(1))
	equal(t, "started", []bool{r.Started(), r.SystemStarted(id("a")), r.SystemStarted(id("b"))}, []bool{true, false, true})
	r.add(ecs.System{Name: "late"})
	r.expectLog("b c +a +late", r.Update(1), r.Start())
	r.expectLog("-late -c -b -a", r.Stop(), r.Stop())
	wantIs(t, r.Update(1), ecs.ErrNotStarted)
}

func TestFailedStart(t *testing.T) {
	r := newHarness(t, named("a", "b", "c")...)
	initialize, finalize := r.fail("+b"), r.fail("-b")
	err := r.Start()
	wantIs(t, err, initialize)
	wantIs(t, err, finalize)
	r.expectLog("+a +b -b")
	equal(t, "started", []bool{r.Started(), r.SystemStarted(id("a")), r.SystemStarted(id("b"))}, []bool{false, true, false})
	wantIs(t, r.StartSystem(id("b")), initialize)
	wantIs(t, r.Run(3, 1), initialize)
	r.expectLog("+b -b +b -b -a")
	clear(r.hooks)
	r.expectLog("+a +b +c", r.Start())
}

func TestFailedUpdateAndStop(t *testing.T) {
	r := newHarness(t, append(named("a", "b", "c"), ecs.System{Name: "draw", Bucket: ecs.Render})...)
	update, first, second := r.fail("b"), r.fail("-c"), r.fail("-a")
	err := r.Run(3, 1)
	wantError(t, err, `system "b": failed at b`)
	for _, want := range []error{update, first, second} {
		wantIs(t, err, want)
	}
	r.expectLog("+a +b +c +draw a b -draw -c -b -a", r.Stop())
}

func TestPauseAndDisable(t *testing.T) {
	r := newHarness(t, ecs.System{Name: "a"}, ecs.System{Name: "ui", RunWhenPaused: true}, ecs.System{Name: "off", Disabled: true})
	r.expectLog("+a +ui +off a ui", r.Start(), r.Update(1))
	r.expectLog("ui", r.Pause(), r.Pause(), r.Update(1))
	r.expectLog("", r.SetPaused(id("ui"), true), r.Update(1))
	equal(t, "paused", []bool{r.Paused(), r.SystemPaused(id("a")), r.SystemPaused(id("ui"))}, []bool{true, false, true})
	r.expectLog("a", r.Resume(), r.Update(1))
	r.expectLog("off", r.SetDisabled(id("a"), true), r.SetDisabled(id("off"), false), r.Update(1))
	r.expectLog("-off -ui -a +a +ui +off ui off", r.Stop(), r.Start(), r.Update(1))
}

func TestRegistry(t *testing.T) {
	r := newHarness(t, ecs.System{Name: "a", Order: 2}, ecs.System{Name: "b", ID: 1, Native: true}, ecs.System{Name: "a", ID: ecs.FirstUserID})
	equal(t, "the published FNV-1a hash of a", id("a"), 0xaf63dc4c8601ec8c)
	var ids []ecs.SystemID
	for _, sys := range r.Systems() {
		ids = append(ids, sys.ID)
	}
	equal(t, "ids", ids, []ecs.SystemID{id("a"), 1, 0x100})
	found, ok := r.Find(1)
	equal(t, "found", ok && found.Name == "b" && found.Native && r.Has(1) && r.World() == r.world.World, true)

	for want, sys := range map[string]ecs.System{
		"needs a name":        {Update: idle},
		"has no callback":     {Name: "x"},
		"does not exist":      {Name: "x", Update: idle, Bucket: 4},
		"reserved for native": {Name: "x", Update: idle, ID: 0xff},
		`as system "a"`:       {Name: "a", Update: idle},
		"twice":               {Name: "x", Update: idle, Requires: []ecs.Term{r.world.lamp, r.world.lamp}},
	} {
		wantError(t, errOf(r.Register(sys)), want)
	}
	equal(t, "Len", r.Len(), 3)

	r.expectLog("+a +b +a -b a a", r.Start(), r.Unregister(1), r.Update(1))
	_, ok = r.Find(1)
	equal(t, "a trace of the unregistered", ok || r.Has(1) || r.SystemStarted(1) || r.Group(1) != nil || ecs.Bound[int](r.Scheduler, 1) != nil, false)
	for _, err := range []error{
		r.Unregister(1), r.StartSystem(1), r.StopSystem(1), r.SetPaused(1, true), r.SetDisabled(1, true),
		r.SetGroup(1, nil), ecs.Bind(r.Scheduler, 1, new(int)),
	} {
		wantIs(t, err, ecs.ErrNotFound)
	}
	r.expectLog("-a -a", r.Clear())
	equal(t, "left after Clear", r.Len()+len(r.Describe()), 0)
}

func TestSystemWithoutUpdate(t *testing.T) {
	r := newHarness(t)
	must(r.Register(ecs.System{Name: "setup", Initialize: idle}))
	r.expectLog("", r.Run(1, 1))
	equal(t, "profiles", len(r.Profile()), 0)
}

func TestBoundData(t *testing.T) {
	r := newHarness(t, ecs.System{Name: "a"}, ecs.System{Name: "sum", Data: reflect.TypeFor[float64]()})
	add := func(c *ecs.Context) { *ecs.Data[float64](c) += 10 + c.Dt() }
	r.on("+sum", add)
	r.on("sum", add)
	r.on("-sum", add)
	s, sum := r.Scheduler, 0.0
	wantError(t, r.Start(), "has no data")
	wantError(t, ecs.Bind(s, id("a"), &sum), "is stateless")
	wantError(t, ecs.Bind(s, id("sum"), new(int)), "float64, not int")
	r.expectLog("+a +sum a sum", ecs.Bind(s, id("sum"), &sum), r.Start(), r.Update(0.5))
	wantError(t, ecs.Bind(s, id("sum"), new(float64)), "cannot be replaced")
	r.expectLog("-sum -a", r.Stop())
	equal(t, "sum", *ecs.Bound[float64](s, id("sum")), 30.5)
	check(ecs.Bind[float64](s, id("sum"), nil))
	wantError(t, r.StartSystem(id("sum")), "has no data")
}

func TestGroups(t *testing.T) {
	r := newHarness(t)
	a := r.add(ecs.System{Name: "a", Requires: []ecs.Term{r.world.position, ecs.Without(r.world.frozen)}})
	b := r.add(ecs.System{Name: "b"})
	var sizes []int
	size := func(c *ecs.Context) { sizes = append(sizes, len(slices.Collect(c.Group().Entities()))) }
	r.on("a", size)
	r.on("b", size)
	check(r.Run(1, 1))
	check(errors.Join(r.SetGroup(a, nil), r.SetGroup(b, must(r.world.Query(r.world.lamp))), r.Run(2, 1)))
	equal(t, "sizes", sizes, []int{68, 0, 0, 1, 0, 1})
	equal(t, "ids", []int{r.Group(a).ID(), r.Group(b).ID()}, []int{0, 2})
	wantError(t, r.SetGroup(a, must(ecs.NewWorld().Query())), "another world")
}

func TestChangesAreAppliedBeforeTheNextCallback(t *testing.T) {
	r := newHarness(t, named("a", "b")...)
	var seen []int
	create := func(*ecs.Context) {
		r.world.Create()
		seen = append(seen, r.world.Len())
	}
	for _, entry := range []string{"+a", "+b", "a", "b", "-b", "-a"} {
		r.on(entry, create)
	}
	check(r.Run(1, 1))
	check(r.SetSync(func() error { create(nil); return nil }))
	check(r.Run(1, 1))
	equal(t, "entities", append(seen, r.world.Len()), []int{69, 70, 71, 72, 73, 74, 75, 76, 77, 78, 79, 80, 81, 82, 83})
}

func TestSync(t *testing.T) {
	r := newHarness(t, ecs.System{Name: "a"}, ecs.System{Name: "off", Disabled: true}, ecs.System{Name: "b"})
	var failure error
	check(r.SetSync(func() error { r.log = append(r.log, "sync"); return failure }))
	r.expectLog("+a +off +b a sync b sync", r.Start(), r.Update(1))
	failure = errors.New("out of step")
	wantIs(t, r.Update(1), failure)
	r.expectLog("a sync a b", r.SetSync(nil), r.Update(1))
}

func TestBusyGuard(t *testing.T) {
	r := newHarness(t, named("a")...)
	a := id("a")
	callEveryMutator := func(*ecs.Context) {
		equal(t, "Busy", r.Busy(), true)
		for _, err := range []error{
			errOf(r.Register(ecs.System{Name: "x", Update: idle})), r.Unregister(a), r.Clear(),
			r.Start(), r.Stop(), r.StartSystem(a), r.StopSystem(a),
			r.Run(1, 1), r.Update(1), r.RunBucket(ecs.Render, 1),
			r.Pause(), r.Resume(), r.SetPaused(a, true), r.SetDisabled(a, true),
			r.SetGroup(a, nil), r.SetSync(nil), ecs.Bind(r.Scheduler, a, new(int)),
		} {
			wantIs(t, err, ecs.ErrBusy)
		}
	}
	r.on("+a", callEveryMutator)
	r.on("a", callEveryMutator)
	r.on("-a", callEveryMutator)
	check(r.SetSync(func() error { callEveryMutator(nil); return nil }))
	r.expectLog("+a a a -a", r.Run(2, 1))
	equal(t, "Busy", r.Busy(), false)
}

func TestPanicLeavesTheSchedulerIdle(t *testing.T) {
	for _, entry := range []string{"+a", "a", "-a"} {
		r := newHarness(t, named("a")...)
		r.on(entry, func(c *ecs.Context) {
			c.World().Create()
			panic(entry)
		})
		equal(t, "panic", wantPanic(t, func() { _ = r.Run(1, 1) }), any(entry))
		equal(t, "Busy", r.Busy(), false)
		r.world.Create()
		equal(t, "entities", r.world.Len(), 71)
		clear(r.hooks)
		check(r.Run(1, 1))
	}
}

func TestProfile(t *testing.T) {
	r := newHarness(t)
	group := []ecs.Term{r.world.position}
	r.add(ecs.System{Name: "group", Requires: group})
	r.add(ecs.System{Name: "count", Requires: group, Bucket: ecs.PreUpdate})
	r.on("count", func(c *ecs.Context) {
		c.Count(2)
		c.Count(3)
		time.Sleep(2 * time.Millisecond)
	})
	want := []ecs.SystemProfile{{ID: id("count"), Name: "count", Bucket: ecs.PreUpdate}, {ID: id("group"), Name: "group"}}
	check(r.Run(1, 1))
	equal(t, "profile while off", r.Profile(), want)

	r.SetProfiling(true)
	check(r.Run(2, 1))
	got := r.Profile()
	if got[0].Time < 4*time.Millisecond {
		t.Errorf("two sleeps of 2 ms took %v", got[0].Time)
	}
	got[0].Time, got[1].Time = 0, 0
	want[0].Calls, want[0].Entities, want[1].Calls, want[1].Entities = 2, 10, 2, 2*69
	equal(t, "profile", got, want)
}

func TestDescribeSystems(t *testing.T) {
	r := newHarness(t)
	a := r.add(ecs.System{ID: 7, Name: "a", Native: true, Bucket: ecs.PostUpdate, Order: 3, Requires: []ecs.Term{r.world.lamp}})
	check(errors.Join(r.Start(), r.SetPaused(a, true)))
	text := must(json.Marshal(r.Describe()))
	equal(t, "description", string(text), `[{"id":"7","name":"a","bucket":"post_update","order":3,"native":true,`+
		`"disabled":false,"run_when_paused":false,"stateful":false,"started":true,"paused":true,`+
		`"group":{"id":1,"required":["lamp"],"excluded":[],"matches":1}}]`)
	var back []ecs.SystemInfo
	check(json.Unmarshal(text, &back))
	equal(t, "read back", back, r.Describe())
	wantError(t, new(ecs.Bucket).UnmarshalText([]byte("late")), `no bucket "late"`)
}

func TestUpdateAllocatesNothing(t *testing.T) {
	f := populated()
	s := ecs.NewScheduler(f.World)
	must(s.Register(ecs.System{Name: "respawn", Requires: []ecs.Term{f.lamp}, Update: func(c *ecs.Context) error {
		for e := range c.Group().Entities() {
			f.Destroy(e)
			f.lamp.Add(f.Create(), lamp{On: true})
		}
		return nil
	}}))
	check(s.Start())
	for _, profiling := range []bool{false, true} {
		s.SetProfiling(profiling)
		equal(t, "allocations", testing.AllocsPerRun(20, func() { check(s.Update(1)) }), 0)
	}
}
