package play_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lsd/lsd/internal/formats/wav"
	"github.com/lsd/lsd/internal/testing/playclient"
)

func TestAnEditPlaysTheInputsSoFarBesideTheOldRun(t *testing.T) {
	inProject(t, walk)
	s := playclient.Start(t, "-o", "played.lsdt")
	p := s.Connect(t)
	walkRight(p, 10)
	edit(t, p, "scene.yaml", with(walk, "speed: 5", "speed: 10"))
	expectAt(t, p, 0, "ball", 10, 2, 0)
	expectAt(t, p, 1, "ball", 10, 1, 0)
	walkRight(p, 5)
	expectAt(t, p, 0, "ball", 15, 3, 0)
	expectAt(t, p, 1, "ball", 15, 1.5, 0)

	p.Send(`{"op": "step", "tick": 12}`)
	p.Until(func() bool { return p.Last() == 13 && p.Status.Busy == "" })
	p.Step(3)
	expectAt(t, p, 0, "ball", 16, 2.4, 0)
	expectAt(t, p, 1, "ball", 16, 1.2, 0)

	edit(t, p, "objects.csv", with(objects, "ball,sphere,0,0", "apple,box,9,9,0\nball,sphere,0,7"))
	expectAt(t, p, 0, "ball", 16, 2.4, 7)
	expectAt(t, p, 1, "post", 16, 3, 3)
	p.Send(`{"op": "dismiss"}`)
	p.Until(func() bool { return len(p.Runs) == 1 })
	expectTrace(t, s, 16)
}

func TestABadEditShowsItsPlaceAndLosesNothing(t *testing.T) {
	inProject(t, walk)
	s := playclient.Start(t, "-o", "played.lsdt")
	p := s.Connect(t)
	walkRight(p, 10)
	save(t, "scene.yaml", with(walk, "rate: 50", "rat: 50"))
	p.Until(func() bool { return p.Status.Edit != nil })
	if got := p.Status.Edit[0]; !strings.HasPrefix(got.Place, "scene.yaml:3") || !strings.Contains(got.Hint, "rate") {
		t.Errorf("the error is %+v", got)
	}
	if answer := p.Ask(`{"op": "golden", "name": "lap"}`); answer.Problem == nil {
		t.Error("a golden was saved that the gate cannot build")
	}
	walkRight(p, 2)

	// The manifest now names a file in a folder that does not exist. Then that file has an error.
	save(t, "scene.yaml", with(walk, "objects.csv", "tables/new/objects.csv"))
	p.Until(func() bool { return strings.Contains(p.Status.Edit[0].Place+p.Status.Edit[0].Message, "tables") })
	write(t, "tables/new/objects.csv", with(objects, "post,box,3", "post,box,three"))
	p.Until(func() bool { return strings.Contains(p.Status.Edit[0].Place, "objects.csv:3") })
	edit(t, p, "tables/new/objects.csv", with(objects, "post,box,3", "post,box,4"))
	expectAt(t, p, 0, "post", 12, 4, 3)
	expectAt(t, p, 0, "ball", 12, 1.2, 0)
	if p.Status.Edit != nil {
		t.Errorf("the error stays: %+v", p.Status.Edit)
	}

	must(t, os.RemoveAll("tables"))
	p.Until(func() bool { return p.Status.Edit != nil })
	edit(t, p, "tables/new/objects.csv", objects)
	expectTrace(t, s, 12)
}

func TestAnEditThatRemovesAnActionOrFailsEarlyKeepsTheInputs(t *testing.T) {
	inProject(t, walk)
	p := playclient.Start(t).Connect(t)
	walkRight(p, 10)
	edit(t, p, "scene.yaml", with(walk, "speed: 5", "speed: 5, seat: 1"))
	expectAt(t, p, 0, "ball", 10, 0, 0)
	if !slices.ContainsFunc(p.Status.Notes, func(note string) bool { return strings.HasPrefix(note, "Nothing reads move_x") }) {
		t.Errorf("the notes are %q", p.Status.Notes)
	}
	edit(t, p, "scene.yaml", walk+"  - {id: checks, checks: [{name: near, objects: ball, require: position.x < 0.25}]}\n")
	if p.Last() != 3 || p.Status.Ended == nil {
		t.Errorf("at tick %d: %+v", p.Last(), p.Status)
	}
	p.Send(`{"op": "play"}`)
	edit(t, p, "scene.yaml", walk)
	expectAt(t, p, 0, "ball", 10, 1, 0)
}

const triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

