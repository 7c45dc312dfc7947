"""The arguments that Env and VectorEnv share, and what lsd is told of them."""

import json
import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, TypedDict

import numpy as np
import numpy.typing as npt

from lsdsim._errors import Error
from lsdsim._values import Path

Overrides = Mapping[str, object]
Range = tuple[float, float]
Bounds = tuple[npt.ArrayLike, npt.ArrayLike]  # each a number or a vector
Randomizer = Mapping[str, Bounds | Callable[[np.random.Generator], object]] | Callable[[np.random.Generator], Overrides]


class Keywords(TypedDict, total=False):
    """The fields of `Options`, for type checkers."""

    example: str | None
    actions: str | Sequence[str] | Mapping[str, Range] | None
    observation: str | Sequence[str] | None
    reward: str | None
    terminated: str | None
    ticks: int
    max_steps: float | None
    set: Overrides | None
    randomize: Randomizer | None
    trace: Path | None
    workers: int | None
    camera: str | None
    size: tuple[int, int]


@dataclass(frozen=True)
class Options:
    """See `Env` for what each means."""

    scene: Path | None = None
    example: str | None = None
    actions: str | Sequence[str] | Mapping[str, Range] | None = None
    observation: str | Sequence[str] | None = None
    reward: str | None = None
    terminated: str | None = None
    ticks: int = 1
    max_steps: float | None = None
    set: Overrides | None = None
    randomize: Randomizer | None = None
    trace: Path | None = None
    workers: int | None = None
    camera: str | None = None
    size: tuple[int, int] = (640, 480)

    def __post_init__(self) -> None:
        if (self.scene is None) == (self.example is None):
            raise Error('give either a scene, as in Env("scene.yaml"), or an example, as in Env(example="cartpole")')
        check_count("ticks", self.ticks)
        if self.max_steps not in (None, math.inf):
            check_count("max_steps", self.max_steps)
        if isinstance(self.actions, Mapping):
            for name, bounds in self.actions.items():
                if not _is_range(bounds) or bounds[0] == bounds[1]:
                    raise Error(f"actions: expected (low, high) for {name!r}, with low below high, and found {bounds!r}")
        if isinstance(self.randomize, Mapping):
            for key, source in self.randomize.items():
                if not callable(source) and not _is_bounds(source):
                    raise Error(f"randomize: expected (low, high) or a function of a generator for {key!r}, and found {source!r}")
        elif self.randomize is not None and not callable(self.randomize):
            raise Error(f'randomize: expected a dict such as {{"physics/crate.mass": (1, 2)}}, and found {self.randomize!r}')

    def arguments(self, envs: int) -> list[str]:
        """Return the arguments of `lsd serve`."""
        arguments = [f"--envs={envs}", *(f"--set={text}" for text in override_texts(self.set or {}))]
        if self.workers is not None:
            arguments.append(f"--workers={self.workers}")
        if self.trace is not None:
            arguments += ["-o", trace_file(self.trace)]
        return arguments + ([f"--example={self.example}"] if self.scene is None else ["--", os.fspath(self.scene)])

    def layout_request(self) -> dict[str, Any]:
        request: dict[str, Any] = {"op": "layout", "ticks": int(self.ticks), "reward": self.reward, "terminated": self.terminated}
        for key, names in (("actions", self.actions), ("observation", self.observation)):
            if names is not None:
                request[key] = [names] if isinstance(names, str) else list(names)
        return request

    def draw(self, generator: np.random.Generator) -> Overrides:
        """Return the random overrides of one episode."""
        if callable(self.randomize):
            return check_overrides(self.randomize(generator))
        sources = self.randomize or {}
        return {key: source(generator) if callable(source) else _uniform(generator, source) for key, source in sources.items()}


def draw_seed(generator: np.random.Generator) -> int:
    """Return a seed for an episode that was given none. Some environments and programs take only 31 bits."""
    return int(generator.integers(2**31))


def trace_file(path: Path) -> str:
    """Return the absolute name of the trace for a path, which may be that of a folder."""
    is_folder = os.path.isdir(path) or not os.path.basename(path)
    return os.path.abspath(os.path.join(path, "episode.lsdt") if is_folder else path)


def check_count(name: str, value: object) -> None:
    if not isinstance(value, Integral) or int(value) < 1:
        raise Error(f"{name}: expected a whole number from 1, and found {value!r}")


def _is_range(value: object) -> bool:
    if not isinstance(value, tuple | list | np.ndarray) or len(value) != 2:
        return False
    return all(isinstance(x, Real) and math.isfinite(x) for x in value) and bool(value[0] <= value[1])


def _is_bounds(value: object) -> bool:
    """Return whether a value is (low, high), where either may be a vector."""
    if not isinstance(value, tuple | list | np.ndarray) or len(value) != 2:
        return False
    try:
        low, high = np.broadcast_arrays(*value)
    except ValueError:  # the vectors differ in length
        return False
    return low.ndim <= 1 and low.size > 0 and all(_is_range(part) for part in zip(low.flat, high.flat, strict=True))


def _uniform(generator: np.random.Generator, bounds: Bounds) -> object:
    return generator.uniform(np.asarray(bounds[0], float), np.asarray(bounds[1], float))


def check_overrides(overrides: object) -> Overrides:
    if not isinstance(overrides, Mapping):
        raise Error(f'expected overrides as a dict, such as {{"physics/crate.mass": 2}}, and found {overrides!r}')
    return overrides


def override_texts(overrides: Overrides) -> list[str]:
    """Return overrides as --set takes them. A float keeps all its bits."""
    return [f"{key}={_text(key, value)}" for key, value in check_overrides(overrides).items()]


def _text(key: str, value: object) -> str:
    if isinstance(value, str):
        return value
    try:
        return json.dumps(value, allow_nan=False, default=lambda array: array.tolist())
    except (AttributeError, ValueError) as error:
        raise Error(f"{key}: expected a finite number, a bool, a text or a list, and found {value!r}") from error
