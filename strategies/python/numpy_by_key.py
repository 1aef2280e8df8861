"""NumPy's reductions by key: `reduceat` for sorted keys, `bincount`, and otherwise `ufunc.at`."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from contracts import (
    along_keys,
    binned_shape,
    decline_where_contracts_differ,
    extreme_of_nothing,
    is_float,
)
from reducebench.entrant import Case, Decline, Function


def _flat_keys(case: Case) -> Function:
    """Gives each element its place among the results. Only vectors have fast loops."""
    shape, (axis,) = binned_shape(case), case.axes
    if len(shape) == 1:
        return lambda keys: keys
    width = np.intp(math.prod(shape[axis + 1 :]))
    starts = np.arange(math.prod(shape[:axis]))[:, None, None] * (shape[axis] * width)
    first_bin = starts + np.arange(width)
    return lambda keys: (first_bin + np.multiply(keys[:, None], width, dtype=np.intp)).ravel()


def _reduction(case: Case) -> Function:
    """Of a mean, it is the sum."""
    shape, (axis,), dtype = binned_shape(case), case.axes, case.result_dtype
    ufunc = {"min": np.minimum, "max": np.maximum}.get(case.op, np.add)
    size, flat = math.prod(shape), _flat_keys(case)

    def scatter(x: Any, keys: Any) -> Any:
        result = np.full(size, 0 if ufunc is np.add else extreme_of_nothing(case), dtype)
        ufunc.at(result, flat(keys), x.astype(dtype, copy=False).ravel())
        return result.reshape(shape)

    # Along any other axis, reduceat starts its loop anew for each result.
    if not {"unsorted-keys", "empty-row"} & case.holds and axis == len(shape) - 1:
        bins = np.arange(shape[axis], dtype=f"i{int(case.attributes['key'][1:]) // 8}")
        return lambda x, keys: ufunc.reduceat(x, keys.searchsorted(bins), axis, dtype)
    if case.op == "count":
        return lambda x, keys: np.bincount(flat(keys)[x.ravel()], None, size)
    if case.op == "mean" or (case.op == "sum" and is_float(case)):
        return lambda x, keys: np.bincount(flat(keys), x.ravel(), size).reshape(shape)
    return scatter


def call_by_key(case: Case) -> Function:
    decline_where_contracts_differ(case)
    bins, beside = case.attributes["bins"], along_keys(case)
    if case.op == "histogram":
        return lambda keys: np.bincount(keys.view("i8") if case.type == "u64" else keys, None, bins)
    if case.type == "f8e4m3" and case.op in ("min", "max"):
        raise Decline("it starts each bin from an infinity")
    reduce = _reduction(case)
    if case.op == "count":
        return lambda x, keys: reduce(x != 0, keys)
    if case.op == "mean":
        return lambda x, keys: reduce(x, keys) / np.bincount(keys, None, bins).reshape(beside)
    return reduce
