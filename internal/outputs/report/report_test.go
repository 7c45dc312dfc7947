package report_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/state"
)

// hostileName contains the special characters of HTML, XML, Markdown, GitHub's runner and a
// terminal.
const (
	hostileName = "</script><b>]]>&amp;``|@me ##[group]100%,\n::error::x\x1b[2J\u202e\xff"
	escapedName = "</script><b>]]>&amp;``|@me ##[group]100%,\\n::error::x\\x1b[2J\\u202e\uFFFD"
)

// drifting returns the verdict of a golden that diverges at tick 1, with the given drift at ticks
// 0, 1 and so on.
func drifting(path, oid string, metres ...float64) *replay.Verdict {
	drift := &replay.Drift{Member: "scene", OID: oid, Compared: int64(len(metres))}
	for tick, gap := range metres {
		drift.Points = append(drift.Points, replay.DriftPoint{Tick: int64(tick), Position: gap})
		if gap > drift.Position {
			drift.Position, drift.Tick = gap, int64(tick)
		}
	}
	change := replay.SceneChange{Member: "scene", OID: oid, Column: "mass", Expected: json.RawMessage("1"), Actual: json.RawMessage("2")}
	return &replay.Verdict{Path: path, Drift: drift, Elapsed: 250 * time.Millisecond, Divergence: &replay.Divergence{
		Tick: 1, Cause: replay.SceneChanged, Systems: []string{"motion"}, Fields: []string{"position"},
		Changes: replay.Changes{Scene: []replay.SceneChange{change}, SceneChanged: 1},
	}}
}

