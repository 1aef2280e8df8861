"""What each operation takes and gives. Checks a call's operands, and finds its layout."""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

from . import _layout
from ._layout import Extents, Form, Layout, NeedsDenseCopy

FLOATS = ("float16", "bfloat16", "float32", "float64")


class Input(NamedTuple):
    type: str
    element_size: int
    shape: Extents
    strides: Extents  # in elements
    device: int


class Attributes(NamedTuple):
    keepdims: bool = False
    statistics: bool = False
    bins: int = 0
    groups: int = 1
    ignore_index: int = -100
    eps: float = 0.0


_KINDS = {name: type(value) for name, value in Attributes._field_defaults.items()}


def plain_attribute(attribute: tuple[str, Any]) -> tuple[str, Any]:
    """In Python's own types, which a cache can't mistake for each other or see change."""
    name, value = attribute
    kind = _KINDS[name]
    if type(value) is kind:
        return attribute
    if kind is bool:
        return name, bool(value)
    if not isinstance(value, bool):
        if kind is int and hasattr(value, "__index__"):
            return name, operator.index(value)
        if kind is float and isinstance(value, numbers.Real):
            return name, float(value)
    raise TypeError(f"{name} must be {'an integer' if kind is int else 'a number'}, not {value!r}")


class Operands(NamedTuple):
    """By name, in the order of lib/capi/norms.cuh."""

    inputs: str
    outputs: str
    statistics: str = ""  # more outputs, if they are asked for
    weights: str = "position"  # their span
    gradient: str = "element"  # the span of dy

    def span(self, name: str) -> str:
        """What the operand has a value for each of."""
        if name in ("weight", "bias", "dweight", "dbias"):
            return self.weights
        return self.gradient if name == "dy" else "element" if name in ("x", "y", "dx") else "row"

    def type(self, name: str, of_elements: str) -> str:
        if name == "target":
            return "int64"
        return "float32" if self.span(name) == "row" and of_elements != "float64" else of_elements


_CENTRED = "x weight bias", "y", "mean rstd"
_CENTRED_BACKWARD = "x dy weight mean rstd", "dx dweight dbias"
NORMS = {
    "softmax": Operands("x", "y"),
    "log_softmax": Operands("x", "y"),
    "rmsnorm": Operands("x weight", "y", "rstd"),
    "layernorm": Operands(*_CENTRED),
    "groupnorm": Operands(*_CENTRED, weights="channel"),
    "batchnorm": Operands(*_CENTRED, weights="row"),
    "cross_entropy": Operands("x target", "loss", "lse"),
    "cross_entropy_fused": Operands("x target", "loss dx"),
    "softmax_backward": Operands("y dy", "dx"),
    "log_softmax_backward": Operands("y dy", "dx"),
    "rmsnorm_backward": Operands("x dy weight rstd", "dx dweight"),
    "layernorm_backward": Operands(*_CENTRED_BACKWARD),
    "groupnorm_backward": Operands(*_CENTRED_BACKWARD, weights="channel"),
    "batchnorm_backward": Operands(*_CENTRED_BACKWARD, weights="row"),
    "cross_entropy_backward": Operands("x dy target lse", "dx", gradient="row"),
}


def _require_same(what: str, one: object, other: object) -> None:
    if one != other:
        raise ValueError(f"the tensors have different {what}: {one} and {other}")


def _lies_as(one: Input, strides: Extents) -> bool:
    return 0 in one.shape or all(
        n == 1 or a == b for n, a, b in zip(one.shape, one.strides, strides)
    )


def _axes_of_norm(op: str, rank: int, axis: Any) -> set[int]:
    operands = NORMS[op]
    if operands.weights != "position":
        if rank < 2:
            raise _layout.AxisError(f"{op} has channels along axis 1, and x has no such axis")
        return set(range(rank)) - {1 if operands.weights == "row" else 0}
    if axis is None and "target" in operands.inputs:
        axis = 1 if rank > 1 else 0  # PyTorch's classes
    return _layout.chosen_axes(axis, rank)


