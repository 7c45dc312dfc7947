package scene

import (
	"slices"
	"testing"
	"testing/fstest"
)

// Looking a plain name up must give what a scan of every object gives.
func TestMatchOfAPlainName(t *testing.T) {
	files := fstest.MapFS{"scene.yaml": {Data: []byte(`{edition: 2, members: [
		{id: a, objects: [{oid: one}, {oid: both}, {oid: b/two}, {oid: shot}, {oid: "07"}, {oid: "7"}]},
		{id: b, objects: [{oid: two}, {oid: both}]},
		{id: c, objects: [{oid: shot}, {oid: case}], params: {copies: 2}}]}`)}}
	project, err := Build("scene.yaml", Options{FS: files})
	if err != nil {
		t.Fatal(err)
	}
	b := project.Bundle
	for _, name := range []string{"one", "a/one", "both", "b/both", "two", "b/two", "a/b/two", "shot", "a/shot", "c/shot", "case", "case@1", "c/case@1", "7", "07", "none", ""} {
		var want []Row
		for row := range Row(b.Len()) {
			if b.matches(name, row) {
				want = append(want, row)
			}
		}
		if got := b.Match(name); !slices.Equal(got, want) {
			t.Errorf("%q matches %v, want %v", name, got, want)
		}
	}
}
