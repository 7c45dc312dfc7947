"""The two pipes to lsd, and the framing of messages on them. docs/program-protocol.md specifies the bytes."""

import io
import os
import select
import struct
import subprocess
import sys
import time
import weakref

from lsdsim._errors import Error

HEADER = struct.Struct("<Ic")  # the length of the body, and the kind
U32 = struct.Struct("<I")
MAX_STATE_BYTES = 1 << 30  # in a tick or a savestate
MAX_MESSAGE_BYTES = 1 << 20  # in any other message
MAX_TEXT_CHARACTERS = 4000  # of an error's message, or a failed check's name or message; more are cut off

_MAGIC = b"LSDP"
_VERSION = 1
_READ_BYTES = 1 << 16
_ATOMIC_BYTES: int = getattr(select, "PIPE_BUF", 0)  # a write of up to this many is never cut short

# lsd usually answers a tick sooner than a sleeping process can be woken, so a read polls for this long before it blocks.
_SPIN_SECONDS = 100e-6


def message(kind: bytes, body: bytes = b"") -> bytes:
    return HEADER.pack(len(body), kind) + body


def text(value: str) -> bytes:
    """Encode the protocol's `text`. A lone surrogate, as a file's name may have, is escaped."""
    encoded = value.encode(errors="backslashreplace")
    return U32.pack(len(encoded)) + encoded


def blob_at(body: bytes, offset: int) -> tuple[bytes, int]:
    """Return the `blob` at an offset, and the offset after it."""
    start = offset + U32.size
    end = start + U32.unpack_from(body, offset)[0]
    return body[start:end], end


class Pipes:
    """A connection to lsd. Reading raises EOFError once lsd has gone."""

    def __init__(self, reader: int, writer: int, recorder: "subprocess.Popen[bytes] | None" = None) -> None:
        self._reader = io.FileIO(reader, "r")
        self._writer = io.FileIO(writer, "w")
        self._recorder = recorder
        self.closed = False
        self._unread = b""
        self._sending: bytes | bytearray = b""  # the messages that are being written
        self._sent: list[int] = []  # the bytes of them that each system call took
        if sys.platform != "win32":
            os.set_blocking(reader, False)
            os.set_blocking(writer, True)
        _connections.add(self)

    @classmethod
    def inherit(cls, variable: str) -> "Pipes":
        """Take over the pipes that lsd gave this process in LSD_PIPES."""
        try:
            reader, writer = (_adopt(int(number)) for number in variable.split(","))
        except (ValueError, OSError) as error:
            raise Error(
                f"LSD_PIPES is {variable!r}, but this process has no such pipes ({error}). "
                "Name this program itself in the manifest, or have its launcher pass the pipes on"
            ) from error
        return cls(reader, writer)

    @classmethod
    def spawn(cls, command: list[str]) -> "Pipes":
        """Start `lsd record`, with its stdin and stdout as the pipes."""
        its_stdin, writer = os.pipe()
        reader, its_stdout = os.pipe()
        # In a process group of its own, lsd outlives a Ctrl-C, and can finish the trace of a program that handles one.
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP
        try:
            recorder = subprocess.Popen(command, stdin=its_stdin, stdout=its_stdout, start_new_session=True, creationflags=flags)
        except OSError as error:
            os.close(reader)
            os.close(writer)
            raise Error(f"{command[0]} cannot be started: {error}") from error
        finally:
            os.close(its_stdin)
            os.close(its_stdout)
        return cls(reader, writer, recorder)

    def greet(self) -> tuple[float, dict[str, str]]:
        """Exchange hellos. Return the seconds in a tick, and the parameters that lsd was given."""
        self.write(message(b"H", _MAGIC + struct.pack("<H", _VERSION)))
        kind, body = self.read()
        if kind != b"H" or not body.startswith(_MAGIC):
            raise Error("the other end of the pipes does not speak lsd's program protocol")
        (version,) = struct.unpack_from("<H", body, 4)
        if version != _VERSION:
            raise Error(
                f"lsd speaks version {version} of the program protocol, and this lsdsim speaks version {_VERSION}. "
                "Install both from the same release"
            )
        dt, count = struct.unpack_from("<dI", body, 6)
        params = {}
        offset = 18
        for _ in range(count):
            name, offset = blob_at(body, offset)
            value, offset = blob_at(body, offset)
            params[name.decode()] = value.decode()
        return dt, params

    def write(self, data: bytes | bytearray) -> None:
        """Send messages. If lsd has gone they are dropped, since the next read finds that out."""
        if self._sending:  # a Ctrl-C has cut the last ones short
            self._flush()
        if len(data) > _ATOMIC_BYTES:
            self._sending, self._sent = data, []
            self._flush()
            return
        try:  # noqa: SIM105, since suppress() takes longer than the write
            self._writer.write(data)
        except OSError:
            pass

    def _flush(self) -> None:
        data, counts = self._sending, self._sent
        sent = sum(counts)
        try:
            while sent < len(data):
                # Python raises KeyboardInterrupt between its own instructions. With none between the write and the
                # append, the count cannot be lost.
                counts.extend(map(self._writer.write, [memoryview(data)[sent:]]))
                sent += counts[-1]
        except OSError:
            pass
        self._sending = b""

    def read(self) -> tuple[bytes, bytes]:
        """Wait for a message, and return its kind and its body."""
        data = self._unread or self._read_some()
        while len(data) < HEADER.size:
            data += self._read_some()
        length, kind = HEADER.unpack_from(data)
        end = HEADER.size + length
        if len(data) < end:
            growing = bytearray(data)
            while len(growing) < end:
                growing += self._read_some()
            data = bytes(growing)
        self._unread = data[end:]
        return kind, data[HEADER.size : end]

    def _read_some(self) -> bytes:
        data: bytes | None = self._reader.read(_READ_BYTES)
        if sys.platform != "win32" and data is None:
            deadline = time.perf_counter() + _SPIN_SECONDS
            while data is None and time.perf_counter() < deadline:
                os.sched_yield()
                data = self._reader.read(_READ_BYTES)
            if data is None:
                os.set_blocking(self._reader.fileno(), True)
                data = self._reader.read(_READ_BYTES)
                os.set_blocking(self._reader.fileno(), False)
        if not data:
            raise EOFError
        return data

    def close(self) -> int:
        """Close both pipes. If this process started lsd, wait for it and return its exit status, and otherwise 0."""
        self.close_files()
        return 0 if self._recorder is None else self._recorder.wait()

    def close_files(self) -> None:
        self.closed = True
        self._writer.close()
        self._reader.close()


def _adopt(number: int) -> int:
    """Return the file descriptor of an inherited pipe, and keep child processes from inheriting it in turn."""
    if sys.platform == "win32":
        import msvcrt

        number = msvcrt.open_osfhandle(number, os.O_BINARY)
    os.set_inheritable(number, False)
    return number


_connections: weakref.WeakSet[Pipes] = weakref.WeakSet()


def _disown_after_fork() -> None:
    # A child that kept a pipe open would hide its parent's end from lsd.
    for pipes in _connections:
        pipes.close_files()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_after_fork)
