package scene_test

import (
	"testing"

	"github.com/lsd/lsd/pkg/fault"
)

// FuzzManifest checks that any manifest gives a consistent scene, or faults that say where they are.
func FuzzManifest(f *testing.F) {
	for _, seed := range []string{
		fullManifest, fullJSON,
		"members:\n- &m {id: a, objects: &o [&r {oid: a, scale: 2}, {<<: *r, oid: b}]}\n- {<<: *m, id: b}\n- movers: o.csv",
		"inputs: [{time: 1s, command: c, payload: {a: [1]}}]\nmembers:\n- objects: o.csv\n- model: m.txt\n" +
			"- {keys: [{timestamp: 2024-01-01, rotation_deg: 0 0 90}], params: {object: c}}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, manifest string) {
		p, err := files{"scene.yaml": manifest, "o.csv": "oid,velocity\nc,1 0 0\n", "m.txt": "add d"}.try(".")
		var faults fault.List
		faults.Add(err)
		for _, e := range faults.Faults {
			if e.Place == "" || e.Hint == "" {
				t.Errorf("%q lacks a place or a hint", e)
			}
		}
		if err == nil && p.Bundle.Len() == 0 {
			t.Error("the scene has no objects")
		}
	})
}
