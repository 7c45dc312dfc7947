package cli

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"
	"unicode/utf8"

	"github.com/lsd/lsd/internal/base/hostfs"
	"github.com/lsd/lsd/internal/systems/program"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

// liveMember is the id of a program that records with no manifest.
const liveMember = "sim"

// buildLive builds the scene of a live recording, and notes in the settings how to build it again.
func (a *app) buildLive(f liveFlags, settings *trace.Settings) (*scene.Project, error) {
	path, opts := f.scene, scene.Options{Roles: a.registry.Roles(), Rate: scene.Rate(f.rate), Sets: f.sets}
	if f.scene == "" {
		path, opts.FS = liveMember+".yaml", liveFS{}
	}
	if f.rate <= 0 && f.given("rate") {
		return nil, errBadRate(f.rate)
	}
	if f.given("step") {
		if f.given("rate") {
			return nil, fault.New(fault.Usage, "both --rate and --step are given").Hintf("keep one of them")
		}
		opts.Sets = append(slices.Clip(opts.Sets), "step="+f.step)
	}
	member, err := programMemberOf(path, opts)
	if err != nil {
		return nil, err
	}
	for _, param := range f.params {
		name, value, ok := strings.Cut(param, "=")
		if !ok || name == "" || !utf8.ValidString(param) {
			return nil, fault.New(fault.Usage, "--param: expected NAME=VALUE in UTF-8, found %q", param).Hintf("write it as in --param seed=7")
		}
		opts.Sets = append(slices.Clip(opts.Sets), member+"."+name+"="+overrideFor(value))
	}
	settings.Sets = opts.Sets
	project, err := scene.Build(path, opts)
	if err == nil && f.scene != "" {
		settings.Scene = replay.ScenePath(f.output, project.Path)
	}
	return project, err
}

// overrideFor returns the value of a --set that gives a program exactly the given text. Only a boolean,
// or a number that is spelled as the protocol would spell it, needs no quotes.
func overrideFor(text string) string {
	number, _ := strconv.ParseFloat(text, 64)
	spelled, err := json.Marshal(number + 0) // −0 + 0 is +0, which is what a scene would store
	if text == "true" || text == "false" || err == nil && text == string(spelled) {
		return text
	}
	return strings.ReplaceAll(strconv.Quote(text), "&", `\x26`) // YAML has all of Go's escapes, and --set takes no anchors
}

// programMemberOf returns the id of a manifest's only program. It learns that from a build whose
// programs refuse to start.
func programMemberOf(path string, opts scene.Options) (string, error) {
	var members []string
	found := fault.New(fault.Usage, "the scene is not built")
	opts.Roles = slices.Clone(opts.Roles)
	for i, role := range opts.Roles {
		if role.Name == program.Name && role.Ports[0].Kind() == scene.KindProgram {
			opts.Roles[i].Ports = []scene.Port{scene.ProgramPort(program.Name, func(src *scene.Source) error {
				members = append(members, src.Member.ID)
				return found
			})}
		}
	}
	_, err := scene.Build(path, opts)
	switch {
	case members != nil:
		return members[0], nil
	case err != nil:
		return "", err
	}
	return "", fault.New(fault.Scene, "the scene has no program").At(path).Hintf("add a member such as {id: sim, program: [python3, sim.py]}")
}

// liveFS holds the manifest of a program that records with none, among the operating system's
// files, where its meshes are.
type liveFS struct{}

func (liveFS) Open(name string) (fs.File, error) {
	if name == liveMember+".yaml" {
		manifest := fmt.Sprintf("{edition: 2, members: [{id: %s, %s: [live]}]}", liveMember, program.Name)
		return fstest.MapFS{name: {Data: []byte(manifest)}}.Open(name)
	}
	return hostfs.FS{}.Open(name)
}
