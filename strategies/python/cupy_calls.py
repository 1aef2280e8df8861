"""The fastest call that we know in CuPy for each case. Where it has no routine that takes one pass,
that is a ReductionKernel. Such kernels give each result at most one block, so few results are
reduced in parts."""

from __future__ import annotations

from functools import cache
from typing import Any

import cupy
from contracts import (
    Axes,
    decline_where_contracts_differ,
    in_parts,
    merged,
    reduced_length,
    result_count,
)
from reducebench.entrant import Case, Decline, Function

_C_TYPES = {"f32": "float", "f64": "double", "i32": "int", "i64": "long long"}
_C_TYPES |= {"u32": "unsigned", "u64": "unsigned long long"}
_PARTS = 1024


@cache
def _sum_kernel(inputs: str, term: str, dtype: Any, finish: str) -> Any:
    return cupy.ReductionKernel(inputs, f"{dtype} z", term, "a + b", f"z = {finish}", "0", "total")


@cache
def _term_kernel(inputs: str, term: str, dtype: Any) -> Any:
    return cupy.ElementwiseKernel(inputs, f"{dtype} z", f"z = {term}", "term")


@cache
def _absmax_kernel(dtype: Any) -> Any:
    return cupy.ReductionKernel(
        "T x", f"{dtype} z", "x < T(0) ? T(-x) : x", "a > b || a != a ? a : b", "z = a", "0", "top"
    )


def _reduces_inner_axis(case: Case) -> bool:
    long_axes = [axis for axis, extent in enumerate(case.shape) if extent > 1]
    return min(long_axes, key=lambda axis: abs(case.strides[axis]), default=0) in case.axes


def _has_few_blocks(case: Case) -> bool:
    """Along an outer axis, results share their blocks."""
    enough = 128 if _reduces_inner_axis(case) else 4096
    return 0 < result_count(case) < enough and reduced_length(case) >= 16 * _PARTS


def _has_few_lines(x: Any, axis: int, least_length: int) -> bool:
    """Then a call for each, which goes to CUB, is faster."""
    return bool(x.ndim == 2 and 0 < x.shape[1 - axis] <= 8 and x.shape[axis] >= least_length)


def _extreme_index(name: str, case: Case) -> Function:
    moves = _has_few_blocks(case) and not _reduces_inner_axis(case)

    def call(x: Any) -> Any:
        x, axis = merged(x, case.axes)
        if _has_few_lines(x, axis, 1 << 16):
            return cupy.stack([getattr(line, name)() for line in (x if axis else x.T)])
        if moves:
            x, axis = cupy.ascontiguousarray(cupy.moveaxis(x, axis, -1)), -1
        return getattr(x, name)(axis)

    return call


def _cumsum(x: Any, axes: Axes, dtype: Any) -> Any:
    """Only a scan with no axis goes to CUB."""
    x, axis = merged(x, axes)
    if x.size == x.shape[axis]:
        return x.cumsum(None, dtype).reshape(x.shape)
    if _has_few_lines(x, axis, 1 << 20):
        lines = x if axis else x.T
        return cupy.stack([line.cumsum(None, dtype) for line in lines], 1 - axis)
    return x.cumsum(axis, dtype)


