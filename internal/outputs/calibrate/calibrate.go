// Package calibrate fits a scene's parameters to its measurements.
//
// Each trial builds the scene with other overrides, as --set would, and plays it on one worker. So
// whatever --set reaches can be fitted, and `lsd run` with the fitted values reports the same residual.
// The search itself is in the package leastsq, which knows no scene.
package calibrate

import (
	"cmp"
	"context"
	"errors"
	goruntime "runtime"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/internal/outputs/calibrate/leastsq"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Job is a fit to be made.
type Job struct {
	Parameters []Parameter
	// Build builds the scene with further overrides. Many goroutines call it at once.
	Build func(sets []string) (*scene.Project, error)
	// Plan holds the inputs and the length of each trial. Its Project is not used.
	Plan     replay.Plan
	Registry runtime.Registry
	Workers  int // 0 means one for each processor
	// Warn is given the scene's own warnings, before the search. An error from it ends the fit.
	Warn func(...*fault.Error) error
	// Progress, if not nil, is called after each trial, never by two goroutines at once. expected is
	// an estimate, and least is the lowest residual so far, or NaN.
	Progress func(runs, expected int, least float64)
}

// Run makes the fit. If ctx is cancelled, the hint of the error has the best values so far.
func (j *Job) Run(ctx context.Context) (*Fit, error) {
	r := &runner{Job: j, ctx: ctx, workers: make(chan struct{}, cmp.Or(j.Workers, goruntime.GOMAXPROCS(0)))}
	fit, err := r.fit()
	if ctx.Err() == nil {
		return fit, err
	}
	e := fault.New(fault.Run, "%w", ctx.Err())
	if r.best != nil {
		e = e.Hintf("the best so far, with a residual of %.4g, is %s", r.best.residual, r.describe(r.best.values))
	}
	return nil, e
}

// sets returns the overrides that give the parameters some values.
func (j *Job) sets(values []float64) (sets []string) {
	for i, value := range values {
		sets = append(sets, j.Parameters[i].Set(value))
	}
	return sets
}

// describe returns some values for a message, without needless digits.
func (j *Job) describe(values []float64) string {
	return strings.Join(j.sets(j.rounded(values)), ", ")
}

func (j *Job) rounded(values []float64) []float64 {
	values = slices.Clone(values)
	for i, p := range j.Parameters {
		values[i] = p.rounded(values[i])
	}
	return values
}

func (j *Job) valuesAt(point []float64) []float64 {
	values := make([]float64, len(point))
	for i, u := range point {
		values[i] = j.Parameters[i].value(u)
	}
	return values
}

func (r *runner) fit() (*Fit, error) {
	n := len(r.Parameters)
	// The marks are near the middle, at values that no file holds and no two parameters share; see authoredValue.
	marks := make([]float64, n)
	for i := range marks {
		marks[i] = 0.5 + 1/float64(137+i)
	}
	lows, highs := make([]float64, n), slices.Repeat([]float64{1}, n)
	first := r.runAll(nil, r.valuesAt(marks), r.valuesAt(lows), r.valuesAt(highs))
	authored, marked := first[0], first[1]
	if err := r.checkFirstTrials(first); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(first, func(t *trial) bool { return t.err == nil }); i >= 0 {
		if err := r.Warn(first[i].loadWarnings...); err != nil {
			return nil, err
		}
	}
	guess := r.guess(authored, marked)
	solution, found := leastsq.Minimize(r.errorsAt, r.pointOf(guess))
	if !found {
		return nil, r.allFailed()
	}
	fit := r.conclude(solution, guess)
	if fit == nil {
		return nil, fault.New(fault.Run, "a trial fails only now and then").Hintf("`lsd selftest` names the system that is not repeatable")
	}
	if authored.err == nil {
		fit.InitialResidual = &authored.residual
	}
	return fit, nil
}

// checkFirstTrials returns an error that no choice of values would cure, or that of a bound which its
// column refuses. The trials are the scene as authored, and then at the marks and at each bound.
func (r *runner) checkFirstTrials(trials []*trial) error {
	authored, marked := trials[0], trials[1]
	if authored.err != nil && codeOf(authored.err) != fault.Run && marked.err != nil {
		return authored.err
	}
	for _, t := range trials[1:] {
		if codeOf(t.err) == fault.Usage {
			return r.blameFit(t)
		}
	}
	return nil
}

// codeOf returns the code of a trial's error, or "" for none.
func codeOf(err error) fault.Code {
	if err == nil {
		return ""
	}
	return faultOf(err).Code
}

func faultOf(err error) *fault.Error {
	if failure, ok := errors.AsType[*state.Failure](err); ok {
		return failure.Fault()
	}
	return fault.From(err, fault.Run)
}

// blameFit returns a trial's error, with each fault of an override placed at the --fit that it came from.
func (r *runner) blameFit(t *trial) error {
	var faults fault.List
	faults.Add(t.err)
	for _, e := range faults.Faults {
		for i, p := range r.Parameters {
			if e.Place != "--set "+p.Set(t.values[i]) {
				continue
			}
			e.Place = p.place()
			if errors.Is(e, literal.ErrNotWhole) {
				e.Hint = "only a number that varies continuously can be fitted; try whole ones with --set"
			}
		}
	}
	return faults.Err()
}

// guess returns the value that the scene gives each parameter, or the middle of the range where that
// is unknown or outside it.
func (r *runner) guess(authored, marked *trial) []float64 {
	values := make([]float64, len(r.Parameters))
	for i, p := range r.Parameters {
		values[i] = p.value(0.5)
		if authored.bundle == nil || marked.bundle == nil {
			continue
		}
		if value, found := authoredValue(authored.bundle, marked.bundle, marked.values[i]); found && value >= p.Low && value <= p.High {
			values[i] = value
		}
	}
	return values
}

func (j *Job) pointOf(values []float64) []float64 {
	point := make([]float64, len(values))
	for i, x := range values {
		point[i] = j.Parameters[i].coordinate(x)
	}
	return point
}

// allFailed returns the error of a search in which no trial had a residual.
func (r *runner) allFailed() error {
	if r.failure == nil { // it was interrupted
		return r.ctx.Err()
	}
	cause := faultOf(r.failure.err)
	e := fault.New(cause.Code, "no trial has a residual; with %s: %s", r.describe(r.failure.values), cause.Error())
	return e.Hintf("%s", cmp.Or(cause.Hint, "check the ranges, and try those values with `lsd run --set`"))
}
