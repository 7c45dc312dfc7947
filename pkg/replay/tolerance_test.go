package replay_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

// drifter is a system with known errors: in each tick its rock moves by creep and turns by twist.
type drifter struct {
	creep, twist float64
	flipSign     bool  // of the quaternion, which is the same rotation
	miscountAt   int64 // its integer is off by one at this tick
	memory       float64
}

func (d drifter) system() runtime.System {
	return system("drifter", 1, func(l *runtime.Loader) {
		rock := rockOf(l)
		position, rotation := runtime.Claims(rock, runtime.Position()), runtime.Claims(rock, runtime.Rotation())
		count, warmStart := runtime.PerWorld(l, "count", int64(0)), runtime.PerWorld(l, "warm_start", 0.0, runtime.SolverMemory())
		l.On(runtime.Step, func(t *runtime.Tick) error {
			position.At(t, rock.Object(0)).X += d.creep
			q := geom.Quat{Z: math.Sin(d.twist * float64(t.Tick) / 2), W: math.Cos(d.twist * float64(t.Tick) / 2)}
			if d.flipSign {
				q = q.Neg()
			}
			*rotation.At(t, rock.Object(0)), *warmStart.Write(t), *count.Write(t) = q, d.memory, t.Tick
			if t.Tick == d.miscountAt {
				*count.Write(t)++
			}
			return nil
		})
	})
}

const unit = 0x1p-10 // so that sums are exact

func drifterProject(t *testing.T) *project {
	return newProject(t, "scene.yaml", "ticks: 100\nmembers: [{objects: [{oid: rock}]}]").with(drifter{}.system())
}

func within(resync int64, names string, limit float64) scene.Compare {
	c := scene.Compare{Tolerance: map[string]float64{}, Resync: resync}
	for name := range strings.FieldsSeq(names) {
		c.Tolerance[name] = limit
	}
	return c
}

func (p *project) verifyWithin(r *trace.Reader, compare scene.Compare, check replay.Check) (*replay.Result, error) {
	opts := p.options()
	opts.Compare = compare
	return replay.Verify(p.Context(), r, check, opts)
}

func TestADivergenceIsTheFirstTickPastATolerance(t *testing.T) {
	p := drifterProject(t)
	for name, c := range map[string]struct {
		today    drifter
		detail   trace.Detail
		compare  scene.Compare
		diverges int64 // −1 for a pass
		compared int64
		field    string
		worst    float64
	}{
		"exact":                    {drifter{}, trace.Frames, within(0, "*", 0), -1, 101, "position", 0},
		"at the limit":             {drifter{creep: unit}, trace.Frames, within(0, "*", 100*unit), -1, 101, "position", 100 * unit},
		"past it":                  {drifter{creep: unit}, trace.Frames, within(0, "*", 42*unit), 43, 44, "position", 43 * unit},
		"by its full name":         {drifter{creep: unit}, trace.Frames, within(0, "scene.position", 42*unit), 43, 44, "position", 43 * unit},
		"seen at a checkpoint":     {drifter{creep: unit}, trace.Checkpoints, within(0, "*", 42*unit), 50, 6, "position", 50 * unit},
		"resync":                   {drifter{creep: unit}, trace.Frames, within(20, "*", 42*unit), -1, 101, "position", 20 * unit},
		"compared before a resync": {drifter{creep: unit}, trace.Frames, within(20, "*", 19*unit), 20, 21, "position", 20 * unit},
		"a field with none":        {drifter{creep: unit}, trace.Checkpoints, within(0, "rotation", 1), 1, 1, "rotation", 0},
		"an integer":               {drifter{miscountAt: 7}, trace.Checkpoints, within(0, "*", 9), 7, 1, "position", 0},
		"a solver's memory":        {drifter{memory: 9}, trace.Frames, within(0, "position", 0), -1, 101, "position", 0},
		"a rotation, by its angle": {drifter{twist: 0.01}, trace.Frames, within(0, "rotation", 0.305), 31, 32, "rotation", 0.31},
		"either sign":              {drifter{flipSign: true}, trace.Frames, within(0, "rotation", 0), -1, 101, "rotation", 0},
	} {
		t.Run(name, func(t *testing.T) {
			header := trace.Header{Detail: c.detail, CheckpointEvery: 10}
			golden, today := p.open(p.record(header)), p.with(c.today.system())
			got, err := today.verifyWithin(golden, c.compare, replay.Check{Split: true})
			if err != nil {
				t.Fatal(err)
			}
			i := slices.IndexFunc(got.Worst, func(w replay.Worst) bool { return w.Field == c.field })
			if got.OK() != (c.diverges < 0) || got.Exact != (c.today == drifter{}) || got.Compared != c.compared || math.Abs(got.Worst[i].Delta-c.worst) > 1e-12 {
				t.Fatalf("got %+v", got)
			}
			if d := got.Divergence; d != nil && (d.Tick != c.diverges || d.Cause != replay.BehaviourChanged || *d.ValuesTick != d.Tick || d.Differing != 1) {
				t.Fatalf("got %+v", d)
			}
			if c.compare.Resync > 0 {
				return
			}
			opts := replay.Options{Compare: c.compare} // with no system, so that only what is stored counts
			diff, err := replay.Diff(t.Context(), golden, p.open(today.record(header)), opts)
			if err != nil || diff.OK() != got.OK() || !diff.OK() && diff.Divergence.Tick != c.diverges || !slices.Equal(diff.Worst, got.Worst) || diff.Compared != c.compared {
				t.Fatalf("diff gives %+v, %v", diff, err)
			}
		})
	}
}

