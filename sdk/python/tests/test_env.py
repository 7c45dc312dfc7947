"""lsdsim.gym.Env and VectorEnv, and their demonstration."""

import gc
import math
import os
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from project import EXAMPLES, Project

import lsdsim

pytest.importorskip("gymnasium")

import gymnasium
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from lsdsim.gym import Env, VectorEnv

# A force pushes a sled along a rail, with no friction: its speed is force / mass * time.
SLED = """
edition: 2
rate: 10
duration: 2s
members:
  - {id: scene, objects: [{oid: sled}]}
  - id: physics
    params: {sleep: false}
    bodies: [{oid: sled, body: dynamic, mass: 2}]
    joints: [{name: rail, joint: slider, a: sled, axis: [1, 0, 0], motor: force, max_force: 1, action: push}]
  - {id: dice, variables: [{name: luck, value: random()}]}
  - {id: task, readouts: [{name: reward, value: 'joint("rail").speed'}, {name: far, value: 'joint("rail").position > 0.1'}]}
  - {id: checks, checks: [{name: ahead, require: 'joint("rail").position > -0.05'}]}
"""
MASS = "physics/sled.mass"


@pytest.fixture
def sled(project: Project) -> str:
    Path("scene.yaml").write_text(SLED)
    return "scene.yaml"


def test_the_checker_passes_with_no_warning(sled: str) -> None:
    spec = gymnasium.envs.registration.EnvSpec("Sled-v0", "lsdsim.gym:Env")
    with gymnasium.make(spec, scene=sled, randomize={MASS: (1, 3)}, size=(32, 24), render_mode="rgb_array") as env:
        check_env(env.unwrapped)
        assert np.shape(env.unwrapped.render()) == (24, 32, 3)


def test_a_step_follows_newtons_law(sled: str) -> None:
    with Env(sled, ticks=3) as env:
        assert env.observation_names == ["rail.position", "rail.speed", "luck", "far"]
        assert (env.action_names, env.dt) == (["push"], pytest.approx(0.3))
        env.reset(options={"set": {MASS: np.float32(4)}})
        observation, reward, terminated, truncated, info = env.step([1])
        assert observation[1] == pytest.approx(1 / 4 * 0.3)
        assert reward == pytest.approx(1 / 4 * (0.1 + 0.2 + 0.3))
        assert (terminated, truncated, info) == (False, False, {})
        assert [env.step([0])[3] for _ in range(6)] == [False] * 5 + [True]  # 2 s is 7 steps
        env.reset()
        assert env.step([1])[0][1] == observation[1]  # the override holds


def test_a_check_or_a_readout_terminates_at_its_own_tick(sled: str, capfd: pytest.CaptureFixture[str]) -> None:
    with Env(sled, ticks=100, terminated="far", observation="rail.speed", max_steps=math.inf) as env:
        env.reset()
        observation, _, terminated, _, info = env.step([-1])  # t² / 4 passes 0.05 in tick 5, and 0.1 in tick 7
        assert (observation[0], terminated, info) == (pytest.approx(-0.25), True, {"check": "ahead"})
        assert env.step([1])[1:3] == (0, True)
        env.reset()
        observation, _, terminated, _, info = env.step([1])
        assert (observation[0], terminated, info) == (pytest.approx(0.35), True, {})
        env.reset()
        env.step([-1])
    assert capfd.readouterr().err == ""  # the failed check is an ordinary ending


def test_a_seed_fixes_the_scenes_random_numbers_and_the_overrides(sled: str) -> None:
    with Env(sled, observation="luck", randomize={MASS: (1, 3)}) as env:

        def episodes(seed: int) -> list[tuple[float, float]]:
            return [(o[0], info["set"][MASS]) for o, info in (env.reset(seed=seed), env.reset(), env.reset())]

        first = episodes(1)
        assert episodes(1) == first
        assert len(set(np.ravel(first + episodes(2**64 + 2)))) == 12


@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_vector_gives_what_gymnasiums_own_would(sled: str, mode: AutoresetMode) -> None:
    keywords: dict[str, Any] = {"ticks": 2, "max_steps": 5, "randomize": {MASS: (0.5, 1)}}
    theirs = SyncVectorEnv([lambda: Env(sled, **keywords)] * 3, autoreset_mode=mode)
    with VectorEnv(sled, 3, autoreset_mode=mode, **keywords) as ours:
        assert (ours.action_space, ours.observation_space) == (theirs.action_space, theirs.observation_space)
        assert data_equivalence(ours.reset(seed=5), theirs.reset(seed=5), exact=True)
        ours.action_space.seed(0)
        endings = np.zeros(2)
        for _ in range(30):
            actions = ours.action_space.sample()
            result: Any = ours.step(actions)
            assert data_equivalence(result, theirs.step(actions), exact=True)
            endings += result[2].sum(), result[3].sum()
            mask = result[2] | result[3]
            if mode is AutoresetMode.DISABLED and mask.any():
                with pytest.raises(lsdsim.Error, match="have ended"):
                    ours.step(actions)
                assert data_equivalence(ours.reset(options={"reset_mask": mask}), theirs.reset(options={"reset_mask": mask}))
        assert endings.min() > 0
    theirs.close()