// everyKind returns five verdicts: a pass, an update, a divergence, a failed check and an
// unreadable trace.
func everyKind(name string) []*replay.Verdict {
	updated := drifting("updated", name, 0, 1e-16)
	updated.OK, updated.Updated = true, true
	return []*replay.Verdict{
		{Path: "passed", OK: true, Checked: 1201, Elapsed: time.Second},
		updated,
		drifting(name, name, 0, 0.5, 2),
		{Path: "check", Failure: &state.Failure{Kind: state.FailedCheck, Tick: 8, Name: "above_floor"}},
		{Path: "unreadable", Err: fault.New(fault.Trace, "not a trace: %s", name).At("unreadable").Hintf("%s", name)},
	}
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func submatches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func TestHeadlinesAndTheSummary(t *testing.T) {
	var got []string
	for _, v := range everyKind("crate") {
		got = append(got, report.Headline(v))
	}
	expect(t, append(got, report.Summary(everyKind("crate"))), []string{
		"1,201 ticks checked",
		"recorded again; it diverged at tick 1 in motion (scene_changed)",
		"diverges at tick 1 in motion (scene_changed)",
		`fails at tick 8: check "above_floor" failed`,
		"not a trace: crate",
		"1 passed, 1 recorded, 3 failed",
	})
}

func TestEachErrorIsReportedOnceWithItsPlace(t *testing.T) {
	faults := &fault.List{More: 3}
	faults.Add(fault.New(fault.Scene, "first").At("a.csv:2").Hintf("mend it"))
	faults.Add(fault.New(fault.Scene, "second").At("a.csv:3"))
	v := &replay.Verdict{Path: "a.lsdt", Err: faults}
	expect(t, report.Headline(v)+"\n"+report.Text(report.Details(v, "")), "a.csv:2: first\n  hint   mend it\n  error  a.csv:3: second\n  error  and 3 more\n")
}

func TestChangesAreFormattedAsTheyWereWritten(t *testing.T) {
	for _, c := range []struct{ column, json, want string }{
		{"color", "[1,0.2,0,1]", "#ff3300"},
		{"color", "[0,0,1,0.2]", "#0000ff33"},
		{"color", "[0.5,0,0,1]", "[0.5, 0, 0, 1]"}, // between #7f and #80
		{"rotation", "[0,0,0,1]", "[0, 0, 0, 1]"},
		{"params", `{"a\",:":"b,c","d":[1,2]}`, `{"a\",:": "b,c", "d": [1, 2]}`},
	} {
		change := replay.SceneChange{Member: "m", OID: "o", Column: c.column, Expected: json.RawMessage("0"), Actual: json.RawMessage(c.json)}
		got := report.Changes("", replay.Changes{Scene: []replay.SceneChange{change}, SceneChanged: 3})
		expect(t, got.Rows, [][]string{{"m/o " + c.column, "0 → " + c.want}, {"and 2 more in the scene"}})
	}
}

func TestJUnitReadsBack(t *testing.T) {
	type problem struct {
		Type string `xml:"type,attr"`
		Text string `xml:",chardata"`
	}
	var doc struct {
		Suite struct {
			Tests    int     `xml:"tests,attr"`
			Failures int     `xml:"failures,attr"`
			Errors   int     `xml:"errors,attr"`
			Time     float64 `xml:"time,attr"`
			Cases    []struct {
				Name    string  `xml:"name,attr"`
				Failure problem `xml:"failure"`
				Error   problem `xml:"error"`
				Output  string  `xml:"system-out"`
			} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	var out bytes.Buffer
	if err := report.JUnit(&out, everyKind(hostileName)); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(out.Bytes(), &doc); err != nil {
		t.Fatal(err)
	}
	s := doc.Suite
	expect(t, fmt.Sprint(s.Tests, s.Failures, s.Errors, s.Time), "5 2 1 1.5")
	var got [][3]string
	for _, c := range s.Cases {
		got = append(got, [3]string{c.Name, c.Failure.Type, c.Error.Type})
	}
	expect(t, got, [][3]string{{"passed"}, {"updated"}, {escapedName, "scene_changed"}, {"check", string(state.FailedCheck)}, {"unreadable", "", "trace_error"}})
	for _, text := range []string{s.Cases[1].Output, s.Cases[2].Failure.Text} {
		if !strings.Contains(text, "scene/"+escapedName+" mass  1 → 2") {
			t.Errorf("the change is not in:\n%s", text)
		}
	}
}

func page(t *testing.T, verdicts ...*replay.Verdict) string {
	t.Helper()
	var out strings.Builder
	if err := report.HTML(&out, verdicts); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestThePageHasTheWorstFirstAndNamesAddNoMarkup(t *testing.T) {
	text := page(t, everyKind(hostileName)...)
	expect(t, submatches(`(<[^>]*>)`, text), submatches(`(<[^>]*>)`, page(t, everyKind("crate")...)))
	expect(t, submatches(`<details (.*)>`, text), []string{`class="failed" open`, `class="failed" open`, `class="failed" open`, `class="updated" open`, `class="passed"`})
	expect(t, html.UnescapeString(submatches(`<code>(.*?)</code>`, text)[0]), escapedName)
	expect(t, submatches(`(<script|src=|href=|url\()`, text), nil)
}

// heights plots a drift and returns the y coordinate of each point. Larger values are lower on the
// page.
func heights(t *testing.T, metres ...float64) (ys []float64) {
	t.Helper()
	for _, text := range submatches(`cy="(.*?)"`, page(t, drifting("a", "b", metres...))) {
		y, err := strconv.ParseFloat(text, 64)
		if err != nil || !(y > 0 && y < 206) {
			t.Fatalf("a point of %v lies at %s, outside the picture", metres, text)
		}
		ys = append(ys, y)
	}
	return ys
}

func TestDriftIsPlottedOnOneLogarithmicScale(t *testing.T) {
	y := heights(t, 0, 1e-15, 1e-7, 10)
	if y[0] <= y[1] || y[1] <= y[2] || math.Abs((y[1]-y[2])-(y[2]-y[3])) > 0.2 {
		t.Errorf("0 and three even steps lie at %v", y)
	}
	expect(t, [2]float64{heights(t, 1e-15)[0], heights(t, 10)[0]}, [2]float64{y[1], y[3]})
	expect(t, len(heights(t, math.SmallestNonzeroFloat64, math.MaxFloat64)), 2)
	expect(t, heights(t, 0, 0), nil)
}

func TestEachFailureIsOneAnnotation(t *testing.T) {
	text := report.Annotations(everyKind(hostileName), func(path string) string { return "sim/" + path })
	const property = "</script><b>]]>&amp;``|@me #\\u0023[group]100%25%2C\\n%3A%3Aerror%3A%3Ax\\x1b[2J\\u202e\uFFFD"
	expect(t, submatches(`(?m)^::error file=([^,:]*),title=[^,:]*::.+$`, text), []string{"sim/" + property, "sim/check", "sim/unreadable"})
	expect(t, strings.Count(text, "\n"), 3)
	expect(t, submatches(`(##\[|[\r\x1b])`, text), nil)
}

func TestTheTenthAnnotationCountsTheRest(t *testing.T) {
	for failures, want := range map[int][]string{10: nil, 11: {"2"}, 25: {"16"}} {
		verdicts := slices.Repeat([]*replay.Verdict{{Path: "good", OK: true}, {Path: "bad", Err: io.ErrUnexpectedEOF}}, failures)
		text := report.Annotations(verdicts, func(path string) string { return path })
		expect(t, strings.Count(text, "\n"), 10)
		expect(t, submatches(`::(\d+) more goldens fail.*\n$`, text), want)
	}
}

func TestEscapedLinesAreNotWorkflowCommands(t *testing.T) {
	expect(t, report.EscapeWorkflowCommands("::a::\n \u00a0\u200b:::b\nrobot::arm ###[c]\n"), "\\u003a:a::\n \u00a0\u200b\\u003a::b\nrobot::arm ##\\u0023[c]\n")
	var name string
	if err := json.Unmarshal([]byte(report.EscapeWorkflowCommands(`"\\##[a]"`)), &name); err != nil || name != `\##[a]` {
		t.Errorf("JSON reads back as %q, %v", name, err)
	}
}

func TestTheStepSummaryHasNamesAsCode(t *testing.T) {
	text := report.StepSummary(everyKind(hostileName))
	codeSpan := "``` " + escapedName + " ```"
	expect(t, submatches(`(?m)^\| (?:❌|🔄|✅) \| (.*?) \| `, text), []string{strings.ReplaceAll(codeSpan, "|", `\|`), "check", "unreadable", "updated", "passed"})
	expect(t, submatches(`(?m)^#### (.*)`, text)[0], codeSpan)
	expect(t, submatches(`(?m)^( {0,3}[^ |#\n].*)`, text), nil) // all else is an indented block
	for _, name := range []string{"www.example.com", "a *b* c", "a @me", "a #1", "a :x: b"} {
		expect(t, submatches(`✅ \| (.*?) \|`, report.StepSummary([]*replay.Verdict{{Path: name, OK: true}})), []string{"` " + name + " `"})
	}
}

func TestTheStepSummaryOfAHugeGateFitsAndKeepsTheFailure(t *testing.T) {
	var verdicts []*replay.Verdict
	for i := range 30_000 {
		verdicts = append(verdicts, &replay.Verdict{Path: fmt.Sprintf("golden/%d.lsdt", i), OK: true, FieldsAdded: []string{"heat"}})
	}
	text := report.StepSummary(append(verdicts, drifting("last", "crate", 1)))
	if len(text) > 1<<20 || !strings.Contains(text, "| ❌ | last |") || !strings.Contains(text, "and 29801 more") {
		t.Errorf("%d bytes, starting:\n%.300s", len(text), text)
	}
}
