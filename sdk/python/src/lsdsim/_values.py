"""Turning what a program holds into arrays of the types that the protocol has."""

import os
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from lsdsim._errors import Error

Array: TypeAlias = NDArray[Any]
Source: TypeAlias = ArrayLike | Callable[[], ArrayLike]
JSON: TypeAlias = dict[str, Any]
Path: TypeAlias = str | os.PathLike[str]

# A conversion may go from a kind of number to one of the same or a higher rank, and so never drops a fraction.
_RANK = {"b": 0, "i": 1, "u": 1, "f": 2}


def as_array(what: str, value: object) -> Array:
    """Return a value as an array of booleans, integers or floats, without copying it where NumPy can."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:
        raise Error(f"{what} is not an array of numbers: {error}") from error
    if array.dtype.kind not in _RANK:
        found = array.dtype if hasattr(value, "dtype") else f"{value!r:.60}"
        raise Error(f"{what} must be booleans, integers of up to 64 bits or floats, and is {found}")
    return array


def wire_dtype(what: str, dtype: DTypeLike) -> np.dtype[Any]:
    """Return the little-endian type in which values of a dtype are sent."""
    own = np.dtype(dtype)
    if own.kind not in _RANK or own.itemsize > 8:
        raise Error(f"{what} has the type {own}, and lsd records only bool, int8 to uint64, float32 and float64")
    return np.dtype(np.float32 if own.kind == "f" and own.itemsize == 2 else own).newbyteorder("<")


def check_convertible(what: str, array: Array, dtype: np.dtype[Any], hint: str) -> None:
    """Refuse values that would wrap around, or lose their fraction, as another type."""
    if array.dtype == dtype or array.size == 0:
        return
    if _RANK[array.dtype.kind] > _RANK[dtype.kind]:
        raise Error(f"{what} is recorded as {dtype}, and now has the type {array.dtype}. {hint}")
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        for extreme in (int(array.min()), int(array.max())):
            if not limits.min <= extreme <= limits.max:
                raise Error(f"{what} is recorded as {dtype}, which cannot hold {extreme}. {hint}")


def without_none(**keys: object) -> JSON:
    """Return a declaration, with only the keys that were given."""
    return {key: value for key, value in keys.items() if value is not None}
