"""CuPy's reductions by key: `ufunc.at`, which is an atomic for each element, and `bincount`."""

from __future__ import annotations

from typing import Any

import cupy
from contracts import (
    along_keys,
    binned_shape,
    decline_where_contracts_differ,
    extreme_of_nothing,
    reduced_length,
)
from reducebench.entrant import Case, Decline, Function

_MOST_BINS_FOR_CUB = 1 << 16
_ADDED = ("i32", "i64", "u32", "u64", "f32", "f64")
_add_one = cupy.ElementwiseKernel(
    "K key", "raw C counts", "atomicAdd(&counts[key], C(1))", "add_one"
)


def bincount_call(case: Case) -> Function:
    decline_where_contracts_differ(case)
    bins = case.attributes["bins"]
    if bins > _MOST_BINS_FOR_CUB:
        raise Decline("it would give each block a copy of so many bins")
    return lambda keys: cupy.bincount(keys, minlength=bins)


def call_by_key(case: Case) -> Function:
    decline_where_contracts_differ(case)
    op, bins, length = case.op, case.attributes["bins"], reduced_length(case)
    shape, beside, before = binned_shape(case), along_keys(case), (slice(None),) * case.axes[0]
    counter = cupy.uint32 if length < 1 << 32 else cupy.uint64

    def count(keys: Any) -> Any:
        counts = cupy.zeros(bins, counter)
        _add_one(keys, counts)
        return counts

    def scatter(ufunc: Any, result: Any, x: Any, keys: Any) -> Any:
        ufunc.at(result, (*before, keys), x)
        return result

    def total(x: Any, keys: Any) -> Any:
        bits = x.view(cupy.uint64) if x.dtype == cupy.int64 else x  # which wrap alike
        return scatter(cupy.add, cupy.zeros(shape, bits.dtype), bits, keys).view(x.dtype)

    def mean(x: Any, keys: Any) -> Any:
        return cupy.divide(total(x, keys), count(keys).reshape(beside), dtype=x.dtype)

    if op == "histogram":
        return count
    if op == "count":
        return lambda x, keys: total((x != 0).astype(counter), keys)
    if case.type != case.result_type or case.type not in _ADDED:
        raise Decline(f"ufunc.at has no {op} of {case.type} that gives {case.result_type}")
    if op in ("sum", "mean"):
        return total if op == "sum" else mean
    if "nan" in case.holds or case.type in ("i64", "f64"):
        raise Decline("its atomic minimum and maximum drop NaN, round f64 to f32, and take no i64")
    ufunc, start = cupy.minimum if op == "min" else cupy.maximum, extreme_of_nothing(case)
    return lambda x, keys: scatter(ufunc, cupy.full(shape, start, x.dtype), x, keys)