def test_a_saved_episode_replays_and_gates(project: Project, sled: str) -> None:
    with VectorEnv(sled, num_envs=2, max_steps=3, randomize={MASS: (1, 3)}, autoreset_mode="SameStep") as envs:
        mass = envs.reset(seed=1)[1]["set"][MASS][1]
        for _ in range(3):
            envs.step([[0], [1]])
        envs.save_trace("golden/kept.lsdt", 1)
        project.edit(sled, "max_force: 1", "max_force: 0.5")
        kept = Path("golden/kept.lsdt").read_bytes()
        with pytest.raises(lsdsim.Error, match="files have changed"):
            envs.save_trace("golden/kept.lsdt", 1)
        assert (os.listdir("golden"), Path("golden/kept.lsdt").read_bytes()) == (["kept.lsdt"], kept)
        with pytest.raises(lsdsim.Error, match="is not a trace"):
            envs.save_trace(sled, 1)
    assert float(project.export("golden/kept.lsdt", "--table", "joints")[-1]["speed"]) == pytest.approx(0.3 / mass)
    project.lsd("replay", "golden/kept.lsdt")
    assert project.divergence()["cause"] == "scene_changed"
    project.edit(sled, "max_force: 0.5", "max_force: 1")
    project.lsd("gate")


def test_an_endless_episode_stops_being_kept(sled: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("lsdsim.gym._episode.MAX_KEPT_BYTES", 500)
    with Env(sled, max_steps=math.inf) as env:
        env.reset()
        for _ in range(4):
            env.step([0])
        with pytest.raises(lsdsim.Error, match="longer than the 3 steps"):
            env.save_trace("long.lsdt")
        env.reset()
        for _ in range(3):
            env.step([0])
        env.save_trace("short.lsdt")
    assert [path.name for path in Path().glob("*.lsdt")] == ["short.lsdt"]


def test_a_saved_trace_does_not_replace_a_pipe(sled: str) -> None:
    os.mkfifo("pipe.lsdt")
    with Env(sled) as env:
        env.reset()
        env.step([0])
        with pytest.raises(lsdsim.Error, match="a pipe or a device"):
            env.save_trace("pipe.lsdt")
    assert Path("pipe.lsdt").is_fifo()


def test_a_drawn_value_that_is_clamped_warns_once(project: Project) -> None:
    with VectorEnv(example="robot", num_envs=3, randomize={"arm.start.elbow": (8, 9)}) as envs:
        with pytest.warns(UserWarning, match="elbow") as caught:
            envs.reset(seed=1)
        assert len(caught) == 1
        envs.reset()  # a warning would be an error here


def test_randomize_draws_each_part_of_a_vector(sled: str) -> None:
    key = "scene/sled.position"
    with VectorEnv(sled, 8, observation="sled.position", randomize={key: ([0, 2, 5], [1, 3, 5])}) as envs:
        positions, infos = envs.reset(seed=1)
    assert positions == pytest.approx(infos["set"][key])
    assert (np.floor(positions) == [0, 2, 5]).all()
    assert len(np.unique(positions[:, :2] % 1)) == 16


def test_trace_records_every_episode(project: Project, sled: str) -> None:
    with Env(sled, trace="golden/") as env:
        paths = []
        for _ in range(3):
            paths.append(env.reset()[1]["trace"])
            env.step([1])
        env.reset()  # an episode with no step leaves no trace
    assert sorted(paths) == sorted(str(path.absolute()) for path in Path("golden").iterdir())
    assert len(project.lsd("gate")["traces"]) == 3


def test_a_program_is_an_environment_too(project: Project) -> None:
    source = """
        sim, x = lsdsim.Sim(), np.zeros(2)
        x[1] = sim.param("seed", 0)
        sim.field("x", x)
        push = sim.axis("push", low=-3, high=5)
        for _ in sim.steps():
            x[0] += push.value
    """
    project.write(source, member="params: {seed: 0}")
    with Env("scene.yaml") as env:
        assert env.action_space == gymnasium.spaces.Box(-3, 5, (1,))
        for seed in (7, 7, 8):
            assert env.reset(seed=seed)[0].tolist() == [0, seed]
            assert env.step([2])[0].tolist() == [2, seed]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"scene": "nowhere.yaml"}, "nowhere.yaml"),
        ({"example": "cartpole"}, "either a scene"),
        ({"observation": "rail.sped"}, 'did you mean "rail.speed"'),
        ({"reward": "sled.position"}, "expected one number"),
        ({"actions": ["pusj"]}, 'did you mean "push"'),
        ({"actions": {"push": (1, 0)}}, "low below high"),
        ({"set": {"physics/sled.mas": 1}}, 'did you mean "mass"'),
        ({"randomize": {MASS: 1}}, r"expected \(low, high\)"),
        ({"randomize": {MASS: ([0, 0], [1, 1, 1])}}, r"expected \(low, high\)"),
        ({"randomize": {MASS: ([0, 2], [1, 1])}}, r"expected \(low, high\)"),
        ({"randomize": {MASS: ("a", "b")}}, r"expected \(low, high\)"),
        ({"ticks": 0}, "ticks: expected"),
        ({"render_mode": "human"}, "rgb_array"),
    ],
)
def test_a_bad_argument_is_explained(sled: str, keywords: dict[str, Any], message: str) -> None:
    with pytest.raises(lsdsim.Error, match=message):
        VectorEnv(**{"scene": sled, **keywords})


