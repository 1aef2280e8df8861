"""One function on one case: its arguments, and what becomes of its results."""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import Any, Callable, NamedTuple

from .._dtypes import DTYPES
from ..entrant import Case, Strategy
from . import abi
from .frameworks import Framework
from .signature import Signature

_TYPES = list(DTYPES)


class Layout(NamedTuple):
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in elements


def _dense(*shape: int) -> Layout:
    return Layout(shape, tuple(math.prod(shape[axis + 1 :]) or 1 for axis in range(len(shape))))


def _input_layout(what: abi.Case, takes_any_axes: bool) -> tuple[Layout, tuple[int, ...]]:
    form = abi.SHAPES[what.shape]
    if what.tensor and (takes_any_axes or "ax" in form):
        given = what.given[0]
        layout = Layout(tuple(given.extents[: given.rank]), tuple(given.strides[: given.rank]))
        return layout, tuple(axis for axis in range(given.rank) if given.axes >> axis & 1)
    if form not in ("rows", "row-scan"):
        return _dense(what.n), (0,)
    return _dense(what.rows, what.row_length), (1,)


def _is_float(type_name: str) -> bool:
    return "f" in type_name


class Trial:
    def __init__(
        self,
        framework: Framework,
        strategy: Strategy,
        call: abi.Call,
        shapes: Collection[str],
    ) -> None:
        """`call` is the driver's own, which it aims at other buffers from call to call."""
        what = call.what[0]
        form = abi.SHAPES[what.shape]
        op = what.operation.decode()
        self._gives_each_element = form.endswith("scan")
        self._framework = framework
        self.call = call
        self._rows, self._result_count = what.rows, what.outputs
        layout, axes = _input_layout(what, "axes" in shapes or "axis-scan" in shapes)
        self._result_types = [_TYPES[number] for number in what.output_types]
        result_type = self._result_types[0]
        words = (word.partition("=") for word in what.parameters.decode().split())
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
            params={name: int(value) for name, _, value in words},
        )
        framework.require(self.case)
        self._gives_index = op.startswith("arg")
        self._views = [call.returned[k] for k in range(call.output_count)]
        function = strategy.function(self.case) if strategy.planner else strategy.function
        self._signature = Signature(function, strategy.params)
        self._bound: dict[tuple[int, int], Callable[[], Any]] = {}
        self._live: dict[int, Any] = {}  # the last results for each of the driver's outputs
        self._kinds: list[object] = [None] * call.output_count

    def _out(self) -> Any:
        case = self.case
        if self._gives_each_element:
            layout = _dense(*case.shape)
        elif case.is_ragged:
            layout = _dense(self._rows)
        else:
            layout = _dense(*(n for axis, n in enumerate(case.shape) if axis not in case.axes))
        outs = tuple(
            self._framework.wrap(self.call.outputs[k], self._result_types[k], *layout)
            for k in range(self.call.output_count)
        )
        return outs if len(outs) > 1 else outs[0]

    def _bind(self) -> Callable[[], Any]:
        call, case, wrap = self.call, self.case, self._framework.wrap
        inputs = [
            wrap(call.inputs[k], case.type, case.shape, case.strides, case.offset)
            for k in range(call.input_count)
        ]
        offered = {**case.params, "axes": case.axes, "op": case.op, "holds": case.holds}
        if len(inputs) > 1:
            offered["y"] = inputs[1]
        if case.is_ragged:
            offered["offsets"] = wrap(call.row_offsets, "i64", *_dense(self._rows + 1))
        if self._signature.takes("out"):
            offered["out"] = self._out()
        return self._signature.bind(inputs[0], offered)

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
        elif len(self._views) == 1:
            self._live[output] = self._report(0, result)
        elif isinstance(result, (tuple, list)) and len(result) == 2:
            self._live[output] = self._report(0, result[0]), self._report(1, result[1])
        elif self._gives_index:
            self._views[0].data = 0
            self._live[output] = self._report(1, result)
        else:
            raise TypeError(f"{self.case.op} must return two results")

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
        if math.prod(array.shape) != self._result_count:
            raise TypeError(
                f"the result has the shape {tuple(array.shape)}, "
                f"and must have {self._result_count} elements"
            )
        axes = [(extent, stride) for extent, stride in zip(array.shape, strides) if extent != 1]
        if len(axes) > abi.MAX_RANK:
            raise TypeError(f"the result has more than {abi.MAX_RANK} axes")
        view = self._views[k]
        view.type, view.rank = _TYPES.index(type_name), len(axes)
        for axis, (extent, stride) in enumerate(axes):
            view.extents[axis], view.strides[axis] = extent, stride
