"""Inputs: axes, buttons and commands.

A live run and its replay must see the same values at the same points of the program. A replay knows a tick's input from
the start of the tick, and a live run only from its offer. So an input is fixed for the tick by the program's first look
at it, whether that is an offer or a read. An offer that comes after a read counts for the next tick.

Packets that are offered one at a time are the exception. Each such offer sees just one more packet, so more may follow it.
"""

import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lsdsim._errors import Error, check_name
from lsdsim._pipes import MAX_MESSAGE_BYTES, U32, blob_at, message
from lsdsim._values import JSON, as_array, without_none

_OFFER = struct.Struct("<Id")
_PRESSED, _RELEASED = 1, 2

_Offer = TypeVar("_Offer")
_Value = TypeVar("_Value", float, NDArray[np.float64])


class Inputs:
    """The values of all inputs in the present tick."""

    def __init__(self, outbox: list[bytes], replaying: bool, send: Callable[[bytes], None]) -> None:
        self._outbox = outbox  # the messages that go out with the next tick
        self._send = send
        self.replaying = replaying  # lsd is the source of the values, and offers are only reported to it
        self.values: list[float] = []  # by channel
        self.edges = bytearray()  # by channel: a button's _PRESSED and _RELEASED
        self.packets: list[list[bytes]] = []  # by command
        self._inputs: list[_Input[Any]] = []
        self._declarations: dict[str, list[JSON]] = {"actions": [], "commands": []}

    def add(self, new: "_Input[Any]", group: str, declaration: JSON) -> None:
        if any((other._name, other._seat) == (new._name, new._seat) for other in self._inputs):
            raise Error(f"the input {new._name!r} of seat {new._seat} is declared twice")
        self._inputs.append(new)
        self._declarations[group].append(without_none(name=new._name, seat=new._seat, **declaration))

    def add_channels(self, count: int) -> int:
        """Return the index of the first of some new channels."""
        self.values += [0.0] * count
        self.edges += bytes(count)
        return len(self.values) - count

    def declarations(self) -> JSON:
        return self._declarations

    def report(self, messages: Iterable[bytes], changed: bool) -> None:
        """Tell lsd of offers. A live input that has changed goes at once, so that the trace has it even if this step crashes."""
        if changed and not self.replaying:
            self._send(b"".join(messages))
        else:
            self._outbox.extend(messages)

    def begin_tick(self, body: bytes) -> None:
        """Start a tick. When replaying, its inputs are in the body of lsd's message."""
        if not self._inputs:
            return
        for each in self._inputs:
            each._begin_tick()
        count = len(self.values)
        self.packets = [[] for _ in self.packets]
        if not self.replaying:
            self.edges = bytearray(count)
            return
        self.values = list(struct.unpack_from(f"<{count}d", body))
        self.edges = bytearray(body[8 * count : 9 * count])
        offset = 9 * count + U32.size
        for _ in range(U32.unpack_from(body, 9 * count)[0]):
            (command,) = U32.unpack_from(body, offset)
            packet, offset = blob_at(body, offset + U32.size)
            self.packets[command].append(packet)

    def end_tick(self) -> None:
        """Put into effect the offers that were waiting for this tick, if the program has not looked at them."""
        for each in self._inputs:
            each._end_tick()

    def drop_offers(self) -> None:
        """Forget the offers that are waiting for a tick."""
        for each in self._inputs:
            each._waiting = None


class _Input(ABC, Generic[_Offer]):
    def __init__(self, inputs: Inputs, name: str, seat: int) -> None:
        check_name("an input", name)
        if not isinstance(seat, int | np.integer) or seat < 0:
            raise Error(f"the seat of {name!r} must be a whole number from 0, and is {seat!r}")
        self._name = name
        self._seat = int(seat)
        self._inputs = inputs
        self._fixed = True  # nothing can change before the first tick
        self._offered = False
        self._waiting: _Offer | None = None

    def _begin_tick(self) -> None:
        self._fixed = False
        self._offered = False

    def _end_tick(self) -> None:
        self._fix()

    def _offer(self, offer: _Offer) -> None:
        if not self._offered:
            self._offered = True
            self._waiting = offer

    def _fix(self) -> None:
        if self._fixed:
            return
        self._fixed = True
        if self._waiting is not None:
            self._apply(self._waiting)
            self._waiting = None

    @abstractmethod
    def _apply(self, offer: _Offer) -> None:
        """Tell lsd of an offer, and make it the value unless this is a replay."""


