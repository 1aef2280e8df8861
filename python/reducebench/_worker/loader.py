"""A file's strategies, as descriptors."""

from __future__ import annotations

import ctypes
import faulthandler
import importlib.util
import inspect
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import ModuleType

from ..entrant import Strategy
from . import abi
from .driver import USAGE, Driver
from .errors import fail_for_lack_of, fail_if_package_is_missing, last_line, print_traceback
from .hooks import Hooks
from .patience import patience
from .signature import Signature, Unfit
from .sources import Sources, import_own_modules_from_source

_kept: list[object] = []  # the driver points into these


def _import(path: Path) -> ModuleType:
    sys.path.insert(0, str(path.parent))  # as for a script
    sys.argv = [str(path)]
    is_taken = "." in path.stem or path.stem in sys.modules
    name = "reducebench_plugin" if is_taken else path.stem
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    # Not from cached bytecode, which an edit within the same second can leave stale.
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def _strategies_in(module: ModuleType) -> list[Strategy]:
    found = {}
    for value in vars(module).values():
        for one in value if isinstance(value, (list, tuple)) else [value]:
            if isinstance(one, Strategy):
                found[id(one)] = one
    return list(found.values())


def _mask(names: Iterable[str], numbers: Mapping[str, int], what: str) -> int:
    mask = 0
    for name in names:
        if name not in numbers:
            raise Unfit(f"names the {what} '{name}', which is none of {', '.join(numbers)}")
        mask |= 1 << numbers[name]
    return mask


def _numbers(names: Mapping[int, str]) -> dict[str, int]:
    return {name: number for number, name in names.items()}


def _ops(named: list[str], signature: Signature | None, known: Iterable[str]) -> list[str]:
    takes_pairs = signature is None or signature.takes("y")
    # `all` is the operator among others, as in --ops, and for a function that can't ask which.
    if named == ["all"] and (signature is None or signature.takes("op")):
        return [op for op in known if op != "dot" or takes_pairs]
    if "dot" in named and not takes_pairs:
        raise Unfit("needs a parameter y for the second input of dot")
    return named


def _shapes(strategy: Strategy, signature: Signature | None, ops: list[str]) -> list[str]:
    if strategy.shapes:
        return list(strategy.shapes)
    pairs = []  # a reduction's shape, and a scan's
    if signature is None or signature.takes("axes"):
        pairs += [("whole", "scan"), ("rows", "row-scan"), ("axes", "axis-scan")]
    if signature and signature.takes("offsets"):
        pairs += [("ragged", "ragged-scan")]
    return [pair[op == "cumsum"] for pair in pairs or [("whole", "scan")] for op in ops]


def _describe(driver: Driver, strategy: Strategy) -> abi.Strategy:
    signature = None if strategy.planner else Signature(strategy.function, strategy.params)
    for name in strategy.params:
        if signature and not signature.takes(name):
            raise Unfit(f"has {name} in its params, and takes no argument of that name")
    op_numbers = _numbers(driver.ops)
    op_numbers["cumsum"] = op_numbers["sum"]
    ops = _ops(list(map(driver.plain_name, strategy.ops)), signature, op_numbers)
    types = list(map(driver.plain_name, strategy.types))
    shapes = _shapes(strategy, signature, ops)
    params = (f"{name}={','.join(map(str, values))}" for name, values in strategy.params.items())
    hooks = Hooks(driver, strategy, ops, shapes)
    return abi.Strategy(
        abi_version=abi.VERSION,
        size=ctypes.sizeof(abi.Strategy),
        name=strategy.name.encode(),
        summary=(inspect.getdoc(strategy.function) or "").partition("\n")[0].encode(),
        backend=abi.CPU if strategy.framework == "numpy" else abi.CUDA,
        flags=abi.INTERPRETED
        | abi.CALLS_IN_ACCEPT
        | abi.EQUAL_ROWS
        | abi.NO_NEGATIVE_STRIDES * (strategy.framework == "torch")
        | abi.DETERMINISTIC * strategy.deterministic
        | abi.EXACT * strategy.exact,
        types=_mask(
            driver.types.values() if "all" in types else types, _numbers(driver.types), "type"
        ),
        ops=_mask(ops, op_numbers, "operator"),
        shapes=_mask(shapes, _numbers(dict(enumerate(abi.SHAPES))), "shape"),
        parameters=" ".join(params).encode(),
        open=abi.OpenHook(hooks.open),
        plan=abi.PlanHook(lambda what, plan: None),
        accept=abi.CallHook(hooks.accept),
        prepare=abi.CallHook(hooks.prepare),
        run=abi.CallHook(hooks.run),
        library=abi.LibraryHook(hooks.library),
    )


def _descriptors(driver: Driver, path: str, lists_parts: bool) -> list[abi.Strategy]:
    file = Path(path).absolute()
    import_own_modules_from_source(driver)
    with patience(driver):
        sources = Sources() if lists_parts else None
        strategies = _strategies_in(_import(file))
        if sources:
            sources.add_to_build(driver, str(file), {one.framework for one in strategies})
    if not strategies:
        driver.fail(USAGE, f"{path} has no function under @reducebench.strategy(...)")
    descriptors = []
    for strategy in strategies:
        try:
            descriptors.append(_describe(driver, strategy))
        except Unfit as mistake:
            driver.fail(USAGE, f"{path}: '{strategy.name}' {mistake}")
        if not importlib.util.find_spec(strategy.framework):
            fail_for_lack_of(driver, strategy.framework, f"'{strategy.name}'")
    return descriptors


def load(driver: Driver, path: str, lists_parts: bool) -> int:
    """In a worker. Returns the address of the descriptors' addresses, or ends the command."""
    faulthandler.enable()  # a crash in compiled code then shows the line that called it
    try:
        descriptors = _descriptors(driver, path, lists_parts)
    except BaseException as error:
        fail_if_package_is_missing(driver, error, path)
        print_traceback(error)
        driver.fail(USAGE, f"can't import {path}: {last_line(error)}")
    addresses = (ctypes.c_void_p * (len(descriptors) + 1))(*map(ctypes.addressof, descriptors))
    _kept.extend([descriptors, addresses])
    return ctypes.addressof(addresses)