def test_a_bad_call_is_explained_and_changes_nothing(sled: str) -> None:
    with Env(sled, actions={"p*": (-4, 2)}) as env:
        assert env.action_space == gymnasium.spaces.Box(-4, 2, (1,))
        with pytest.raises(lsdsim.Error, match="Call reset"):
            env.step([0])
        env.reset()
        for action, message in (([1, 2], r"shape \(1,\)"), ([math.nan], "push of seat 0"), ("up", "as numbers")):
            with pytest.raises(lsdsim.Error, match=message):
                env.step(action)
        with pytest.raises(lsdsim.Error, match="mass"):
            env.reset(options={"set": {MASS: -1}})
        with pytest.raises(lsdsim.Error, match="no option"):
            env.reset(options={MASS: 1})
        assert env.step([1])[0][1] == pytest.approx(0.05)
    with pytest.raises(lsdsim.Error, match="closed"):
        env.reset()


def test_a_run_that_fails_raises_and_can_be_kept(project: Project, sled: str) -> None:
    project.edit(sled, "value: random()}]", """value: 0}], kernels: [{set: luck, to: 'sqrt(action("push"))'}]""")
    with Env(sled) as env:
        for _ in range(2):
            env.reset()
            assert env.step([4])[0][2] == 2
            with pytest.raises(lsdsim.Error, match=r"tick 2.*luck"):
                env.step([-1])
        env.save_trace("nan.lsdt")
    assert "luck" in project.error("replay", "nan.lsdt")


def test_no_process_is_left(sled: str) -> None:
    env = VectorEnv(sled, 2)
    process = env._worlds._server._process
    del env
    gc.collect()
    assert process.returncode == 0

    with Env(sled) as crashed:
        crashed._worlds._server._process.kill()
        with pytest.raises(lsdsim.Error, match="before it replied"):
            crashed.reset()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
def test_lsd_ends_with_its_parent_though_a_forked_child_lives_on(project: Project, sled: str) -> None:
    # The child ends only once lsd has finished the trace, and the run only once both have closed stderr.
    source = """
import os, time, lsdsim
env = lsdsim.gym.Env("scene.yaml", trace="run.lsdt")
env.reset(), env.step([1])
if os.fork() == 0:
    for _ in range(3000):
        if os.path.exists("run.lsdt"):
            print("finished", flush=True)
            break
        time.sleep(0.01)
os._exit(0)
"""
    assert project.run(sys.executable, "-c", source).stdout == "finished\n"


def test_the_manual_trains_on_a_robot(project: Project) -> None:
    project.copy_example("robot")
    page = (EXAMPLES.parent / "docs/robots.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"^# (reach\.\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        Path(name).write_text(text)
    command = "python3 reach.py"
    project.run(*command.split())
    assert project.lsd("gate")["traces"][0]["checked"] == 101


def test_the_demonstration_learns_to_balance(project: Project) -> None:
    project.copy_example("gym")
    output = project.python("train.py").stdout
    assert "in 64 of 64 new episodes" in output
    assert 1 < output.count("generation") <= 10  # as the manual says
    assert project.lsd("gate", "balanced.lsdt")["traces"][0]["checked"] >= 500
