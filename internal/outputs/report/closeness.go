package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/replay"
)

// WithinTolerance says how a run that is not exact came to pass.
func WithinTolerance(c replay.Closeness) string {
	return "within tolerance, not bit for bit; values compared at " + formatTicks(c.Compared)
}

// Closeness lists how near each field that differed came to its tolerance, the nearest first.
func Closeness(c replay.Closeness) Section {
	share := func(w replay.Worst) float64 { return w.Delta / w.Tolerance }
	differed := slices.DeleteFunc(slices.Clone(c.Worst), func(w replay.Worst) bool { return w.Delta == 0 })
	slices.SortStableFunc(differed, func(a, b replay.Worst) int { return cmp.Compare(share(b), share(a)) })
	s := Section{Title: "Greatest differences, against their tolerances"}
	for _, w := range differed {
		near := fmt.Sprintf("%s%% of %g", threeDigits(100*share(w)), w.Tolerance)
		switch {
		case w.Delta > w.Tolerance:
			near = fmt.Sprintf("past %g", w.Tolerance)
		case share(w) < 1e-4:
			near = fmt.Sprintf("under 0.01%% of %g", w.Tolerance)
		}
		where := fmt.Sprintf("%s at tick %d", strings.TrimSuffix(w.Member+"/"+w.OID, "/"), w.Tick)
		s.Rows = append(s.Rows, []string{w.Field, where, strings.TrimSpace(fmt.Sprintf("%.3g %s", w.Delta, w.Unit)) + ", " + near})
	}
	return s
}

// HarmlessChanges lists the changes that a passing run was given.
func HarmlessChanges(c replay.Changes, closeness replay.Closeness) Section {
	if !closeness.Exact && closeness.Compared > 0 {
		return Changes("Changed, with the same state within tolerance", c)
	}
	return Changes("Changed, with the same state", c)
}