class Axis(_Input[list[float]], Generic[_Value]):
    """An input that is a number, or an array of them. Its value holds until it changes. `Sim.axis` makes one."""

    def __init__(
        self,
        inputs: Inputs,
        name: str,
        seat: int,
        shape: int | Sequence[int] | None,
        low: ArrayLike | None,
        high: ArrayLike | None,
    ) -> None:
        super().__init__(inputs, name, seat)
        self._shape = () if shape is None else tuple(int(length) for length in np.atleast_1d(shape))
        if any(length < 1 for length in self._shape):
            raise Error(f"the axis {name!r} cannot have the shape {shape}")
        self._low = self._bound("low", low, -np.inf)
        self._high = self._bound("high", high, np.inf)
        if not all(a <= b for a, b in zip(self._low, self._high, strict=True)):
            raise Error(f"the axis {name!r} needs low <= high, and has {low!r} and {high!r}")
        size = len(self._low)
        bounds = {"low": self._declared_bound(self._low), "high": self._declared_bound(self._high)}
        inputs.add(self, "actions", {"kind": "axis", "size": size if self._shape else None, **bounds})
        self._first = inputs.add_channels(size)
        inputs.values[self._first :] = self._clamped([0.0] * size)

    def _bound(self, what: str, bound: ArrayLike | None, default: float) -> list[float]:
        array = as_array(f"{what}= of the axis {self._name!r}", default if bound is None else bound)
        if array.shape not in ((), self._shape):
            raise Error(f"{what}= of the axis {self._name!r} has the shape {array.shape}, and the axis has {self._shape}")
        return [float(number) for number in np.broadcast_to(array, self._shape).flat]

    @staticmethod
    def _declared_bound(bound: list[float]) -> list[float] | None:
        # JSON has no infinity, and the largest float bounds nothing either.
        return None if np.isinf(bound).all() else np.nan_to_num(bound).tolist()

    def _clamped(self, values: list[float]) -> list[float]:
        # Adding 0 turns -0 into 0, which lsd does not tell apart when it looks for a change.
        return [min(max(value, low), high) + 0.0 for value, low, high in zip(values, self._low, self._high, strict=True)]

    @property
    def value(self) -> _Value:
        """This tick's value: a float, or a new array if the axis has a shape."""
        self._fix()
        values = self._inputs.values
        value: Any = values[self._first]
        if self._shape:
            value = np.reshape(values[self._first : self._first + len(self._low)], self._shape)
        return value  # type: ignore[no-any-return]

    def offer(self, value: ArrayLike) -> _Value:
        """Give the value that comes from outside, and return what to use: the same, clamped, or in a replay the recorded one."""
        array = as_array(f"the offer to the axis {self._name!r}", value)
        if array.shape != self._shape:
            raise Error(f"the axis {self._name!r} has the shape {self._shape}, and was offered {array.shape}")
        if not np.isfinite(array).all():
            raise Error(f"the axis {self._name!r} takes only finite numbers, and was offered {array}")
        self._offer(self._clamped([float(number) for number in array.flat]))
        return self.value

    def _apply(self, offer: list[float]) -> None:
        inputs = self._inputs
        channels = slice(self._first, self._first + len(offer))
        messages = (message(b"O", _OFFER.pack(channel, value)) for channel, value in enumerate(offer, self._first))
        inputs.report(messages, changed=offer != inputs.values[channels])
        if not inputs.replaying:
            inputs.values[channels] = offer


