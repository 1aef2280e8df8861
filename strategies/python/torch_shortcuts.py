"""Where another of PyTorch's calls is faster, in eager mode, than the operator's own reduction."""

from __future__ import annotations

import math
from typing import Any, Callable

import torch
from contracts import Axes, reduced_length, result_count
from reducebench.entrant import Case, Function

# An operator's own call, for some axes.
Own = Callable[[str, Axes], Function]

_FLOATS = ("f16", "bf16", "f32", "f64")
# What reduces each operator's partial results.
_THEN = {op: op for op in ("sum", "mean", "norm", "min", "max", "any", "all")}
_THEN |= {"asum": "sum", "sumsq": "sum", "count": "sum", "absmax": "max"}


def _as_batch(case: Case) -> tuple[int, int, int] | None:
    """(N, C, L), if the input is dense and so laid out that only C is kept."""
    axes = [axis for axis, extent in enumerate(case.shape) if extent != 1]
    extents, step, place, last_kept = [1, 1, 1], 1, 2, len(case.shape)
    for axis in sorted(axes, key=lambda axis: case.strides[axis]):
        is_kept = axis not in case.axes
        if case.strides[axis] != step or (is_kept and (place == 0 or axis > last_kept)):
            return None
        place = 1 if is_kept else 2 if place == 2 else 0
        last_kept = axis if is_kept else last_kept
        extents[place] *= case.shape[axis]
        step *= case.shape[axis]
    return (extents[0], extents[1], extents[2]) if step else None


def _viewed(x: Any, *shape: int) -> Any:
    return x.as_strided(shape, [math.prod(shape[axis + 1 :]) for axis in range(len(shape))])


def _by_cublas(case: Case, n: int, c: int, length: int) -> Function | None:
    """Of bf16 it gives bf16, and may round the partial sums of a long row to that."""
    has_short_rows = case.type == "bf16" and case.op == "sum" and n == 1 and length <= 256
    if case.type not in ("f32", "f64") and not has_short_rows:
        return None
    gains = c >= 8 and (length <= 256 or c <= 128) if n == 1 else length == 1 and c >= 16
    if not gains or n * length < 16:
        return None
    ones: list[Any] = []

    def call(x: Any) -> Any:
        if not ones:
            ones.append(x.new_ones(n * length))
        sums = torch.mv(_viewed(x, c, length) if n == 1 else _viewed(x, n, c).t(), ones[0])
        return sums if case.op == "sum" else sums / (n * length)

    return call


def _by_batch_norm(n: int, c: int, length: int) -> Function | None:
    """Its kernel for L > 1 gives each channel one block, and the other has too few for a huge N."""
    if not (256 <= n <= 1 << 20 and c >= 8 if length == 1 else n > 1 and c >= 256):
        return None
    shape = (n, c) if length == 1 else (n, c, length)
    return lambda x: torch.batch_norm_update_stats(_viewed(x, *shape), None, None, 0.0)


def _in_two_steps(case: Case, own: Own, n: int, c: int, length: int) -> Function | None:
    """Reduces first what leaves many results, which fill the GPU."""
    if n == 1 or n * c * length < 1 << 21:
        return None
    parts = math.gcd(n, 256)
    if length >= 1024:
        shape, axis, left = (n, c, length), 2, 0
    elif length > 1 and n >= 64:
        shape, axis, left = (n, c, length), 0, 1
    elif length == 1 and 16 <= c <= 512 and parts >= 16:
        shape, axis, left = (n // parts, parts, c), 0, 0
    else:
        return None
    first, then = own(case.op, (axis,)), own(_THEN[case.op], (left,))
    return lambda x: then(first(_viewed(x, *shape)))


def _logsumexp_of_rows(x: Any) -> Any:
    """Two kernels over the input, where logsumexp has four."""
    top, index = x.max(-1, keepdim=True)
    return top - torch.log_softmax(x, -1).gather(-1, index).nan_to_num(0)


def _cumsum(case: Case, own: Own) -> Function | None:
    """Only a scan of one axis goes to CUB. Along an outer axis, a thread does each column."""
    lines, length = result_count(case), reduced_length(case)
    scan, along_last = own("cumsum", (0,)), own("cumsum", (len(case.shape) - 1,))
    (axis, *other_axes) = case.axes
    if other_axes or lines < 2:
        return None
    if len(case.shape) == 2 and lines <= 16 and length >= 1 << 16:
        return lambda x: torch.stack([scan(line) for line in x.unbind(1 - axis)], 1 - axis)
    if axis != len(case.shape) - 1 and lines <= 1 << 14 and length >= 64:
        return lambda x: along_last(x.movedim(axis, -1).contiguous()).movedim(-1, axis)
    return None


def shortcut_for(case: Case, own: Own) -> Function | None:
    if case.op == "cumsum":
        return _cumsum(case, own)
    batch = _as_batch(case)
    if batch is None or case.type not in _FLOATS:
        return None
    n, c, length = batch
    if case.op == "meanvar":
        return _by_batch_norm(*batch)
    if case.op == "logsumexp" and n == 1 and c >= 128 and length > 1:
        return lambda x: _logsumexp_of_rows(_viewed(x, c, length))
    by_cublas = _by_cublas(case, *batch) if case.op in ("sum", "mean") else None
    return by_cublas or (_in_two_steps(case, own, *batch) if case.op in _THEN else None)
