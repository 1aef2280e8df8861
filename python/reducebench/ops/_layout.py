"""From NumPy's `axis` and `keepdims` to the tensor that the library takes."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple, Optional, SupportsIndex, Union

MAX_RANK = 8
SCANS = ("cumsum", "cummax", "cummin")
BY_KEY = ("sum_by_key", "mean_by_key", "min_by_key", "max_by_key", "count_by_key")

Extents = tuple[int, ...]
Axes = Optional[Union[SupportsIndex, Sequence[SupportsIndex]]]


class AxisError(ValueError, IndexError):
    """An axis that the tensor lacks. NumPy raises the first kind, and PyTorch the second."""


class NeedsDenseCopy(ValueError):
    """The library can't walk this view, but could its dense copy."""

    def __init__(
        self, message: str, input: int | None = None, strides: Extents | None = None
    ) -> None:
        super().__init__(message)
        self.input = input  # the one to copy, or None for all
        self.strides = strides  # of the copy, or None for C order


class _Default(int):
    """An axis that the caller didn't give, so `dim` may."""


LAST: int = _Default(-1)


class Axis(NamedTuple):
    extent: int
    stride: int
    is_chosen: bool


class Form(NamedTuple):
    """Of a dense result."""

    shape: Extents
    strides: Extents | None = None  # for C order


class Layout(NamedTuple):
    axes: list[Axis]
    result_shape: Extents
    output_strides: Sequence[int] = ()  # for each of `axes`
    results: Sequence[Form | None] = ()  # where they differ; None is one that is left out


def dense_strides(shape: Extents) -> Extents:
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def plain_axis(axis: Any) -> int | tuple[int, ...]:
    """In Python's own integers, which a cache can't mistake for each other or see change."""
    is_several = isinstance(axis, (tuple, list))
    for number in axis if is_several else (axis,):
        if isinstance(number, bool) or not hasattr(number, "__index__"):
            raise TypeError(f"axis must be None, an integer or a tuple of them, not {axis!r}")
    return tuple(map(operator.index, axis)) if is_several else operator.index(axis)


def chosen_axes(axis: Any, rank: int) -> set[int]:
    if axis is None:
        return set(range(rank))
    given = axis if isinstance(axis, tuple) else (axis,)
    chosen = set()
    for number in given:
        # NumPy and PyTorch let 0 and -1 name the whole of a scalar.
        if not -max(rank, 1) <= number < max(rank, 1):
            raise AxisError(f"axis {number} is out of bounds for a tensor of {rank} axes")
        chosen.add(number % max(rank, 1))
    if len(chosen) < len(given):
        raise ValueError(f"axis {axis} names an axis twice")
    return chosen


def _merged(shape: Extents, strides: Sequence[int], chosen: set[int]) -> list[Axis]:
    """Drops extents of 1, and joins neighbours of a kind, so that most tensors fit in MAX_RANK."""
    axes: list[Axis] = []
    for number, (extent, stride) in enumerate(zip(shape, strides)):
        is_chosen = number in chosen
        if axes and axes[-1].is_chosen == is_chosen and axes[-1].stride == extent * stride:
            axes[-1] = Axis(axes[-1].extent * extent, stride, is_chosen)
        elif extent != 1:
            axes.append(Axis(extent, stride, is_chosen))
    if not any(axis.is_chosen for axis in axes):
        axes.append(Axis(1, 1, True))
    if len(axes) > MAX_RANK:
        raise NeedsDenseCopy(f"the tensor has over {MAX_RANK} axes, even with neighbours joined")
    return axes


def of_reduction(
    op: str, shape: Extents, strides: Sequence[int], axis: Any, keepdims: bool
) -> Layout:
    chosen = chosen_axes(axis, len(shape))
    picks_an_element = op in ("min", "max", "minmax", "argmin", "argmax")
    if picks_an_element and any(n == 0 for k, n in enumerate(shape) if k in chosen):
        raise ValueError(f"{op} of no elements: a reduced axis of the shape {shape} is empty")
    kept = (1 if k in chosen else n for k, n in enumerate(shape) if keepdims or k not in chosen)
    return Layout(_merged(shape, strides, chosen), tuple(kept))


