"""PyTorch's reductions by key. Which of its calls is the fastest depends on the keys, so each has
a baseline of its own."""

from __future__ import annotations

import math
from typing import Any

import torch
from contracts import (
    along_keys,
    binned_shape,
    decline_where_contracts_differ,
    extreme_of_nothing,
    is_float,
)
from reducebench.entrant import Case, Decline, Function
from torch_calls import SIGNED, as_type, compiled, declining

# Up to this many keys, the embedding gradient adds into its result, in that result's type.
_FEW_KEYS = 3072
# Up to this many bins, the compiler can fuse a masked reduction for each into one pass.
_FEW_BINS = 16


def _offered(function: Function) -> Function:
    call = declining(function, True)
    return lambda x, keys: call(x, keys)


def _decline_what_differs(case: Case, adds_atomically: bool) -> None:
    decline_where_contracts_differ(case)
    adds_singles = case.op in ("sum", "mean") and case.result_type == "f32" and case.type != "f16"
    if adds_atomically and adds_singles and "subnormal" in case.holds:
        raise Decline("its atomic additions flush subnormals")
    if case.type.startswith("f8"):
        raise Decline("it has no kernels by key for 8-bit floats")
    if case.op in ("min", "max") and case.type in ("bool", "u16", "u32", "u64"):
        raise Decline(f"scatter_reduce has no {case.op} of {case.type}")
    if case.attributes["bins"] >= 1 << 31:
        raise Decline("it counts its bins in 32 bits")


def _counter(case: Case) -> Any:
    return torch.int32 if case.shape[case.axes[0]] < 1 << 31 else torch.int64


def _total_dtype(case: Case) -> Any:
    if case.op == "count":
        return _counter(case)
    return SIGNED.get(case.result_dtype, case.result_dtype)


def _histogram(case: Case, fuses: bool) -> Function:
    """histc counts in the keys' own type. Unlike bincount, it doesn't wait for the largest key."""
    bins, counter = case.attributes["bins"], _counter(case)

    def call(keys: Any) -> Any:
        keys = keys.view(SIGNED.get(keys.dtype, keys.dtype))
        wide = keys if keys.dtype == torch.int64 else keys.to(counter)
        if not fuses:
            return torch.histc(wide, bins, 0, bins)
        ones = torch.ones_like(wide, dtype=counter)
        return ones.new_zeros(bins).index_add_(0, wide, ones)

    return call


def _from_sums(case: Case, total: Function, count: Function) -> Function:
    """An empty bin's mean is NaN, where scatter_reduce's would be 0."""
    beside, counter = along_keys(case), _counter(case)
    if case.op == "histogram":
        return lambda x, keys: count(keys)
    if case.op == "count":
        return lambda x, keys: total((x != 0).to(counter), keys)
    if case.op == "mean":
        return lambda x, keys: total(x, keys) / count(keys).view(beside)
    return total


def _scattering(case: Case, fuses: bool, by_element: bool) -> Function:
    """index_add_ takes a key for each row, and scatter_add_ one for each element."""
    shape, (axis,), beside = binned_shape(case), case.axes, along_keys(case)
    dtype = _total_dtype(case)
    if case.op in ("sum", "mean") and case.type != case.result_type and not fuses:
        raise Decline(f"it would add in {case.type}")

    def spread(keys: Any, x: Any) -> Any:
        return keys.view([n if n > 0 else len(keys) for n in beside]).expand_as(x)

    def total(x: Any, keys: Any) -> Any:
        x = as_type(x, dtype)
        if by_element:
            return x.new_zeros(shape).scatter_add_(axis, spread(keys, x), x)
        return x.new_zeros(shape).index_add_(axis, keys, x)

    if case.op not in ("min", "max"):
        return _from_sums(case, total, _histogram(case, fuses))
    start, name = extreme_of_nothing(case), f"a{case.op}"
    return lambda x, keys: x.new_full(shape, start).scatter_reduce_(axis, spread(keys, x), x, name)


def _masking(case: Case) -> Function:
    """It needs no atomics, which are at their slowest with few bins."""
    (axis,), beside, bins = case.axes, along_keys(case), range(case.attributes["bins"])
    dtype = _total_dtype(case)

    def count(keys: Any) -> Any:
        keys = keys.view(SIGNED.get(keys.dtype, keys.dtype))
        return torch.stack([(keys == key).sum(dtype=_counter(case)) for key in bins])

    def total(x: Any, keys: Any) -> Any:
        x, keys = as_type(x, dtype), keys.view(beside)
        return torch.stack([x.where(keys == key, 0).sum(axis, dtype=dtype) for key in bins], axis)

    def extreme(x: Any, keys: Any) -> Any:
        reduce, start = getattr(torch, f"a{case.op}"), extreme_of_nothing(case)
        keys = keys.view(beside)
        return torch.stack([reduce(x.where(keys == key, start), axis) for key in bins], axis)

    return extreme if case.op in ("min", "max") else _from_sums(case, total, count)


def eager_call_by_key(case: Case, by_element: bool = False) -> Function:
    _decline_what_differs(case, True)
    return _offered(_scattering(case, False, by_element))


def compiled_call_by_key(case: Case, tuned: bool = False) -> Function:
    _decline_what_differs(case, True)
    masks = case.attributes["bins"] <= _FEW_BINS and 0 not in case.shape
    function = _masking(case) if masks else _scattering(case, True, False)
    return _offered(compiled(case, tuned, function))


def _ask_for_the_same_bits() -> None:
    """A strategy has its worker to itself. The driver checks the promise, so a warning will do."""
    torch.use_deterministic_algorithms(True, warn_only=True)
    torch.utils.deterministic.fill_uninitialized_memory = False


def deterministic_call_by_key(case: Case) -> Function:
    _decline_what_differs(case, False)
    if case.op in ("min", "max") and "nan" in case.holds:
        raise Decline("of two NaNs it may keep either")
    _ask_for_the_same_bits()
    return _offered(_scattering(case, False, False))


def bincount_call(case: Case) -> Function:
    _decline_what_differs(case, True)
    bins = case.attributes["bins"]

    def count(keys: Any) -> Any:
        return torch.bincount(keys.view(SIGNED.get(keys.dtype, keys.dtype)), None, bins)

    if case.op != "histogram" and (len(case.shape) > 1 or case.type not in ("f32", "f64")):
        raise Decline("bincount's weights are a vector of f32 or f64")
    return _offered(_from_sums(case, lambda x, keys: torch.bincount(keys, x, bins), count))


def embedding_call(case: Case) -> Function:
    """It sorts the keys, adds in at least f32, and rounds to the input's type."""
    _decline_what_differs(case, False)
    shape, length = binned_shape(case), case.shape[0]
    if case.axes != (0,) or not is_float(case) or not math.prod(case.shape):
        raise Decline("an embedding's gradient is a sum of rows of floats")
    if case.type != case.result_type and length <= _FEW_KEYS:
        raise Decline(f"with so few keys it would add in {case.type}")
    _ask_for_the_same_bits()
    gradient = torch.ops.aten.embedding_dense_backward.default

    def total(x: Any, keys: Any) -> Any:
        return gradient(x.reshape(length, -1), keys, shape[0], -1, False).view(shape)

    return _offered(_from_sums(case, total, _histogram(case, False)))
