"""The fastest call that we know in PyTorch for each case: see also torch_shortcuts.py.

Called eagerly, a conversion is a copy. So where a reduction of f16 or bf16 takes no `dtype`, the
result keeps the input's type. Under torch.compile a conversion is free, and the result has ours.
"""

from __future__ import annotations

import math
import warnings
from importlib import import_module
from typing import Any

import torch
from contracts import Axes, are_neighbours, decline_where_contracts_differ, is_float, merged
from reducebench.entrant import Case, Decline, Function
from torch_shortcuts import shortcut_for

warnings.filterwarnings("ignore", "var_mean.*degrees of freedom")  # about an empty row

# A sum wraps to the same bits in these, for which PyTorch has kernels.
SIGNED = {torch.uint32: torch.int32, torch.uint64: torch.int64}
_HALVES = (torch.float16, torch.bfloat16)
_FLOATS = (*_HALVES, torch.float32, torch.float64)


def as_type(x: Any, dtype: Any) -> Any:
    return x.view(dtype) if SIGNED.get(x.dtype) == dtype else x.to(dtype)


def _length(x: Any, axes: Axes) -> int:
    return int(math.prod([x.shape[axis] for axis in axes]))


def _sum(x: Any, axes: Axes, dtype: Any) -> Any:
    return (as_type(x, dtype) if x.dtype in SIGNED else x).sum(axes, dtype=dtype)


def _asum(x: Any, axes: Axes, dtype: Any) -> Any:
    if x.is_floating_point():
        return torch.linalg.vector_norm(x, 1, axes, dtype=dtype)
    return _sum(x.to(dtype).abs() if x.is_signed() else x, axes, dtype)


def _absmax(x: Any, axes: Axes) -> Any:
    if x.is_floating_point():
        return torch.linalg.vector_norm(x, math.inf, axes)
    if not x.is_signed():
        return x.amax(axes)
    # The lowest integer has no negation, but that of its successor is enough to compare.
    low, high = _minmax(x, axes)
    return torch.where(~low >= high, -low, high)


def _minmax(x: Any, axes: Axes) -> tuple[Any, Any]:
    if len(axes) == x.ndim:
        return tuple(torch.aminmax(x))
    if not are_neighbours(axes):
        return x.amin(axes), x.amax(axes)
    x, axis = merged(x, axes)
    return tuple(torch.aminmax(x, dim=axis))


def _along(name: str, x: Any, axes: Axes, **options: Any) -> Any:
    x, axis = merged(x.view(torch.uint8) if x.dtype == torch.bool else x, axes)
    return getattr(x, name)(axis, **options)


