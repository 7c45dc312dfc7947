package replay_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// combat is a shooter's rules: at tick 31 it fires bullets through physics' capability, and at tick 135 blue is hit.
type combat struct {
	version int
	health  string // the field's name
	damage  int32
	speed   float64
	bullets []string
	phase   runtime.Phase
}

func (c combat) system() runtime.System {
	return system("combat", c.version, func(l *runtime.Loader) {
		row := func(oid string) scene.Row {
			found, err := l.Bundle().Find(oid)
			l.Fail(err)
			return found
		}
		blue := row("blue")
		fighters := runtime.Select(l, []scene.Row{row("red"), blue}, func(r scene.Row) scene.Row { return r })
		hp := runtime.PerObject(fighters, c.health, func(scene.Row) int32 { return 100 })
		var velocity physics.Velocity
		var bullets []scene.Row
		l.Prepare(func() error {
			velocity, _ = runtime.Capability[physics.Velocity](l, "physics.velocity")
			for _, oid := range c.bullets {
				bullets = append(bullets, row(oid))
			}
			return nil
		})
		l.On(c.phase, func(t *runtime.Tick) error {
			for _, bullet := range bullets {
				if t.Tick == 31 {
					velocity.Set(t, bullet, geom.Vec3{X: c.speed})
				}
			}
			if t.Tick == 135 {
				*hp.At(t, blue) -= c.damage
			}
			return nil
		})
	})
}

func shooter(t *testing.T) (*project, combat) {
	const objects = "oid,x,y,z,mesh,body\nfloor,0,0,0,plane,static\nred,0,0,0.5,box,dynamic\nblue,9,0,0.5,box,dynamic\n" +
		"bullet,0,3,9,sphere,dynamic\nslug,0,6,9,sphere,dynamic\n"
	p := newProject(t, "scene.yaml", "ticks: 200\nmembers: [{objects: objects.csv}, {bodies: objects.csv}]", "objects.csv", objects)
	return p, combat{version: 1, health: "hp", damage: 34, speed: 25, bullets: []string{"bullet"}, phase: runtime.Before}
}

func TestAChangeOfDamageNamesTheFighterWhateverTheFieldIsCalled(t *testing.T) {
	p, rules := shooter(t)
	golden := p.open(p.with(rules.system()).record(trace.Header{}))
	rules.damage = 35
	for _, rules.health = range []string{"hp", "health"} {
		d := p.with(rules.system()).expectDivergence(golden, replay.Check{}, 135, replay.BehaviourChanged)
		expectJSON(t, d.Differences,
			`[{"member":"scene","oid":"blue","field":"`+rules.health+`","system":"combat","expected":66,"actual":65,"delta":1,"ulps":0}]`)
		if !slices.Equal(d.Writers, []string{"combat"}) || d.ValuesFrom != replay.FromParity {
			t.Errorf("got %+v", d)
		}
	}
}

func TestAWriteThroughACapabilityIsTheCallers(t *testing.T) {
	p, rules := shooter(t)
	for phase, writers := range map[runtime.Phase][]string{runtime.Before: {"combat", "physics"}, runtime.After: {"physics", "combat"}} {
		rules.phase, rules.speed, rules.version = phase, 25, 1
		golden := p.open(p.with(rules.system()).record(trace.Header{}))
		rules.speed = 26
		for version, cause := range map[int]replay.Cause{1: replay.BehaviourChanged, 2: replay.VersionChanged} {
			rules.version = version
			d := p.with(rules.system()).expectDivergence(golden, replay.Check{}, 31, cause)
			got := d.Differences[0]
			if d.Systems[0] != "combat" || !slices.Equal(d.Writers, writers) || *d.ValuesTick != 31 ||
				got.OID != "bullet" || got.Field != "velocity" || got.Expected.Float(0) != 25 || got.Actual.Float(0) != 26 {
				t.Errorf("%v: got %+v", phase, d)
			}
		}
	}
}

func TestAnOlderBuildGivesEveryValueOrNone(t *testing.T) {
	p, rules := shooter(t)
	rules.bullets = []string{"bullet", "slug"}
	old := p.with(rules.system())
	golden := p.open(old.record(trace.Header{}))
	rules.speed = 26
	today := p.with(rules.system())
	playedBy := func(build *project) func(context.Context, *trace.Reader, int64) (*state.Frame, error) {
		return func(_ context.Context, _ *trace.Reader, tick int64) (*state.Frame, error) {
			run := build.load(replay.Plan{})
			return run.World.Frame(), run.PlayTo(tick)
		}
	}
	against := func(build func(context.Context, *trace.Reader, int64) (*state.Frame, error)) *replay.Divergence {
		opts := today.options()
		opts.Against = build
		result, err := replay.Verify(t.Context(), golden, replay.Check{}, opts)
		p.must(err)
		return result.Divergence
	}
	if d := against(playedBy(old)); d.ValuesFrom != replay.FromAgainst || *d.ValuesTick != 31 || d.Differing != 4 || d.SeveralRows != nil {
		t.Errorf("got %+v", d)
	}
	d := against(playedBy(today))
	if d.ValuesFrom != replay.FromCheckpoint || *d.ValuesTick != 200 || !strings.Contains(d.AgainstError, "does not reproduce") ||
		!slices.Equal(d.SeveralRows, []string{"position", "velocity"}) || d.Systems[0] != "combat" {
		t.Errorf("got %+v", d)
	}
}

func TestAnEditOfTheSceneDoesNotHideAChangeOfCode(t *testing.T) {
	p, rules := shooter(t)
	p.with(rules.system()).golden("a", replay.Plan{})
	p.edit("objects.csv", "slug,0,6", "slug,0,7")
	for damage, want := range map[int32]string{34: "null", 35: `{"tick":135,"systems":["combat"]}`} {
		rules.damage = damage
		d := p.with(rules.system()).gate(replay.Gate{})["a"].Divergence
		if d.Tick != 0 || d.Cause != replay.SceneChanged {
			t.Errorf("got %+v", d)
		}
		expectJSON(t, d.CodeChange, want)
	}
}
