"""Keyed tables: entities that come and go, in any of the forms that Python programs keep them in."""

import dataclasses
import typing
from collections.abc import Callable, Collection, Mapping, MutableMapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from lsdsim._errors import Error, check_name
from lsdsim._pipes import U32
from lsdsim._values import JSON, Array, as_array, check_convertible, wire_dtype, without_none

Rows: TypeAlias = Array | Collection[Any]
Columns: TypeAlias = Mapping[str, DTypeLike] | DTypeLike

_COLUMNS_HINT = 'Give the types with columns=, such as columns={"id": int, "position": (float, 3)}'


class Table:
    """One declared table. Its columns are those that were given, or else those of its rows at tick 0."""

    def __init__(
        self,
        name: str,
        source: Rows | Callable[[], Rows],
        key: str,
        columns: Columns | None,
        units: Mapping[str, str],
        steps: Mapping[str, float],
        attributes: JSON,
    ) -> None:
        check_name("a table", name)
        self.name = name
        self._what = f"the table {name!r}"
        self._source = source
        self._key = key
        self._units = units
        self._steps = steps
        self._attributes = attributes
        self._inferred = columns is None
        self._types: dict[str, np.dtype[Any]] = {}  # each includes its column's shape
        if columns is not None:
            self._types = self._wire_types(_declared_types(self._what, columns))

    def _wire_types(self, types: Mapping[str, np.dtype[Any]]) -> dict[str, np.dtype[Any]]:
        for name in types:
            check_name(f"a column of {self._what}", name)
        return {name: np.dtype((wire_dtype(self._column(name), own.base), own.shape)) for name, own in types.items()}

    def _column(self, name: str) -> str:
        return f"the column {name!r} of {self._what}"

    def _fetch(self) -> Mapping[str, Any]:
        """Return the source's present values by column. A list with no rows has no columns."""
        source: Any = self._source() if callable(self._source) else self._source
        if isinstance(source, np.ndarray) and source.dtype.names:
            return {name: source[name] for name in source.dtype.names}
        if isinstance(source, Mapping) and self._key in source:
            return source
        if not isinstance(source, Collection):  # this refuses an iterator too, which would be empty from tick 1 on
            raise Error(f"{self._what} must be a structured array, a dict of arrays or a list of rows, and is {source!r:.60}")
        rows = [self._cells(row) for row in (source.values() if isinstance(source, Mapping) else source)]
        if not rows:
            return {}
        names = {name: None for row in rows for name in row} if self._inferred else self._types
        try:
            return {name: [row[name] for row in rows] for name in names}
        except KeyError as missing:
            raise Error(f"a row of {self._what} has no {missing}. All rows need the same columns") from None

    def _cells(self, row: Any) -> Mapping[str, Any]:
        if isinstance(row, Mapping):
            return row
        if not self._inferred and hasattr(row, self._key):
            return {name: getattr(row, name) for name in self._types if hasattr(row, name)}
        if dataclasses.is_dataclass(row):
            return {field.name: getattr(row, field.name) for field in dataclasses.fields(row)}
        if hasattr(row, "_fields"):
            return dict(zip(row._fields, row, strict=True))
        raise Error(
            f"{self._what} needs the key column {self._key!r}, in a structured array, a dict of arrays, or rows that are "
            f"dicts, dataclasses or named tuples. It holds {row!r:.60}; for objects of another class, give columns="
        )

    def measure(self) -> bytes:
        """Fix the columns, and return the table's part of tick 0."""
        values = self._fetch()
        if self._inferred:
            if not any(hasattr(column, "dtype") or np.size(column) for column in values.values()):
                raise Error(f"{self._what} is empty at the start, so its columns are unknown. {_COLUMNS_HINT}")
            arrays = {name: as_array(self._column(name), column) for name, column in values.items()}
            self._types = self._wire_types({name: np.dtype((array.dtype, array.shape[1:])) for name, array in arrays.items()})
        for name in (self._key, *self._units, *self._steps):
            if name not in self._types:
                raise Error(f"{self._what} has no column {name!r}; it has {', '.join(self._types)}")
        if self._types[self._key].kind not in "iu":
            raise Error(f"{self._column(self._key)} is its key, so it must be one integer, and is {self._types[self._key]}")
        return self._encode(values)

    def declaration(self) -> JSON:
        columns = [
            without_none(
                name=name, type=dtype.base.name, shape=dtype.shape or None, unit=self._units.get(name), step=self._steps.get(name)
            )
            for name, dtype in self._types.items()
        ]
        return {"name": self.name, "key": self._key, "columns": columns, **self._attributes}

    def read(self) -> bytes:
        """Return the table's part of a tick: the count of its rows, and the rows. lsd sorts them."""
        return self._encode(self._fetch())

    def _encode(self, values: Mapping[str, Any]) -> bytes:
        if not values:
            return U32.pack(0)
        if self._types.keys() - values.keys() or (self._inferred and len(values) != len(self._types)):
            raise Error(f"{self._what} is declared with the columns {list(self._types)}, and now has {list(values)}")
        rows = np.empty(np.size(values[self._key]), list(self._types.items()))
        for name, dtype in self._types.items():
            array = as_array(self._column(name), values[name])
            if len(rows) == 0 and array.size == 0:
                continue
            if array.shape != rows[name].shape:
                raise Error(f"{self._column(name)} has the shape {array.shape}, and its {len(rows)} rows need {rows[name].shape}")
            if self._inferred and array.dtype.kind == "f" and array.dtype.itemsize > dtype.base.itemsize:
                raise Error(f"{self._column(name)} has changed its type from {dtype.base} to {array.dtype}. {_COLUMNS_HINT}")
            check_convertible(self._column(name), array, dtype.base, _COLUMNS_HINT)
            rows[name] = array
        return U32.pack(len(rows)) + rows.tobytes()

    def check_restorable(self) -> None:
        """Refuse a source that `write_back` could not restore exactly. A function is taken to be derived from the rest."""
        source = self._source
        if callable(source):
            return
        if isinstance(source, np.ndarray):
            writable = source.flags.writeable and source.dtype.names is not None
        else:
            writable = isinstance(source, MutableMapping) and self._key in source
        values = self._fetch()
        if not writable or not all(self._holds_exactly(name, column) for name, column in values.items()):
            raise Error(
                f"the program is restorable, but {self._what} cannot be restored. Only a writable structured array or a dict "
                "of NumPy arrays can, with every column recorded in its own type. Use sim.savestate instead"
            )

    def _holds_exactly(self, name: str, column: object) -> bool:
        return isinstance(column, np.ndarray) and name in self._types and column.dtype == self._types[name].base

    def write_back(self, body: bytes, offset: int) -> int:
        """Restore the source from the body of a tick, and return the offset after the table."""
        (count,) = U32.unpack_from(body, offset)
        rows: Array = np.ndarray(count, list(self._types.items()), body, offset + U32.size)
        source: Any = self._source
        if not callable(source):
            # lsd keeps rows in the order of their keys. If the same entities are here, they keep the program's order.
            present = source[self._key]
            if np.array_equal(np.sort(present), np.sort(rows[self._key])):
                rows = rows[np.argsort(rows[self._key])][np.argsort(np.argsort(present))]
            for name in self._types:
                if len(source[name]) == count:
                    source[name][...] = rows[name]
                else:
                    source[name] = rows[name].copy()
        return offset + U32.size + rows.nbytes


def _declared_types(what: str, columns: Any) -> dict[str, np.dtype[Any]]:
    """Read `columns=`: a dict of types, a structured dtype, or a dataclass or named tuple with annotations."""
    try:
        if isinstance(columns, Mapping):
            return {name: np.dtype(dtype) for name, dtype in columns.items()}
        if isinstance(columns, type):
            return {name: _annotated_type(hint) for name, hint in typing.get_type_hints(columns).items()}
        dtype = np.dtype(columns)
        return {name: dtype[name] for name in dtype.names or ()}
    except (TypeError, ValueError, NameError) as error:
        raise Error(f"the columns of {what} cannot be read: {error}. {_COLUMNS_HINT}") from error


def _annotated_type(hint: Any) -> np.dtype[Any]:
    if typing.get_origin(hint) is None:
        dtype: np.dtype[Any] = np.dtype(hint)
        return dtype
    items = typing.get_args(hint)
    if typing.get_origin(hint) is not tuple or len(set(items)) != 1:
        raise TypeError(f"{hint} does not say how many numbers it holds")
    return np.dtype((_annotated_type(items[0]), (len(items),)))
