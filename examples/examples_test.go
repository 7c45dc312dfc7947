package examples_test

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/examples"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

// eachExample runs a subtest for each embedded example.
func eachExample(t *testing.T, test func(*testing.T, examples.Example, *scene.Project)) {
	list := examples.List()
	if !slices.ContainsFunc(list, func(e examples.Example) bool { return e.Name == examples.Default }) {
		t.Fatalf("the default, %s, is not among %v", examples.Default, list)
	}
	for _, e := range list {
		t.Run(e.Name, func(t *testing.T) {
			project, err := scene.Build(e.Name, scene.Options{Roles: systems.Builtin().Roles(), FS: examples.FS()})
			if err != nil {
				t.Fatal(err)
			}
			test(t, e, project)
		})
	}
}

func TestEveryExampleRunsWithoutWarnings(t *testing.T) {
	eachExample(t, func(t *testing.T, _ examples.Example, project *scene.Project) {
		run, err := replay.Plan{Project: project}.Load(t.Context(), replay.Options{Registry: systems.Builtin()})
		if err != nil {
			t.Fatal(err)
		}
		defer run.World.Close()
		before := run.World.Hashes().Pose
		if err := run.Play(); err != nil {
			t.Fatal(err)
		}
		for _, warning := range run.Warnings {
			t.Error(warning)
		}
		if run.World.Tick() == 0 || run.World.Hashes().Pose == before {
			t.Errorf("nothing has moved after %d ticks", run.World.Tick())
		}
	})
}

// `lsd init` copies an example, in the newest edition, which a member's own version would overrule.
func TestNoExamplePinsAVersion(t *testing.T) {
	eachExample(t, func(t *testing.T, _ examples.Example, project *scene.Project) {
		for _, m := range project.Bundle.Members {
			if m.Role == state.OwnerScene || project.Bundle.Edition == scene.MaxEdition { // there the edition gives the version
				continue
			}
			if m.Version != 0 {
				t.Errorf("member %s pins version %d of %s", m.ID, m.Version, m.Role)
			}
		}
	})
}

func TestEveryExampleIsListedAndCopiedWhole(t *testing.T) {
	eachExample(t, func(t *testing.T, e examples.Example, project *scene.Project) {
		manifest, _ := fs.ReadFile(examples.FS(), path.Join(e.Name, scene.ManifestName))
		if e.Summary == "" || !strings.HasPrefix(string(manifest), "# "+e.Summary+"\n") {
			t.Errorf("the summary %q is not a comment that opens the manifest", e.Summary)
		}
		files, err := examples.Files(e.Name)
		if err != nil {
			t.Fatal(err)
		}
		var copied []string
		for _, f := range files {
			copied = append(copied, path.Join(e.Name, f.Name))
		}
		if !slices.Equal(copied, project.Reads) {
			t.Errorf("the files are %v, and the scene reads %v", copied, project.Reads)
		}
	})
}
