"""Robots from URDF files, against MuJoCo. `pytest -s` prints how closely each agrees."""

from typing import Any

import numpy as np
import pytest

mujoco = pytest.importorskip("mujoco")
pytest.importorskip("gymnasium")
pytest.importorskip("pybullet_data")

from robots import RATE, REAL, Array, Robot, posed  # noqa: E402

from lsdsim.gym import Env  # noqa: E402

pytestmark = pytest.mark.usefixtures("project")

RANDOM = [str(seed) for seed in range(6)]
ARMS = ["panda", "iiwa", *RANDOM]
FLOOR = {"oid": "floor", "body": "static", "mesh": "plane", "friction": 1}


def props(*rows: dict[str, object]) -> list[dict[str, object]]:
    """Split some rows between the two members that read them."""
    shape = {"mesh", "position", "scale"}
    objects = [{key: row[key] for key in row if key in shape or key == "oid"} for row in rows]
    bodies = [{key: row[key] for key in row if key not in shape} for row in rows]
    return [{"id": "scene", "objects": objects}, {"id": "physics", "bodies": bodies}]


def assert_within(what: str, error: float, bound: float) -> None:
    print(f"{what}: {error:.2g}")
    assert error < bound


def pose_error(robot: Robot, data: Any, poses: Array) -> float:
    """The greatest error of any link's position, in metres, or of its rotation, in radians."""
    errors = []
    for link, pose in zip(robot.links, poses.reshape(-1, 7), strict=True):
        rotation = np.roll(data.body(link).xquat, -1)  # MuJoCo puts w first
        errors.append(np.linalg.norm(pose[:3] - data.body(link).xpos))
        errors.append(2 * min(np.linalg.norm(pose[3:] - rotation), np.linalg.norm(pose[3:] + rotation)))
    return float(max(errors))


def poses_of(robot: Robot) -> list[str]:
    return [f"{link}.{field}" for link in robot.links for field in ("position", "rotation")]


def readings(joints: list[str], reading: str) -> list[str]:
    return [f'joint("{joint}").{reading}' for joint in joints]


@pytest.mark.parametrize("name", [*REAL, *RANDOM])
def test_every_link_is_where_mujoco_puts_it(name: str) -> None:
    robot = Robot(name)
    model, errors = robot.spec.compile(), []
    with Env(robot.write_scene({}), observation=poses_of(robot)) as env:
        for _ in range(3):
            positions = robot.random_positions()
            poses, _ = env.reset(options={"set": {f"robot.start.{joint}": x for joint, x in robot.start(positions).items()}})
            errors.append(pose_error(robot, posed(model, positions), poses))
    assert_within("pose", max(errors), 1e-9)


@pytest.mark.parametrize("name", ARMS)
def test_the_torques_that_hold_an_arm_are_mujocos(name: str) -> None:
    robot = Robot(name)
    model, errors = robot.spec.compile(), []
    scene = robot.write_scene({"motor": "position"})
    with Env(scene, actions=robot.driven, observation=readings(robot.driven, "motor_force"), ticks=6 * RATE) as env:
        env.reset()
        for _ in range(3):
            positions = robot.random_positions(0.8)
            torques = env.step(np.array(list(robot.start(positions).values())))[0]
            data = posed(model, positions)
            expected = np.array([data.joint(joint).qfrc_bias[0] for joint in robot.driven])
            for follower, leader in robot.leaders.items():
                expected[robot.driven.index(leader)] += data.joint(follower).qfrc_bias[0]
            errors.append(np.max(np.abs(torques - expected) / np.maximum(np.abs(expected), 0.1)))
    assert_within("torque", max(errors), 0.001)


