package main

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// table is the figures that stand together on the page, and are measured in one run.
type table struct {
	name    string // for -only, and of its block on the page
	pkg     string // that has the benchmarks; by default ./bench
	rounds  int    // of their loops
	long    bool   // it runs only when asked for
	figures []figure
}

// figure describes a row of a table. In its texts, {unit} stands for the metric of that unit.
type figure struct {
	benchmark string // "Name" or "Name/case"
	what      string
	result    string // with one metric, which the target is about
	target    target
	details   string
}

// target is a limit for a result. The zero value is none.
type target struct {
	sign  string
	limit float64
}

func atMost(limit float64) target  { return target{"≤", limit} }
func under(limit float64) target   { return target{"<", limit} }
func atLeast(limit float64) target { return target{"≥", limit} }

func (t target) holds(value float64) bool {
	return map[string]bool{"≤": value <= t.limit, "<": value < t.limit, "≥": value >= t.limit}[t.sign]
}

func (t table) folder() string { return cmp.Or(t.pkg, "./bench") }

// benchmarks returns the names of the functions that the table needs.
func (t table) benchmarks() []string {
	var names []string
	for _, f := range t.figures {
		name, _, _ := strings.Cut(f.benchmark, "/")
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// row is a figure with its measurements filled in.
type row struct {
	what, result, details string
	target                string // as shown; empty if the figure has none
	holds                 bool
}

// rows fills in the table's figures, and judges each against its target.
func (t table) rows(m measurements) (rows []row, err error) {
	metric := regexp.MustCompile(`\{[^}]+\}`)
	for _, f := range t.figures {
		value := func(braced string) float64 {
			v, reported := m.metrics[f.benchmark][strings.Trim(braced, "{}")]
			if !reported {
				err = cmp.Or(err, fmt.Errorf("the benchmark %s reported no %s", f.benchmark, braced))
			}
			return v
		}
		filled := func(text string) string {
			return metric.ReplaceAllStringFunc(text, func(braced string) string { return rounded(value(braced)) })
		}
		r := row{what: f.what, result: filled(f.result), details: filled(f.details)}
		if f.target != (target{}) {
			r.target = f.target.sign + " " + metric.ReplaceAllString(f.result, grouped(strconv.FormatFloat(f.target.limit, 'f', -1, 64)))
			r.holds = f.target.holds(toThreeDigits(value(metric.FindString(f.result))))
		}
		rows = append(rows, r)
	}
	return rows, err
}

// judgedTable returns the Markdown for the terminal, and how many targets hold and how many do not.
func judgedTable(rows []row) (text string, held, missed int) {
	text = "| figure | result | target | holds | details |\n| --- | --: | --: | --- | --- |\n"
	for _, r := range rows {
		var verdict string
		switch {
		case r.target == "":
		case r.holds:
			verdict = "yes"
			held++
		default:
			verdict = "**no**"
			missed++
		}
		text += markdownRow(r.what, r.result, r.target, verdict, r.details)
	}
	return text, held, missed
}

// pageTable returns the Markdown for the manual. It leaves the targets out,
// because they are our own goals and tell a user nothing about the product.
func pageTable(rows []row) string {
	text := "| figure | result | details |\n| --- | --: | --- |\n"
	for _, r := range rows {
		text += markdownRow(r.what, r.result, r.details)
	}
	return text
}

// markdownRow returns one line of a table. An empty cell is a single space.
func markdownRow(cells ...string) string {
	return strings.Join(strings.Fields("| "+strings.Join(cells, " | ")+" |"), " ") + "\n"
}

// toThreeDigits returns a number as it is shown and judged. No timing is good for more.
func toThreeDigits(value float64) float64 {
	value, _ = strconv.ParseFloat(fmt.Sprintf("%.3g", value), 64) // it was just printed
	return value
}

// rounded writes a number to three digits, with no exponent.
func rounded(value float64) string {
	value = toThreeDigits(value)
	if value == 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		return fmt.Sprint(value)
	}
	return grouped(strconv.FormatFloat(value, 'f', max(2-int(math.Floor(math.Log10(math.Abs(value)))), 0), 64))
}

// grouped puts commas between the thousands of a number.
func grouped(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	for at := len(whole) - 3; at > 0 && whole[at-1] != '-'; at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}
