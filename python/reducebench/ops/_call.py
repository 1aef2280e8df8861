"""One call of a kernel. All that depends only on the view is worked out once."""

from __future__ import annotations

import ctypes
import functools
import re
import struct
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

from .._dtypes import DTYPES, TYPES
from . import _frameworks, _kernels, _layout
from ._frameworks import Framework, View


class _Input(NamedTuple):
    type: str
    element_size: int
    shape: _layout.Extents
    strides: _layout.Extents  # in elements
    device: int


def _describe(op: str, framework: Framework, view: View) -> _Input:
    dtype, shape, strides, device = view
    name = str(dtype).removeprefix("torch.")
    if name not in TYPES:
        raise TypeError(f"{op} takes {', '.join(TYPES)}, and not {name}")
    bits = re.search(r"\d+", name)
    size = int(bits[0]) // 8 if bits else 1
    if framework.strides_are_bytes:
        if any(stride % size for stride in strides):
            raise ValueError(f"the strides {strides} are not whole elements of {name}")
        strides = tuple(stride // size for stride in strides)
    return _Input(name, size, tuple(shape), strides, device)


def _require_same(what: str, one: object, other: object) -> None:
    if one != other:
        raise ValueError(f"the tensors have different {what}: {one} and {other}")


def _layout_of(
    op: str, inputs: Sequence[_Input], axis: Any, keepdims: bool, bins: int
) -> _layout.Layout:
    x, last = inputs[0], inputs[-1]
    _require_same("devices", x.device, last.device)
    if not 0 <= bins < 2**31:
        raise ValueError(f"bins must be from 0 to 2^31 - 1, and is {bins}")
    if op == "histogram":
        if "int" not in x.type:
            raise TypeError(f"histogram counts integer keys, and not {x.type}")
        return _layout.of_histogram(x.shape, x.strides, bins)
    if op in _layout.BY_KEY:
        if last.type not in ("int32", "int64"):
            raise TypeError(f"{op} takes keys of int32 or int64, and not {last.type}")
        layout = _layout.by_key(op, x.shape, x.strides, axis, last.shape, bins)
        _layout.require_dense_keys(last.shape, last.strides, 1)
        return layout
    _require_same("dtypes", x.type, last.type)
    _require_same("shapes", x.shape, last.shape)
    if 0 not in x.shape and any(
        n > 1 and a != b for n, a, b in zip(x.shape, x.strides, last.strides)
    ):
        raise _layout.NeedsDenseCopy("the tensors have different strides")
    if op in _layout.SCANS:
        return _layout.of_scan(op, x.shape, x.strides, axis)
    return _layout.of_reduction(op, x.shape, x.strides, axis, keepdims)


class _Prepared:
    def __init__(
        self, op: str, framework: Framework, axis: Any, keepdims: bool, bins: int, *views: View
    ):
        inputs = [_describe(op, framework, view) for view in views]
        axes, self.shape = _layout_of(op, inputs, axis, keepdims, bins)
        self.device = inputs[0].device
        self._inputs = [(one.element_size, 0 not in one.shape) for one in inputs]
        self.has_results = 0 not in self.shape

        self.problem = _kernels.Problem(device=self.device, rank=len(axes), bins=bins)
        self.problem.key_bytes = inputs[-1].element_size
        for number, (extent, stride, is_chosen) in enumerate(axes):
            self.problem.extents[number], self.problem.strides[number] = extent, stride
            self.problem.axes |= is_chosen << number
        self.scratch_bytes = ctypes.c_size_t()  # until a call needs some
        self.addresses = ctypes.addressof(self.problem), ctypes.addressof(self.scratch_bytes)

        self.library = _kernels.load(op, TYPES[inputs[0].type], _kernels.capability_of(self.device))
        self.dtypes = [
            framework.result_dtype(op, DTYPES[t]) for t in _kernels.output_types(self.library)
        ]
        self.byte = framework.dtype("uint8")
        self.pack = struct.Struct("P" * (self.library.rb_lib_input_count() + len(self.dtypes))).pack

    def check_addresses(self, addresses: Sequence[int]) -> None:
        for address, (element_size, has_elements) in zip(addresses, self._inputs):
            if address % element_size:
                raise ValueError(f"the tensor's address is not a multiple of {element_size}")
            if not address and has_elements:
                raise ValueError("the tensor has no memory of its own")


_prepared = functools.lru_cache(maxsize=4096)(_Prepared)


def _either(op: str, framework: Framework, axis: Any, dim: Any) -> Any:
    if dim is not None and axis is not None:
        raise TypeError("give axis or dim, and not both")
    given = axis if dim is None else dim
    if given is None or type(given) is int:
        return given
    given = _layout.plain_axis(given)
    # NumPy reduces nothing along no axes. PyTorch reduces everything, except in any and all.
    as_pytorch = framework.is_pytorch or dim is not None
    means_all = as_pytorch and op not in ("any", "all", *_layout.SCANS, *_layout.BY_KEY)
    return None if given == () and means_all else given


def _call(op: str, inputs: tuple[Any, ...], axis: Any, dim: Any, keepdims: bool, bins: Any) -> Any:
    framework = _frameworks.of(type(inputs[0]))  # type: ignore[arg-type]
    bins = bins if type(bins) is int else _layout.plain_bins(bins)
    return _launch(op, framework, inputs, _either(op, framework, axis, dim), bool(keepdims), bins)


_hidden_from_dynamo: Any = None


def call(
    op: str, inputs: tuple[Any, ...], axis: Any, dim: Any, keepdims: bool, bins: Any = 0
) -> Any:
    global _hidden_from_dynamo
    if "torch._dynamo" not in sys.modules:  # which takes seconds to import
        return _call(op, inputs, axis, dim, keepdims, bins)
    # Or torch.compile would compile the pieces of a call, and manage their memory as its own.
    if _hidden_from_dynamo is None:
        _hidden_from_dynamo = sys.modules["torch"].compiler.disable(_call)
    return _hidden_from_dynamo(op, inputs, axis, dim, keepdims, bins)


def _launch(
    op: str,
    framework: Framework,
    inputs: Sequence[Any],
    axis: Any,
    keepdims: bool,
    bins: int,
    copies_left: int = 2,
) -> Any:
    x, address, view = framework.open(op, inputs[0])
    in_use, operands, views = [x], [address], [view]
    for given in inputs[1:]:
        if _frameworks.of(type(given)).__class__ is not framework.__class__:  # type: ignore[arg-type]
            raise TypeError(f"one tensor, a {type(given).__name__}, is another framework's")
        other, address, view = framework.open(op, given)
        in_use.append(other)
        operands.append(address)
        views.append(view)
    try:
        prepared = _prepared(op, framework, axis, keepdims, bins, *views)
    except _layout.NeedsDenseCopy as need:
        copies = [
            one if need.input not in (k, None) else framework.dense(one)
            for k, one in enumerate(in_use)
        ]
        if not copies_left or any(copy is None for copy in copies):
            raise
        return _launch(op, framework, copies, axis, keepdims, bins, copies_left - 1)
    prepared.check_addresses(operands)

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
