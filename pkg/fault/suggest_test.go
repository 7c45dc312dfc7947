package fault_test

import (
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
)

func TestNearest(t *testing.T) {
	long := strings.Repeat("a", 65)
	known := []string{"rotation", "position", "mass", "moss", "x", "größe", "angular_velocity", long}
	for name, want := range map[string]string{
		"POSITION":     "position",
		"X":            "x",
		"posiion":      "position", // a deletion
		"masss":        "mass",     // an insertion
		"msas":         "mass",     // a swap is one edit
		"muss":         "mass",     // of two as near, the first
		"potition":     "position", // nearer than an earlier name in reach
		"grüße":        "größe",    // runes, not bytes
		"anglr_velcty": "",         // four edits are too many at any length
		"mxxs":         "",
		"y":            "",
		"":             "",
		long:           "",
	} {
		if got, ok := fault.Nearest(name, known); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", name, got, ok, want)
		}
	}
}

func TestSuggest(t *testing.T) {
	for _, c := range []struct{ known, want string }{
		{"mass size", `did you mean "mass"?`},
		{"size tint", "choose from size, tint"},
		{"a b c d e f g h i j k l", "choose from a, b, c, d, e, f, g, h, i, j, k, l"},
		{"a b c d e f g h i j k l m n", "choose from a, b, c, d, e, f, g, h, i, j, k, l and 2 more"},
		{"", ""},
	} {
		if got := fault.New(fault.Usage, "unknown").Suggest("mas", strings.Fields(c.known)).Hint; got != c.want {
			t.Errorf("among %q: got %q, want %q", c.known, got, c.want)
		}
	}
}
