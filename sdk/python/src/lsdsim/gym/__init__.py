"""lsd and Gymnasium. Gymnasium is imported when a name of this package is first used."""

import importlib
from typing import TYPE_CHECKING

__all__ = ["Env", "Record", "VectorEnv"]

_MODULES = {"Env": "lsdsim.gym._env", "Record": "lsdsim.gym._record", "VectorEnv": "lsdsim.gym._vector"}

if TYPE_CHECKING:
    from lsdsim.gym._env import Env
    from lsdsim.gym._record import Record
    from lsdsim.gym._vector import VectorEnv
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_MODULES[name]), name)
