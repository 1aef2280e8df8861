"""An operation of your own, with a Python function as its reference: see docs/norms.md."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Callable, Literal, Union

from ._names import name_of, names, spelled

Operands = Mapping[str, Union[str, tuple[str, object]]]
HARD_VALUES = (
    *("large", "minus-large", "masked", "masked-blocks", "minus-inf", "inf-inside"),
    *("constant", "near-offset", "offset", "far-offset"),
)
_RESERVED = ("axes", "holds", "offsets", "op", "out")


@dataclass(frozen=True)
class Operation:
    """What `operation` makes of a function. Calling it calls the function."""

    function: Callable[..., Any]
    name: str
    framework: str
    inputs: Mapping[str, tuple[str, str]]
    """The span and the type of each, as for the outputs."""
    outputs: Mapping[str, tuple[str, str]]
    attributes: Mapping[str, float]
    types: tuple[str, ...]
    values: tuple[str, ...]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def __str__(self) -> str:
        return self.name


def _with_types(operands: Operands, of_rows: str) -> dict[str, tuple[str, str]]:
    typed = {}
    for name, given in operands.items():
        span, kind = (given, None) if isinstance(given, str) else given
        typed[name] = span, spelled(kind or (of_rows if span == "row" else "case"))
        if not all(word.replace(".", "_").isidentifier() for word in typed[name]):
            raise ValueError(f"{name} is {given!r}, and must be a span, or a span and a type")
    return typed


def operation(
    *,
    framework: Literal["torch", "numpy"],
    inputs: Operands,
    outputs: Operands,
    name: str | None = None,
    attributes: Mapping[str, float] | None = None,
    types: object = "f16,bf16,f32,f64",
    values: str | Iterable[str] = (),
) -> Callable[[Callable[..., Any]], Operation]:
    """Makes an operation of a function, which the driver calls in f64 for the right answers.

    An operand's span is "element", "row" or "column", and the function gets it as a matrix with
    that many rows and columns, or as a vector. A pair such as ("row", "f32") gives its type too.
    `attributes` are real numbers with their defaults. `values` adds hard cases to the battery.
    """
    if framework not in ("torch", "numpy"):
        raise ValueError(f"the framework {framework!r} is not torch or numpy")
    defaults = {key: float(value) for key, value in sorted((attributes or {}).items())}
    for key in (*inputs, *outputs, *defaults):
        if not (key.isascii() and key.isidentifier()) or key in _RESERVED:
            raise ValueError(f"{key!r} must be a name, and none of {', '.join(_RESERVED)}")
    for key, value in defaults.items():
        if key in inputs or not math.isfinite(value):
            raise ValueError(f"the attribute {key} needs a name of its own, and a finite default")
    for value_name in names(values):
        if value_name not in HARD_VALUES:
            raise ValueError(f"the values {value_name!r} are none of {', '.join(HARD_VALUES)}")

    def decorate(function: Callable[..., Any]) -> Operation:
        return Operation(
            function=function,
            name=name_of(function) if name is None else name,
            framework=framework,
            inputs=_with_types(inputs, "case"),
            outputs=_with_types(outputs, "accumulator"),
            attributes=defaults,
            types=names(types),
            values=names(values),
        )

    return decorate
