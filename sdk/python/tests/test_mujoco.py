"""lsdsim.mujoco, and its demonstration."""

from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from project import Project

import lsdsim

mujoco = pytest.importorskip("mujoco")

MODEL = """
<mujoco>
  <option timestep="0.002"/>
  <asset>
    <mesh name="wedge" vertex="0 0 0  1 0 0  0 1 0  0 0 1"/>
    <hfield name="hill" nrow="2" ncol="3" size="1 1 0.5 0.1" elevation="0 1 0 0 1 0"/>
  </asset>
  <worldbody>
    <geom type="hfield" hfield="hill" pos="0 5 0"/>
    <body name="target" mocap="true" pos="3 0 0"><geom type="mesh" mesh="wedge" contype="0" conaffinity="0"/></body>
    <body pos="0 0 2" euler="0 0 90"><freejoint/><geom type="capsule" size="0.1 0.3"/></body>
    <body name="arm" pos="-3 0 1"><joint name="hinge" axis="0 1 0"/><geom type="box" size="0.3 0.1 0.1" pos="0.3 0 0"/></body>
  </worldbody>
  <actuator><general joint="hinge" dyntype="filter" dynprm="0.1"/></actuator>
</mujoco>
"""

SCRIPT = f"""
import mujoco
model = mujoco.MjModel.from_xml_string({MODEL!r})
data = mujoco.MjData(model)
sim = lsdsim.Sim(trace="run.lsdt")
lsdsim.mujoco.attach(sim, model, data)
for _ in sim.steps(20):
    data.ctrl[0] = data.qpos[-1] + 1
    data.mocap_pos[0, 2] += 0.5
    mujoco.mj_step(model, data)
"""


def test_bodies_are_posed_at_the_tick_and_not_a_step_behind(project: Project) -> None:
    project.write(SCRIPT)
    project.python()

    def fields(oid: str) -> dict[str, list[float]]:
        described = project.lsd("describe", "run.lsdt", "--at", "20", "--object", oid)
        assert described["time_us"] == 40_000  # a tick is one timestep, since nothing else sets it
        return dict(described["object"]["fields"])

    assert fields("body_2")["position"] == pytest.approx([0, 0, 2 - 9.81 * 0.002**2 * 20 * 21 / 2], abs=1e-12)
    assert fields("body_2")["rotation"] == pytest.approx([0, 0, 0.5**0.5, 0.5**0.5])
    assert fields("target")["position"] == [3, 0, 10]
    project.lsd("render", "run.lsdt", "-o", "run.png")  # the mesh files are gone by now, so the trace must hold the meshes


def test_the_state_is_whole_unless_a_controller_reads_a_derived_array(project: Project) -> None:
    project.write(SCRIPT, "rate: 500\nticks: 6")
    project.lsd("selftest")
    project.edit("sim.py", "data.qpos[-1]", "data.xipos[3, 2]")
    assert project.lsd("selftest", status=1)["divergence"]["cause"] == "unsaved_state"
    project.edit("sim.py", "attach(sim, model, data)", "attach(sim, model, data, restorable=False)")
    project.lsd("selftest")


@pytest.mark.parametrize("restorable", [False, True])
def test_a_model_with_meshes_is_started_again(project: Project, restorable: bool) -> None:
    """With no length the program closes, so even one that is restorable must be started again."""
    project.write(SCRIPT.replace("attach(sim, model, data)", f"attach(sim, model, data, {restorable})"), "rate: 500")
    (reset,) = (trial for trial in project.lsd("selftest")["trials"] if trial["name"] == "reset")
    assert reset["ok"]
    assert "skipped" not in reset


def test_no_mesh_file_is_left_behind(project: Project, monkeypatch: pytest.MonkeyPatch) -> None:
    temporary = Path("temporary").absolute()
    temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    project.write(SCRIPT, "rate: 500")
    project.lsd("describe", "scene.yaml")  # which kills the program at tick 0
    project.python()
    assert list(temporary.iterdir()) == []


def test_a_tick_is_a_whole_number_of_timesteps() -> None:
    model = mujoco.MjModel.from_xml_string(MODEL)
    with lsdsim.Sim(rate=100) as sim:
        assert lsdsim.mujoco.attach(sim, model, mujoco.MjData(model)).oids == ("world", "target", "body_2", "arm")
    with pytest.raises(lsdsim.Error, match=r"whole number of them. Use Sim\(step=0.016\)"), lsdsim.Sim(rate=60) as sim:
        lsdsim.mujoco.attach(sim, model, mujoco.MjData(model))
    model.opt.timestep = 0.004166667
    with lsdsim.Sim(rate=60) as sim:
        lsdsim.mujoco.attach(sim, model, mujoco.MjData(model))


@pytest.fixture
def humanoid(project: Project) -> Project:
    pytest.importorskip("gymnasium")
    project.copy_example("mujoco")
    return project


def test_the_humanoid_needs_at_most_ten_lines_that_leave_its_motion_alone(humanoid: Project) -> None:
    lines = Path("humanoid.py").read_text().splitlines()
    plain = [line for line in lines if not line.endswith("# lsd")]
    assert len(lines) - len(plain) <= 10
    Path("plain.py").write_text("\n".join(plain))
    ending = humanoid.python("plain.py").stdout
    assert "the torso ends at" in ending
    assert ending in humanoid.printed("run")


def test_the_humanoid_passes_a_rounding_error_and_fails_a_changed_mass(humanoid: Project) -> None:
    assert humanoid.lsd("run", "-o", "golden/humanoid.lsdt")["ticks"] == 200
    assert humanoid.lsd("gate")["traces"][0]["exact"]

    humanoid.edit("humanoid.py", "data = mujoco", "model.opt.gravity *= 1 + 1e-15\ndata = mujoco")
    (result,) = humanoid.lsd("gate")["traces"]
    assert not result["exact"]
    assert result["compared"] >= 200

    humanoid.edit("humanoid.py", "model.opt.gravity *= 1 + 1e-15", "model.body('right_shin').mass *= 1.01")
    divergence = humanoid.divergence()
    assert divergence["cause"] == "behaviour_changed"
    assert {"right_shin", "right_foot"} & {difference["oid"] for difference in divergence["differences"]}


def test_the_humanoid_is_drawn_as_mujoco_sees_it(humanoid: Project) -> None:
    """MuJoCo's own ray casts say how far a camera sees at each pixel."""
    camera = '{"position": [3, 0, 1], "look_at": [0, 0, 1], "fov_deg": 40}'
    humanoid.lsd("run", "-o", "run.lsdt", "--ticks", "1")
    humanoid.lsd("render", "run.lsdt", "--at", "0", "--camera", camera, "--size", "96x96", "--aov", "depth", "-o", "depth.npy")
    humanoid.lsd("view", "run.lsdt")
    depth = np.load("depth.npy")

    model = mujoco.MjModel.from_xml_path(str(files("gymnasium") / "envs/mujoco/assets/humanoid.xml"))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    focal = 48 / np.tan(np.radians(20))
    geom = np.zeros(1, np.int32)
    errors = []
    for row, column in np.ndindex(depth.shape):
        ray = np.array([-1, (column - 47.5) / focal, (47.5 - row) / focal])
        distance = mujoco.mj_ray(model, data, np.array([3.0, 0, 1]), ray, None, 1, -1, geom)
        if geom[0] > 0 or depth[row, column] < 3.2:  # not the floor or the sky
            errors.append(abs(depth[row, column] - distance))
    assert len(errors) > 500
    assert np.mean(np.array(errors) < 0.01) > 0.95  # the rest are at the outline
