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
		if w.Delta > w.Tolerance {
			near = fmt.Sprintf("past %g", w.Tolerance)
		}
		where := fmt.Sprintf("%s at tick %d", strings.TrimSuffix(w.Member+"/"+w.OID, "/"), w.Tick)
		s.Rows = append(s.Rows, []string{w.Field, where, strings.TrimSpace(fmt.Sprintf("%.3g %s", w.Delta, w.Unit)) + ", " + near})
	}
	return s
}
