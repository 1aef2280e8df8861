"""Which arguments a function asks for, by the names of its parameters."""

from __future__ import annotations

import inspect
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any, Callable

from ..entrant import Function
from .driver import Operation

_OFFERED = ("y", "op", "holds", "out", "offsets")
_NAMES_FOR_AXES = ("axes", "axis", "dim", "dims")


class Unfit(Exception):
    """A mistake in a strategy's declaration."""


class Signature:
    def __init__(
        self, function: Function, params: Collection[str], operations: Collection[Operation]
    ) -> None:
        self._function = function
        self._first = ""
        self._keywords: dict[str, str] = {}  # what is offered, and the function's name for it
        self._keep_defaults: set[str] = set()  # in a case that has nothing of their names
        self._axes_by_position = False
        try:
            parameters = list(inspect.signature(function).parameters.values())
        except ValueError:  # a built-in, such as torch.sum
            self._axes_by_position = True
            return
        if not parameters:
            raise Unfit("must take the input as its first argument")
        self._axes_by_position = parameters[0].kind is inspect.Parameter.VAR_POSITIONAL
        named = dict.fromkeys(name for one in operations for name in (*one.inputs, *one.attributes))
        offered = tuple(dict.fromkeys((*_OFFERED, *named, *params)))
        for parameter in parameters[1:]:
            self._place(parameter, params, offered)
        # It is the first input by any name, unless a later parameter asks for that.
        if any(next(iter(one.inputs)) in self._keywords for one in operations):
            self._first = parameters[0].name

    def _place(
        self, parameter: inspect.Parameter, params: Collection[str], offered: Collection[str]
    ) -> None:
        name = parameter.name
        is_required = parameter.default is parameter.empty
        if parameter.kind is parameter.VAR_KEYWORD:
            self._keywords.update(zip(params, params))
        elif parameter.kind in (parameter.VAR_POSITIONAL, parameter.POSITIONAL_ONLY):
            self._axes_by_position |= not self.takes("axes")
        elif name in offered:
            self._keywords[name] = name
            if not is_required and name not in _OFFERED:
                self._keep_defaults.add(name)
        elif not self.takes("axes") and (is_required or name in _NAMES_FOR_AXES):
            self._keywords["axes"] = name
        elif is_required:
            raise Unfit(f"has a parameter {name}, which is none of axes, {', '.join(offered)}")

    def takes(self, name: str) -> bool:
        return (
            name in self._keywords
            or name == self._first
            or (name == "axes" and self._axes_by_position)
        )

    def bind(self, first: str, offered: Mapping[str, Any]) -> Callable[[], Any]:
        """`first` names the case's first input."""
        x = offered.get(self._first, offered[first])
        positional = (x, offered["axes"]) if self._axes_by_position else (x,)
        keywords = {
            own: offered.get(name)
            for name, own in self._keywords.items()
            if name in offered or name not in self._keep_defaults
        }
        return partial(self._function, *positional, **keywords)
