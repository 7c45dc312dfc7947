package manual

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// opening returns the start of a page, up to its reference. That begins at the
// first table or the second section, whichever comes first.
func opening(page string) string {
	page, _, _ = strings.Cut(page, "\n| --- ")
	sections := strings.SplitAfterN(page, "\n## ", 3)
	return strings.Join(sections[:min(len(sections), 2)], "")
}

// compiledExamples returns the Go source that pages may quote, without its tabs.
func compiledExamples(t *testing.T) (source string) {
	for _, pattern := range []string{"examples/*/*.go", "pkg/*/example_test.go"} {
		names, err := fs.Glob(os.DirFS(root), pattern)
		check(t, err)
		for _, name := range names {
			source += strings.ReplaceAll(read(t, name), "\t", "")
		}
	}
	return source
}

func TestEveryPageOpensWithAnExampleThatRuns(t *testing.T) {
	source := compiledExamples(t)
	isCompiled := func(code string) bool { return strings.Contains(source, strings.ReplaceAll(code, "\t", "")) }
	isRun := func(c command) bool {
		run, _ := adapt(c.text)
		return run != ""
	}
	for _, page := range pages(t) {
		if page == "CONTRIBUTING.md" || page == "docs/architecture.md" { // these are about changing lsd, not using it
			continue
		}
		start := opening(read(t, page))
		if !regexp.MustCompile(`^# .*\n\n\pL`).MatchString(start) {
			t.Errorf("%s: expected a title, and then a paragraph that says what the reader can do", page)
		}
		if !slices.ContainsFunc(commandsOf(start), isRun) && !slices.ContainsFunc(blocksOf(start, "go"), isCompiled) {
			t.Errorf("%s: expected an sh block, or Go quoted from an example, before the first table and the second section", page)
		}
	}
}

// Readers copy manifests, and one with no edition would play the old versions of the systems.
func TestEveryManifestIsOfEdition2(t *testing.T) {
	hasMembers, hasEdition := regexp.MustCompile(`(?m)^members:`), regexp.MustCompile(`(?m)^edition: 2\b`)
	for _, page := range pages(t) {
		text := read(t, page)
		blocks := blocksOf(text, "yaml")
		for _, c := range commandsOf(text) { // a command may write one, with a here-document
			blocks = append(blocks, c.text)
		}
		for _, block := range blocks {
			if hasMembers.MatchString(block) && !hasEdition.MatchString(block) {
				t.Errorf("%s has a manifest without edition: 2:\n%s", page, block)
			}
		}
	}
}
