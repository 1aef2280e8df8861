"""Names and lists, as the decorators take them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any


def spelled(name: object) -> str:
    """A name, or a framework's dtype, as text that the program understands."""
    return name.__name__ if isinstance(name, type) else str(name)


def listed(given: object) -> list[Any]:
    if isinstance(given, str):
        return given.split(",")
    return list(given) if isinstance(given, Iterable) else [given]


def names(given: object) -> tuple[str, ...]:
    return tuple(spelled(name).strip() for name in listed(given))


def name_of(function: object) -> str:
    """Its own, or that of the function in a functools.partial, as a strategy may be named."""
    own = getattr(getattr(function, "func", function), "__name__", "")
    return "-".join(re.findall("[a-z0-9]+", own.lower())).lstrip("0123456789-")[:40] or "mine"
