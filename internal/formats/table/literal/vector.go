package literal

import "strings"

// Item is one part of a vector as it was written.
type Item struct {
	Name string // "" in a list
	Text string
}

// Items splits the text of a vector, appending to out. It takes JSON, and what
// Python, NumPy, R, DuckDB and people write: [1, 2], (1, 2), [1. 2.], 1 2,
// 1;2, array([1., 2.]), c(1, 2) and {'x': 1, 'y': 2}.
func Items(out []Item, s string) []Item {
	s = unwrap(s)
	separator := ","
	switch {
	case s == "":
		return out
	case strings.Contains(s, ";"):
		separator = ";"
	case !strings.Contains(s, ",") && !strings.ContainsAny(s, ":="):
		for text := range strings.FieldsSeq(s) {
			out = append(out, Item{Text: unwrapItem(text)})
		}
		return out
	}
	for text := range strings.SplitSeq(s, separator) {
		name := ""
		if at := strings.IndexAny(text, ":="); at >= 0 {
			name = unwrapItem(text[:at])
			text = text[at+1:]
		}
		out = append(out, Item{name, unwrapItem(text)})
	}
	return out
}

// unwrap removes the brackets round a vector.
func unwrap(s string) string {
	if inner, ok := strings.CutPrefix(s, "array(["); ok {
		if inner, tail, ok := strings.Cut(inner, "]"); ok && (tail == ")" || strings.HasPrefix(tail, ", dtype=")) {
			return inner
		}
	}
	for _, pair := range [...][2]string{{"[", "]"}, {"(", ")"}, {"{", "}"}, {"c(", ")"}, {"Row(", ")"}} {
		if inner, ok := between(s, pair[0], pair[1]); ok {
			return strings.TrimSuffix(strings.TrimSpace(inner), ",")
		}
	}
	return s
}

// unwrapItem removes the space, quotes or type name round one item.
func unwrapItem(s string) string {
	s = strings.TrimSpace(s)
	if s == "" || isDigit(s[len(s)-1]) {
		return s
	}
	for _, pair := range [...][2]string{
		{"np.float64(", ")"}, {"np.float32(", ")"}, {"np.int64(", ")"}, {"np.int32(", ")"},
		{"Decimal('", "')"}, {`"`, `"`}, {"'", "'"},
	} {
		if inner, ok := between(s, pair[0], pair[1]); ok {
			return strings.TrimSpace(inner)
		}
	}
	return s
}

func between(s, prefix, suffix string) (string, bool) {
	inner, ok := strings.CutPrefix(s, prefix)
	if !ok {
		return "", false
	}
	return strings.CutSuffix(inner, suffix)
}
