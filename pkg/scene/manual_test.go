package scene_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

func TestTheManualsExamplesBuild(t *testing.T) {
	page := string(must(os.ReadFile("../../docs/scenes.md")))
	block := func(kind string) string {
		return regexp.MustCompile("(?s)```" + kind + "\n(.*?)```").FindStringSubmatch(page)[1]
	}
	opts := scene.Options{FS: files{"scene.yaml": block("yaml")}.fs(), Roles: systems.Builtin().Roles()}
	for _, set := range regexp.MustCompile("`--set '?([^`']+)").FindAllStringSubmatch(page, -1) {
		opts.Sets = append(opts.Sets, set[1])
	}
	p := must(scene.Build(".", opts))
	ball := p.Bundle.Object(must(p.Bundle.Find("ball")))
	same(t, []any{scene.Rate(120), vec(0, 0, 3), vec(2, 2, 2)}, []any{p.Bundle.Rate, ball.Position, ball.Scale})
	wantFaults(t, warnings(p.Warnings))

	cues, _, err := withInputs(block("csv")).build(t, ".").Inputs.Cues(60, seats())
	wantFaults(t, err)
	same(t, scene.Cue{Tick: 180, Command: "disable", Payload: `{"object":"ball"}`, Row: 2}, cues[2])
}
