"""One call of a kernel. All that depends only on the view is worked out once."""

from __future__ import annotations

import ctypes
import functools
import re
import struct
import sys
from collections.abc import Sequence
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
        if op in _layout.SCANS:
            axes, self.shape = _layout.of_scan(op, shape, strides, axis)
        else:
            axes, self.shape = _layout.of_reduction(op, shape, strides, axis, keepdims)
        self.has_elements = 0 not in shape
        self.has_results = 0 not in self.shape

        self.problem = _kernels.Problem(device=self.device, rank=len(axes))
        for number, (extent, stride, is_chosen) in enumerate(axes):
            self.problem.extents[number], self.problem.strides[number] = extent, stride
            self.problem.axes |= is_chosen << number
        self.scratch_bytes = ctypes.c_size_t()  # until a call needs some
        self.addresses = ctypes.addressof(self.problem), ctypes.addressof(self.scratch_bytes)

        self.library = _kernels.load(op, TYPES[name], _kernels.capability_of(self.device))
        self.dtypes = [
            framework.result_dtype(op, DTYPES[t]) for t in _kernels.output_types(self.library)
        ]
        self.byte = framework.dtype("uint8")
        self.pack = struct.Struct("P" * (self.library.rb_lib_input_count() + len(self.dtypes))).pack

    def check_address(self, address: int) -> None:
        if address % self.element_size:
            raise ValueError(f"the tensor's address is not a multiple of {self.element_size}")
        if not address and self.has_elements:
            raise ValueError("the tensor has no memory of its own")


_prepared = functools.lru_cache(maxsize=4096)(_Prepared)


def _lie_alike(first: View, second: View) -> bool:
    """The stride of an axis of one element doesn't matter."""
    dtype, shape, strides, device = first
    other_dtype, other_shape, other_strides, other_device = second
    for what, one, other in (
        ("dtypes", dtype, other_dtype),
        ("shapes", shape, other_shape),
        ("devices", device, other_device),
    ):
        if one != other:
            raise ValueError(f"the tensors have different {what}: {one} and {other}")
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
    return (
        None if given == () and as_pytorch and op not in ("any", "all", *_layout.SCANS) else given
    )


def _call(op: str, inputs: tuple[Any, ...], axis: Any, dim: Any, keepdims: bool) -> Any:
    framework = _frameworks.of(type(inputs[0]))  # type: ignore[arg-type]
    return _launch(op, framework, inputs, _either(op, framework, axis, dim), bool(keepdims), True)


_hidden_from_dynamo: Any = None


def call(op: str, inputs: tuple[Any, ...], axis: Any, dim: Any, keepdims: bool) -> Any:
    global _hidden_from_dynamo
    if "torch._dynamo" not in sys.modules:  # which takes seconds to import
        return _call(op, inputs, axis, dim, keepdims)
    # Or torch.compile would compile the pieces of a call, and manage their memory as its own.
    if _hidden_from_dynamo is None:
        _hidden_from_dynamo = sys.modules["torch"].compiler.disable(_call)
    return _hidden_from_dynamo(op, inputs, axis, dim, keepdims)


def _launch(
    op: str, framework: Framework, inputs: Sequence[Any], axis: Any, keepdims: bool, may_copy: bool
) -> Any:
    x, address, view = framework.open(op, inputs[0])
    in_use, operands = [x], [address]
    is_alike = True
    for given in inputs[1:]:
        if _frameworks.of(type(given)).__class__ is not framework.__class__:  # type: ignore[arg-type]
            raise TypeError(f"one tensor, a {type(given).__name__}, is another framework's")
        other, address, other_view = framework.open(op, given)
        in_use.append(other)
        operands.append(address)
        is_alike &= other_view == view or _lie_alike(view, other_view)
    try:
        if not is_alike:
            raise _layout.NeedsDenseCopy("the tensors have different strides")
        prepared = _prepared(op, framework, view, axis, keepdims)
    except _layout.NeedsDenseCopy:
        copies = [framework.dense(tensor) if may_copy else None for tensor in in_use]
        if copies[0] is None:
            raise
        return _launch(op, framework, copies, axis, keepdims, False)
    for address in operands:
        prepared.check_address(address)

    library, results = prepared.library, []
    for dtype in prepared.dtypes:
        result, address = framework.empty(x, prepared.shape, dtype, library)
        results.append(result)
        operands.append(address)

    stream = framework.stream(prepared.device)
    problem, needed = prepared.addresses
    while prepared.has_results:
        size, scratch_address = prepared.scratch_bytes.value, None
        if size:
            scratch, scratch_address = framework.empty(x, (size,), prepared.byte, library)
            in_use.append(scratch)
        failure = library.rb_lib_call(
            problem, prepared.pack(*operands), scratch_address, size, needed, stream
        )
        if not failure or prepared.scratch_bytes.value <= size:
            _kernels.check(failure)
            break
    results = framework.finish(op, x, results, in_use, library)
    return tuple(results) if len(results) > 1 else results[0]