def _check_operand(op: str, name: str, one: Input, x: Input, shape: Extents) -> None:
    operands = NORMS[op]
    due = operands.type(name, x.type)
    if one.type != due:
        whose = "" if name == "target" else "the input's type, "
        whose = "the accumulator's type, " if whose and operands.span(name) == "row" else whose
        raise TypeError(f"{op} takes {name} in {whose}{due}, and not {one.type}")
    if one.shape != shape:
        raise ValueError(
            f"{op} of the shape {x.shape} needs {name} of the shape {shape}, and not {one.shape}"
        )
    if one.device != x.device:
        raise ValueError(f"{name} is on device {one.device}, and must be on device {x.device}")


def _request_copies(op: str, given: Sequence[tuple[int, str, Input]], written: Extents) -> None:
    """The library takes one set of strides for the elements, and all else in C order."""
    x = given[0][2]
    elements = [one for _, name, one in given if NORMS[op].span(name) == "element"]
    must_move = len(x.shape) > _layout.MAX_RANK or not _lies_as(elements[-1], x.strides)
    for k, name, one in given:
        if NORMS[op].span(name) != "element":
            if not _lies_as(one, _layout.dense_strides(one.shape)):
                raise NeedsDenseCopy(f"{name} must be dense, and in C order", k)
        elif must_move and not _lies_as(one, written):
            cause = f"dy must have the strides of {given[0][1]}"
            if len(x.shape) > _layout.MAX_RANK:
                cause = f"with over {_layout.MAX_RANK} axes, {name} must be dense, and in C order"
            raise NeedsDenseCopy(cause, k, written)


def _of_norm(
    op: str, x: Input, inputs: Sequence[Input | None], axis: Any, attributes: Attributes
) -> Layout:
    operands, groups = NORMS[op], attributes.groups
    if x.type not in FLOATS:
        raise TypeError(f"{op} takes {', '.join(FLOATS)}, and not {x.type}")
    if not attributes.eps >= 0:
        raise ValueError(f"eps must be 0 or more, and is {attributes.eps}")
    if not -(2**63) <= attributes.ignore_index < 2**63:
        raise ValueError(f"ignore_index must fit in int64, and is {attributes.ignore_index}")
    chosen = _axes_of_norm(op, len(x.shape), axis)
    shapes = {
        "element": x.shape,
        "row": tuple(n for k, n in enumerate(x.shape) if k not in chosen),
        "position": tuple(n for k, n in enumerate(x.shape) if k in chosen),
        "channel": x.shape[1:2],
    }
    if operands.weights == "channel":
        if not 0 < groups < 2**63 or x.shape[1] % groups:
            raise ValueError(f"groups must divide the {x.shape[1]} channels, and is {groups}")
        shapes["row"] += (groups,)
    if op == "batchnorm" and math.prod(shapes["position"]) == 1:
        raise ValueError(f"{op} needs more than one value for each channel, and x is {x.shape}")

    given = []
    for k, (name, one) in enumerate(zip(operands.inputs.split(), inputs)):
        if one:
            _check_operand(op, name, one, x, shapes[operands.span(name)])
            given.append((k, name, one))
        elif name not in ("weight", "bias"):
            raise TypeError(f"{op} needs a tensor for {name}, and not None")

    written = _layout.written_strides(x.shape, x.strides)
    results: list[Form | None] = []
    for name in f"{operands.outputs} {operands.statistics}".split():
        span = operands.span(name)
        if name in operands.statistics.split() and not attributes.statistics:
            results.append(None)
        elif span == "row" and 0 in x.shape and 0 not in shapes[span]:
            raise ValueError(
                f"{op} has no {name} of no elements: a reduced axis of {x.shape} is empty"
            )
        else:
            is_permuted = span == "element" and written != _layout.dense_strides(x.shape)
            results.append(Form(shapes[span], written if is_permuted else None))
    _request_copies(op, given, written)
    apart = 2 if operands.weights == "channel" else 0
    return _layout.of_norm(x.shape, x.strides, written, chosen, apart)._replace(results=results)


def layout_of(op: str, inputs: Sequence[Input | None], axis: Any, attributes: Attributes) -> Layout:
    x, last, bins = inputs[0], inputs[-1], attributes.bins
    if x and op in NORMS:
        return _of_norm(op, x, inputs, axis, attributes)
    if not (x and last):
        raise TypeError(f"{op} needs two tensors")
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
    if not _lies_as(x, last.strides):
        raise NeedsDenseCopy("the tensors have different strides")
    if op in _layout.SCANS:
        return _layout.of_scan(op, x.shape, x.strides, axis)
    return _layout.of_reduction(op, x.shape, x.strides, axis, attributes.keepdims)