def _call(op: str, axes: Axes, dtype: Any, fuses: bool) -> Function:
    dtype = SIGNED.get(dtype, dtype)

    def widened(x: Any) -> Any:
        return x if x.dtype in _HALVES and not fuses else as_type(x, dtype)

    def dot(x: Any, y: Any) -> Any:
        x, y = (widened(x),) * 2 if x is y else (widened(x), widened(y))
        if x.ndim == 1 and x.is_floating_point() and not fuses:
            return torch.dot(x, y)
        return (x * y).sum(axes, dtype=x.dtype)

    def total(x: Any) -> Any:
        """Integers are copied to the sum's type, so the narrowest that holds it is the fastest."""
        is_narrow = not x.is_floating_point() and x.itemsize <= 2 and not fuses
        fits = is_narrow and _length(x, axes) < 1 << (31 - 8 * x.itemsize)
        return _sum(x, axes, torch.int32 if fits else dtype)

    def sumsq(x: Any) -> Any:
        takes_one_pass = fuses or (x.ndim == 1 and x.dtype not in _HALVES)
        if x.dtype in _FLOATS and not takes_one_pass and hasattr(torch.linalg, "_powsum"):  # 2.11
            return torch.linalg._powsum(x, 2, axes, dtype=dtype)
        return dot(x, x)

    def count(x: Any) -> Any:
        """count_nonzero makes a copy of 8 bytes an element. A float counts up to 2^24."""
        if fuses or _length(x, axes) >= 1 << 31:
            return torch.count_nonzero(x, axes)
        if x.dtype in _FLOATS and _length(x, axes) <= 1 << 24:
            wide = torch.float32 if x.dtype in _HALVES else None
            return torch.linalg.vector_norm(x, 0, axes, dtype=wide).long()
        return (x != 0).sum(axes, dtype=torch.int32)

    def extreme_index(name: str, x: Any) -> Any:
        if x.dtype in _HALVES and axes == (x.ndim - 1,) and not fuses:
            return _along(name, x, axes).indices
        return _along(f"arg{name}", x, axes)

    calls: dict[str, Function] = {
        "sum": total,
        "asum": lambda x: _asum(widened(x) if x.is_floating_point() else x, axes, dtype),
        "sumsq": sumsq,
        "min": lambda x: x.amin(axes),
        "max": lambda x: x.amax(axes),
        "argmin": lambda x: extreme_index("min", x),
        "argmax": lambda x: extreme_index("max", x),
        "mean": lambda x: x.mean(axes, dtype=dtype),
        "meanvar": lambda x: torch.var_mean(widened(x), axes, correction=0)[::-1],
        "norm": lambda x: torch.linalg.vector_norm(widened(x), 2, axes, dtype=dtype),
        "logsumexp": lambda x: torch.logsumexp(widened(x), axes),
        "absmax": lambda x: _absmax(x, axes),
        "minmax": lambda x: _minmax(x, axes),
        "dot": lambda x, y: dot(x, y),
        "any": lambda x: x.any(axes),
        "all": lambda x: x.all(axes),
        "count": count,
        "cumsum": lambda x: _along("cumsum", x, axes, dtype=dtype),
        "prod": lambda x: _along(
            "prod", as_type(x, dtype) if x.dtype in SIGNED else x, axes, dtype=dtype
        ),
        "cummax": lambda x: torch.cummax(*merged(x, axes)).values,
        "cummin": lambda x: torch.cummin(*merged(x, axes)).values,
    }
    return calls[op]


def _ragged(case: Case) -> Function:
    if case.op not in ("sum", "mean", "min", "max") or not is_float(case):
        raise Decline("segment_reduce has only the sum, mean, min and max of floats")
    if case.type != case.result_type or case.type.startswith("f8"):
        raise Decline(f"segment_reduce would work in {case.type}")
    # `unsafe` leaves out a check of the offsets, which waits for the GPU.
    return lambda x, offsets: torch.segment_reduce(x, case.op, offsets=offsets, unsafe=True)


def declining(function: Function, is_pair: bool) -> Function:
    """PyTorch lacks kernels for many of the rarer types, and says so only when called."""

    def call(x: Any, y: Any) -> Any:
        try:
            return function(x, y) if is_pair else function(x)
        except RuntimeError as error:
            if "not implemented for" in str(error):
                raise Decline(str(error).strip().splitlines()[0]) from error
            raise

    return call


def eager_call_for(case: Case) -> Function:
    decline_where_contracts_differ(case)
    if case.is_ragged:
        return _ragged(case)

    def own(op: str, axes: Axes) -> Function:
        return _call(op, axes, case.result_dtype, False)

    return declining(shortcut_for(case, own) or own(case.op, case.axes), case.op == "dot")


_last_compiled: dict[object, Function] = {}  # the proofs come back to a case with other data


def compiled(case: Case, tuned: bool, function: Function) -> Function:
    layout = case.shape, case.strides, case.offset, case.axes
    key = case.op, case.type, layout, *case.attributes.items()
    if key not in _last_compiled:
        _last_compiled.clear()
        torch.compiler.reset()  # all cases share their code, which Dynamo compiles only a few times
        # A case has few kernels, so a pool of compilers would only disturb the first samples.
        options: dict[str, Any] = {"compile_threads": 1}
        if tuned:  # the mode max-autotune-no-cudagraphs, which can't be given beside options
            options |= {"max_autotune": True, "coordinate_descent_tuning": True}
        if tuned and case.is_keyed:  # spreads the atomics over copies of the bins, from 2.11
            known = import_module("torch._inductor").list_options()
            options |= dict.fromkeys({"partitioned_scatter_enabled"}.intersection(known), True)
        _last_compiled[key] = torch.compile(
            function, dynamic=False, fullgraph=True, options=options
        )
    return _last_compiled[key]


def compiled_call_for(case: Case, tuned: bool = False) -> Function:
    decline_where_contracts_differ(case)
    function = compiled(case, tuned, _call(case.op, case.axes, case.result_dtype, True))
    return declining(function, case.op == "dot")
