"""What the frameworks' reductions share: where their contract is not ours, and merged axes."""

from __future__ import annotations

import math
from typing import Any

from reducebench.entrant import EVERY_OP, Case, Decline, Function

Axes = tuple[int, ...]
_LAYERS = (
    "softmax",
    "log-softmax",
    "cross-entropy",
    "rmsnorm",
    "layernorm",
    "groupnorm",
    "batchnorm",
)
NORMS = (*_LAYERS, *(f"{name}-backward" for name in _LAYERS), "cross-entropy-fused")
OPS = (*EVERY_OP, "prod", "cummax", "cummin", "histogram", *NORMS)
IGNORED_TARGET = -100
BY_KEY = ("sum", "mean", "min", "max", "count", "histogram")


def is_float(case: Case) -> bool:
    return "f" in case.type


def decline_where_contracts_differ(case: Case) -> None:
    if "outside-key" in case.holds:
        raise Decline("it doesn't ignore a key outside the bins")
    if case.op in NORMS and case.is_ragged:
        raise Decline(f"it has no {case.op} of ragged rows")
    if ("norm" in case.op or case.op == "meanvar") and "huge-or-tiny" in case.holds:
        raise Decline("its squares may overflow or underflow")
    if case.op == "meanvar" and "infinity" in case.holds:
        raise Decline("its mean may be NaN where ours is an infinity")


def are_neighbours(axes: Axes) -> bool:
    return axes[-1] - axes[0] == len(axes) - 1


def merged(x: Any, axes: Axes) -> tuple[Any, int]:
    """For calls that take one axis. It is a view where the strides allow, and otherwise a copy."""
    if len(axes) == 1:
        return x, axes[0]
    kept = [axis for axis in range(x.ndim) if axis not in axes]
    before = [axis for axis in kept if axis < axes[-1]]
    after = kept[len(before) :]
    order = (*before, *axes, *after)
    moved = x.permute(order) if hasattr(x, "permute") else x.transpose(order)
    length = math.prod([x.shape[axis] for axis in axes])
    shape = [x.shape[axis] for axis in before] + [length] + [x.shape[axis] for axis in after]
    return moved.reshape(shape), len(before)


def reduced_length(case: Case) -> int:
    return math.prod(case.shape[axis] for axis in case.axes)


def binned_shape(case: Case) -> tuple[int, ...]:
    """Of the result of a reduction by key."""
    bins = case.attributes["bins"]
    return tuple(bins if axis in case.axes else n for axis, n in enumerate(case.shape))


def along_keys(case: Case) -> tuple[int, ...]:
    """The shape in which a value for each key or each bin is broadcast over the other axes."""
    return tuple(-1 if axis in case.axes else 1 for axis in range(len(case.shape)))


def extreme_of_nothing(case: Case) -> float:
    """What `min` or `max` gives an empty bin."""
    if is_float(case):
        return math.inf if case.op == "min" else -math.inf
    bits = 1 if case.type == "bool" else int(case.type[1:])
    lowest = -(1 << bits - 1) if case.type[0] == "i" else 0
    return lowest + (1 << bits) - 1 if case.op == "min" else lowest


def result_count(case: Case) -> int:
    return math.prod(n for axis, n in enumerate(case.shape) if axis not in case.axes)


def in_parts(
    reduce: Function, then: Function, join: Function, parts: int, axes: Axes, *arrays: Any
) -> Any:
    """`reduce(*arrays, axes)`, with the longest axis cut into parts whose results `then` reduces.
    `join` brings in the result of what is left over."""
    shape = arrays[0].shape
    cut = max(axes, key=lambda axis: shape[axis])
    parts = min(parts, shape[cut])
    end, before = shape[cut] // parts * parts, (slice(None),) * cut
    cut_shape = (*shape[:cut], parts, end // parts, *shape[cut + 1 :])
    views = [x[(*before, slice(end))].reshape(cut_shape) for x in arrays]
    partial = reduce(*views, tuple(axis + (axis >= cut) for axis in axes))
    result = then(partial, cut - axes.index(cut))
    if end == shape[cut]:
        return result
    return join(result, reduce(*(x[(*before, slice(end, None))] for x in arrays), axes))