def call_for(case: Case) -> Function:
    decline_where_contracts_differ(case)
    if case.op in ("argmin", "argmax") and "nan" in case.holds:
        raise Decline("of two NaNs it may pick the later")
    axes, dtype, length = case.axes, case.result_dtype, reduced_length(case)
    is_cut, is_inner = _has_few_blocks(case), _reduces_inner_axis(case)
    is_whole = result_count(case) == 1

    def needs_parts(x: Any, *others: Any) -> bool:
        """CUB spreads one whole, dense input over the GPU."""
        return is_cut and not (
            is_whole and (x.flags.c_contiguous or x.flags.f_contiguous) and not others
        )

    def reduced(reduce: Function, then: str, join: Function, *arrays: Any) -> Any:
        if needs_parts(*arrays):
            return in_parts(reduce, getattr(cupy, then), join, _PARTS, axes, *arrays)
        return reduce(*arrays, axes)

    def plain(name: str, join: Function, x: Any, **options: Any) -> Any:
        return reduced(lambda x, axes: getattr(x, name)(axes, **options), name, join, x)

    def total(inputs: str, term: str, *arrays: Any, finish: str = "a") -> Any:
        """In `term`, R is the type of the result. In `finish`, a is the sum."""
        term = term.replace("R(", f"({_C_TYPES[case.result_type]})(")
        if len(arrays) == 2 and arrays[0].shape != arrays[1].shape:
            # A broadcast input makes the kernel read across the rows.
            if is_inner and length > 256:
                terms = _term_kernel(inputs, term, dtype)(*arrays)
                return finished(plain("sum", cupy.add, terms), finish)
            arrays = tuple(cupy.broadcast_arrays(*arrays))
        if not needs_parts(*arrays):
            return _sum_kernel(inputs, term, dtype, finish)(*arrays, axis=axes)
        kernel = _sum_kernel(inputs, term, dtype, "a")
        sums = reduced(lambda *given: kernel(*given[:-1], axis=given[-1]), "sum", cupy.add, *arrays)
        return finished(sums, finish)

    def finished(sums: Any, finish: str) -> Any:
        return sums if finish == "a" else _term_kernel("T a", finish, dtype)(sums)

    def mean(x: Any) -> Any:
        if is_cut:
            return plain("sum", cupy.add, x, dtype=dtype) / dtype.type(length)
        return x.mean(axes, dtype)

    def meanvar(x: Any) -> tuple[Any, Any]:
        means = mean(x)
        square = "(R(x) - m) * (R(x) - m)"
        beside = cupy.expand_dims(means, axes)
        return means, total("T x, M m", square, x, beside, finish=f"a / {length}.0")

    def logsumexp(x: Any) -> Any:
        """As cupyx.scipy.special's, which can't be captured."""
        if length == 0:
            return cupy.log(x.sum(axes, dtype))
        top = plain("max", cupy.maximum, x).astype(dtype, copy=False)
        top = cupy.where(cupy.isfinite(top), top, dtype.type(0))
        beside = cupy.expand_dims(top, axes)
        return total("T x, M m", "exp(R(x) - m)", x, beside, finish="log(a)") + top

    def absmax(x: Any, axes: Axes) -> Any:
        return _absmax_kernel(dtype)(x, axis=axes)

    calls: dict[str, Function] = {
        "sum": lambda x: plain("sum", cupy.add, x, dtype=dtype),
        "asum": lambda x: total("T x", "R(x) < 0 ? -R(x) : R(x)", x),
        "sumsq": lambda x: total("T x", "R(x) * R(x)", x),
        "min": lambda x: plain("min", cupy.minimum, x),
        "max": lambda x: plain("max", cupy.maximum, x),
        "argmin": _extreme_index("argmin", case),
        "argmax": _extreme_index("argmax", case),
        "mean": mean,
        "meanvar": meanvar,
        "norm": lambda x: total("T x", "R(x) * R(x)", x, finish="sqrt(a)"),
        "logsumexp": logsumexp,
        "absmax": lambda x: reduced(absmax, "max", cupy.maximum, x),
        "minmax": lambda x: (plain("min", cupy.minimum, x), plain("max", cupy.maximum, x)),
        "dot": lambda x, y: total("T x, T y", "R(x) * R(y)", x, y),
        "any": lambda x: plain("any", cupy.logical_or, x),
        "all": lambda x: plain("all", cupy.logical_and, x),
        "count": lambda x: reduced(cupy.count_nonzero, "sum", cupy.add, x),
        "cumsum": lambda x: _cumsum(x, axes, dtype),
    }
    return calls[case.op]
