package cli

import (
	"slices"
	"strings"
)

// systemStackFrames returns the stack frames of a panic that belong to a system's own code,
// innermost first. Each gives two lines: "function" and "  file:line".
func systemStackFrames(stack string) (kept []string) {
	_, after, _ := strings.Cut(stack, "\npanic(")
	lines := strings.Split(strings.TrimSpace(after), "\n")
	for i := 2; i+1 < len(lines); i += 2 { // the first frame is panic's own
		function, place := lines[i], strings.TrimSpace(lines[i+1])
		in := func(prefixes ...string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(function, prefix) })
		}
		if in(modulePath+"/pkg/replay.", modulePath+"/internal/recording.", modulePath+"/internal/outputs/", modulePath+"/pkg/cli.", "created by ") {
			break // the remaining stack frames only called the world
		}
		if in("runtime.", "panic(", "sync.", modulePath+"/pkg/", modulePath+"/internal/base/workers.") {
			continue
		}
		place, _, _ = strings.Cut(place, " +0x")
		kept = append(kept, function[:max(strings.LastIndexByte(function, '('), 0)], "  "+place)
	}
	return kept
}