def swing_error(name: str, substeps: int) -> float:
    """Let an arm fall for a second, into its limits too, and return the greatest error of a joint's position."""
    robot, finer, ticks = Robot(name), 20, 10
    positions = robot.random_positions(0.5)
    robot.spec.option.timestep, robot.spec.option.integrator = 1 / (finer * RATE), mujoco.mjtIntegrator.mjINT_RK4
    model = robot.spec.compile()
    # In lsd, limits and mimic joints are rigid, and limits do not bounce. MuJoCo's come close if they are stiff and overdamped.
    model.jnt_solref[:], model.eq_solref[:] = (2 * model.opt.timestep, 10), (2 * model.opt.timestep, 1)
    model.jnt_solimp[:, :2] = model.eq_solimp[:, :2] = 0.9999
    data, errors = posed(model, positions), []
    scene = robot.write_scene({"start": robot.start(positions)}, substeps=substeps)
    with Env(scene, observation=readings(robot.joints, "position"), ticks=ticks) as env:
        start, _ = env.reset()
        for _ in range(RATE // ticks):
            mujoco.mj_step(model, data, finer * ticks)
            errors.append(np.max(np.abs(env.step(np.zeros(0))[0] - data.qpos)))
    assert np.max(np.abs(data.qpos - start)) > 1
    return float(max(errors))


@pytest.mark.parametrize("name", ARMS)
def test_a_passive_arm_swings_as_in_mujoco(name: str) -> None:
    assert_within("angle", swing_error(name, substeps=4), 0.05)


def test_more_substeps_bring_the_swing_closer() -> None:
    assert swing_error("0", substeps=8) < swing_error("0", substeps=1) / 4


@pytest.mark.parametrize(("stiffness", "firm", "substeps"), [(100, False, 4), (100, True, 1), (40, True, 1), (40, True, 4)])
def test_an_a1_stands_as_high_as_in_mujoco(stiffness: float, firm: bool, substeps: int) -> None:
    """Unless MuJoCo's contacts are made firm, the feet sink by 2 mm there, and soft legs creep apart."""
    robot, damping, drop = Robot("a1"), 2, 0.3
    stance = {joint: {"hip": 0, "upper": 0.9, "lower": -1.8}[joint.split("_")[1]] for joint in robot.joints}
    spec = robot.spec
    spec.option.timestep, spec.option.integrator = 1 / RATE, mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.worldbody.first_body().pos = 0, 0, drop
    spec.worldbody.first_body().add_freejoint()
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1])
    for joint in stance:
        spec.add_actuator(target=joint, trntype=mujoco.mjtTrn.mjTRN_JOINT).set_to_position(kp=stiffness, kv=damping)
    model = spec.compile()
    if firm:
        model.geom_solref[:], model.geom_solimp[:, :2] = (2 / RATE, 1), 0.99
    data = posed(model, stance)
    data.ctrl = list(stance.values())
    mujoco.mj_step(model, data, 3 * RATE)

    motors = {"motor": "position", "stiffness": stiffness, "damping": damping, "start": stance}
    scene = robot.write_scene({"base": "free", "position": [0, 0, drop], **motors}, *props(FLOOR), substeps=substeps)
    with Env(scene, actions=[joint.lower() for joint in stance], observation=["trunk.position.z"], ticks=3 * RATE) as env:
        env.reset()
        (height,) = env.step(data.ctrl)[0]
    assert_within("height", abs(height - data.body("trunk").xpos[2]), 0.005)


def reach(robot: Robot, height: float) -> dict[str, float]:
    """Find the Panda's positions at which its hand points down, and grasps at a height over (0.5, 0)."""
    model = robot.spec.compile()
    data = posed(model, {"panda_joint4": -2, "panda_joint6": 2, "panda_joint7": np.pi / 4})
    hand, jacobian = data.body("panda_grasptarget"), np.zeros((6, model.nv))
    for _ in range(20):
        mujoco.mj_jacBody(model, data, jacobian[:3], jacobian[3:], hand.id)
        error = np.concatenate([np.array([0.5, 0, height]) - hand.xpos, np.cross(hand.xmat[2::3], [0, 0, -1])])
        data.qpos += np.linalg.pinv(jacobian) @ error
        mujoco.mj_forward(model, data)
    return {joint: float(data.joint(joint).qpos[0]) for joint in robot.driven}


@pytest.mark.parametrize(("mass", "substeps"), [(0.02, 1), (0.1, 4), (0.5, 1)])
def test_a_panda_lifts_a_cube_and_holds_it(mass: float, substeps: int) -> None:
    """The fingers close for a second with the file's effort. The lift takes another, and the hold ten."""
    robot, size, fingers = Robot("panda"), 0.04, "panda_finger_joint1"
    low, high = reach(robot, size / 2), reach(robot, 0.3)
    cube = {"oid": "cube", "body": "dynamic", "scale": size, "position": [0.5, 0, size / 2], "mass": mass, "friction": 1}
    params = {"motor": "position", "start": low | {fingers: 0.04}, "sleep": False}  # a sleeping cube could not slip
    scene = robot.write_scene(params, *props(FLOOR, cube), substeps=substeps)
    observation = ["cube.position", "panda_grasptarget.position", f"{fingers}.position"]
    grasped, lifted = np.array([*(low | {fingers: 0}).values()]), np.array([*(high | {fingers: 0}).values()])
    steps = 50  # in a second
    with Env(scene, actions=robot.driven, observation=observation, ticks=RATE // steps) as env:
        env.reset()
        grasp = [env.step(grasped)[0] for _ in range(steps)][-1]
        hold = np.array([env.step(targets)[0] for targets in [*np.linspace(grasped, lifted, steps), *[lifted] * 10 * steps]])
    in_hand = hold[:, :3] - hold[:, 3:6]
    assert hold[-1, 2] == pytest.approx(0.3, abs=0.002)
    assert_within("slip", np.max(np.linalg.norm(in_hand - (grasp[:3] - grasp[3:6]), axis=1)), 0.001)
    assert_within("depth of a finger in the cube", size / 2 - hold[:, 6].min(), 0.002)
