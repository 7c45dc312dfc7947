package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestThePageQuotesThisCode(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(text), "\t", "")
	}
	code := read("arena.go") + read("host.go") + read("pointer.go") + read("news.go") + read("../../pkg/replay/example_test.go")
	snippets := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read("../../docs/live.md"), -1)
	if len(snippets) == 0 {
		t.Error("the page has no code")
	}
	for _, snippet := range snippets {
		if !strings.Contains(code, snippet[1]) {
			t.Errorf("the example does not have:\n%s", snippet[1])
		}
	}
}
