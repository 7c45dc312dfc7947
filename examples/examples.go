// Package examples embeds the scenes that `lsd run --example` plays and `lsd
// init` writes. Its other folders are programs with systems of their own.
package examples

import (
	"embed"
	"io/fs"
	"path"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// Default is the example that `lsd init` writes when none is named.
const Default = "yard"

//go:embed yard/*.* orrery/*.* cartpole/*.* dominoes/*.* stack/*.* platforms/*.* cart/*.* arm/*.* vault/*.* crane/*.* gap/*.* pendulum/*.* robot/*.* clatter/*.*
var files embed.FS

// FS returns the examples, each a folder of its name.
func FS() fs.FS { return files }

// Example is one embedded scene.
type Example struct {
	Name    string `json:"name"`
	Summary string `json:"summary"` // the comment that its manifest opens with
}

// List returns the examples by name.
func List() []Example {
	folders, _ := files.ReadDir(".") // embedded, so always there
	list := make([]Example, len(folders))
	for i, folder := range folders {
		manifest, _ := files.ReadFile(path.Join(folder.Name(), scene.ManifestName))
		comment, _, _ := strings.Cut(string(manifest), "\n")
		list[i] = Example{Name: folder.Name(), Summary: strings.TrimSpace(strings.TrimPrefix(comment, "#"))}
	}
	return list
}

// Files returns the files of one example.
func Files(name string) ([]scene.File, error) {
	entries, err := files.ReadDir(name)
	if err != nil || name == "." {
		var names []string
		for _, e := range List() {
			names = append(names, e.Name)
		}
		return nil, fault.New(fault.Usage, "there is no example %q", name).Suggest(name, names)
	}
	found := make([]scene.File, len(entries))
	for i, e := range entries {
		found[i].Name = e.Name()
		if found[i].Data, err = files.ReadFile(path.Join(name, e.Name())); err != nil {
			return nil, err
		}
	}
	return found, nil
}
