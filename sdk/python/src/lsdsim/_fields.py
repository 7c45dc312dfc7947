"""Fields: where each one's values come from, and how they are written back."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from lsdsim._errors import Error, check_name
from lsdsim._values import JSON, Array, Source, as_array, check_convertible, wire_dtype, without_none

_DTYPE_HINT = "Keep its type, or declare the field with a dtype= that holds all its values"


class Field:
    """One declared field. Its shape and type are fixed by its value at tick 0."""

    def __init__(
        self,
        name: str,
        source: Source,
        dtype: DTypeLike | None = None,
        rows: range | None = None,
        *,
        unit: str | None = None,
        step: float | None = None,
        system: str | None = None,
        solver_memory: bool = False,
    ) -> None:
        """`rows` are the indices of the field's objects, or None for a field of the world."""
        check_name("a field", name)
        self.name = name
        self.rows = rows
        self._what = f"the field {name!r}"
        self._source = source
        self._function = source if callable(source) else None
        self._declared_dtype = None if dtype is None else wire_dtype(self._what, dtype)
        self._attributes = without_none(unit=unit, step=step, system=system, solver_memory=solver_memory or None)
        self._slot: Array = np.empty(0)  # its part of the tick's message
        self._source_dtype = self._slot.dtype
        if self._function is None:  # a function may not be ready to be called yet
            self._value_shape(as_array(self._what, source))

    def _value_shape(self, array: Array) -> tuple[int, ...]:
        """Return the shape of one object's value, or of the world's."""
        if self.rows is None:
            return array.shape
        if array.shape[:1] == (len(self.rows),):
            return array.shape[1:]
        if len(self.rows) == 1:  # a lone object's value needs no extra dimension
            return array.shape
        raise Error(f"{self._what} has the shape {array.shape}, but needs one row for each of its {len(self.rows)} objects")

    def measure(self) -> int:
        """Read the value at tick 0, and return its size in bytes."""
        array = as_array(self._what, self._function() if self._function else self._source)
        dtype = wire_dtype(self._what, array.dtype) if self._declared_dtype is None else self._declared_dtype
        check_convertible(self._what, array, dtype, _DTYPE_HINT)
        self._source_dtype = array.dtype
        self._slot = array.astype(dtype)
        return self._slot.nbytes

    def place(self, buffer: bytearray, offset: int) -> None:
        """Move the measured value into the tick's message, where `read` will put each later one."""
        slot: Array = np.ndarray(self._slot.shape, self._slot.dtype, buffer, offset)
        slot[...] = self._slot
        self._slot = slot

    def declaration(self) -> JSON:
        declared = {"name": self.name, "type": self._slot.dtype.name, **self._attributes}
        shape = self._value_shape(self._slot)
        if shape:
            declared["shape"] = shape
        if self.rows is not None:
            declared.update(first=self.rows.start, count=len(self.rows))
        return declared

    def read(self) -> None:
        """Copy the source's present value into the tick's message."""
        value = self._function() if self._function else self._source
        slot = self._slot
        if type(value) is np.ndarray and value.shape == slot.shape and value.dtype == slot.dtype:
            slot[...] = value
        else:
            slot[...] = self._checked(value)

    def _checked(self, value: object) -> Array:
        array = as_array(self._what, value)
        if array.shape != self._slot.shape:
            raise Error(
                f"{self._what} has changed its shape from {self._slot.shape} to {array.shape}. "
                "A field keeps its shape; use sim.table for rows that come and go"
            )
        # Python's own numbers have no dtype to keep: max(0, x) is an int at one tick and a float at the next.
        has_own_dtype = isinstance(value, np.ndarray) or (hasattr(value, "dtype") and not isinstance(value, float))
        if has_own_dtype and self._declared_dtype is None and array.dtype != self._source_dtype:
            raise Error(f"{self._what} has changed its type from {self._source_dtype} to {array.dtype}. {_DTYPE_HINT}")
        check_convertible(self._what, array, self._slot.dtype, _DTYPE_HINT)
        return array

    def check_restorable(self) -> None:
        """Refuse a source that `write_back` could not restore exactly. A function is taken to be derived from the rest."""
        if self._function:
            return
        if not _is_writable(self._source):
            problem = f"its source, a read-only {type(self._source).__name__}, cannot be written to"
        elif self._source_dtype.kind == "f" and self._source_dtype.itemsize > self._slot.itemsize:
            problem = f"it is rounded from {self._source_dtype} to {self._slot.dtype}"
        else:
            return
        raise Error(
            f"the program is restorable, but {self._what} cannot be restored: {problem}. "
            "Give a writable array, or a function if the value follows from the other fields, or use sim.savestate"
        )

    def write_back(self, body: bytes, offset: int) -> int:
        """Restore the source from the body of a tick, and return the offset after the field."""
        if not self._function:
            _assign(self._source, np.ndarray(self._slot.shape, self._slot.dtype, body, offset))
        return offset + self._slot.nbytes


def _is_writable(source: object) -> bool:
    if isinstance(source, list):
        return all(np.ndim(item) == 0 or _is_writable(item) for item in source)
    # Two conversions share their memory only if both are views of the source's own.
    array = np.asarray(source)
    return array.flags.writeable and (array.size == 0 or np.may_share_memory(array, np.asarray(source)))


def _assign(source: Any, values: Array) -> None:
    """Write in place at every depth, since the program may hold references to a list's inner lists."""
    if not isinstance(source, list):
        np.asarray(source)[...] = values
    elif values.ndim == 1:
        source[:] = values.tolist()
    else:
        for item, row in zip(source, values, strict=True):
            _assign(item, row)
