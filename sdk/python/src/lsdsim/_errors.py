"""The package's exception, and the check of names that every declaration shares."""

import re


class Error(Exception):
    """The API was misused, or lsd could not go on. The message says what to do."""

    __module__ = "lsdsim"  # the name that a traceback shows


def check_name(kind: str, name: object) -> None:
    """Refuse a name here, where the traceback shows its declaration, if lsd would refuse it later."""
    if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise Error(f"{name!r} cannot name {kind}: use lower-case letters, digits and _, and start with a letter")
