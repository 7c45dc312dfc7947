package fault

import (
	"fmt"
	"strings"
)

// maxChoices is how many names a hint lists.
const maxChoices = 12

// Suggest sets the hint for an unknown name. The hint offers the nearest known name if one
// is close, and otherwise lists the known names.
func (e *Error) Suggest(name string, known []string) *Error {
	if near, ok := Nearest(name, known); ok {
		return e.Hintf("did you mean %q?", near)
	}
	if len(known) == 0 {
		return e
	}
	e.Hint = "choose from " + strings.Join(known[:min(len(known), maxChoices)], ", ")
	if len(known) > maxChoices {
		e.Hint += fmt.Sprintf(" and %d more", len(known)-maxChoices)
	}
	return e
}

// Nearest returns the known name with the smallest edit distance from name, ignoring case.
// It reports false if even that one is too far away to be a typo.
func Nearest(name string, known []string) (string, bool) {
	const longest = 64 // keeps the cost of a comparison bounded
	a := []rune(strings.ToLower(name))
	if len(a) > longest {
		return "", false
	}
	best, fewest := "", min(len(a)/3, 3)+1
	for _, k := range known {
		if len(k) > 4*longest {
			continue
		}
		if d := editDistance(a, []rune(strings.ToLower(k))); d < fewest {
			best, fewest = k, d
		}
	}
	return best, best != ""
}

// editDistance counts the insertions, deletions, substitutions and adjacent swaps that
// turn a into b. This is the optimal string alignment distance.
func editDistance(a, b []rune) int {
	n := len(b) + 1
	rows := make([]int, 3*n)
	older, last, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range last {
		last[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			cost := 1
			if a[i] == b[j] {
				cost = 0
			}
			row[j+1] = min(last[j+1]+1, row[j]+1, last[j]+cost)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, last, row = last, row, older
	}
	return last[len(b)]
}