def of_scan(op: str, shape: Extents, strides: Sequence[int], axis: Any) -> Layout:
    if isinstance(axis, tuple):
        raise TypeError(f"{op} runs along one axis, not {axis}")
    axes = _merged(shape, strides, chosen_axes(axis, len(shape)))
    if axis is not None:
        return Layout(axes, shape)
    if len(axes) > 1 and 0 not in shape:
        raise NeedsDenseCopy(f"{op} with no axis needs a tensor that is flat in memory")
    return Layout(axes, (math.prod(shape),))


def _as_one_axis(shape: Extents, strides: Sequence[int]) -> Axis:
    if 0 in shape:
        return Axis(0, 1, False)
    first, *others = _merged(shape, strides, set(range(len(shape))))
    if others:
        raise NeedsDenseCopy("the axes on each side of the keyed one must have one stride", 0)
    return first._replace(is_chosen=False)


def by_key(
    op: str, shape: Extents, strides: Sequence[int], axis: Any, keys: Extents, bins: int
) -> Layout:
    """Three axes, with the keys along the middle one. `keys` is their shape."""
    if isinstance(axis, tuple):
        raise TypeError(f"{op} has keys along one axis, not {axis}")
    if not shape:
        raise AxisError(f"{op} has keys along an axis, and a scalar has none")
    (k,) = chosen_axes(axis or 0, len(shape))
    if keys != (shape[k],):
        raise ValueError(
            f"axis {k} of the shape {shape} needs keys of the shape ({shape[k]},), and not {keys}"
        )
    width = _as_one_axis(shape[k + 1 :], strides[k + 1 :])
    outer = _as_one_axis(shape[:k], strides[:k])
    # The library tells a dense tensor by its strides, even those of an axis of one element.
    keyed = Axis(shape[k], strides[k] if shape[k] > 1 else width.extent * width.stride, True)
    if outer.extent == 1:
        outer = Axis(1, keyed.extent * keyed.stride, False)
    return Layout([outer, keyed, width], (*shape[:k], bins, *shape[k + 1 :]))


def require_dense_keys(shape: Extents, strides: Sequence[int], input: int) -> None:
    """In any order of their axes."""
    step = 1
    for stride, extent in sorted(zip(strides, shape)):
        if extent > 1 and stride != step and 0 not in shape:
            raise NeedsDenseCopy("the keys must lie side by side in memory", input)
        step *= extent


def of_histogram(shape: Extents, strides: Sequence[int], bins: int) -> Layout:
    require_dense_keys(shape, strides, 0)
    n = math.prod(shape)
    return Layout([Axis(1, n, False), Axis(n, 1, True), Axis(1, 1, False)], (bins,))


def written_strides(shape: Extents, strides: Extents) -> Extents:
    """Dense, with the axes in the input's order in memory."""
    is_broadcast = any(extent > 1 and not stride for extent, stride in zip(shape, strides))
    if is_broadcast or 0 in shape or len(shape) > MAX_RANK:
        return dense_strides(shape)
    order = sorted(range(len(shape)), key=lambda k: -abs(strides[k]))
    steps = dense_strides(tuple(shape[k] for k in order))
    return tuple(steps[order.index(k)] for k in range(len(shape)))


def of_norm(
    shape: Extents, strides: Extents, written: Extents, chosen: set[int], apart: int
) -> Layout:
    """Past MAX_RANK the input lies as it is written, and the axes after `apart` may join."""
    if 0 < len(shape) <= MAX_RANK:
        axes = [Axis(n, strides[k], k in chosen) for k, n in enumerate(shape)]
        return Layout(axes, shape, written)
    axes = [Axis(shape[k], written[k], k in chosen) for k in range(apart)]
    axes += _merged(shape[apart:], written[apart:], {k - apart for k in chosen})
    return Layout(axes, shape, [axis.stride for axis in axes])