class Button(_Input[bool]):
    """An input that is down or up, and stays so until it changes. `Sim.button` makes one."""

    def __init__(self, inputs: Inputs, name: str, seat: int) -> None:
        super().__init__(inputs, name, seat)
        inputs.add(self, "actions", {"kind": "button"})
        self._channel = inputs.add_channels(1)

    @property
    def value(self) -> bool:
        """Whether it is down in this tick."""
        self._fix()
        return bool(self._inputs.values[self._channel])

    @property
    def pressed(self) -> bool:
        """Whether it went down in this tick."""
        self._fix()
        return bool(self._inputs.edges[self._channel] & _PRESSED)

    @property
    def released(self) -> bool:
        """Whether it came up in this tick."""
        self._fix()
        return bool(self._inputs.edges[self._channel] & _RELEASED)

    def offer(self, down: object) -> bool:
        """Give the state that comes from outside, and return the one to use: this one, or in a replay the recorded one."""
        self._offer(bool(down))
        return self.value

    def _apply(self, offer: bool) -> None:
        inputs = self._inputs
        changed = offer != inputs.values[self._channel]
        inputs.report([message(b"O", _OFFER.pack(self._channel, offer))], changed)
        if changed and not inputs.replaying:
            inputs.values[self._channel] = float(offer)
            inputs.edges[self._channel] = _PRESSED if offer else _RELEASED


class Command(_Input[list[bytes]]):
    """An input that is packets of bytes, each of which counts for one tick. `Sim.command` makes one."""

    def __init__(self, inputs: Inputs, name: str, seat: int) -> None:
        super().__init__(inputs, name, seat)
        inputs.add(self, "commands", {})
        self._index = len(inputs.packets)
        inputs.packets.append([])
        self._returned = 0  # how many of this tick's packets have been returned by offers of one packet

    def _begin_tick(self) -> None:
        super()._begin_tick()
        self._returned = 0

    def _end_tick(self) -> None:
        if self._fixed or not self._returned:
            self._fix()
            return
        # The program has taken packets one at a time. Those that still wait stay for the next tick, or it would never see them.
        count = len(self._inputs.packets[self._index])
        if self._returned < count:
            raise Error(
                f"the command {self._name!r} has {count} packets in this tick, and the program took {self._returned}. "
                "Offer a list, or read .packets"
            )

    def _offer(self, offer: list[bytes]) -> None:
        if self._waiting is None:
            self._waiting = []
        self._waiting += offer

    def _next_packet(self) -> bytes | None:
        if self._waiting and not self._fixed:
            self._apply([self._waiting.pop(0)])
        packets = self._inputs.packets[self._index]
        if self._returned == len(packets):
            self._fix()  # the program learns that there are no more
            return None
        self._returned += 1
        return packets[self._returned - 1]

    @property
    def packets(self) -> list[bytes]:
        """This tick's packets, in order."""
        self._fix()
        return list(self._inputs.packets[self._index])

    @property
    def value(self) -> bytes | None:
        """This tick's packet or None, for a program that takes at most one in a tick."""
        packets = self.packets
        if len(packets) > 1:
            raise Error(f"the command {self._name!r} has {len(packets)} packets in this tick. Offer a list, or read .packets")
        return packets[0] if packets else None

    @overload
    def offer(self, packets: bytes | bytearray | None) -> bytes | None: ...
    @overload
    def offer(self, packets: Iterable[bytes]) -> list[bytes]: ...
    def offer(self, packets: bytes | bytearray | Iterable[bytes] | None) -> bytes | list[bytes] | None:
        """Give what came from outside, and return what to use: the same, or in a replay what was recorded.

        Offers add up. A list of packets is answered with all of this tick's. One packet, or None for no packet, is answered
        with the next of this tick's, or with None after the last.
        """
        if packets is None or isinstance(packets, bytes | bytearray | memoryview):
            self._offer([] if packets is None else [self._checked(packets)])
            return self._next_packet()
        self._offer([self._checked(packet) for packet in packets])
        return self.packets

    def _checked(self, packet: object) -> bytes:
        if not isinstance(packet, bytes | bytearray | memoryview):
            raise Error(f"the command {self._name!r} takes bytes, and was offered a {type(packet).__name__}. Encode it first")
        data = bytes(packet)
        limit = MAX_MESSAGE_BYTES - U32.size
        if len(data) > limit:
            raise Error(f"the command {self._name!r} was offered {len(data)} bytes, and a packet holds at most {limit}")
        return data

    def _apply(self, offer: list[bytes]) -> None:
        inputs = self._inputs
        inputs.report((message(b"P", U32.pack(self._index) + packet) for packet in offer), changed=bool(offer))
        if not inputs.replaying:
            inputs.packets[self._index] += offer