func TestAnEditedMeshIsNoticedThroughALink(t *testing.T) {
	inProject(t, walk)
	write(t, "art/sail.obj", triangle)
	if err := os.Symlink("art/sail.obj", "sail.obj"); err != nil {
		t.Skip(err)
	}
	write(t, "objects.csv", with(objects, "post,box", "post,sail.obj"))
	p := playclient.Start(t).Connect(t)
	edit(t, p, "art/sail.obj", triangle+"v 0 0 1\nf 1 2 4\n")
	if got := p.Scene.Meshes[1].Indices; got != 6 {
		t.Errorf("the mesh has %d indices", got)
	}
}

// silence returns a WAV file of one channel.
func silence(frames int) string {
	return string(wav.Header(8000, 1, int64(frames))) + strings.Repeat("\x00", 2*frames)
}

const hum = "  - {id: audio, sounds: [{name: hum, file: hum.wav, loop: true}]}\n"

func TestSupplyingTheFileThatAnEditLacksMendsIt(t *testing.T) {
	const robot = `<robot name="r"><link name="a"><visual><geometry><mesh filename="art/part.obj"/></geometry></visual></link></robot>`
	for _, c := range []struct{ name, member, file, bad, good string }{
		{"a missing sound", hum, "hum.wav", "", silence(10)},
		{"a bad sound", hum, "hum.wav", "ID3", silence(10)},
		{"a missing mesh", "  - {id: more, objects: [{oid: sail, mesh: art/sail.obj}]}\n", "art/sail.obj", "", triangle},
		{"a bad mesh", "  - {id: more, objects: [{oid: sail, mesh: sail.obj}]}\n", "sail.obj", "f 1 2 3\n", triangle},
		{"a missing robot", "  - {id: arm, robot: other.urdf}\n", "other.urdf", "", `<robot name="r"><link name="a"/></robot>`},
		{"a robot's bad mesh", "  - {id: arm, robot: arm.urdf}\n", "art/part.obj", "f 1 2 3\n", triangle},
	} {
		t.Run(c.name, func(t *testing.T) {
			inProject(t, walk)
			write(t, "arm.urdf", robot)
			if c.bad != "" {
				write(t, c.file, c.bad)
			}
			p := playclient.Start(t, "--strict").Connect(t)
			save(t, "scene.yaml", walk+c.member)
			p.Until(func() bool { return p.Status.Edit != nil })
			save(t, c.file, c.good)
			p.Until(func() bool { return p.Status.Edit == nil })
		})
	}
}

func TestASceneComesWithItsOwnActions(t *testing.T) {
	inProject(t, walk)
	p := playclient.Start(t).Connect(t)
	p.Send(`{"op": "ready"}`)
	for i := range 8 {
		manifest := walk
		if i%2 == 0 {
			manifest = with(walk, "id: player, actors: [{oid: ball, speed: 5}]", "id: more, objects: [{oid: sail}]")
		}
		scenes := p.Scenes
		save(t, "scene.yaml", manifest)
		p.Until(func() bool { return p.Scenes > scenes })
		if hasPlayer := len(p.Scene.Runs[0].Objects) == 2; hasPlayer != (len(p.Status.Actions) > 0) {
			t.Fatalf("the objects %v come with the actions %v", p.Scene.Objects, p.Status.Actions)
		}
	}
}

func TestAPageGetsEachClipOnce(t *testing.T) {
	const frames = 300_000
	const clipBytes = 2 * frames * 4 / 3 // in base64
	inProject(t, walk+hum)
	write(t, "hum.wav", silence(frames))
	p := playclient.Start(t).Connect(t)
	edit(t, p, "scene.yaml", with(walk, "speed: 5", "speed: 6")+hum)
	if p.Bytes/clipBytes != 1 {
		t.Errorf("a scene and an edit took %d bytes", p.Bytes)
	}
	edit(t, p, "hum.wav", silence(frames+1))
	if p.Bytes/clipBytes != 2 {
		t.Errorf("with an edit of the clip, they took %d bytes", p.Bytes)
	}
}

func TestASaveThatChangesNothingKeepsTheGhost(t *testing.T) {
	inProject(t, walk)
	p := playclient.Start(t).Connect(t)
	walkRight(p, 10)
	for _, c := range []struct {
		speed int
		ghost float64
	}{{10, 1}, {10, 1}, {15, 2}} {
		if p.Scenes > 1 {
			time.Sleep(750 * time.Millisecond) // saves that are closer count as one; longer does no harm
		}
		edit(t, p, "scene.yaml", with(walk, "speed: 5", fmt.Sprint("speed: ", c.speed))+fmt.Sprintln("#", p.Scenes))
		expectAt(t, p, 1, "ball", 10, c.ghost, 0)
	}
}
