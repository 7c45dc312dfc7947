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

// figure is a row. In its texts, {unit} stands for the metric of that unit.
type figure struct {
	benchmark string // "Name" or "Name/case"
	what      string
	result    string // with one metric, which the target is about
	target    target
	beside    string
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
		if name, _, _ := strings.Cut(f.benchmark, "/"); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// markdown returns the table, and how many of its targets hold and how many do not.
func (t table) markdown(m measurements) (text string, held, missed int, err error) {
	metric := regexp.MustCompile(`\{[^}]+\}`)
	text = "| figure | result | target | holds | beside |\n| --- | --: | --: | --- | --- |\n"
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
		limit, verdict := "", ""
		if f.target != (target{}) {
			limit = f.target.sign + " " + metric.ReplaceAllString(f.result, grouped(strconv.FormatFloat(f.target.limit, 'f', -1, 64)))
			if f.target.holds(toThreeDigits(value(metric.FindString(f.result)))) {
				verdict, held = "yes", held+1
			} else {
				verdict, missed = "**no**", missed+1
			}
		}
		cells := []string{"", f.what, filled(f.result), limit, verdict, filled(f.beside), ""}
		text += strings.Join(strings.Fields(strings.Join(cells, " | ")), " ") + "\n"
	}
	return text, held, missed, err
}

// toThreeDigits returns a number as it is shown and judged. No timing is good for more.
func toThreeDigits(value float64) float64 {
	value, _ = strconv.ParseFloat(fmt.Sprintf("%.3g", value), 64) // it was just printed
	return value
}

// rounded writes a number to three digits, with no exponent.
func rounded(value float64) string {
	if value = toThreeDigits(value); value == 0 || math.IsNaN(value) || math.IsInf(value, 0) {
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
