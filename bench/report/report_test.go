package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const output = `goos: linux
cpu: Some Chip  
BenchmarkA
BenchmarkA/x-1
BenchmarkA/x-1-2         	       3	         0.7996 ratio	   1234567 rows/s
BenchmarkB-2   	       1	       -1.5 %-added	 0 allocs
PASS
`

func TestTableShowsFiguresAndJudgesThem(t *testing.T) {
	m := parse(output, 2)
	rows, err := table{figures: []figure{
		{"A/x-1", "a", "{ratio}×", atMost(0.8), "{rows/s} rows"},
		{"A/x-1", "b", "{ratio}×", under(0.8), ""},
		{"A/x-1", "c", "{rows/s}", atLeast(5e6), ""},
		{"B", "d", "{%-added}%", atMost(5), ""},
		{"B", "e", "{allocs}", target{}, ""},
	}}.rows(m)
	text, held, missed := judgedTable(rows)
	const want = `| a | 0.800× | ≤ 0.8× | yes | 1,230,000 rows |
| b | 0.800× | < 0.8× | **no** | |
| c | 1,230,000 | ≥ 5,000,000 | **no** | |
| d | -1.50% | ≤ 5% | yes | |
| e | 0 | | | |
`
	if !strings.HasSuffix(text, want) || held != 2 || missed != 2 || err != nil || !strings.Contains(m.machine, "2 cores of Some Chip,") {
		t.Errorf("got %d held, %d missed, %v, %q and\n%s", held, missed, err, m.machine, text)
	}
}

func TestTargetsArePrintedButNotWrittenToThePage(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir(filepath.Dir(pagePath), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(pagePath, []byte("<!-- machine --><!-- /machine -->\n<!-- x --><!-- /x -->\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var printed strings.Builder
	p := printer{out: &printed}
	x := table{name: "x", figures: []figure{{"A/x-1", "a", "{ratio}×", atMost(0.5), "{rows/s} rows"}}}
	if err := p.table(x, parse(output, 2), true); err != nil {
		t.Fatal(err)
	}
	if p.missed != 1 || !strings.Contains(printed.String(), "| a | 0.800× | ≤ 0.5× | **no** | 1,230,000 rows |") {
		t.Errorf("it counted %d missed, and printed\n%s", p.missed, &printed)
	}
	const want = "<!-- x -->\n\n| figure | result | details |\n| --- | --: | --- |\n| a | 0.800× | 1,230,000 rows |\n\n<!-- /x -->\n"
	if page, err := os.ReadFile(pagePath); err != nil || !strings.HasSuffix(string(page), want) {
		t.Errorf("the page is %q, %v", page, err)
	}
}

func TestMissingMetricIsNoPass(t *testing.T) {
	for _, f := range []figure{{"B", "", "{ratio}", atMost(1), ""}, {"C", "", "{allocs}", atMost(1), ""}, {"B", "", "{allocs}", atMost(1), "{ms}"}} {
		if _, err := (table{figures: []figure{f}}).rows(parse(output, 2)); err == nil {
			t.Errorf("%v gave no error", f)
		}
	}
}

func TestSkipKeepsItsReason(t *testing.T) {
	if got := parse("BenchmarkPeers\n    peers_test.go:17: install them\n--- SKIP: BenchmarkPeers\nPASS\n", 2).skipped; got != "install them" {
		t.Errorf("got %q", got)
	}
}

func TestRewriteChangesOnlyItsBlock(t *testing.T) {
	const page = "a\n<!-- x -->\nold\n<!-- /x -->\nb\n<!-- y -->\nkept\n<!-- /y -->\n"
	path := filepath.Join(t.TempDir(), "page.md")
	if err := os.WriteFile(path, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := rewrite(path, map[string]string{"x": "new\n"}); err != nil {
		t.Fatal(err)
	}
	if err := rewrite(path, map[string]string{"y": "lost\n", "z": "new\n"}); err == nil {
		t.Error("a block that the page lacks gave no error")
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != strings.Replace(page, "old\n", "\nnew\n\n", 1) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestChoose(t *testing.T) {
	for only, want := range map[string][]string{"": {"a", "c"}, "all": {"a", "b", "c"}, "c,b": {"b", "c"}, "a,d": nil} {
		got, err := choose([]table{{name: "a"}, {name: "b", long: true}, {name: "c"}}, only)
		if !slices.Equal(names(got), want) || (err != nil) != (want == nil) {
			t.Errorf("-only %q: got %v, %v", only, names(got), err)
		}
	}
}

func TestEveryTableHasItsBlockAndItsBenchmarks(t *testing.T) {
	const root = "../.."
	page, err := os.ReadFile(filepath.Join(root, pagePath))
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range tables() {
		if _, err := replaced(string(page), table.name, ""); err != nil {
			t.Error(err)
		}
		files, _ := filepath.Glob(filepath.Join(root, table.folder(), "*_test.go")) // the pattern is well formed
		for _, name := range table.benchmarks() {
			declares := func(file string) bool {
				source, err := os.ReadFile(file)
				return err == nil && strings.Contains(string(source), "func Benchmark"+name+"(")
			}
			if !slices.ContainsFunc(files, declares) {
				t.Errorf("%s has no Benchmark%s", table.folder(), name)
			}
		}
	}
}
