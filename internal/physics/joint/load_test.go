package joint_test

import (
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
)

func TestLoadErrors(t *testing.T) {
	for row, want := range map[string]string{
		"a: cub, joint: ball":                                       `"cub"`,
		"a: cube, b: ghost, joint: ball":                            `b: "ghost" is not a body`,
		"a: ghost, joint: ball":                                     `a: "ghost" is not a body`,
		"a: cube, b: cube, joint: ball":                             "both ends",
		"a: wall, joint: ball":                                      "neither end",
		"a: cube":                                                   "joint",
		"a: cube, joint: hinj":                                      "hinj",
		"a: cube, joint: hinge, min: 1, max: 0":                     "above max",
		"a: cube, joint: hinge, axis: [0, 0, 0]":                    "axis",
		"a: cube, joint: hinge, anchor_a: [0, 0, 0]":                "one anchor",
		"a: cube, joint: hinge, action: go":                         "no motor",
		"a: cube, joint: hinge, target: 1":                          "no motor",
		"a: cube, joint: hinge, motor: speed, max_force: -1":        "max_force",
		"a: cube, joint: hinge, motor: speed, target: 1, action: x": "both a target and an action",
		"a: cube, joint: hinge, motor: speed, action: Go Left":      "Go Left",
		"a: cube, joint: fixed, max: 1":                             "no limits",
		"a: cube, joint: fixed, damping: 1":                         "no spring",
		"a: cube, joint: ball, motor: speed":                        "no motor",
		"a: cube, joint: ball, min: -1":                             "no lower limit",
		"a: cube, joint: ball, max: 0":                              "more than 0",
		"a: cube, joint: distance":                                  "needs an anchor",
		"a: cube, b: wall, joint: distance, min: -1":                "length",
		"a: cube, joint: distance, anchor: [0, 0, 0]":               "one point",
		"a: cube, b: wall, joint: slider, name: first":              `two joints are named "first"`,
	} {
		t.Run(row, func(t *testing.T) {
			r := cube(geom.Vec3{}, "").body("wall", xyz(1, 0, 0), xyz(1, 1, 1), "").joint("name: first, a: cube, joint: ball").joint("%s", row)
			r.objects = append(r.objects, "oid: ghost")
			testscene.ExpectMention(t, testscene.Refusal(t, registry(&r.set), r.manifest()), "scene.yaml:13", want)
		})
	}
}

func TestGroupsAreJoinedByDynamicBodiesAlone(t *testing.T) {
	r := new(rig)
	for _, oid := range []string{"a", "b", "c"} {
		r.body(oid, geom.Vec3{}, xyz(1, 1, 1), "mass: 1")
	}
	r.body("d", geom.Vec3{}, xyz(1, 1, 1), "").joint("a: c, b: d, joint: ball").joint("a: d, b: a, joint: ball").joint("a: b, b: a, joint: ball").load(t).To(1)
	if g := r.set.Groups(); len(g) != 2 || !slices.Equal(g[0].Bodies(), []int{0, 1, 3}) || !slices.Equal(g[1].Bodies(), []int{2, 3}) {
		t.Errorf("the groups are %v", g)
	}
	if !r.set.Jointed(0, 1) || !r.set.Jointed(3, 0) || r.set.Jointed(1, 3) {
		t.Error("the wrong pairs are jointed")
	}
}

func TestLoadErrorsOfVersion2(t *testing.T) {
	for row, want := range map[string]string{
		"joint: ball, position: 1":                        "follows from its bodies",
		"joint: fixed, friction: 1":                       "no friction",
		"joint: fixed, motor: speed":                      "no motor",
		"joint: hinge, armature: -1":                      "armature",
		"joint: hinge, twist_max: 1":                      "no twist limits",
		"joint: ball, twist_max: 45":                      "from -π to π, found 45",
		"joint: ball, twist_min: 1, twist_max: 0":         "above twist_max",
		"joint: hinge, multiplier: 2":                     "mimics no joint",
		"joint: ball, mimic: first":                       "cannot follow",
		"joint: hinge, mimic: first":                      `"first" is a ball joint`,
		"joint: hinge, mimic: frist":                      `no joint "frist"`,
		"joint: hinge, name: narcissus, mimic: narcissus": "follows itself",
	} {
		t.Run(row, func(t *testing.T) {
			r := cube(geom.Vec3{}, "").joint("name: first, a: cube, joint: ball").joint("a: cube, %s", row)
			testscene.ExpectMention(t, testscene.Refusal(t, registry(&r.set), r.manifest()+"edition: 2\n"), "scene.yaml:10", want)
		})
	}
}
