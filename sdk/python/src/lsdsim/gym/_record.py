"""Record: a wrapper that makes a trace of each episode of an existing environment."""

import hashlib
import os
import re
import sys
from collections.abc import Mapping
from typing import Any, SupportsFloat, TypeVar

import gymnasium
import numpy as np

from lsdsim._binary import find_lsd
from lsdsim._errors import Error
from lsdsim._session import started_by_lsd
from lsdsim._sim import Sim
from lsdsim._values import Array, Path, as_array
from lsdsim.gym._options import draw_seed

_Obs = TypeVar("_Obs")
_Act = TypeVar("_Act")


class Record(gymnasium.Wrapper[_Obs, _Act, _Obs, _Act]):
    """Record each episode of an environment in a trace of its own. Tick 0 is the reset, and each step is a tick.

    A trace stores its episode's number and seed as parameters. When lsd starts the same script to check a trace, the earlier
    episodes are played without being recorded, since a policy may remember them. Then that episode is played with its seed,
    and the script exits at its next reset.

    Args:
        trace: the file of the first episode. For `run.lsdt`, the next are `run-1.lsdt` and so on, unless the name has
            `{episode}` or `{seed}` in it. A folder gets `episode-0.lsdt` and so on. With None, nothing is recorded unless
            lsd started the script.
        scene: the manifest that starts this script. A trace that names it can be a golden.
    """

    def __init__(self, env: gymnasium.Env[_Obs, _Act], trace: Path | None = None, *, scene: Path | None = None) -> None:
        super().__init__(env)
        if trace is not None and (os.path.isdir(trace) or not os.path.basename(trace)):
            trace = os.path.join(trace, "episode-{episode}.lsdt")
        self._trace = None if trace is None else os.path.abspath(trace)
        self._scene = None if scene is None else os.path.abspath(scene)
        self._episodes = 0  # that have taken a step
        self._stepped = False  # since the last reset
        self._episode: _Episode | None = None  # the one that is being recorded
        self._script_seed: int | None = None  # what the script gave its last reset
        self._replay: Sim | None = None
        if started_by_lsd():
            self._replay = Sim()
            self._replay_episode = self._replay.param("episode", 0)
            self._replay_seed = self._replay.param("seed", -1)
        elif trace is not None:
            find_lsd()  # so that a missing lsd is found out now, and not at the first step

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[_Obs, dict[str, Any]]:
        self._end_episode()
        self._stepped = False
        if self._replay and self._episodes > self._replay_episode:
            sys.exit()
        self._script_seed = seed
        if seed is None:  # drawn from the environment's generator, so that one seed at the start still fixes all episodes
            seed = draw_seed(self.env.np_random)
        replayed = self._replay is not None and self._episodes == self._replay_episode
        if replayed and self._replay_seed >= 0:
            seed = self._replay_seed
        observation, info = self.env.reset(seed=seed, options=options)
        if replayed or (self._replay is None and self._trace is not None):
            self._episode = _Episode(self.env.unwrapped, seed, observation)
        return observation, info

    def step(self, action: _Act) -> tuple[_Obs, SupportsFloat, bool, bool, dict[str, Any]]:
        episode = self._episode
        # This waits for the first step, because a reset with no step after it was not the recorded one.
        if episode and not self._stepped and self._script_seed not in (None, episode.seed):
            note = (
                f"the script gives the seed {self._script_seed}, and the episode is played with its recorded seed {episode.seed}"
            )
            print(f"lsdsim: {note}", file=sys.stderr)
        # The action is copied first, since an environment may clip it in place.
        values = _flatten("action", self._as_recorded(action)) if episode else {}
        observation, reward, terminated, truncated, info = self.env.step(action)
        if episode:
            values |= _flatten("observation", observation) | _reward_terms(info)
            values |= {"reward": np.array(reward, float), "terminated": np.array(bool(terminated))}
            values["truncated"] = np.array(bool(truncated))
            going = self._stepped or episode.start(self._replay or self._live_sim(episode.seed), values)
            going = going and episode.step(values)
            if terminated or truncated or not going:
                self._end_episode()
            if self._replay and not going:  # lsd has what it wants, and is waiting for the script to exit
                sys.exit()
        if not self._stepped:
            self._stepped = True
            self._episodes += 1
        return observation, reward, terminated, truncated, info

    def _as_recorded(self, action: _Act) -> object:
        """Return a continuous action as floats, whether the policy gave an array, a tuple or a list of zeros."""
        space = self.action_space
        if isinstance(space, gymnasium.spaces.Box) and np.issubdtype(space.dtype, np.floating):
            return as_array("the action", action).astype(float)
        return action

    def _live_sim(self, seed: int) -> Sim:
        assert self._trace is not None
        path = self._trace.replace("{episode}", str(self._episodes)).replace("{seed}", str(seed))
        if path == self._trace and self._episodes > 0:
            stem, extension = os.path.splitext(path)
            path = f"{stem}-{self._episodes}{extension}"
        os.makedirs(os.path.dirname(path), exist_ok=True)
        sim = Sim(path, scene=self._scene)
        dt = getattr(self.env.unwrapped, "dt", None)
        if isinstance(dt, float):
            sim._session.suggest_step(dt)
        elif self.metadata.get("render_fps"):
            sim._session.suggest_step(1 / self.metadata["render_fps"])
        sim._session.store_param("episode", str(self._episodes))
        sim._session.store_param("seed", str(seed))
        sim.param("episode", 0)
        sim.param("seed", -1)
        return sim

    def _end_episode(self) -> None:
        episode = self._episode
        self._episode = None
        if episode and episode.sim:
            episode.sim.close()

    def close(self) -> None:
        """End the present episode's trace, and close the environment."""
        try:
            self._end_episode()
            if self._replay and not self._replay._started:
                wanted = self._replay_episode
                self._replay._abort(Error(f"the script played {self._episodes} episodes, and never reached number {wanted}"))
        finally:
            super().close()

    def __exit__(self, *args: Any) -> bool:
        sim = self._episode.sim if self._episode else None
        if sim and args[0] is not None:
            sim.__exit__(*args)  # an exception leaves the episode incomplete
        return bool(super().__exit__(*args))