func TestARunThatIsNotExactNeedsValuesToPass(t *testing.T) {
	p := drifterProject(t)
	today := p.with(drifter{creep: unit}.system())
	for name, c := range map[string]struct {
		detail  trace.Detail
		compare scene.Compare
		check   replay.Check
		says    string
	}{
		"no values":                 {trace.Hashes, within(0, "*", 1), replay.Check{}, "--detail frames"},
		"none at the last tick":     {trace.Checkpoints, within(0, "*", 1), replay.Check{Seek: scene.Tick(70)}, "--detail frames"},
		"no checkpoint at a resync": {trace.Frames, within(45, "*", 1), replay.Check{}, "--checkpoint-every 45"},
		"a misspelt field":          {trace.Frames, within(0, "posiiton", 1), replay.Check{}, `"position"`},
		"an integer field":          {trace.Frames, within(0, "count", 1), replay.Check{}, "no field of floats"},
		"a tolerance of NaN":        {trace.Frames, within(0, "*", math.NaN()), replay.Check{}, "finite"},
	} {
		result, err := today.verifyWithin(p.trace(c.detail), c.compare, c.check)
		if err == nil || !strings.Contains(err.Error()+fault.From(err, fault.Run).Hint, c.says) {
			t.Errorf("%s: got %+v, %v", name, result, err)
		}
	}
	// Starting from the checkpoint at tick 60 would forgive the drift before it.
	if got, err := today.verifyWithin(p.trace(trace.Frames), within(0, "*", 65*unit), replay.Check{Seek: scene.Tick(70)}); err != nil || got.OK() {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTheGateTakesTodaysCompareAndAnUpdateRecordsForIt(t *testing.T) {
	p := drifterProject(t)
	p.golden("a", replay.Plan{})
	p.edit("scene.yaml", "members", "compare: {tolerance: {'*': 0.01}, resync: 7}\nmembers")
	if v := p.gate(replay.Gate{})["a"]; v.OK || !v.Trouble() {
		t.Fatalf("a golden that lacks the checkpoints gives %+v", v)
	}
	if v := p.gate(replay.Gate{Update: true})["a"]; !v.Updated {
		t.Fatalf("got %+v", v)
	}
	for _, r := range []*trace.Reader{p.open(p.read("golden/a.lsdt")), p.open(p.record(trace.Header{}))} {
		if h := r.Header(); h.Detail != trace.Frames || h.CheckpointEvery != 7 {
			t.Errorf("the detail is %s, every %d", h.Detail, h.CheckpointEvery)
		}
	}
	if v := p.with(drifter{creep: unit}.system()).gate(replay.Gate{})["a"]; !v.OK || v.Exact || v.Compared != 101 {
		t.Errorf("got %+v", v)
	}
	if v := p.with(drifter{creep: 2 * unit}.system()).gate(replay.Gate{})["a"]; v.OK || v.Divergence.Tick != 6 {
		t.Errorf("got %+v", v)
	}
}

// No world holds a NaN, but another program's trace can.
func TestANaNIsWithinNoTolerance(t *testing.T) {
	p := drifterProject(t)
	traceOf := func(x float64) *trace.Reader {
		w := p.load(replay.Plan{}).World
		frame := w.Capture()
		frame.Positions()[0].X = x
		frame.Hashes = frame.Rehash()
		var out bytes.Buffer
		writer, err := trace.NewWriter(&out, trace.Header{Schema: w.Schema(), Bundle: w.Bundle()})
		p.must(err)
		p.must(writer.Tick(frame, w.Marks()))
		p.must(writer.End(trace.Complete, nil, frame))
		return p.open(out.Bytes())
	}
	for x, ok := range map[float64]bool{1e300: true, math.NaN(): false, math.Inf(1): false} {
		c, err := replay.Diff(t.Context(), traceOf(0), traceOf(x), replay.Options{Compare: within(0, "*", math.MaxFloat64)})
		if err != nil || c.OK() != ok {
			t.Errorf("%v: got %+v, %v", x, c, err)
		}
	}
}

func TestAGoldenFromBeforeItsToleranceIsWarnedOfAndUpdated(t *testing.T) {
	p := drifterProject(t)
	p.golden("a", replay.Plan{})
	p.edit("scene.yaml", "members", "compare: {tolerance: {'*': 1}}\nmembers")
	inexact := p.with(drifter{creep: unit}.system())
	if v := inexact.gate(replay.Gate{})["a"]; !v.OK || len(v.Warnings) != 1 || inexact.gate(replay.Gate{Strict: true})["a"].OK {
		t.Errorf("got %+v", v)
	}
	if v := p.gate(replay.Gate{Update: true, Strict: true})["a"]; !v.Updated || p.gate(replay.Gate{Update: true})["a"].Updated {
		t.Errorf("it must be recorded again, once: %+v", v)
	}
	if v := inexact.gate(replay.Gate{Strict: true})["a"]; !v.OK || v.Compared != 101 {
		t.Errorf("got %+v", v)
	}
}

func TestRenamedFieldsAreFoundWithinATolerance(t *testing.T) {
	constants := func(values map[string]float64) runtime.System {
		return system("rules", 1, func(l *runtime.Loader) {
			for name, value := range values {
				runtime.PerWorld(l, name, value)
			}
		})
	}
	p := drifterProject(t)
	r := p.with(constants(map[string]float64{"p": 1, "q": 2})).trace(trace.Frames)
	for z, want := range map[float64]bool{1 + unit: true, 1 + 3*unit: false} {
		got, err := p.with(constants(map[string]float64{"y": 2 + unit, "z": z})).verifyWithin(r, within(0, "*", 2*unit), replay.Check{})
		if err != nil || got.OK() != want {
			t.Errorf("with z = %v: got %+v, %v", z, got, err)
		}
	}
}

func TestAToleranceHoldsForASystemsTableAtEveryTick(t *testing.T) {
	blipAt := func(tick int64, size float64) runtime.System {
		return system("rules", 1, func(l *runtime.Loader) {
			table := runtime.NewTable[float64](l, "readings")
			l.On(runtime.Step, func(t *runtime.Tick) error {
				table.Resize(t, 1)
				table.Write(t, 0, 1)[0] = 0
				if t.Tick == tick {
					table.Write(t, 0, 1)[0] = size
				}
				return nil
			})
		})
	}
	p := newProject(t, "scene.yaml", "ticks: 20\ncompare: {tolerance: {'*': 1}}\nmembers: [{objects: [{oid: a}]}]")
	p.with(blipAt(0, 0)).golden("a", replay.Plan{})
	if v := p.with(blipAt(7, 0.5)).gate(replay.Gate{Strict: true})["a"]; !v.OK {
		t.Errorf("got %+v", v)
	}
	if v := p.with(blipAt(7, 2)).gate(replay.Gate{})["a"]; v.OK || v.Divergence.Tick != 7 {
		t.Errorf("got %+v", v)
	}
}

func TestAResyncDoesNotTellACheckThatItHasHeld(t *testing.T) {
	const manifest = "ticks: 30\ncompare: {tolerance: {'*': 1}, resync: 5}\n" +
		"members: [{objects: [{oid: rock}]}, {checks: [{name: seen, at: ever, require: 'tick == 2'}]}]"
	p := newProject(t, "scene.yaml", manifest)
	p.with(drifter{}.system()).golden("a", replay.Plan{})
	p.edit("scene.yaml", "tick == 2", "tick == 99")
	if v := p.with(drifter{creep: unit}.system()).gate(replay.Gate{})["a"]; v.OK || v.Failure == nil {
		t.Errorf("got %+v", v)
	}
}
