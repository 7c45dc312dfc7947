package scene_test

import (
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

func yard() files {
	return files{
		"scene.yaml": "members:\n- objects: o.csv\n- movers: o.csv\n- keys: [{oid: scene/a.b, time: 0}, {oid: rock, time: 0}]",
		"o.csv":      "oid,position,velocity,body\na.b,1 2 3,,\nrock,,1 0 0,static\ncrate_1,,1 2 3,\ncrate_2,,4 5 6,\n",
	}
}

func TestSetSettingsAndParameters(t *testing.T) {
	b := yard().build(t, ".", "rate=120", "substeps = 1", "up_axis=y", "move.gravity=1", "move.Gravity=3.125", "move.wind=[1,2,3]",
		"move.wind.z=9", "move.label=a=b", "move.leader=rock", "move.debug=on", "scene.scene_id=yard").Bundle
	same(t, []any{scene.Rate(120), 1, scene.UpY, "yard"}, []any{b.Rate, b.Substeps, b.Up, b.Members[0].SceneID()})
	same(t, moverParams{Gravity: 3.125, Wind: vec(1, 2, 9), Label: "a=b", Leader: some[scene.Row](1), Model: "a", Debug: true},
		must(scene.Params[moverParams]().Of(b.Member("move"))))

	opts := scene.Options{FS: yard().fs(), Roles: testRoles(), Rate: 30, Sets: []string{"rate=120"}}
	same(t, 30, must(scene.Build(".", opts)).Bundle.Rate)
	opts.Rate = scene.MaxRate + 1
	_, err := scene.Build(".", opts)
	wantFaults(t, err, "expected a rate from 1 to 100000, found 100001")
}

func TestSetColumns(t *testing.T) {
	b := yard().build(t, ".", "scene/a.b.position.y=7", "scene/a.b.position_z=8", "scene/rock.x=5", "scene/rock.scale.z=4", "scene/crate_?.scale=2",
		"scene/rock.colour=#0000ff", "scene/rock.rotation_deg=[180,0,0]", "scene/*1.mesh=SPHERE",
		"move/a.b.drag=0", "move/a.b.vx=3", "move/crate_*.drag=0.25", "move/scene/crate_2.secret=1", "track/a.b.ease=STEP", "track/rock.position.x=1").Bundle
	same(t, vec(1, 7, 8), b.Object(0).Position)
	rock := b.Object(1)
	same(t, []any{vec(5, 0, 0), vec(1, 1, 4), scene.Color{B: 1, A: 1}, geom.Quat{X: 1}}, []any{rock.Position, rock.Scale, rock.Color, rock.Rotation})
	same(t, []any{vec(2, 2, 2), "sphere", "box"}, []any{b.Object(3).Scale, b.Object(2).Mesh, b.Object(3).Mesh})
	same(t, []mover{
		{Object: 0, Velocity: vec(3, 0, 0)}, {Object: 2, Velocity: vec(1, 2, 3), Drag: 0.25}, {Object: 3, Velocity: vec(4, 5, 6), Drag: 0.25, Secret: 1},
	}, must(movers().Rows(b.Member("move"))))
	rows := must(keys().Rows(b.Member("track")))
	same(t, []any{"step", false, "linear", some(vec(1, 0, 0))}, []any{rows[0].Ease, rows[0].Position.Set, rows[1].Ease, rows[1].Position})
}

func TestSetIsTheSameAsAuthoring(t *testing.T) {
	same(t, withCrate("  - {movers: [{oid: ball, spin: [0, 0, 1], drag: 0.1}], params: {gravity: 1.234}}").build(t, ".").Bundle,
		withCrate("  - movers: [{oid: ball}]").build(t, ".", "move/*.spin=0 0 1", "move/ball.drag=0.1", "move.gravity=1.234").Bundle)
}

func TestSetFaults(t *testing.T) {
	for set, want := range map[string]string{
		"gravity=3":                "expected member.param=VALUE",
		"move.gravity":             "expected member.param=VALUE",
		"move.gravity=":            "expected member.param=VALUE",
		"rate=0":                   "rate: expected a whole number",
		"mvoe.gravity=3":           `no member has the id "mvoe" | "move"`,
		"move.gravty=3":            `move has no parameter "gravty" | "gravity"`,
		"move.debg=1":              `move has no parameter "debg" | choose from gravity, wind, label, leader, model`,
		"move.drag=1":              `move has no parameter "drag" | move/*.drag=1`,
		"move/drag=1":              "expected a glob and a column | move/*.drag=1",
		"move.gravity=-1":          "gravity: expected at least 0, found -1",
		"move.gravity=much":        "gravity: expected a number",
		"move.gravity=NA":          "gravity: expected a value",
		"move.model=b":             "model is read-only",
		"move.steps=1":             "steps is read-only",
		"move/*.serial=1":          "serial is read-only",
		"move/*.drg=1":             `move has no column "drg" | "drag"`,
		"move/nobody.drag=1":       "no row of move matches",
		"move/rock.velocity=1 1 1": "no row of move matches",
		"move/a.b.drag=1":          "no row of move matches",
		"scene/rock.oid=stone":     `scene has no column "oid"`,
		"scene/rock.posittion.x=1": `scene has no column "posittion" | "position"`,
		"scene/rock.rotation.x=1":  "the x of rotation cannot be set by itself",
		"scene/rock.position=1 2":  "position: expected 3 numbers, found 2",
		"track/*.ease=cubic":       "ease: expected one of linear, step",
	} {
		_, err := yard().try(".", set)
		wantFaults(t, err, "--set "+set+": "+want)
		if err != nil && fault.From(err, "").Code != fault.Usage {
			t.Errorf("%s has the code %s", set, fault.From(err, "").Code)
		}
	}
}
