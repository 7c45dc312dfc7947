"""lsdsim.gym.Record, and its demonstration."""

from pathlib import Path

import numpy as np
import pytest
from project import Project

pytest.importorskip("gymnasium")

# The policy remembers earlier episodes, and nothing seeds the environment.
CARTPOLE = """
    import gymnasium as gym
    env = lsdsim.gym.Record(gym.make("CartPole-v1"), "golden/run.lsdt", scene="scene.yaml")
    policy = np.random.default_rng(0)
    env.reset()  # an episode with no step leaves no trace
    for _ in range(3):
        env.reset()
        steps, done = 0, False
        while not done:
            _, _, done, _, _ = env.step(int(policy.random() < 0.5))
            steps += 1
        print(steps)
    env.close()
"""


def test_each_episode_is_gated_again_with_its_seed(project: Project) -> None:
    project.write(CARTPOLE.replace("env.reset()  #", "env.reset(seed=1)  #"), "rate: 50")
    lengths = [int(line) for line in project.python().stdout.split()]
    checked = {Path(trace["path"]).name: trace["checked"] - 1 for trace in project.lsd("gate")["traces"]}
    assert checked == dict(zip(["run.lsdt", "run-1.lsdt", "run-2.lsdt"], lengths, strict=True))

    project.edit("sim.py", "< 0.5", ">= 0.5")  # the action is a field, so a broken policy fails
    divergence = project.divergence("golden/run.lsdt")
    assert divergence["tick"] == 1
    assert "action" in divergence["fields"]
    project.edit("sim.py", "range(3)", "range(2)")
    assert "never reached number 2" in project.error("gate", "golden/run-2.lsdt")


def test_an_unseeded_episode_stores_the_seed_that_it_drew(project: Project) -> None:
    project.write(CARTPOLE.replace("range(3)", "range(1)"), "rate: 50")
    project.python()
    project.lsd("gate")
    assert project.lsd("run", "--ticks", "2")["ticks"] == 2


def test_a_seed_that_the_trace_overrides_is_noted(project: Project) -> None:
    project.write("""
        import gymnasium as gym
        with lsdsim.gym.Record(gym.make("CartPole-v1"), "golden/run.lsdt", scene="scene.yaml") as env:
            env.reset(seed=1)
            env.reset(seed=3)
            for _ in range(2): env.step(0)
    """)
    project.python()
    assert "seed" not in project.printed("gate")
    project.edit("sim.py", "seed=3", "seed=4")
    note = "gives the seed 4, and the episode is played with its recorded seed 3"
    assert note in project.printed("gate")
    assert project.printed("replay", "golden/run.lsdt", "--scene", ".").count(note) == 1


def test_the_parts_of_a_space_are_fields(project: Project) -> None:
    project.write("""
        import gymnasium as gym
        env = gym.make("Blackjack-v1")
        env = gym.wrappers.TransformObservation(env, lambda o: {"My Hand": o[0], "rest": o[1:], "goal": "win"}, None)
        with lsdsim.gym.Record(env, "run-{seed}.lsdt") as env:
            env.reset(seed=3)
            env.step(0)
    """)
    project.python()
    names = {field["name"] for field in project.lsd("describe", "run-3.lsdt")["fields"]}
    assert "observation_goal" in names
    assert names >= {"observation_my_hand", "observation_rest_0", "observation_rest_1", "action", "reward", "terminated", "seed"}


def test_a_continuous_action_may_come_in_any_form(project: Project) -> None:
    project.write("""
        import gymnasium as gym
        with lsdsim.gym.Record(gym.make("Pendulum-v1"), "episodes/") as env:
            env.reset(seed=3)
            for action in ([0], (0.25,), np.array([0.5], np.float32)): env.step(action)
    """)
    project.python()
    for tick, expected in ((2, 0.25), (3, 0.5)):
        fields = project.lsd("describe", "episodes/episode-0.lsdt", "--at", str(tick))["fields"]
        assert [np.ravel(field["value"]).tolist() for field in fields if field["name"] == "action"] == [[expected]]


def test_a_part_of_the_observation_that_appears_later_is_an_error(project: Project) -> None:
    project.write("""
        import gymnasium as gym, itertools
        counter = itertools.count()
        env = gym.wrappers.TransformObservation(gym.make("CartPole-v1"), lambda o: {f"part{next(counter) // 3}": o}, None)
        env = lsdsim.gym.Record(env)
        env.reset(seed=3)
        for _ in range(4): env.step(0)
    """)
    assert "'observation_part0' has come or gone" in project.error("run")


def test_a_changed_term_of_the_humanoids_reward_is_named_at_its_first_tick(project: Project) -> None:
    pytest.importorskip("mujoco")
    project.copy_example("episodes")
    project.python("rollout.py")
    assert project.lsd("gate")["passed"] == 3

    # The cost of contacts is 0 until the humanoid, which starts in the air, has landed. Its last 78 observations show when.
    project.edit(
        "rollout.py", "            steps += 1\n", "            steps += 1\n            print(seed, observation[-78:].any())\n"
    )
    landed = [line for line in project.python("rollout.py").stdout.splitlines() if line.startswith("12 ")].index("12 True") + 1
    assert landed > 1
    project.edit("rollout.py", '"Humanoid-v5")', '"Humanoid-v5", contact_cost_weight=6e-7)')
    divergence = project.divergence("golden/episode-1.lsdt")
    assert (divergence["tick"], sorted(divergence["fields"])) == (landed, ["reward", "reward_contact"])
