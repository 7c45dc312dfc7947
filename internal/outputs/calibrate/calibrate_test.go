package calibrate_test

import (
	"context"
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/lsd/lsd/internal/outputs/calibrate"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

var truths = flag.Int("truths", 2, "how many random truths each recovery test tries")

const (
	friction = "physics/crate.friction"
	mass     = "physics/crate.mass"
)

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 17)) }

func newJob(t *testing.T, manifest, log string, fits ...string) *calibrate.Job {
	t.Helper()
	parameters, err := calibrate.Parse(fits)
	if err != nil {
		t.Fatal(err)
	}
	registry := systems.Builtin()
	files := fstest.MapFS{scene.ManifestName: {Data: []byte(manifest)}, "log.csv": {Data: []byte(log)}, "arm.urdf": {Data: []byte(armFile)}}
	return &calibrate.Job{
		Parameters: parameters, Registry: registry, Warn: func(...*fault.Error) error { return nil },
		Build: func(sets []string) (*scene.Project, error) {
			return scene.Build(scene.ManifestName, scene.Options{Roles: registry.Roles(), FS: files, Sets: sets})
		},
	}
}

func run(t *testing.T, job *calibrate.Job) *calibrate.Fit {
	t.Helper()
	fit, err := job.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return fit
}

func expectWithin2Percent(t *testing.T, fit *calibrate.Fit, key string, truth float64) {
	t.Helper()
	off := fit.Fitted[key]/truth - 1
	t.Logf("%s: %.4g is off by %+.2f%% after %d runs", key, truth, 100*off, fit.Runs)
	if !(math.Abs(off) <= 0.02) {
		t.Errorf("%s: fitted %g, want %g", key, fit.Fitted[key], truth)
	}
}

func expectWarnings(t *testing.T, fit *calibrate.Fit, parts ...string) {
	t.Helper()
	if len(fit.Warnings) != len(parts) {
		t.Fatalf("warnings: %v, want %q", fit.Warnings, parts)
	}
	for i, part := range parts {
		testscene.ExpectAdvice(t, fit.Warnings[i], part)
	}
}

func TestRecoversTheFrictionOfASlidingBox(t *testing.T) {
	for seed := range *truths {
		random := seeded(seed)
		truth := 0.06 + 0.85*random.Float64()
		fit := run(t, newJob(t, slide, slideLog(truth, random), friction+"=0.05..1"))
		expectWithin2Percent(t, fit, friction, truth)
		expectWarnings(t, fit)
		if noise := 0.002 * math.Sqrt(3); math.Abs(fit.Residual/noise-1) > 0.15 {
			t.Errorf("the residual is %g, and the noise %g", fit.Residual, noise)
		}
	}
}

func TestRecoversAnArmsMassAndDampingTogether(t *testing.T) {
	for seed := range *truths {
		random := seeded(seed)
		manifest := []string{arm, urdfArm}[seed%2]
		trueMass, trueDamping := 0.5+2.5*random.Float64(), 0.05+0.45*random.Float64()
		fit := run(t, newJob(t, manifest, armLog(trueMass, trueDamping, random), "arm/fore.mass=0.1..10", "arm/elbow.damping=0..2"))
		expectWithin2Percent(t, fit, "arm/fore.mass", trueMass)
		expectWithin2Percent(t, fit, "arm/elbow.damping", trueDamping)
		expectWarnings(t, fit)
	}
}

func TestTheAnswerIsTheSameOnAnyNumberOfWorkers(t *testing.T) {
	var first *calibrate.Fit
	for _, workers := range []int{1, 2, 7} {
		job := newJob(t, slide, slideLog(0.4, seeded(1)), friction+"=0.05..1", mass+"=0..5") // a mass of 0 fails
		job.Workers = workers
		fit := run(t, job)
		if first == nil {
			first = fit
		}
		if diff := cmp.Diff(first, fit, cmpopts.IgnoreUnexported(fault.Error{})); diff != "" || fit.FailedRuns == 0 {
			t.Errorf("%d workers, %d failed runs: %s", workers, fit.FailedRuns, diff)
		}
	}
}

func TestTrialsFillTheWorkersAndNoMore(t *testing.T) {
	job := newJob(t, slide, slideLog(0.4, seeded(1)), friction+"=0.05..1")
	job.Workers = 3
	var busy, started atomic.Int32
	full, build := make(chan struct{}), job.Build
	job.Build = func(sets []string) (*scene.Project, error) {
		defer busy.Add(-1)
		if busy.Add(1) > 3 {
			t.Error("more trials than workers")
		}
		if started.Add(1) == 3 {
			close(full)
		}
		select {
		case <-full:
		case <-time.After(time.Minute):
			panic("three trials never played at once")
		}
		return build(sets)
	}
	if fit := run(t, job); fit.Runs != int(started.Load()) {
		t.Errorf("%d runs are reported, and %d were built", fit.Runs, started.Load())
	}
}

