"""One function on one case: its arguments, and what becomes of its results."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Callable, NamedTuple

from .._dtypes import DTYPES
from ..entrant import Case, Decline, Strategy
from . import abi
from .driver import Operation
from .frameworks import Framework
from .signature import Signature

_TYPES = list(DTYPES)


class Entry(NamedTuple):
    """A strategy, and what it claims."""

    strategy: Strategy
    operations: Mapping[str, Operation]
    shapes: Collection[str]
    signature: Signature | None  # a planner's function has one for each case


class Layout(NamedTuple):
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in elements


def _dense(*shape: int) -> Layout:
    return Layout(shape, tuple(math.prod(shape[axis + 1 :]) or 1 for axis in range(len(shape))))


def _given_layout(what: abi.Case) -> tuple[Layout, tuple[int, ...]]:
    given = what.given[0]
    layout = Layout(tuple(given.extents[: given.rank]), tuple(given.strides[: given.rank]))
    return layout, tuple(axis for axis in range(given.rank) if given.axes >> axis & 1)


def _as_rows_by_key(layout: Layout, axis: int) -> Layout:
    """A contiguous vector or matrix, whose first axis has the keys."""
    shape, dense = layout.shape, _dense(*layout.shape).strides
    has_gaps = any(n > 1 and a != b for n, a, b in zip(shape, layout.strides, dense))
    if math.prod(shape[:axis]) != 1 or (has_gaps and 0 not in shape):
        raise Decline("without a parameter axes, it takes only contiguous rows, each with a key")
    return _dense(shape[axis], *([math.prod(shape[axis + 1 :])] if shape[axis + 1 :] else []))


def _with_usual_axes(what: abi.Case, usual: str) -> tuple[Layout, tuple[int, ...]]:
    layout, axes = _given_layout(what)
    kept = int(usual[-1])
    if [axis for axis in range(len(layout.shape)) if axis not in axes] != [kept]:
        raise Decline(f"without a parameter axes, it reduces all axes but axis {kept}")
    return layout, axes


def _input_layout(
    what: abi.Case, entry: Entry, operation: Operation
) -> tuple[Layout, tuple[int, ...]]:
    form = abi.SHAPES[what.shape]
    takes_axes = entry.signature is None or entry.signature.takes("axes")
    if operation.usual_axes and operation.usual_axes != "last-axis":
        return _given_layout(what) if takes_axes else _with_usual_axes(what, operation.usual_axes)
    if form == "keyed":
        layout, axes = _given_layout(what)
        return (layout, axes) if takes_axes else (_as_rows_by_key(layout, *axes), (0,))
    if what.tensor and ("axes" in entry.shapes or "axis-scan" in entry.shapes or "ax" in form):
        return _given_layout(what)
    if form not in ("rows", "row-scan"):
        return _dense(what.n), (0,)
    return _dense(what.rows, what.row_length), (1,)


def _named_values(words: bytes | None) -> dict[str, Any]:
    """Of "bins=10 key=i32". Each is a number if it reads as one."""
    values: dict[str, Any] = {}
    for name, _, text in (word.partition("=") for word in (words or b"").decode().split()):
        try:
            values[name] = int(text) if text.lstrip("-").isdigit() else float(text)
        except ValueError:
            values[name] = text
    return values


def _is_float(type_name: str) -> bool:
    return "f" in type_name


class Trial:
    def __init__(self, framework: Framework, entry: Entry, call: abi.Call) -> None:
        """`call` is the driver's own, which it aims at other buffers from call to call."""
        what, strategy = call.what[0], entry.strategy
        form = abi.SHAPES[what.shape]
        op = what.operation.decode()
        operation = entry.operations[op]
        self._framework = framework
        self.call = call
        self._rows, self._result_counts = what.rows, list(what.output_counts)
        layout, axes = _input_layout(what, entry, operation)
        self._inputs = list(operation.inputs.items())[: call.input_count]
        self._outputs = operation.outputs
        self._required = sum(not output.is_optional for output in operation.outputs.values())
        self._input_types = [_TYPES[number] for number in what.input_types]
        self._written = _dense(*layout.shape)
        if what.given_written and (layout, axes) == _given_layout(what):
            strides = what.given_written[0].strides[: len(layout.shape)]
            self._written = Layout(layout.shape, tuple(strides))
        self._result_types = [_TYPES[number] for number in what.output_types]
        result_type = self._result_types[0]
        self.case = Case(
            op=op,
            type=_TYPES[what.type],
            result_type=result_type,
            result_dtype=framework.dtype(result_type),
            shape=layout.shape,
            strides=layout.strides,
            offset=what.offset,
            axes=axes,
            is_ragged=form.startswith("ragged"),
            holds=frozenset(name for bit, name in enumerate(abi.HOLDS) if what.holds >> bit & 1),
            params=_named_values(what.parameters),
            attributes=_named_values(what.attributes),
            is_keyed=form == "keyed",
        )
        framework.require(self.case)
        self._gives_index = op.startswith("arg")
        self._views = [call.returned[k] for k in range(call.output_count)]
        function = strategy.function(self.case) if strategy.planner else strategy.function
        self._signature = entry.signature or Signature(
            function, strategy.params, entry.operations.values()
        )
        self._bound: dict[tuple[int, int], Callable[[], Any]] = {}
        self._live: dict[int, Any] = {}  # the last results for each of the driver's outputs
        self._kinds: list[object] = [None] * call.output_count

    def _layout(self, span: str) -> Layout:
        """Of an operand that is dense, and has a value for each of these."""
        case = self.case
        if span == "column":
            return _dense(*(case.shape[axis] for axis in case.axes))
        if span == "channel":
            return _dense(case.shape[1])
        if span != "row":
            return self._written
        if any(operand.span == "channel" for _, operand in self._inputs):
            return _dense(case.shape[0], case.attributes["groups"])
        if case.is_ragged:
            return _dense(self._rows)
        reduced = [case.attributes["bins"]] if case.is_keyed else []
        parts = (reduced if axis in case.axes else [n] for axis, n in enumerate(case.shape))
        return _dense(*itertools.chain(*parts))

    def _input(self, address: int, type_name: str, span: str) -> Any:
        case, wrap = self.case, self._framework.wrap
        if span == "element":
            return wrap(address, case.type, case.shape, case.strides, case.offset)
        return wrap(address, type_name, *self._layout(span), case.offset)

    def _out(self) -> Any:
        spans = [output.span for output in self._outputs.values()][: self._required]
        outs = tuple(
            self._framework.wrap(self.call.outputs[k], self._result_types[k], *self._layout(span))
            for k, span in enumerate(spans)
        )
        return outs if len(outs) > 1 else outs[0]

    def _bind(self) -> Callable[[], Any]:
        call, case, wrap = self.call, self.case, self._framework.wrap
        offered = {**case.attributes, **case.params}
        offered |= {"axes": case.axes, "op": case.op, "holds": case.holds}
        for k, (name, operand) in enumerate(self._inputs):
            offered[name] = self._input(call.inputs[k], self._input_types[k], operand.span)
        if case.is_ragged:
            offered["offsets"] = wrap(call.row_offsets, "i64", *_dense(self._rows + 1))
        if self._signature.takes("out"):
            offered["out"] = self._out()
        return self._signature.bind(self._inputs[0][0], offered)

    def run(self) -> None:
        """All of this is in the time of `host`, and of every mode on the CPU, so it is brief."""
        output = self.call.output
        key = self.call.input, output
        function = self._bound.get(key) or self._bound.setdefault(key, self._bind())
        # Dropped first, so that the allocator uses the same memory again, as in a user's loop.
        self._live[output] = None
        result = function()
        if result is None and self._signature.takes("out"):
            for view in self._views:
                view.data = 0
        elif len(self._views) > 1 and isinstance(result, (tuple, list)):
            self._live[output] = self._report_several(result)
        elif len(self._views) == 1:
            self._live[output] = self._report(0, result)
        elif self._gives_index:
            self._views[0].data = 0
            self._live[output] = self._report(1, result)
        else:
            self._live[output] = self._report_several([result])

    def _report_several(self, results: Sequence[Any]) -> list[Any]:
        if len(results) not in (self._required, len(self._views)):
            names = list(self._outputs)
            shortest = f", or only {', '.join(names[: self._required])}" * (
                self._required < len(names)
            )
            raise TypeError(f"{self.case.op} must return {', '.join(names)}{shortest}")
        for view in self._views[len(results) :]:
            view.data = 0
        return [self._report(k, result) for k, result in enumerate(results)]

    def _report(self, k: int, result: Any) -> Any:
        """Tells the driver where a result lies, and returns the array that must stay alive."""
        array, self._views[k].data, kind = self._framework.locate(result)
        if kind != self._kinds[k]:
            self._describe(k, array)
            self._kinds[k] = kind
        return array

    def _describe(self, k: int, array: Any) -> None:
        type_name, strides = self._framework.describe(array)
        due = self._result_types[k]
        if _is_float(type_name) and not _is_float(due):
            raise TypeError(f"the result is {type_name}, and must be an integer such as {due}")
        if math.prod(array.shape) != self._result_counts[k]:
            raise TypeError(
                f"the result has the shape {tuple(array.shape)}, "
                f"and must have {self._result_counts[k]} elements"
            )
        axes = [(extent, stride) for extent, stride in zip(array.shape, strides) if extent != 1]
        if len(axes) > abi.MAX_RANK:
            raise TypeError(f"the result has more than {abi.MAX_RANK} axes")
        view = self._views[k]
        view.type, view.rank = _TYPES.index(type_name), len(axes)
        for axis, (extent, stride) in enumerate(axes):
            view.extents[axis], view.strides[axis] = extent, stride
