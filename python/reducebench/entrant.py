"""A Python function as a strategy. docs/python.md describes what it is given and may return."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Callable, Literal

from ._names import listed, name_of, names
from .formula import Operation

Function = Callable[..., Any]
FRAMEWORKS = ("torch", "cupy", "numpy")
# What "all" claims. It never grows, so a function gets no operation that it wasn't written for.
EVERY_OP = (
    *("sum", "asum", "sumsq", "min", "max", "argmin", "argmax", "mean", "meanvar", "norm"),
    *("logsumexp", "absmax", "minmax", "dot", "any", "all", "count", "cumsum"),
)


class Decline(Exception):
    """Raised in a case's first call, this skips the case, with the message as its reason."""


@dataclass(frozen=True)
class Case:
    """What a planner is asked for."""

    op: str
    type: str
    result_type: str
    result_dtype: Any
    """The framework's own name for `result_type`."""
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int
    """From an aligned address. Like the strides, it is in elements."""
    axes: tuple[int, ...]
    is_ragged: bool
    holds: frozenset[str]
    """What the input may hold: negative, nan, infinity, subnormal, and more: see the manual."""
    params: Mapping[str, int]
    attributes: Mapping[str, Any]
    """The operation's, such as `bins`."""
    is_keyed: bool


@dataclass(frozen=True)
class Strategy:
    """What `strategy` makes of a function. Calling it calls the function."""

    function: Function
    name: str
    framework: str
    ops: tuple[str, ...]
    types: tuple[str, ...]
    shapes: tuple[str, ...]
    params: Mapping[str, tuple[int, ...]]
    deterministic: bool
    exact: bool
    planner: bool
    declared: tuple[Operation, ...] = ()
    """Those of `ops` that were given as what `operation` makes."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)


def _values(parameter: str, given: object) -> tuple[int, ...]:
    values = listed(given)
    are_whole = values and all(hasattr(n, "__index__") and n >= 0 for n in values)
    if not (parameter.isidentifier() and are_whole):
        raise ValueError(f"the parameter {parameter!r} must be a name with a list of whole numbers")
    return tuple(int(operator.index(n)) for n in values)


def strategy(
    *,
    framework: Literal["torch", "cupy", "numpy"],
    name: str | None = None,
    ops: str | Operation | Iterable[str | Operation] = "sum",
    types: object = (),
    shapes: str | Iterable[str] = (),
    params: Mapping[str, int | Iterable[int]] | None = None,
    deterministic: bool = False,
    exact: bool = False,
    planner: bool = False,
) -> Callable[[Function], Strategy]:
    """Makes a strategy of a function such as `lambda x, axes: x.sum(axes)`.

    `framework` decides the back end and the type of `x`. `ops`, `types` and `shapes` take the
    names that `reducebench list` shows, the first two also "all", and `types` a framework's dtypes.
    `types` is f32 unless it is given, or i32 for a histogram.
    Each combination of `params` is a variant. `deterministic` and `exact` are promises, and are
    checked. A `planner` takes a `Case`, and returns the function to time.
    """
    if framework not in FRAMEWORKS:
        raise ValueError(f"the framework {framework!r} is not one of {', '.join(FRAMEWORKS)}")
    values = {key: _values(key, given) for key, given in (params or {}).items()}

    claimed = listed(ops)

    def decorate(function: Function) -> Strategy:
        return Strategy(
            function=function,
            name=name_of(function) if name is None else name,
            framework=framework,
            ops=names(claimed),
            types=names(types),
            shapes=names(shapes),
            params=values,
            deterministic=deterministic,
            exact=exact,
            planner=planner,
            declared=tuple(one for one in claimed if isinstance(one, Operation)),
        )

    return decorate
