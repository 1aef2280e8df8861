"""Hands a user's operation to the driver, which calls its function for the right answers."""

from __future__ import annotations

import ctypes
import importlib
import importlib.util
from collections.abc import Mapping
from typing import Any

from ..formula import Operation
from . import abi
from .driver import USAGE, Driver
from .errors import fail_for_lack_of, last_line, print_traceback
from .signature import Unfit

_Addresses = ctypes.POINTER(ctypes.c_size_t)
_Formula = ctypes.CFUNCTYPE(
    None, ctypes.c_int64, ctypes.c_int64, ctypes.POINTER(ctypes.c_double), _Addresses, _Addresses
)
_kept: list[object] = []  # the driver calls these


def _evaluate(
    operation: Operation, rows: int, length: int, attributes: Any, inputs: Any, outputs: Any
) -> None:
    numpy = importlib.import_module("numpy")
    torch = importlib.import_module("torch") if operation.framework == "torch" else None
    shapes = {"element": (rows, length), "row": (rows,), "column": (length,)}

    def array(address: int, span: str) -> Any:
        doubles = ctypes.cast(address, ctypes.POINTER(ctypes.c_double))
        return numpy.ctypeslib.as_array(doubles, shapes[span])

    arguments = {name: attributes[k] for k, name in enumerate(operation.attributes)}
    for k, (name, (span, kind)) in enumerate(operation.inputs.items()):
        values = array(inputs[k], span).astype(
            "i8" if kind.endswith(("i64", "int64")) else "f8", copy=False
        )
        arguments[name] = torch.from_numpy(values) if torch else values
    with numpy.errstate(all="ignore"):  # the battery has NaN and zeros on purpose
        given = operation.function(**arguments)
    results = given if isinstance(given, (tuple, list)) else [given]
    if len(results) != len(operation.outputs):
        raise Unfit(f"it must return {', '.join(operation.outputs)}")
    for k, (name, (span, _)) in enumerate(operation.outputs.items()):
        result = numpy.asarray(results[k].detach() if torch else results[k])
        if result.dtype != "f8":
            raise Unfit(f"{name} is {result.dtype}; a reference must stay in f64")
        if [n for n in result.shape if n != 1] != [n for n in shapes[span] if n != 1]:
            raise Unfit(f"{name} has the shape {result.shape}, and must have {shapes[span]}")
        array(outputs[k], span)[...] = result.reshape(shapes[span])


def _words(operands: Mapping[str, tuple[str, str]]) -> bytes:
    return " ".join(":".join((name, *about)) for name, about in operands.items()).encode()


def declare(driver: Driver, operation: Operation, path: str) -> None:
    for package in ("numpy", operation.framework):
        if not importlib.util.find_spec(package):
            fail_for_lack_of(driver, package, f"'{operation.name}'")

    def formula(*arguments: Any) -> None:
        try:
            _evaluate(operation, *arguments)
        except Unfit as mistake:
            driver.fail(USAGE, f"{path}: the reference of '{operation.name}': {mistake}")
        except BaseException as error:
            print_traceback(error)
            driver.fail(USAGE, f"{path}: the reference of '{operation.name}': {last_line(error)}")

    texts = {
        "name": operation.name.encode(),
        "types": " ".join(operation.types).encode(),
        "inputs": _words(operation.inputs),
        "outputs": _words(operation.outputs),
        "attributes": " ".join(f"{k}={v!r}" for k, v in operation.attributes.items()).encode(),
        "patterns": " ".join(operation.values).encode(),
    }
    for field, text in texts.items():
        if len(text) >= getattr(abi.Declaration, field).size:
            driver.fail(USAGE, f"{path}: too many letters in the {field} of '{operation.name}'")
    _kept.append(_Formula(formula))
    driver.declare(abi.Declaration(**texts), _kept[-1])
