"""Parameters, which travel as text and take the type of their default."""

import json
from typing import Any

import numpy as np

from lsdsim._errors import Error


def to_text(name: str, default: Any) -> str:
    if isinstance(default, str):
        return default
    try:
        return json.dumps(default.tolist() if isinstance(default, np.ndarray | np.generic) else default)
    except TypeError:
        raise Error(f"the parameter {name!r} needs a number, a bool, a string or a list as its default") from None


def from_text(name: str, text: str, default: Any) -> Any:
    if isinstance(default, str):
        return text
    try:
        value = json.loads(text)
    except ValueError:
        value = text
    try:
        return _like(default, value)
    except (TypeError, ValueError, OverflowError) as expected:
        raise Error(f"the parameter {name!r} is {text!r}, but its default is {default!r}: {expected}") from None


def _like(default: Any, value: Any) -> Any:
    """Convert a JSON value to the type of a default, without losing anything of it."""
    if isinstance(default, np.ndarray | np.generic):
        array = np.array(_like(default.tolist(), value), default.dtype)
        return array if isinstance(default, np.ndarray) else array[()]
    if isinstance(default, list | tuple):
        if not isinstance(value, list):
            raise TypeError("expected a list")
        # [0, 0, -9.81] is a list of floats.
        model = next((item for item in default if isinstance(item, float)), default[0] if default else None)
        items = [_like(model, item) for item in value]
        return items if isinstance(default, list) else tuple(items)
    if isinstance(default, bool):
        if not isinstance(value, bool):
            raise TypeError("expected true or false")
        return value
    if isinstance(default, int | float):
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise TypeError("expected a number")
        if isinstance(default, float):
            return float(value)
        if value != int(value):
            raise ValueError("expected a whole number; a default with a decimal point would allow fractions")
        return int(value)
    return value
