"""The worlds of one server and their episodes: all that Env and VectorEnv have in common."""

import base64
import dataclasses
import os
import re
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
import numpy.typing as npt

from lsdsim._errors import Error
from lsdsim._values import JSON, Path
from lsdsim.gym._episode import Episode, most_kept_steps
from lsdsim.gym._options import Options, Overrides, check_overrides, draw_seed, override_texts
from lsdsim.gym._server import Floats, Server, problem_of

Bools = npt.NDArray[np.bool_]
Pixels = npt.NDArray[np.uint8]

RENDER_MODES = ["rgb_array"]

_SEED_LIMIT = 2**63  # lsd takes no larger one
_UNBOUNDED = float(np.finfo(np.float32).max)  # Gymnasium's checker warns of an infinite bound

# The columns of a request and of a reply.
_STEP, _ACTIONS = 0, slice(1, None)
_STATUS, _REWARD, _OBSERVATION = 0, 1, slice(2, None)


@dataclasses.dataclass
class Step:
    """The result of a step, with a row for each world. `checks` names the check that failed, by world."""

    observation: Floats
    reward: Floats
    terminated: Bools
    truncated: Bools
    checks: dict[int, str]


class Worlds:
    """Steps and resets the worlds of one `lsd serve`, and keeps what it takes to save their episodes as traces."""

    def __init__(self, options: Options, count: int, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise Error(f'render_mode: expected None or "rgb_array", and found {render_mode!r}. To watch, `lsd view` a trace')
        self._options = options
        self._folder = os.getcwd()  # from which the scene's path starts
        self._server = Server(options.arguments(count), self._folder)
        try:
            layout = self._server.ask(options.layout_request())["layout"]
            self._declare(layout)
        except BaseException:
            self._server.abandon()
            raise
        self.running: Bools = np.zeros(count, bool)  # reset, and not yet ended
        self.terminated: Bools = np.zeros(count, bool)
        self._steps = np.zeros(count, int)
        self._overrides: list[dict[str, object]] = [{} for _ in range(count)]
        self._episodes: list[Episode | None] = [None] * count
        self._earlier: list[Episode | None] = [None] * count  # the last one before it that took a step
        self._most_kept_steps = most_kept_steps(count, len(self.action_names))
        self._warned: set[str] = set()

    def _declare(self, layout: JSON) -> None:
        actions, options = layout["actions"], self._options
        several_seats = any(action["seat"] != 0 for action in actions)
        self.action_names = [f"{a['seat']}/{a['name']}" if several_seats else str(a["name"]) for a in actions]
        self.observation_names: list[str] = layout["observation"]
        self.dt: float = layout["dt"]
        self._max_steps: float = options.max_steps or layout["steps"]
        bounds = [(action.get("low", 0), action.get("high", 0)) for action in actions]
        if isinstance(options.actions, Mapping):  # a key may be a glob, so lsd is asked how many actions each stands for
            bounds = []
            for glob, given in options.actions.items():
                bounds += [given] * len(
                    self._server.ask({"op": "layout", "actions": glob, "observation": []})["layout"]["actions"]
                )
            self._server.ask(options.layout_request())
        low, high = np.array(bounds, np.float32).reshape(-1, 2).T
        self.action_space = gymnasium.spaces.Box(low, high, dtype=np.float32)
        self.observation_space = gymnasium.spaces.Box(-_UNBOUNDED, _UNBOUNDED, (len(self.observation_names),), np.float64)

    def reset(self, starts: Mapping[int, tuple[int | None, np.random.Generator]], overrides: Overrides) -> dict[int, JSON]:
        """Start an episode in some worlds, each with its seed, if it is given one, and its generator. Return their infos."""
        episodes: dict[int, Episode] = {}
        infos: dict[int, JSON] = {}
        for world, (seed, generator) in starts.items():
            seed = draw_seed(generator) if seed is None else seed % _SEED_LIMIT
            fresh = {**self._options.draw(generator), **overrides}
            merged = {key: value for key, value in self._overrides[world].items() if key not in fresh} | fresh
            episodes[world] = Episode(world, seed, override_texts(merged), self._most_kept_steps)
            infos[world] = {"seed": seed, "set": merged}
        requests = [{"op": "reset", "env": world, "seed": e.seed, "set": e.overrides} for world, e in episodes.items()]
        problems, cautions = [], []
        for (world, episode), reply in zip(episodes.items(), self._server.ask_all(requests), strict=True):
            if "tick" in reply:  # lsd has taken the overrides, even if a check then fails
                self._begin(world, episode, infos[world]["set"])
                self.running[world], self.terminated[world] = reply["ok"], not reply["ok"]
            cautions += reply.get("warnings", [])
            if "trace" in reply:
                infos[world]["trace"] = reply["trace"]
            if not reply["ok"]:
                problems.append(problem_of(reply))
        if problems:
            raise Error(f"the reset failed: {problems[0]}")
        for text in cautions:
            self._warn_once(text)
        return infos

    def _warn_once(self, text: str) -> None:
        """Warn, unless an earlier warning differed only in its numbers, as those about drawn values do."""
        kind = re.sub(r"(?<!\w)-?\d[\d.]*(e[-+]?\d+)?", "", text)
        if kind not in self._warned:
            self._warned.add(kind)
            warnings.warn(f"lsd: {text}", stacklevel=4)

    def _begin(self, world: int, episode: Episode, overrides: Overrides) -> None:
        if self._steps[world] > 0:
            self._earlier[world] = self._episodes[world]
        self._episodes[world], self._overrides[world], self._steps[world] = episode, dict(overrides), 0

    def check_begun(self) -> None:
        if not all(self._episodes):
            raise Error("no episode has begun. Call reset() before step()")

    def observe(self) -> Floats:
        rows, _ = self._server.exchange_arrays(np.zeros((len(self.running), 1 + len(self.action_names))))
        return rows[:, _OBSERVATION].copy()

    def request_of(self, actions: object, shape: tuple[int, ...]) -> Floats:
        """Check actions against the shape that they should have, and return them as a request."""
        try:
            values = np.asarray(actions, float)
        except (TypeError, ValueError) as error:
            raise Error(f"expected the actions as numbers of shape {shape}: {error}") from error
        if values.shape != shape and (values.shape != shape[:-1] or shape[-1] != 1):  # one action needs no axis of its own
            raise Error(f"expected actions of shape {shape}, for {self.action_names}, and found shape {values.shape}")
        request = np.empty((len(self.running), 1 + shape[-1]))
        request[:, _ACTIONS] = values.reshape(len(request), shape[-1])
        return request

    def step(self, request: Floats, stepping: Bools) -> Step:
        """Take a control step in some worlds. The others are only observed, with no reward."""
        request[:, _STEP] = stepping
        rows, notes = self._server.exchange_arrays(request)
        for episode, stepped in zip(self._episodes, stepping.tolist(), strict=True):
            if stepped and episode:
                episode.add_step(request, rows)
        self._steps += stepping
        terminated = (rows[:, _STATUS] != 0) & stepping
        truncated = (self._steps >= self._max_steps) & stepping
        self.terminated |= terminated
        self.running &= ~(terminated | truncated)
        for note in notes:
            if "error" in note:
                raise Error(f"the run of world {note['env']} failed: {problem_of(note)}")
        checks = {note["env"]: note["check"]["name"] for note in notes if "check" in note}
        return Step(rows[:, _OBSERVATION].copy(), rows[:, _REWARD].copy(), terminated, truncated, checks)

    def render(self) -> list[Pixels]:
        request: JSON = {"op": "render", "size": list(self._options.size)}
        if self._options.camera is not None:
            request["camera"] = self._options.camera
        images = [self._server.ask(request | {"env": world})["images"]["color"] for world in range(len(self.running))]
        return [np.frombuffer(base64.b64decode(i["data"]), np.uint8).reshape(i["shape"])[..., :3].copy() for i in images]

    def save_trace(self, path: Path, world: int) -> None:
        """Play a world's last episode again, in a server that records it."""
        if not 0 <= world < len(self.running):
            raise Error(f"index: expected a number from 0 to {len(self.running) - 1}, and found {world}")
        episode = self._episodes[world] if self._steps[world] > 0 else self._earlier[world]
        if episode is None:
            raise Error("no episode has taken a step yet, so there is none to save")
        episode.save(path, self._options, self._folder)

    def close(self) -> None:
        self._server.close()


def overrides_in(options: Mapping[str, Any] | None, others: Sequence[str] = ()) -> Overrides:
    """Return the overrides in the options of a reset, which may also have some other keys."""
    options = options or {}
    for key in options:
        if key != "set" and key not in others:
            raise Error(f'reset has no option {key!r}. Give overrides as in options={{"set": {{"physics/crate.mass": 2}}}}')
    return check_overrides(options.get("set", {}))
