package ecs_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestManualQuotesTheExamples(t *testing.T) {
	examples := strings.ReplaceAll(string(must(os.ReadFile("example_test.go"))), "\n\t", "\n")
	manual := string(must(os.ReadFile("../../docs/ecs.md")))
	snippets := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(manual, -1)
	equal(t, "snippets", len(snippets), strings.Count(examples, "func Example"))
	for _, snippet := range snippets {
		if !strings.Contains(examples, snippet[1]) {
			t.Errorf("docs/ecs.md has code that no example has:\n%s", snippet[1])
		}
	}
}
