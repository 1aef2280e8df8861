"""Softmax, the norms and cross-entropy in NumPy, which has none of them: they are written out."""

from __future__ import annotations

from typing import Any

import numpy as np
from contracts import IGNORED_TARGET, Axes, decline_where_contracts_differ, merged, reduced_length
from reducebench.entrant import Case, Function


def _wide(x: Any) -> Any:
    return x.astype("f8" if x.itemsize == 8 else "f4", copy=False)


def _sum(x: Any, axes: Axes) -> Any:
    """NumPy adds along an outer axis in turn, so a float's sum would drift."""
    return x.sum(axes, "f8", keepdims=True)


def _shifted(x: Any, axes: Axes) -> Any:
    return _wide(x) - _wide(x).max(axes, keepdims=True, initial=-np.inf)


def _softmax(x: Any, axes: Axes) -> Any:
    terms = np.exp(_shifted(x, axes))
    terms /= _sum(terms, axes).astype(terms.dtype)
    return terms


def _log_softmax(x: Any, axes: Axes) -> Any:
    shifted = _shifted(x, axes)
    return shifted - np.log(_sum(np.exp(shifted), axes)).astype(shifted.dtype)


def _call_for_logits(case: Case) -> Function:
    axes = case.axes
    positions = np.arange(reduced_length(case))
    positions = positions.reshape([n if axis in axes else 1 for axis, n in enumerate(case.shape)])

    def loss(logarithms: Any, target: Any) -> Any:
        rows, axis = merged(logarithms, axes)
        taken = np.take_along_axis(rows, np.expand_dims(target.clip(0), axis), axis)
        return np.where(target == IGNORED_TARGET, 0, -taken.squeeze(axis))

    def gradient(logarithms: Any, target: Any, dy: Any) -> Any:
        scale = np.expand_dims(np.where(target == IGNORED_TARGET, 0, dy), axes)
        return (np.exp(logarithms) - (positions == np.expand_dims(target, axes))) * scale

    def fused(x: Any, target: Any) -> tuple[Any, Any]:
        logarithms = _log_softmax(x, axes)
        dx = gradient(logarithms, target, logarithms.dtype.type(1))
        return loss(logarithms, target), dx.astype(x.dtype, copy=False)

    def softmax_backward(dy: Any, y: Any) -> Any:
        products = _wide(dy) * _wide(y)
        return products - _wide(y) * _sum(products, axes).astype(products.dtype)

    def log_softmax_backward(dy: Any, y: Any) -> Any:
        shares = np.exp(_wide(y))
        return _wide(dy) - shares * _sum(_wide(dy), axes).astype(shares.dtype)

    calls: dict[str, Function] = {
        "softmax": lambda x: _softmax(x, axes).astype(x.dtype, copy=False),
        "log-softmax": lambda x: _log_softmax(x, axes).astype(x.dtype, copy=False),
        "softmax-backward": lambda dy, y: softmax_backward(dy, y).astype(y.dtype, copy=False),
        "log-softmax-backward": lambda dy, y: log_softmax_backward(dy, y).astype(
            y.dtype, copy=False
        ),
        "cross-entropy": lambda x, target: loss(_log_softmax(x, axes), target),
        "cross-entropy-backward": lambda dy, x, target, lse: gradient(
            _wide(x) - np.expand_dims(lse, axes), target, dy
        ).astype(x.dtype, copy=False),
        "cross-entropy-fused": fused,
    }
    return calls[case.op]


def _call_with_weights(case: Case) -> Function:
    shape, axes, eps = case.shape, case.axes, case.attributes["eps"]
    weighted = axes
    if case.op.startswith("group"):
        groups = case.attributes["groups"]
        shape = (shape[0], groups, shape[1] // groups, *shape[2:])
        axes, weighted = tuple(range(2, len(shape))), (1, 2)
    elif case.op.startswith("batch"):
        weighted = tuple(axis for axis in range(len(shape)) if axis not in axes)
    shared = tuple(axis for axis in range(len(shape)) if axis not in weighted)
    of_weights = [n if axis in weighted else 1 for axis, n in enumerate(shape)]
    of_rows = [1 if axis in axes else n for axis, n in enumerate(shape)]
    length = np.prod([shape[axis] for axis in axes])

    def average(x: Any) -> Any:
        return (_sum(x, axes) / length).astype(x.dtype)

    def forward(x: Any, weight: Any, bias: Any = None) -> Any:
        hat = _wide(x).reshape(shape)
        if bias is not None:
            first = hat[tuple(slice(1 if axis in axes else None) for axis in range(len(shape)))]
            hat = hat - first  # or the sum of f64 would drift
            hat -= average(hat)
        y = hat / np.sqrt(average(hat * hat) + eps) * _wide(weight).reshape(of_weights)
        if bias is not None:
            y += _wide(bias).reshape(of_weights)
        return y.reshape(x.shape).astype(x.dtype, copy=False)

    def backward(dy: Any, x: Any, weight: Any, rstd: Any, mean: Any = None) -> tuple[Any, ...]:
        dy, hat, rstd = _wide(dy).reshape(shape), _wide(x).reshape(shape), rstd.reshape(of_rows)
        hat = (hat if mean is None else hat - mean.reshape(of_rows)) * rstd
        g = dy * _wide(weight).reshape(of_weights)
        dx = (g - hat * average(g * hat) - (0 if mean is None else average(g))) * rstd
        terms = [dy * hat] if mean is None else [dy * hat, dy]
        sums = (_sum(each, shared).astype(weight.dtype) for each in terms)
        return dx.reshape(x.shape).astype(x.dtype, copy=False), *sums

    return backward if case.op.endswith("backward") else forward


def call_for_norm(case: Case) -> Function:
    decline_where_contracts_differ(case)
    return _call_with_weights(case) if "norm" in case.op else _call_for_logits(case)
