"""The program's declared state, and the message that carries it at each tick."""

import itertools
from collections.abc import Callable

from lsdsim._errors import Error
from lsdsim._fields import Field
from lsdsim._pipes import HEADER, MAX_STATE_BYTES
from lsdsim._tables import Table
from lsdsim._values import JSON, Array


class State:
    """The fields and tables. All fields are copied into one buffer, which is the whole message if there are no tables."""

    def __init__(self) -> None:
        self.before_read: list[Callable[[], None]] = []  # these bring an engine's state into declared arrays
        self.after_restore: list[Callable[[], None]] = []  # and these take it back
        self._fields: list[Field] = []
        self._owners: dict[str, set[range | None]] = {}  # the rows of the fields of each name
        self._tables: list[Table] = []
        self._blocks: list[tuple[range, Array]] = []  # the indices of some fields, and the one array that they are views of
        self._buffer = bytearray()
        self._single_fields: list[Field] = []
        self._block_copies: list[tuple[memoryview, memoryview]] = []  # a block's bytes, and their place in the buffer

    def add_field(self, field: Field) -> None:
        """Add a field. Several groups of objects may each have one of a name, but then the world may not."""
        owners = self._owners.setdefault(field.name, set())
        if field.rows in owners or None in owners or (field.rows is None and owners):
            raise Error(f"the field {field.name!r} is declared twice")
        owners.add(field.rows)
        self._fields.append(field)

    def add_block(self, block: Array, fields: list[Field]) -> None:
        """Add fields that are the consecutive parts of an adapter's own array. One unchecked copy then reads them all."""
        first = len(self._fields)
        for field in fields:
            self.add_field(field)
        self._blocks.append((range(first, len(self._fields)), block))

    def add_table(self, table: Table) -> None:
        if any(other.name == table.name for other in self._tables):
            raise Error(f"the table {table.name!r} is declared twice")
        self._tables.append(table)

    def measure(self) -> tuple[JSON, bytearray]:
        """Fix every shape and type from the present values. Return the declarations, and the message of tick 0."""
        for hook in self.before_read:
            hook()
        sizes = [field.measure() for field in self._fields]
        _check_size(sum(sizes))
        self._buffer = bytearray(HEADER.pack(sum(sizes), b"T")) + bytes(sum(sizes))
        offsets = list(itertools.accumulate(sizes, initial=HEADER.size))
        for i, field in enumerate(self._fields):
            field.place(self._buffer, offsets[i])
            if not any(i in indices for indices, _ in self._blocks):
                self._single_fields.append(field)
        for indices, block in self._blocks:
            self._block_copies.append(
                (block.data.cast("B"), memoryview(self._buffer)[offsets[indices.start] : offsets[indices.stop]])
            )
        first_tick = self._with_tables([table.measure() for table in self._tables])
        fields = [field.declaration() for field in self._fields]
        return {"fields": fields, "tables": [table.declaration() for table in self._tables]}, first_tick

    def read(self) -> bytearray:
        """Return the message of a tick, which is valid until the next call."""
        for hook in self.before_read:
            hook()
        for block, place in self._block_copies:
            place[:] = block
        for field in self._single_fields:
            field.read()
        if not self._tables:
            return self._buffer
        return self._with_tables([table.read() for table in self._tables])

    def _with_tables(self, tables: list[bytes]) -> bytearray:
        whole = bytearray().join([self._buffer, *tables])
        _check_size(len(whole) - HEADER.size)
        HEADER.pack_into(whole, 0, len(whole) - HEADER.size, b"T")
        return whole

    def check_restorable(self) -> None:
        for field in self._fields:
            field.check_restorable()
        for table in self._tables:
            table.check_restorable()

    def write_back(self, body: bytes, offset: int) -> None:
        """Restore the sources from the body of a tick, which starts at an offset."""
        for field in self._fields:
            offset = field.write_back(body, offset)
        for table in self._tables:
            offset = table.write_back(body, offset)
        for hook in self.after_restore:
            hook()


def _check_size(size: int) -> None:
    if size > MAX_STATE_BYTES:
        raise Error(f"the fields and tables take {size} bytes, and a tick holds at most {MAX_STATE_BYTES}. Declare less")
