package report

import (
	_ "embed"
	"html/template"
	"io"
	"strings"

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

// HTML writes a self-contained page with no script. Failing goldens come first, each with a plot of
// its drift over time.
func HTML(w io.Writer, verdicts []*replay.Verdict) error {
	t, err := template.New("page").Funcs(template.FuncMap{"text": EscapeControls}).Parse(pageSource)
	if err != nil {
		return err
	}
	_, _, failed := Tally(verdicts)
	p := page{Summary: Summary(verdicts), OK: failed == 0}
	for _, v := range worstFirst(verdicts) {
		c := card{Path: v.Path, Status: StatusOf(v).String(), Headline: Headline(v), Sections: Details(v, UpdateAdvice)}
		if v.Drift != nil && v.Divergence != nil {
			c.Plots = plots(v.Drift, v.Divergence.Tick)
		}
		p.Goldens = append(p.Goldens, c)
	}
	return t.Execute(w, p)
}

// IsHTML reports whether a file starts like one that [HTML] wrote.
func IsHTML(file io.Reader) bool {
	head := readHead(file)
	return strings.HasPrefix(head, "<!doctype html>") && strings.Contains(head, "<title>lsd gate: ")
}
