"""One call of a kernel. All that depends only on the view is worked out once."""

from __future__ import annotations

import ctypes
import functools
import math
import re
import sys
from typing import Any

from .._dtypes import DTYPES, TYPES
from . import _frameworks, _kernels, _layout
from ._frameworks import Framework, View


class _Prepared:
    def __init__(self, op: str, framework: Framework, view: View, axis: Any, keepdims: bool):
        dtype, shape, strides, self.device = view
        name = str(dtype).removeprefix("torch.")
        if name not in TYPES:
            raise TypeError(f"{op} takes {', '.join(TYPES)}, and not {name}")
        bits = re.search(r"\d+", name)
        self.element_size = int(bits[0]) // 8 if bits else 1
        shape = tuple(shape)
        if framework.strides_are_bytes:
            if any(stride % self.element_size for stride in strides):
                raise ValueError(f"the strides {strides} are not whole elements of {name}")
            strides = tuple(stride // self.element_size for stride in strides)
        if op == "cumsum":
            axes, self.shape = _layout.of_scan(shape, strides, axis)
        else:
            axes, self.shape = _layout.of_reduction(op, shape, strides, axis, keepdims)
        self.has_elements = 0 not in shape

        self.plan = _kernels.Plan(rank=len(axes), results=math.prod(self.shape), device=self.device)
        for number, (extent, stride, is_chosen) in enumerate(axes):
            self.plan.extents[number], self.plan.strides[number] = extent, stride
            self.plan.axes |= is_chosen << number
        self.address = ctypes.addressof(self.plan)

        self.library = _kernels.load(op, TYPES[name], _kernels.capability_of(self.device))
        self.dtypes = [
            framework.result_dtype(op, DTYPES[t]) for t in _kernels.output_types(self.library)
        ]
        self.byte = framework.dtype("uint8")

    def check_address(self, address: int) -> None:
        if address % self.element_size:
            raise ValueError(f"the tensor's address is not a multiple of {self.element_size}")
        if not address and self.has_elements:
            raise ValueError("the tensor has no memory of its own")


_prepared = functools.lru_cache(maxsize=4096)(_Prepared)


def _walk_alike(first: View, second: View) -> bool:
    """The stride of an axis of one element doesn't matter."""
    dtype, shape, strides, device = first
    other_dtype, other_shape, other_strides, other_device = second
    for what, one, other in (
        ("dtypes", dtype, other_dtype),
        ("shapes", shape, other_shape),
        ("devices", device, other_device),
    ):
        if one != other:
            raise ValueError(f"the two tensors have different {what}: {one} and {other}")
    return 0 in shape or all(n == 1 or a == b for n, a, b in zip(shape, strides, other_strides))


def _either(op: str, framework: Framework, axis: Any, dim: Any) -> Any:
    if dim is not None and axis is not None:
        raise TypeError("give axis or dim, and not both")
    given = axis if dim is None else dim
    if given is None or type(given) is int:
        return given
    given = _layout.plain_axis(given)
    # NumPy reduces nothing along no axes. PyTorch reduces everything, except in any and all.
    as_pytorch = framework.is_pytorch or dim is not None
    return None if given == () and as_pytorch and op not in ("any", "all", "cumsum") else given


def _call(op: str, x: Any, y: Any, axis: Any, dim: Any, keepdims: bool) -> Any:
    framework = _frameworks.of(type(x))  # type: ignore[arg-type]
    return _launch(op, framework, x, y, _either(op, framework, axis, dim), bool(keepdims), True)


_hidden_from_dynamo: Any = None


def call(op: str, x: Any, y: Any, axis: Any, dim: Any, keepdims: bool) -> Any:
    """`y` is None unless the operator has two inputs."""
    global _hidden_from_dynamo
    if "torch._dynamo" not in sys.modules:  # which takes seconds to import
        return _call(op, x, y, axis, dim, keepdims)
    # Or torch.compile would compile the pieces of a call, and manage their memory as its own.
    if _hidden_from_dynamo is None:
        _hidden_from_dynamo = sys.modules["torch"].compiler.disable(_call)
    return _hidden_from_dynamo(op, x, y, axis, dim, keepdims)


def _launch(
    op: str, framework: Framework, x: Any, y: Any, axis: Any, keepdims: bool, may_copy: bool
) -> Any:
    x, address, view = framework.open(op, x)
    second_address = None
    try:
        if y is not None:
            if _frameworks.of(type(y)).__class__ is not framework.__class__:  # type: ignore[arg-type]
                raise TypeError(f"the second tensor, a {type(y).__name__}, is another framework's")
            y, second_address, second_view = framework.open(op, y)
            if second_view != view and not _walk_alike(view, second_view):
                raise _layout.NeedsDenseCopy("the two tensors have different strides")
        prepared = _prepared(op, framework, view, axis, keepdims)
    except _layout.NeedsDenseCopy:
        copy = framework.dense(x) if may_copy else None
        if copy is None:
            raise
        y = y if y is None else framework.dense(y)
        return _launch(op, framework, copy, y, axis, keepdims, False)
    prepared.check_address(address)
    if second_address is not None:
        prepared.check_address(second_address)

    library, plan, dtypes = prepared.library, prepared.plan, prepared.dtypes
    result, output = framework.empty(x, prepared.shape, dtypes[0], library)
    results, second_output = [result], None
    if len(dtypes) > 1:
        result, second_output = framework.empty(x, prepared.shape, dtypes[1], library)
        results.append(result)

    stream = framework.stream(prepared.device)
    scratch, scratch_address = None, None
    failure = b"" if plan.results else None
    while failure == b"":  # the first call learns the size of the scratch
        size = plan.scratch_bytes
        if size:
            scratch, scratch_address = framework.empty(x, (size,), prepared.byte, library)
        failure = library.rb_ops_call(
            prepared.address,
            address,
            second_address,
            output,
            second_output,
            scratch_address,
            size,
            stream,
        )
    _kernels.check(failure)
    results = framework.finish(op, x, results, (x, y, scratch), library)
    return tuple(results) if len(results) > 1 else results[0]
