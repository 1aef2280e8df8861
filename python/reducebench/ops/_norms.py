"""Softmax, the norms and cross-entropy, forward and backward.

`statistics=True` adds what the backward pass needs to a result, which is then a tuple.
"""

from __future__ import annotations

from typing import Any, SupportsIndex

from ._call import call
from ._layout import LAST, Axes


def softmax(x: Any, axis: Axes = LAST, *, dim: Axes = None) -> Any:
    """`exp(x)`, divided by its sum along `axis`."""
    return call("softmax", (x,), axis, dim)


def log_softmax(x: Any, axis: Axes = LAST, *, dim: Axes = None) -> Any:
    """The logarithm of the softmax along `axis`."""
    return call("log_softmax", (x,), axis, dim)


def rmsnorm(
    x: Any,
    weight: Any = None,
    eps: float = 1e-5,
    axis: Axes = LAST,
    *,
    dim: Axes = None,
    statistics: bool = False,
) -> Any:
    """`x * rstd * weight`, with the statistic `rstd = (mean(x * x) + eps) ** -0.5`."""
    return call("rmsnorm", (x, weight), axis, dim, eps=eps, statistics=statistics)


def layernorm(
    x: Any,
    weight: Any = None,
    bias: Any = None,
    eps: float = 1e-5,
    axis: Axes = LAST,
    *,
    dim: Axes = None,
    statistics: bool = False,
) -> Any:
    """`(x - mean) * rstd * weight + bias` along `axis`. Its statistics are `mean` and `rstd`."""
    return call("layernorm", (x, weight, bias), axis, dim, eps=eps, statistics=statistics)


def groupnorm(
    x: Any,
    groups: SupportsIndex,
    weight: Any = None,
    bias: Any = None,
    eps: float = 1e-5,
    *,
    statistics: bool = False,
) -> Any:
    """As `layernorm`, for each sample's groups of channels, with a weight for each channel."""
    inputs = x, weight, bias
    return call("groupnorm", inputs, None, None, groups=groups, eps=eps, statistics=statistics)


def batchnorm(
    x: Any, weight: Any = None, bias: Any = None, eps: float = 1e-5, *, statistics: bool = False
) -> Any:
    """As `layernorm`, for each channel of the batch. Weights are float32, or float64 if `x` is."""
    return call("batchnorm", (x, weight, bias), None, None, eps=eps, statistics=statistics)


def cross_entropy(
    x: Any,
    target: Any,
    axis: Axes = None,
    ignore_index: SupportsIndex = -100,
    *,
    dim: Axes = None,
    statistics: bool = False,
) -> Any:
    """A loss for each target. Its statistic is `lse`, the log-sum-exp.

    As in PyTorch, the classes are along axis 1 by default, or along a vector's only axis.
    """
    inputs = x, target
    return call(
        "cross_entropy", inputs, axis, dim, ignore_index=ignore_index, statistics=statistics
    )


def cross_entropy_fused(
    x: Any, target: Any, axis: Axes = None, ignore_index: SupportsIndex = -100, *, dim: Axes = None
) -> Any:
    """The losses of `cross_entropy`, and `dx` of their sum."""
    return call("cross_entropy_fused", (x, target), axis, dim, ignore_index=ignore_index)


def softmax_backward(dy: Any, y: Any, axis: Axes = LAST, *, dim: Axes = None) -> Any:
    """`dx`, from the forward pass's result `y`."""
    return call("softmax_backward", (y, dy), axis, dim)


def log_softmax_backward(dy: Any, y: Any, axis: Axes = LAST, *, dim: Axes = None) -> Any:
    """`dx`, from the forward pass's result `y`."""
    return call("log_softmax_backward", (y, dy), axis, dim)


def rmsnorm_backward(
    dy: Any, x: Any, weight: Any, rstd: Any, axis: Axes = LAST, *, dim: Axes = None
) -> Any:
    """`dx` and `dweight`."""
    return call("rmsnorm_backward", (x, dy, weight, rstd), axis, dim)


def layernorm_backward(
    dy: Any, x: Any, weight: Any, mean: Any, rstd: Any, axis: Axes = LAST, *, dim: Axes = None
) -> Any:
    """`dx`, `dweight` and `dbias`."""
    return call("layernorm_backward", (x, dy, weight, mean, rstd), axis, dim)


def groupnorm_backward(
    dy: Any, x: Any, groups: SupportsIndex, weight: Any, mean: Any, rstd: Any
) -> Any:
    """`dx`, `dweight` and `dbias`."""
    return call("groupnorm_backward", (x, dy, weight, mean, rstd), None, None, groups=groups)


def batchnorm_backward(dy: Any, x: Any, weight: Any, mean: Any, rstd: Any) -> Any:
    """`dx`, `dweight` and `dbias`."""
    return call("batchnorm_backward", (x, dy, weight, mean, rstd), None, None)


def cross_entropy_backward(
    dy: Any,
    x: Any,
    target: Any,
    lse: Any,
    axis: Axes = None,
    ignore_index: SupportsIndex = -100,
    *,
    dim: Axes = None,
) -> Any:
    """`dx`, from the gradient `dy` of each loss."""
    inputs = x, dy, target, lse
    return call("cross_entropy_backward", inputs, axis, dim, ignore_index=ignore_index)
