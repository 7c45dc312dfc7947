package report_test

import (
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/replay"
)

func TestThereIsNothingToUndoWhenExtensionsNowCount(t *testing.T) {
	for column, want := range map[string]string{"extensions": "release 1 ignored", "file": "undo it"} {
		d := &replay.Divergence{Cause: replay.SceneChanged}
		d.Scene = []replay.SceneChange{{Port: "m.gltf", Column: column}}
		if got := report.Advice(d, "accept it"); !strings.Contains(got, want) {
			t.Errorf("%s: the advice is %q", column, got)
		}
	}
}
