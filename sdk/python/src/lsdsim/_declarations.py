"""What a program declares before its run starts."""

import json
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from lsdsim import _params
from lsdsim._errors import Error, check_name
from lsdsim._fields import Field
from lsdsim._inputs import Axis, Button, Command, Inputs
from lsdsim._objects import Objects, Shape, appearance, declare_objects
from lsdsim._pipes import message
from lsdsim._session import Session
from lsdsim._state import State
from lsdsim._tables import Columns, Rows, Table
from lsdsim._values import JSON, Path, Source, without_none

_EVENT = struct.Struct("<Iii")

_Param = TypeVar("_Param")


class Event:
    """A kind of event that the program reports. `Sim.event` makes one."""

    def __init__(self, name: str, emit: Callable[[str, str | int | None, str | int | None], object]) -> None:
        self._name = name
        self._emit = emit

    def emit(self, a: str | int | None = None, b: str | int | None = None) -> None:
        """Report the event in this step, with up to two objects, each as an oid or an index among all objects."""
        self._emit(self._name, a, b)


class Declarations:
    """The part of `Sim` that declares parameters, objects, state, inputs and events."""

    def __init__(self, session: Session, restorable: bool) -> None:
        self._session = session
        self._outbox: list[bytes] = []  # the messages that go out with the next tick
        self._state = State()
        self._inputs = Inputs(self._outbox, self._session.replaying, self._session.send)
        self._objects: list[JSON] = []
        self._object_indices: dict[str, int] = {}
        self._events: dict[str, int] = {}
        self._param_defaults: dict[str, str] = {}
        self._restorable_claims = [True] if restorable else []  # adapters add theirs, and all must hold
        self._savestate: tuple[Callable[[], bytes], Callable[[bytes], object]] | None = None
        self._after_start: list[Callable[[], None]] = []  # adapters' clean-ups, for when lsd has read the declarations
        self._started = False
        self._over = False  # no more steps follow, though a check may still fail until the session is closed

    def _check_declaring(self, what: str) -> None:
        if self._started or self._session.closed:
            raise Error(f"{what} is declared after the run has started. Declare everything before start(), step() or steps()")

    def param(self, name: str, default: _Param) -> _Param:
        """Return a parameter from the manifest or `--set`, in the type of its default."""
        if name not in self._param_defaults:
            self._check_declaring(f"the parameter {name!r}")
            self._param_defaults[name] = _params.to_text(name, default)
        given = self._session.given_param(name)
        value: _Param = default if given is None else _params.from_text(name, given, default)
        return value

    def objects(
        self,
        oids: Iterable[str],
        *,
        mesh: Path | Sequence[Path] | None = None,
        scale: ArrayLike | None = None,
        color: ArrayLike | None = None,
        shapes: Sequence[Iterable[Shape]] | None = None,
    ) -> Objects:
        """Declare objects by name. `mesh`, `scale` and `color` are one for all or one for each; `shapes` is a list for each."""
        if not isinstance(oids, Iterable):
            raise Error(f"objects are declared with a list of their names, and not with {oids!r}")
        names = [oids] if isinstance(oids, str) else [str(oid) for oid in oids]
        self._check_declaring(f"the group of objects {names!r:.60}")
        declarations = declare_objects(names, mesh, scale, color, shapes)
        indices: dict[str, int] = {}
        for index, name in enumerate(names, len(self._objects)):
            if name in indices or name in self._object_indices:
                raise Error(f"the object {name!r} is declared twice")
            indices[name] = index
        group = Objects(names, len(self._objects), self._add_field)
        self._object_indices |= indices
        self._objects += declarations
        return group

    def field(
        self,
        name: str,
        source: Source,
        *,
        unit: str | None = None,
        step: float | None = None,
        system: str | None = None,
        dtype: DTypeLike | None = None,
        solver_memory: bool = False,
    ) -> None:
        """Declare a field of the world.

        Args:
            source: an array or a list, which is read in place after each step, or a function that returns the value.
                State that is rebound, as by `x = x + v`, needs a function.
            unit: shown in reports.
            step: what 1 stands for in a fixed-point number.
            system: the subsystem that writes the field, for reports.
            dtype: the type to record it in. The default is that of its value at tick 0.
            solver_memory: it is a warm start or a cache, which is restored but not compared under a tolerance.
        """
        self._add_field(Field(name, source, dtype, unit=unit, step=step, system=system, solver_memory=solver_memory))

    def _add_field(self, field: Field) -> None:
        self._check_declaring(f"the field {field.name!r}")
        self._state.add_field(field)

    def table(
        self,
        name: str,
        source: Rows | Callable[[], Rows],
        key: str = "id",
        *,
        columns: Columns | None = None,
        unit: Mapping[str, str] | None = None,
        step: Mapping[str, float] | None = None,
        system: str | None = None,
        mesh: Path | None = None,
        scale: ArrayLike | None = None,
        color: ArrayLike | None = None,
    ) -> None:
        """Declare entities that come and go. They are compared by key, and drawn if they have a column `position`.

        Args:
            source: a structured array; a dict of arrays; a list or dict of rows, which are dicts, dataclasses or named
                tuples; or a function that returns one of those.
            key: the integer column that identifies a row.
            columns: the columns to record, as a dict of types, a structured dtype or a dataclass. The default is all those
                of tick 0, so a list that starts empty needs it.
            unit: the unit of each column that has one.
            step: what 1 stands for, for each fixed-point column.
        """
        self._check_declaring(f"the table {name!r}")
        if not all(by_column is None or isinstance(by_column, Mapping) for by_column in (unit, step)):
            raise Error(f'unit= and step= of the table {name!r} are dicts by column, such as step={{"position": 1 / 65536}}')
        attributes = without_none(system=system, **appearance(mesh, scale, color))
        self._state.add_table(Table(name, source, key, columns, unit or {}, step or {}, attributes))

    @overload
    def axis(
        self, name: str, seat: int = 0, *, shape: None = None, low: float | None = None, high: float | None = None
    ) -> Axis[float]: ...
    @overload
    def axis(
        self, name: str, seat: int = 0, *, shape: int | Sequence[int], low: ArrayLike | None = None, high: ArrayLike | None = None
    ) -> Axis[NDArray[np.float64]]: ...
    def axis(
        self,
        name: str,
        seat: int = 0,
        *,
        shape: int | Sequence[int] | None = None,
        low: ArrayLike | None = None,
        high: ArrayLike | None = None,
    ) -> Axis[Any]:
        """Declare an input that is a number, or an array of that shape. It is clamped to `low` and `high`."""
        self._check_declaring(f"the axis {name!r}")
        return Axis(self._inputs, name, seat, shape, low, high)

    def button(self, name: str, seat: int = 0) -> Button:
        """Declare an input that is down or up."""
        self._check_declaring(f"the button {name!r}")
        return Button(self._inputs, name, seat)

    def command(self, name: str, seat: int = 0) -> Command:
        """Declare an input that is packets of bytes."""
        self._check_declaring(f"the command {name!r}")
        return Command(self._inputs, name, seat)

    def event(self, name: str) -> Event:
        """Before the run starts, declare a kind of event. During the run, report one that names no object."""
        if not self._started:
            check_name("an event", name)
            self._events.setdefault(name, len(self._events))
        elif name in self._events:
            self._emit(name, None, None)
        else:
            raise Error(f"the event {name!r} is not declared. Call sim.event({name!r}) once before the run starts")
        return Event(name, self._emit)

    def _emit(self, name: str, a: str | int | None, b: str | int | None) -> None:
        body = _EVENT.pack(self._events[name], self._object_index(a), self._object_index(b))
        if not (self._over or self._session.closed):
            self._outbox.append(message(b"V", body))

    def _object_index(self, which: str | int | None) -> int:
        if which is None:
            return -1
        index = self._object_indices.get(which, -1) if isinstance(which, str) else which
        if not 0 <= index < len(self._objects):
            raise Error(f"an event names the object {which!r}, which is not among the {len(self._objects)} that are declared")
        return index

    def savestate(self, save: Callable[[], bytes], load: Callable[[bytes], object]) -> None:
        """Let lsd go back in time: `save` returns the program's whole state as bytes, and `load` takes them back."""
        self._check_declaring("the savestate")
        if not (callable(save) and callable(load)):
            raise Error("savestate takes two functions: one that returns bytes, and one that takes them")
        self._savestate = (save, load)

    def _declare(self) -> bytearray:
        """Put the declarations in the outbox, and return the message of tick 0."""
        self._started = True
        state, first_tick = self._state.measure()
        restore = "restart"
        if self._savestate:
            restore = "savestate"
        elif self._restorable_claims and all(self._restorable_claims):
            restore = "fields"
            self._state.check_restorable()
        declarations = {
            "restore": restore,
            "params": [{"name": name, "default": default} for name, default in self._param_defaults.items()],
            "objects": self._objects,
            "events": list(self._events),
            **state,
            **self._inputs.declarations(),
        }
        self._outbox.insert(0, message(b"D", json.dumps(declarations, default=float).encode()))
        return first_tick
