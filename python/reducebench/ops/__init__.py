"""The library's kernels, for tensors on a GPU: `reducebench.ops.sum(x, 0)`. See docs/library.md.

`dim` and `keepdim` are other names for `axis` and `keepdims`. A result is of the input's framework.
A call raises where PyTorch would want a gradient of it, or is tracing.
"""

from __future__ import annotations

from typing import Any, Protocol, SupportsIndex, TypeVar

from ._call import call
from ._layout import Axes as _Axes
from ._layout import AxisError as AxisError
from ._norms import batchnorm as batchnorm
from ._norms import batchnorm_backward as batchnorm_backward
from ._norms import cross_entropy as cross_entropy
from ._norms import cross_entropy_backward as cross_entropy_backward
from ._norms import cross_entropy_fused as cross_entropy_fused
from ._norms import groupnorm as groupnorm
from ._norms import groupnorm_backward as groupnorm_backward
from ._norms import layernorm as layernorm
from ._norms import layernorm_backward as layernorm_backward
from ._norms import log_softmax as log_softmax
from ._norms import log_softmax_backward as log_softmax_backward
from ._norms import rmsnorm as rmsnorm
from ._norms import rmsnorm_backward as rmsnorm_backward
from ._norms import softmax as softmax
from ._norms import softmax_backward as softmax_backward

_Tensor = TypeVar("_Tensor")


class _OneResult(Protocol):
    def __call__(
        self,
        x: _Tensor,
        axis: _Axes = None,
        keepdims: bool = False,
        *,
        dim: _Axes = None,
        keepdim: bool = False,
    ) -> _Tensor: ...


class _TwoResults(Protocol):
    def __call__(
        self,
        x: _Tensor,
        axis: _Axes = None,
        keepdims: bool = False,
        *,
        dim: _Axes = None,
        keepdim: bool = False,
    ) -> tuple[_Tensor, _Tensor]: ...


class _Scan(Protocol):
    def __call__(
        self, x: _Tensor, axis: SupportsIndex | None = None, *, dim: SupportsIndex | None = None
    ) -> _Tensor: ...


class _ByKey(Protocol):
    def __call__(
        self,
        x: _Tensor,
        keys: _Tensor,
        bins: SupportsIndex,
        axis: SupportsIndex | None = None,
        *,
        dim: SupportsIndex | None = None,
    ) -> _Tensor: ...


def _reduction(op: str, gives: str) -> Any:
    def reduce(
        x: Any,
        axis: _Axes = None,
        keepdims: bool = False,
        *,
        dim: _Axes = None,
        keepdim: bool = False,
    ) -> Any:
        return call(op, (x,), axis, dim, keepdims=keepdims or keepdim)

    reduce.__name__ = reduce.__qualname__ = op
    reduce.__doc__ = f"{gives}, along `axis`: one, several, or with None all."
    return reduce


sum: _OneResult = _reduction("sum", "The sum")
asum: _OneResult = _reduction("asum", "The sum of absolute values")
sumsq: _OneResult = _reduction("sumsq", "The sum of squares")
prod: _OneResult = _reduction("prod", "The product")
min: _OneResult = _reduction("min", "The smallest element")
max: _OneResult = _reduction("max", "The largest element")
argmin: _OneResult = _reduction("argmin", "The index of the first smallest element")
argmax: _OneResult = _reduction("argmax", "The index of the first largest element")
mean: _OneResult = _reduction("mean", "The mean")
meanvar: _TwoResults = _reduction("meanvar", "The mean and the population variance")
norm: _OneResult = _reduction("norm", "The Euclidean length")
logsumexp: _OneResult = _reduction("logsumexp", "The logarithm of the sum of exponentials")
absmax: _OneResult = _reduction("absmax", "The largest absolute value")
minmax: _TwoResults = _reduction("minmax", "The smallest and the largest element")
any: _OneResult = _reduction("any", "Whether any element is not zero")
all: _OneResult = _reduction("all", "Whether no element is zero")
count: _OneResult = _reduction("count", "How many elements are not zero")


def dot(
    x: _Tensor,
    y: _Tensor,
    axis: _Axes = None,
    keepdims: bool = False,
    *,
    dim: _Axes = None,
    keepdim: bool = False,
) -> _Tensor:
    """The sum of `x * y` along `axis`, for two tensors of one type and shape."""
    result: _Tensor = call("dot", (x, y), axis, dim, keepdims=keepdims or keepdim)
    return result


def _scan(op: str, gives: str) -> _Scan:
    def scan(x: Any, axis: SupportsIndex | None = None, *, dim: SupportsIndex | None = None) -> Any:
        return call(op, (x,), axis, dim)

    scan.__name__ = scan.__qualname__ = op
    scan.__doc__ = f"{gives} along `axis`, or with None those of the flattened tensor."
    return scan


cumsum = _scan("cumsum", "The running totals")
cummax = _scan("cummax", "The running maxima")
cummin = _scan("cummin", "The running minima")


def _by_key(op: str, gives: str) -> _ByKey:
    def reduce(
        x: Any,
        keys: Any,
        bins: SupportsIndex,
        axis: SupportsIndex | None = None,
        *,
        dim: SupportsIndex | None = None,
    ) -> Any:
        return call(op, (x, keys), axis, dim, bins=bins)

    reduce.__name__ = reduce.__qualname__ = op
    reduce.__doc__ = (
        f"{gives} for each key from 0 to `bins` - 1; other keys are ignored. `keys` has one for "
        "each position along `axis`, which is the first unless it is given."
    )
    return reduce


sum_by_key = _by_key("sum_by_key", "The sum")
mean_by_key = _by_key("mean_by_key", "The mean")
min_by_key = _by_key("min_by_key", "The smallest element")
max_by_key = _by_key("max_by_key", "The largest element")
count_by_key = _by_key("count_by_key", "How many elements are not zero")


def histogram(keys: _Tensor, bins: SupportsIndex) -> _Tensor:
    """How often each integer from 0 to `bins` - 1 is among `keys`, which may have any shape."""
    result: _Tensor = call("histogram", (keys,), None, None, bins=bins)
    return result
