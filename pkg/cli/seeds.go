package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/trace"
)

// seedsFlag is --random-inputs: one seed, or a range of them.
type seedsFlag struct {
	text        string
	first, last uint64
	isRange     bool
}

func (f *seedsFlag) String() string { return f.text }
func (*seedsFlag) Type() string     { return "SEED" }

func (f *seedsFlag) Set(text string) error {
	first, last, isRange := strings.Cut(text, "..")
	if !isRange {
		last = first
	}
	// A seed must be below 2⁵³, so that every JSON parser reads it exactly.
	from, fromErr := strconv.ParseUint(first, 10, 53)
	to, toErr := strconv.ParseUint(last, 10, 53)
	if fromErr != nil || toErr != nil || to < from {
		return fault.New(fault.Usage, "expected a whole number from 0, or a rising range of them, found %q", text).Hintf("write it as 7, or as 1..100")
	}
	*f = seedsFlag{text, from, to, isRange}
	return nil
}

type huntResult struct {
	resultHeader
	Seeds uint64 `json:"seeds"`
}

// chooseSeed sets the plan's seed. For a range of seeds, it searches for the first with which the
// run fails. If none fails, it prints that as the result and returns false.
func (a *app) chooseSeed(cmd *cobra.Command, plan *replay.Plan, f runFlags) (found bool, err error) {
	seed, found := f.seeds.first, true
	if f.seeds.isRange {
		opts := replay.Options{Registry: a.registry, Workers: a.workers, Progress: a.showProgress("trying", "seeds")}
		seed, found, err = replay.Hunt(cmd.Context(), *plan, f.seeds.first, f.seeds.last, opts)
		if err != nil {
			return false, err
		}
	}
	if found {
		plan.Seed = &seed
		if !slices.ContainsFunc(plan.Header.Labels, func(l trace.Label) bool { return l.Key == "seed" }) {
			plan.Header.Labels = append(plan.Header.Labels, trace.Label{Key: "seed", Value: strconv.FormatUint(seed, 10)})
		}
		return true, nil
	}
	if err := a.warn(plan.Project.Warnings...); err != nil {
		return false, err
	}
	r := huntResult{a.resultHeader(true, nil), f.seeds.last - f.seeds.first + 1}
	return false, a.printResult(r, func(p *printer) {
		p.line(good.s("✓ "), strong.s(plan.Project.Bundle.Name), plain.f(": no run fails, of %s%s", count(int64(r.Seeds), "seed"), when(f.output != "", "; no trace was written")))
	})
}
