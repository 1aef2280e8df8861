"""The fastest call that we know in NumPy for each case, of those that are accurate."""

from __future__ import annotations

import math
import string
import warnings
from typing import Any

import numpy as np
from contracts import Axes, decline_where_contracts_differ, in_parts, merged, reduced_length
from reducebench.entrant import Case, Decline, Function

warnings.simplefilter("ignore", RuntimeWarning)  # about the mean of nothing
_CHAIN = 4096  # terms that vector lanes can add in turn, and stay accurate


def _ragged(case: Case) -> Function:
    ufuncs: dict[str, np.ufunc] = {"sum": np.add, "min": np.minimum, "max": np.maximum}
    ufuncs |= {"any": np.logical_or, "all": np.logical_and}
    if case.op not in ufuncs:
        raise Decline(f"reduceat has no {case.op}")
    if "empty-row" in case.holds:
        raise Decline("reduceat gives an empty row the next row's first element")
    return lambda x, offsets: ufuncs[case.op].reduceat(x, offsets[:-1], dtype=case.result_dtype)


def _subscripts(rank: int, axes: Axes, inputs: int) -> str:
    every = string.ascii_lowercase[:rank]
    kept = "".join(letter for axis, letter in enumerate(every) if axis not in axes)
    return f"{','.join([every] * inputs)}->{kept}"


def _sum(case: Case) -> Function:
    """BLAS and einsum are several times as fast as `sum`, but it alone adds long rows pairwise."""
    axes, dtype, length = case.axes, case.result_dtype, reduced_length(case)
    is_inner = len(case.shape) - 1 in axes

    def einsum(x: Any, axes: Axes) -> Any:
        return np.einsum(_subscripts(x.ndim, axes, 1), x, dtype=dtype, casting="unsafe")

    if is_inner and length >= 1 << 16:
        return lambda x: in_parts(einsum, np.sum, np.add, length // _CHAIN, axes, x)
    if math.prod(case.shape) < 1 << 14 or (is_inner and length > _CHAIN):
        return lambda x: x.sum(axes, dtype)
    if len(case.shape) == 2 and len(axes) == 1 and case.type in ("f32", "f64"):
        ones = np.ones(length, dtype)
        return lambda x: x @ ones if is_inner else ones @ x
    if is_inner or case.shape[-1] <= 64:
        return lambda x: einsum(x, axes)
    return lambda x: x.sum(axes, dtype)


def _dot(case: Case) -> Function:
    """None makes an array of the products."""
    if len(case.shape) == 1 and case.type in ("f32", "f64"):
        return np.dot
    if case.axes == (len(case.shape) - 1,) and case.shape[-1] >= 64 and case.type in ("f32", "f64"):
        return lambda x, y: (x[..., None, :] @ y[..., None])[..., 0, 0]
    subscripts = _subscripts(len(case.shape), case.axes, 2)
    return lambda x, y: np.einsum(subscripts, x, y, dtype=case.result_dtype, casting="unsafe")


def _magnitudes(x: Any) -> Any:
    """The absolute value of the lowest integer is right when read as unsigned."""
    if x.dtype.kind == "i":
        return np.abs(x).view(f"u{x.itemsize}")
    return x if x.dtype.kind in "ub" else np.abs(x)


def _logsumexp(x: Any, axes: Axes) -> Any:
    top = x.max(axes, keepdims=True, initial=-np.inf)
    top = np.where(np.isfinite(top), top, 0)
    terms = x - top
    return np.log(np.exp(terms, out=terms).sum(axes)) + top.squeeze(axes)


def call_for(case: Case) -> Function:
    decline_where_contracts_differ(case)
    if case.is_ragged:
        return _ragged(case)
    axes, dtype, dot = case.axes, case.result_dtype, _dot(case)
    length, total = reduced_length(case), _sum(case)
    is_narrow = len(case.shape) == 2 and case.shape[1] <= 16 and case.shape[0] >= 256

    def long(x: Any) -> Any:
        """Each inner loop costs more than copying a few elements."""
        return np.asfortranarray(x) if is_narrow else x

    def truths(x: Any) -> Any:
        return long(x != 0 if x.dtype.kind not in "biu" else x)

    def count(x: Any) -> Any:
        if len(axes) == x.ndim:
            return np.count_nonzero(truths(x))
        return long(x != 0).sum(axes, np.int32 if length < 1 << 31 else dtype)

    def minmax(x: Any) -> tuple[Any, Any]:
        return x.min(axes), x.max(axes)

    def meanvar(x: Any) -> tuple[Any, Any]:
        mean = np.expand_dims(total(x) / dtype.type(length), axes)
        deviations = np.subtract(x, mean, dtype=dtype)
        return mean, dot(deviations, deviations) / dtype.type(length)

    calls: dict[str, Function] = {
        "sum": total,
        "asum": lambda x: total(_magnitudes(x)),
        "sumsq": lambda x: dot(x, x),
        "min": lambda x: long(x).min(axes),
        "max": lambda x: long(x).max(axes),
        "argmin": lambda x: np.ndarray.argmin(*merged(x, axes)),
        "argmax": lambda x: np.ndarray.argmax(*merged(x, axes)),
        "mean": lambda x: total(x) / dtype.type(length),
        "meanvar": meanvar,
        "norm": lambda x: np.sqrt(dot(x, x)),
        "logsumexp": lambda x: _logsumexp(long(x).astype(dtype, copy=False), axes),
        "absmax": lambda x: _magnitudes(long(x)).max(axes, initial=0),
        "minmax": lambda x: minmax(long(x)),
        "dot": lambda x, y: dot(x, y),
        "any": lambda x: truths(x).any(axes),
        "all": lambda x: truths(x).all(axes),
        "count": count,
        "cumsum": lambda x: np.ndarray.cumsum(*merged(x, axes), dtype),
        "prod": lambda x: long(x).prod(axes, dtype),
        "cummax": lambda x: np.maximum.accumulate(*merged(x, axes)),
        "cummin": lambda x: np.minimum.accumulate(*merged(x, axes)),
    }
    return calls[case.op]
