"""Sim: a program's steps, in lock step with lsd, and the ways in which its run ends."""

import atexit
import os
import struct
import sys
from collections.abc import Iterator
from types import TracebackType
from typing import NoReturn

from lsdsim._declarations import Declarations
from lsdsim._errors import Error
from lsdsim._pipes import MAX_STATE_BYTES, MAX_TEXT_CHARACTERS, Pipes, message, text
from lsdsim._session import Session
from lsdsim._values import Path

_TICK = struct.Struct("<Q")


class Sim(Declarations):
    """One run of a program. Declare its state and inputs, and then loop over `steps()`, or call `start()` and `step()`.

    If lsd started the program, lsd gives the inputs, the parameters and the length of a tick, and `trace`, `rate`, `step`
    and `scene` are ignored. Otherwise the run is recorded if there is a `trace`, and simply runs if there is none.

    Args:
        trace: the file to record in.
        rate: ticks a second. The default is the scene's, or 60.
        step: the seconds in a tick, in place of `rate`.
        scene: the manifest that starts this program. A trace that names it can be a golden.
        restorable: the declared arrays are the program's whole state, so lsd may go back in time by writing to them.
    """

    def __init__(
        self,
        trace: Path | None = None,
        *,
        rate: float | None = None,
        step: float | None = None,
        scene: Path | None = None,
        restorable: bool = False,
    ) -> None:
        super().__init__(Session(trace, rate, step, scene), restorable)
        self._failures: list[bytes] = []
        self._tick = 0
        self._earlier_exception = _uncaught_exception()
        atexit.register(self._close_at_exit)

    @property
    def dt(self) -> float:
        """The seconds in a tick."""
        return self._session.connect()

    @property
    def tick(self) -> int:
        """The tick that the present step starts from. Unlike a counter of your own, it follows lsd back in time."""
        return self._tick

    @property
    def time(self) -> float:
        """The seconds from tick 0 to `tick`."""
        return self._tick * self.dt

    @property
    def replaying(self) -> bool:
        """Whether lsd started the program. If so it needs no window, no network and no waiting for the clock."""
        return self._session.replaying

    @property
    def failed(self) -> bool:
        """Whether `fail` was called, or, once a live recording is closed, whether a check of the scene failed."""
        return self._session.check_failed

    def fail(self, name: str, message: str = "") -> None:
        """Report a failed check. The run ends with this step, or after the loop at its last tick."""
        if self._session.closed:
            raise Error(f"the check {name!r} failed ({message}), but the run is already closed, so lsd cannot be told")
        self._session.check_failed = True
        self._failures.append(text(name[:MAX_TEXT_CHARACTERS]) + text(str(message)[:MAX_TEXT_CHARACTERS]))
        if not self._session.uses_lsd:
            print(f"lsdsim: the check {name} failed: {message}", file=sys.stderr)

    def steps(self, ticks: int | None = None) -> Iterator[int]:
        """Yield `tick` once for each step, until lsd ends the run, or until the tick `ticks`.

        A step is sent when its pass of the loop ends, so a pass that is left by `break` is not recorded.
        """
        going = not (self._over or self._session.closed) if self._started else self.start()
        while going and (ticks is None or self._tick < ticks):
            yield self._tick
            going = self.step()

    def start(self) -> bool:
        """Send the declarations and tick 0. Return false if the run is already over."""
        if self._started or self._session.closed:
            raise Error("the run has already started. A Sim plays one run, so make another for the next")
        return self.step()

    def step(self) -> bool:
        """Send the state after a step, and wait for the next step's inputs. Return false once the run is over.

        If `start` has not been called, the first call does that, so `while sim.step():` is a whole loop.
        """
        session = self._session
        if session.pipes is None or session.pipes.closed:  # a fork closes them in the child
            session.check_process()
        if self._over or session.closed:
            return False
        try:
            if self._started:
                self._tick += 1
                self._inputs.end_tick()
                state = self._state.read() if session.pipes else b""
            else:
                state = self._declare()
                session.connect()
            going = self._exchange(session.pipes, state) if session.pipes else self._step_alone()
        except Exception as error:
            self._abort(error)
            raise
        except BaseException:
            # Ctrl-C, or an exit from a signal's handler, may land anywhere. The program can still close its run as complete.
            self._over = True
            raise
        finally:
            while self._after_start:
                self._after_start.pop()()
        self._over = not going
        return going

    def _step_alone(self) -> bool:
        self._outbox.clear()
        self._inputs.begin_tick(b"")
        return not self._failures

    def _exchange(self, pipes: Pipes, state: bytes | bytearray) -> bool:
        """Send a tick, and serve lsd until it asks for a step or ends the run."""
        if self._outbox or self._failures:
            state = b"".join([*self._outbox, self._take_failures(), state])
            self._outbox.clear()
        pipes.write(state)
        while True:
            try:
                kind, body = pipes.read()
            except EOFError:
                raise self._session.lost() from None
            if kind == b"I":
                self._inputs.begin_tick(body)
                return True
            if kind == b"E":
                return False
            if kind == b"S" and self._savestate:
                pipes.write(message(b"S", _checked_savestate(self._savestate[0]())))
            elif kind == b"R":
                self._restore(body)
            else:
                raise Error(f"lsd sent a message of the kind {kind!r}, which does not belong here")

    def _take_failures(self) -> bytes:
        messages = b"".join(message(b"F", body) for body in self._failures)
        self._failures.clear()
        return messages

    def _restore(self, body: bytes) -> None:
        (self._tick,) = _TICK.unpack_from(body)
        self._session.check_failed = False
        self._inputs.drop_offers()
        if self._savestate:
            self._savestate[1](body[_TICK.size :])
        else:
            self._state.write_back(body, _TICK.size)

    def close(self) -> None:
        """End the run as complete, at the last tick that was sent. In live mode this returns once the trace is whole.

        A program that calls this chooses its own exit status, and can go by `failed`.
        """
        atexit.unregister(self._close_at_exit)
        if self._session.is_open and not self._started:
            self.start()
        self._session.finish(self._take_failures() + message(b"C"))

    def _close_for_program(self) -> bool:
        """Close a run that the program has left open. Return whether it must exit with 1, because a check has failed.

        If lsd started the program, that is lsd's to report.
        """
        was_open = self._session.is_open
        self.close()
        return was_open and self.failed and not self.replaying

    def _abort(self, error: BaseException) -> None:
        atexit.unregister(self._close_at_exit)
        if isinstance(error, KeyboardInterrupt):  # no fault of the program's, so a replay must not expect it
            self._session.leave()
        else:
            self._session.abort(str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}")

    def __enter__(self) -> "Sim":
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        if error is not None and not (isinstance(error, SystemExit) and error.code in (None, 0)):
            self._abort(error)
        elif self._close_for_program():
            sys.exit(1)

    def _close_at_exit(self) -> None:
        error = _uncaught_exception()
        if error is not None and error is not self._earlier_exception:
            self._abort(error)
        elif not self._started:  # the program may have found its arguments wrong, and must not replace a trace with an empty one
            self._session.abort("the program ended before its first tick. Loop over sim.steps(), or call sim.start()")
        elif self.replaying and not self._failures:
            # Only lsd can see the exit status. With no C, it takes 0 for a complete run and any other for an error of this step.
            self._session.finish()
        else:
            try:
                if self._close_for_program():
                    _exit_as_failed()
            except Error as failure:
                print(f"lsdsim: {failure}", file=sys.stderr)
                _exit_as_failed()


def _exit_as_failed() -> NoReturn:
    """Exit with status 1 from an exit handler, where neither an exception nor sys.exit changes the status."""
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(1)


def _uncaught_exception() -> BaseException | None:
    """Return the last exception that reached the top of the program, which Python keeps for a debugger."""
    return getattr(sys, "last_value", None)


def _checked_savestate(saved: object) -> bytes:
    if not isinstance(saved, bytes | bytearray | memoryview):
        raise Error(f"the savestate's save function must return bytes, and returned a {type(saved).__name__}")
    data = bytes(saved)
    if len(data) > MAX_STATE_BYTES - _TICK.size:
        raise Error(f"the savestate takes {len(data)} bytes, and lsd holds at most {MAX_STATE_BYTES - _TICK.size}")
    return data