func TestSaysWhatTheLogCannotTell(t *testing.T) {
	log := slideLog(0.3, seeded(2))
	t.Run("no effect", func(t *testing.T) {
		fit := run(t, newJob(t, slide, log, mass+"=0.1..100", friction+"=0.05..1"))
		expectWarnings(t, fit, mass+" has no effect")
		expectWithin2Percent(t, fit, friction, 0.3)
		if fit.Fitted[mass] != 2 || !cmp.Equal(fit.NoEffect, []string{mass}) {
			t.Errorf("the mass should stay as authored: %+v", fit)
		}
	})
	t.Run("confounded", func(t *testing.T) {
		const floor = "physics/floor.friction"
		fit := run(t, newJob(t, slide, log, friction+"=0.05..1", "scene/crate.position.y=-1..1", floor+"=0..2"))
		expectWarnings(t, fit, "cannot be told apart")
		if product := fit.Fitted[friction] * fit.Fitted[floor]; math.Abs(product/0.3-1) > 0.02 || !cmp.Equal(fit.Confounded, [][]string{{friction, floor}}) {
			t.Errorf("%+v", fit)
		}
	})
	t.Run("correlated, but determined", func(t *testing.T) {
		expectWarnings(t, run(t, newJob(t, slide, log, friction+"=0.05..1", "physics/crate.velocity.x=-10..10", "scene/crate.position.x=-1..1")))
	})
	t.Run("a plateau", func(t *testing.T) { // on a slope of 1 in 2, any friction above 0.25 holds the crate
		onSlope := strings.NewReplacer("[4, 0, 0]", "[0, 0, 0]", "- id: physics", "- id: physics\n    params: {gravity: [4, 0, -8]}").Replace(slide)
		fit := run(t, newJob(t, onSlope, "time,oid,x\n0.5,crate,0.001\n1,crate,-0.002\n1.5,crate,0.001", friction+"=0.05..1"))
		expectWarnings(t, fit, "determined")
	})
	for bounds, want := range map[string]float64{"0.45..0.7": 0.45, "0.01..0.11": 0.11} {
		fit := run(t, newJob(t, slide, log, friction+"="+bounds))
		expectWarnings(t, fit, "bound")
		if fit.Fitted[friction] != want || !cmp.Equal(fit.AtBound, []string{friction}) {
			t.Errorf("%s: %+v", bounds, fit)
		}
	}
}

func TestSurvivesTrialsThatFail(t *testing.T) {
	for name, member := range map[string]string{
		"a failed check": `{checks: [{objects: crate, require: position.x < 1.7}]}`,
		"a NaN":          `{variables: [{name: room, objects: crate, value: 0}], kernels: [{objects: crate, set: room, to: sqrt(1.7 - position.x)}]}`,
	} {
		fit := run(t, newJob(t, slide+"  - "+member, slideLog(0.3, seeded(3)), friction+"=0.05..1"))
		expectWithin2Percent(t, fit, friction, 0.3)
		if fit.FailedRuns == 0 || !strings.Contains(fit.Failure, friction+"=0.05") {
			t.Errorf("%s: %+v", name, fit)
		}
	}
}

func TestRefusals(t *testing.T) {
	log := slideLog(0.3, seeded(4))
	for _, c := range []struct{ manifest, log, fit, want string }{
		{slide, log, friction + "=-1..1", "--fit " + friction + "=-1..1: friction: expected at least 0"},
		{slide, log, "physics/crate.frction=0..1", `--fit physics/crate.frction=0..1: physics has no column "frction"`},
		{slide, log, "substeps=1..8", "varies continuously"},
		{slide + "  - {id: dice, variables: [{name: luck}]}", log, "dice.seed=1..8", "varies continuously"},
		{slide, log, "physics/crate.whole_mass=1..8", "choose from"},
		{slide, "time,oid,x\n1,crat,0\n", friction + "=0..1", "log.csv:2"},
		{slide, "time,oid,x\n100,crate,0\n", friction + "=0..1", "has reached no measurement"},
		{strings.Replace(slide, "- {id: log", "#", 1), log, friction + "=0..1", "no measurements"},
		{slide + "  - {checks: [{name: early, require: time < 1}]}", log, friction + "=0..1", "no trial has a residual; with " + friction + "=0: "},
	} {
		_, err := newJob(t, c.manifest, c.log, c.fit).Run(t.Context())
		testscene.ExpectAdvice(t, err, c.want)
	}
	for _, fits := range []string{"a.b", "a.b=1", "=1..2", "a.b=1...5", "a.b=2..1", "a.b=1..1", "a.b=..1", "a.b=0..inf", "a.b=nan..1", "a.b=0..1 a.b=0..2"} {
		if _, err := calibrate.Parse(strings.Fields(fits)); err == nil || fault.From(err, fault.Run).Hint == "" {
			t.Errorf("%s: %v", fits, err)
		}
	}
}

func TestAnInterruptAtAnyRunEndsTheFitWithTheBestSoFar(t *testing.T) {
	job := newJob(t, slide, slideLog(0.3, seeded(5)), friction+"=0.05..1")
	job.Workers = 1
	total := run(t, job).Runs
	for _, after := range []int{2, 8, total / 2, total - 3, total - 1} {
		ctx, cancel := context.WithCancel(t.Context())
		last := 0
		job.Progress = func(runs, expected int, _ float64) {
			last = runs
			if runs >= expected {
				t.Errorf("the bar is full at %d runs", runs)
			}
			if runs == after {
				cancel()
			}
		}
		_, err := job.Run(ctx)
		cancel()
		if !errors.Is(err, context.Canceled) || last != after {
			t.Fatalf("interrupted after %d runs: %v, after %d", after, err, last)
		}
		testscene.ExpectAdvice(t, err, "the best so far", friction+"=")
	}
}
