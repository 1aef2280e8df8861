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
from . import _frameworks, _kernels, _layout, _operands
from ._frameworks import Framework, View
from ._layout import Form
from ._operands import NORMS, Input

_Attributes = tuple[tuple[str, Any], ...]


def _describe(op: str, framework: Framework, view: View) -> Input:
    dtype, shape, strides, device = view
    name = str(dtype).removeprefix("torch.")
    if name not in TYPES:
        taken = _operands.FLOATS if op in NORMS else TYPES
        raise TypeError(f"{op} takes {', '.join(taken)}, and not {name}")
    bits = re.search(r"\d+", name)
    size = int(bits[0]) // 8 if bits else 1
    if framework.strides_are_bytes:
        if any(stride % size for stride in strides):
            raise ValueError(f"the strides {strides} are not whole elements of {name}")
        strides = tuple(stride // size for stride in strides)
    return Input(name, size, tuple(shape), strides, device)


class _Prepared:
    def __init__(
        self, op: str, framework: Framework, axis: Any, given: _Attributes, *views: View | None
    ):
        inputs = [_describe(op, framework, view) if view else None for view in views]
        attributes = _operands.Attributes(**dict(given))
        layout = _operands.layout_of(op, inputs, axis, attributes)
        x, *others = filter(None, inputs)
        self.device = x.device
        self._inputs = [
            (one.element_size, 0 not in one.shape) if one else (1, False) for one in inputs
        ]

        self.problem = _kernels.Problem(
            device=self.device,
            rank=len(layout.axes),
            bins=attributes.bins,
            key_bytes=others[0].element_size if others else x.element_size,
            output_strides=tuple(layout.output_strides),
            groups=attributes.groups,
            ignore_index=attributes.ignore_index,
            eps=attributes.eps,
        )
        for number, (extent, stride, is_chosen) in enumerate(layout.axes):
            self.problem.extents[number], self.problem.strides[number] = extent, stride
            self.problem.axes |= is_chosen << number
        self.scratch_bytes = ctypes.c_size_t()  # until a call needs some
        self.addresses = ctypes.addressof(self.problem), ctypes.addressof(self.scratch_bytes)

        self.library = _kernels.load(op, TYPES[x.type], _kernels.capability_of(self.device))
        dtypes = [
            framework.result_dtype(op, DTYPES[t]) for t in _kernels.output_types(self.library)
        ]
        forms = layout.results or [Form(layout.result_shape)] * len(dtypes)
        self.outputs = list(zip(forms, dtypes))
        self.has_results = any(form and 0 not in form.shape for form in forms)
        self.byte = framework.dtype("uint8")
        self.pack = struct.Struct("P" * (self.library.rb_lib_input_count() + len(dtypes))).pack

    def check_addresses(self, addresses: Sequence[int]) -> None:
        for address, (element_size, has_elements) in zip(addresses, self._inputs):
            if address % element_size:
                raise ValueError(f"the tensor's address is not a multiple of {element_size}")
            if not address and has_elements:
                raise ValueError("the tensor has no memory of its own")


_prepared = functools.lru_cache(maxsize=4096)(_Prepared)


def _either(op: str, framework: Framework, axis: Any, dim: Any) -> Any:
    if axis is _layout.LAST:
        axis = -1 if dim is None else None
    if dim is not None and axis is not None:
        raise TypeError("give axis or dim, and not both")
    given = axis if dim is None else dim
    if given is None or type(given) is int:
        return given
    given = _layout.plain_axis(given)
    # NumPy reduces nothing along no axes. PyTorch reduces everything, except in any and all.
    as_pytorch = framework.is_pytorch or dim is not None
    if given == () and op in NORMS:
        raise ValueError(f"{op} needs an axis, and () names none")
    means_all = as_pytorch and op not in ("any", "all", *_layout.SCANS, *_layout.BY_KEY)
    return None if given == () and means_all else given


def _call(op: str, inputs: tuple[Any, ...], axis: Any, dim: Any, given: dict[str, Any]) -> Any:
    framework = _frameworks.of(type(inputs[0]))  # type: ignore[arg-type]
    attributes = tuple(map(_operands.plain_attribute, given.items()))
    axis = _either(op, framework, axis, dim)
    return _launch(op, framework, inputs, axis, attributes, len(inputs))


_hidden_from_dynamo: Any = None


def call(op: str, inputs: tuple[Any, ...], axis: Any, dim: Any, **attributes: Any) -> Any:
    global _hidden_from_dynamo
    if "torch._dynamo" not in sys.modules:  # which takes seconds to import
        return _call(op, inputs, axis, dim, attributes)
    # Or torch.compile would compile the pieces of a call, and manage their memory as its own.
    if _hidden_from_dynamo is None:
        _hidden_from_dynamo = sys.modules["torch"].compiler.disable(_call)
    return _hidden_from_dynamo(op, inputs, axis, dim, attributes)


def _launch(
    op: str,
    framework: Framework,
    inputs: Sequence[Any],
    axis: Any,
    attributes: _Attributes,
    copies_left: int,
) -> Any:
    x, address, view = framework.open(op, inputs[0])
    in_use, operands = [x], [address]
    views: list[View | None] = [view]
    for given in inputs[1:]:
        if given is None:
            opened: tuple[Any, int, View | None] = None, 0, None
        elif _frameworks.of(type(given)).__class__ is framework.__class__:  # type: ignore[arg-type]
            opened = framework.open(op, given)
        else:
            raise TypeError(f"one tensor, a {type(given).__name__}, is another framework's")
        in_use.append(opened[0])
        operands.append(opened[1])
        views.append(opened[2])
    try:
        prepared = _prepared(op, framework, axis, attributes, *views)
    except _layout.NeedsDenseCopy as need:
        if not copies_left:
            raise
        copies = [
            framework.dense(one, need) if one is not None and need.input in (k, None) else one
            for k, one in enumerate(in_use)
        ]
        return _launch(op, framework, copies, axis, attributes, copies_left - 1)
    prepared.check_addresses(operands)

    library, results = prepared.library, []
    for form, dtype in prepared.outputs:
        address = 0
        if form:
            result, address = framework.empty(x, form, dtype, library)
            results.append(result)
        operands.append(address)

    stream = framework.stream(prepared.device)
    problem, needed = prepared.addresses
    while prepared.has_results:
        size, scratch_address = prepared.scratch_bytes.value, None
        if size:
            scratch, scratch_address = framework.empty(x, Form((size,)), prepared.byte, library)
            in_use.append(scratch)
        failure = library.rb_lib_call(
            problem, prepared.pack(*operands), scratch_address, size, needed, stream
        )
        if not failure or prepared.scratch_bytes.value <= size:
            _kernels.check(failure)
            break
    results = framework.finish(op, x, results, in_use, library)
    return tuple(results) if len(results) > 1 else results[0]
