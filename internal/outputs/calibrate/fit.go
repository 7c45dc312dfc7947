package calibrate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/outputs/calibrate/leastsq"
	"github.com/lsd/lsd/internal/systems/program"
	"github.com/lsd/lsd/pkg/fault"
)

const (
	// roundingNoise is the fraction of the measurements' spread that the rounding of a simulation may
	// account for. The contact solver works in 32 bits.
	roundingNoise = 1e-5
	// poorlyDetermined is the standard error, as a fraction of the search range, past which a value means little.
	poorlyDetermined = 0.1
	// nearBound is how close to a bound, as a fraction of the search range, counts as at it.
	nearBound = 1e-4
)

// Fit is the result of a job. Its maps and lists hold the keys of parameters.
type Fit struct {
	Fitted   map[string]float64 `json:"fitted"`
	Residual float64            `json:"residual"`
	Runs     int                `json:"runs"`
	// InitialResidual is that of the scene as it is authored, unless that run failed.
	InitialResidual *float64 `json:"initial_residual,omitempty"`
	// StandardErrors lacks the parameters that are at a bound, or that the measurements do not determine.
	StandardErrors map[string]float64 `json:"standard_errors"`
	AtBound        []string           `json:"at_bound,omitempty"`
	NoEffect       []string           `json:"no_effect,omitempty"`
	Confounded     [][]string         `json:"confounded,omitempty"`
	FailedRuns     int                `json:"failed_runs,omitempty"`

	// Name is the scene's.
	Name string `json:"-"`
	// Warnings say in words what is doubtful about the fit.
	Warnings []*fault.Error `json:"-"`
	// Failure describes one of the trials that failed, if any did.
	Failure string `json:"-"`
}

// conclude diagnoses a solution, and plays the values that it reports. It returns nil if they fail.
func (r *runner) conclude(s leastsq.Solution, guess []float64) *Fit {
	if r.best == nil {
		return nil
	}
	d := leastsq.Diagnose(r.errorsAt, s, roundingNoise*r.best.Spread)
	exact := r.valuesAt(s.Point)
	tidy := slices.Clone(exact)
	for i, flat := range d.NoEffect {
		if flat {
			tidy[i] = guess[i]
		}
	}
	final := r.run(r.rounded(tidy))
	if final.err != nil || !fitsAsWell(final, s) { // as in a chaotic scene, where the last digits matter
		final = r.run(exact)
	}
	if final.err != nil {
		return nil
	}
	fit := &Fit{
		Name: final.bundle.Name, Residual: final.residual, Runs: r.runs, FailedRuns: r.failed,
		Fitted: map[string]float64{}, StandardErrors: map[string]float64{}, Warnings: final.playWarnings,
	}
	for i, p := range r.Parameters {
		fit.Fitted[p.Key] = final.values[i]
		fit.judge(p, i, s.Point[i], d)
	}
	for _, group := range d.Confounded {
		fit.addConfounded(r.Parameters, group)
	}
	if !s.Converged {
		fit.warn("the search was still improving when it stopped", "write the fitted values into the scene and fit again, or narrow the ranges")
	}
	if r.failure != nil {
		cause, _, _ := strings.Cut(faultOf(r.failure.err).Error(), program.StderrHeading)
		fit.Failure = "with " + r.describe(r.failure.values) + ": " + cause
	}
	return fit
}

// fitsAsWell reports whether a trial's errors exceed a solution's by no more than a hundredth, or by rounding.
func fitsAsWell(t *trial, s leastsq.Solution) bool {
	return len(t.Errors) >= len(s.Errors) && rootMeanSquare(t.Errors) <= max(1.01*rootMeanSquare(s.Errors), roundingNoise*t.Spread)
}

func rootMeanSquare(errors []float64) float64 {
	sum := 0.0
	for _, e := range errors {
		sum += float64(e * e)
	}
	return math.Sqrt(sum / float64(len(errors)))
}

// judge records how far to trust the value of the i-th parameter, whose coordinate is u.
func (fit *Fit) judge(p Parameter, i int, u float64, d leastsq.Diagnosis) {
	value, standardError := fit.Fitted[p.Key], d.StandardErrors[i]
	switch {
	case d.NoEffect[i]:
		fit.NoEffect = append(fit.NoEffect, p.Key)
		fit.warn(fmt.Sprintf("%s has no effect on the residual, anywhere from %g to %g", p.Key, p.Low, p.High),
			"its value is not fitted; measure something that it changes, or leave it out")
	case u <= nearBound || u >= 1-nearBound:
		side, bound := "lower", p.Low
		if u > 0.5 {
			side, bound = "upper", p.High
		}
		fit.AtBound = append(fit.AtBound, p.Key)
		fit.warn(fmt.Sprintf("%s ends at its %s bound, %g", p.Key, side, bound),
			"widen the range; if no real value lies beyond it, the model may lack something")
	case slices.ContainsFunc(d.Confounded, func(group []int) bool { return slices.Contains(group, i) }):
	case math.IsInf(standardError, 0):
		fit.warn(fmt.Sprintf("%s is not determined: the values near %g fit as well", p.Key, value),
			"measure a motion in which it matters")
	default:
		fit.StandardErrors[p.Key] = standardError * p.scale(value)
		if standardError > poorlyDetermined {
			fit.warn(fmt.Sprintf("%s is poorly determined: %.3g ± %.2g", p.Key, value, fit.StandardErrors[p.Key]),
				"measure for longer, or a motion in which it matters more")
		}
	}
}

func (fit *Fit) addConfounded(parameters []Parameter, group []int) {
	var keys []string
	for _, i := range group {
		keys = append(keys, parameters[i].Key)
	}
	fit.Confounded = append(fit.Confounded, keys)
	last := len(keys) - 1
	fit.warn(fmt.Sprintf("%s and %s cannot be told apart: a change in one makes up for a change in another", strings.Join(keys[:last], ", "), keys[last]),
		"other values fit as well; hold one of them with --set, or measure something that only one of them changes")
}

func (fit *Fit) warn(message, hint string) {
	fit.Warnings = append(fit.Warnings, &fault.Error{Code: fault.Run, Message: message, Hint: hint})
}
