package report

import (
	_ "embed"
	"html/template"
	"io"
	"slices"

	"github.com/lsd/lsd/pkg/replay"
)

//go:embed page.html
var pageSource string

type page struct {
	Summary string
	OK      bool
	Goldens []card
}

type card struct {
	Path, Status, Headline string
	Sections               []Section
	Plots                  []*plot
}

// HTML writes one page that needs no other file and runs no script: the goldens
// that fail first, each with its drift over time.
func HTML(w io.Writer, verdicts []*replay.Verdict) error {
	t, err := template.New("page").Funcs(template.FuncMap{"text": Harmless}).Parse(pageSource)
	if err != nil {
		return err
	}
	_, _, failed := Tally(verdicts)
	p := page{Summary: Summary(verdicts), OK: failed == 0}
	for _, v := range verdicts {
		c := card{Path: v.Path, Status: "passed", Headline: Headline(v)}
		if !v.OK {
			c.Status = "failed"
		} else if v.Updated {
			c.Status = "updated"
		}
		c.Sections = slices.DeleteFunc(Details(v, Update), func(s Section) bool { return s.Rows == nil })
		if v.Drift != nil && v.Divergence != nil {
			c.Plots = plots(v.Drift, v.Divergence.Tick)
		}
		p.Goldens = append(p.Goldens, c)
	}
	order := []string{"failed", "updated", "passed"}
	slices.SortStableFunc(p.Goldens, func(a, b card) int { return slices.Index(order, a.Status) - slices.Index(order, b.Status) })
	return t.Execute(w, p)
}