class _Episode:
    """The fields of one episode.

    The terms of the reward are known only after the first step, so tick 0 is kept back until then. An episode with no step
    therefore leaves no trace.
    """

    def __init__(self, env: Any, seed: int, observation: object) -> None:
        self.seed = seed
        self.sim: Sim | None = None
        self._values = _flatten("observation", observation)
        self._bodies = None
        mujoco = sys.modules.get("mujoco")  # an environment that uses it has imported it
        if mujoco and isinstance(getattr(env, "model", None), mujoco.MjModel) and hasattr(env, "data"):
            from lsdsim._bodies import Bodies

            self._bodies = Bodies(env.model, env.data)
            self._bodies.pose()

    def start(self, sim: Sim, first_step: Mapping[str, Array]) -> bool:
        """Declare the fields of the first step, and send tick 0, where all but the observation are zero."""
        self.sim = sim
        sim.field("seed", self.seed, dtype=np.uint64)
        for name, value in first_step.items():
            self._values.setdefault(name, np.zeros_like(value))
            # A policy may return float32 at one step and float64 at the next, and so may a reset and a step.
            dtype = np.float64 if value.dtype.kind == "f" else value.dtype
            sim.field(name, lambda name=name: self._values[name], dtype=dtype)  # type: ignore[misc]
        if self._bodies:
            self._bodies.declare(sim)
        return sim.start()

    def step(self, values: Mapping[str, Array]) -> bool:
        assert self.sim is not None
        changed = [name for name in values.keys() ^ self._values.keys() if not name.startswith("reward_")]
        if changed:
            error = Error(f"the action and the observation must keep their parts, and {min(changed)!r} has come or gone")
            self.sim._abort(error)
            raise error
        # A term of the reward is 0 in a step that does not report it.
        self._values = {name: values[name] if name in values else np.zeros_like(old) for name, old in self._values.items()}
        if self._bodies:
            self._bodies.pose()
        return self.sim.step()


def _flatten(name: str, value: object) -> dict[str, Array]:
    """Copy a value of a space into arrays by field name. The parts of a Dict or a Tuple are fields of their own.

    A text becomes its hash.
    """
    if isinstance(value, Mapping):
        parts = list(value.items())
    elif isinstance(value, tuple):
        parts = list(enumerate(value))
    elif isinstance(value, str):  # a field holds only numbers
        return {name: np.frombuffer(hashlib.sha256(value.encode()).digest(), "<u8")[:1].reshape(())}
    else:
        return {name: as_array(f"the {name}", value).copy()}
    fields: dict[str, Array] = {}
    for key, part in parts:
        flat = _flatten(f"{name}_{_field_name(key)}", part)
        if flat.keys() & fields.keys():
            raise Error(f"two parts of the {name} would both be the field {min(flat.keys() & fields.keys())!r}. Rename one")
        fields |= flat
    return fields


def _reward_terms(info: Mapping[str, Any]) -> dict[str, Array]:
    """Return the terms of the reward, which Gymnasium's own environments report as `reward_ctrl` and so on."""
    terms = {key: value for key, value in info.items() if str(key).startswith("reward_")}
    return {
        _field_name(key): np.array(value, float) for key, value in terms.items() if isinstance(value, int | float | np.number)
    }


def _field_name(key: object) -> str:
    return re.sub(r"[^a-z0-9]", "_", str(key).lower())
