package urdf_test

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/scene"
)

// refusedByCause returns the files of PyBullet's data that have a fault, each with a part of its error.
func refusedByCause() map[string]string {
	const impossible = "greater than the sum of the other two"
	return map[string]string{
		"biped/biped2d_pybullet.urdf":        `found "-1.57."`,
		"kuka_iiwa/model_for_sdf.urdf":       "meshes/coarse/link_0.stl is not found",
		"quadruped/microtaur/microtaur.urdf": `found "0 1.57079 0 0"`,
		"racecar/racecar_differential.urdf":  `found "1 1 1 1"`,
		"random_urdfs/168/168.urdf":          "expected finite coordinates",
		"torus_deform.urdf":                  "no <link>",
		"toys/concave_box.urdf":              "unknown geometry <cdf>",
		"mini_cheetah/mini_cheetah.urdf":     impossible,
		"spherical_joint_limit.urdf":         impossible,
		"xarm/link3.urdf":                    impossible,
		"xarm/link3_com.urdf":                impossible,
		"xarm/xarm6_robot.urdf":              impossible,
		"xarm/xarm6_robot_white.urdf":        impossible,
		"xarm/xarm6_with_gripper.urdf":       impossible,
	}
}

func TestEveryRobotOfPyBulletPlaysOrHasAFault(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "python3", "-c", "import pybullet_data; print(pybullet_data.getDataPath())").Output()
	if err != nil {
		t.Skip("it needs python3 with PyBullet; .ci/python runs it")
	}
	folder, roles, refused, played := os.DirFS(strings.TrimSpace(string(out))), builtin().Roles(), refusedByCause(), 0
	play := func(name string, sets ...string) error {
		project, err := scene.Build(name, scene.Options{Roles: roles, FS: folder, Sets: sets})
		if err != nil {
			return err
		}
		r, err := record(t, project, 20)
		if err == nil && !replays(t, r, nil) {
			t.Errorf("%s fails or does not replay", name)
		}
		return err
	}
	must(t, fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".urdf" {
			return err
		}
		base := "robot.base=free"
		if name == "plane_implicit.urdf" { // an infinite plane cannot move
			base = "robot.base=fixed"
		}
		cause := refused[name]
		switch err := play(name, base); {
		case cause == "" && err == nil:
			played++
			if text, _ := fs.ReadFile(folder, name); bytes.Contains(text, []byte("<joint")) { // it has been read once already
				if err := play(name, "robot.base=fixed", "robot.motor=position"); err != nil {
					t.Errorf("%s, with a fixed base and motors: %v", name, err)
				}
			}
		case cause == "" || err == nil || !strings.Contains(err.Error(), cause):
			t.Errorf("%s: got %v, want the fault %q", name, err, cause)
		case strings.Contains(cause, "sum of"):
			must(t, play(name, "robot.inertia=shapes"))
		}
		return nil
	}))
	if played < 1000 {
		t.Errorf("only %d robots played", played)
	}
}
