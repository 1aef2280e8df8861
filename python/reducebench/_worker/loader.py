"""A file's strategies, as descriptors."""

from __future__ import annotations

import ctypes
import faulthandler
import importlib.util
import inspect
import sys
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from .. import formula
from .._dtypes import DTYPES
from ..entrant import EVERY_OP, Strategy
from . import abi
from .driver import USAGE, Driver, Operation
from .errors import fail_for_lack_of, fail_if_package_is_missing, last_line, print_traceback
from .formulas import declare
from .hooks import Hooks
from .patience import patience
from .signature import Signature, Unfit
from .sources import Sources, import_own_modules_from_source
from .trial import Entry

T = TypeVar("T")
_SCANS = {"whole": "scan", "rows": "row-scan", "ragged": "ragged-scan", "axes": "axis-scan"}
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


def _instances_in(module: ModuleType, kind: type[T]) -> list[T]:
    found = {}
    for value in vars(module).values():
        for one in value if isinstance(value, (list, tuple)) else [value]:
            if isinstance(one, kind):
                found[id(one)] = one
    return list(found.values())


def _mask(names: Iterable[str], known: Sequence[str], what: str) -> int:
    mask = 0
    for name in names:
        if name not in known:
            raise Unfit(f"names the {what} '{name}', which is none of {', '.join(known)}")
        mask |= 1 << known.index(name)
    return mask


def _operations(driver: Driver, named: Iterable[str]) -> dict[str, Operation]:
    known = driver.operations()
    for op in named:
        if op not in known:
            raise Unfit(f"names the operator '{op}', which is none of {', '.join(known)}")
    return {op: known[op] for op in named}


def _lacks(signature: Signature | None, operation: Operation, is_keyed: bool) -> list[str]:
    """The inputs of a fold that the function doesn't take. A formula's it may choose among."""
    if operation.usual_axes:
        return []
    needed = [name for name in list(operation.inputs)[1:] if is_keyed or name != "keys"]
    return [name for name in needed if signature and not signature.takes(name)]


def _claimed(driver: Driver, strategy: Strategy) -> tuple[dict[str, Operation], Signature | None]:
    named = list(map(driver.plain_name, strategy.ops))
    operations = _operations(driver, EVERY_OP if named == ["all"] else named)
    if strategy.planner:
        return operations, None
    signature = Signature(strategy.function, strategy.params, operations.values())
    if named != ["all"]:
        return operations, signature
    # `all` is the operator among others, as in --ops, and for a function that can't ask which.
    if not signature.takes("op"):
        return _operations(driver, named), signature
    return {
        op: one for op, one in operations.items() if not _lacks(signature, one, False)
    }, signature


def _counts_keys(operations: Collection[Operation]) -> bool:
    return all(list(one.inputs) == ["keys"] for one in operations)


def _without_axes(operations: Collection[Operation]) -> list[str]:
    """The shapes of a function that isn't told the axes: a formula's usual ones, or else all."""
    forms = {None: ["whole"], "last-axis": ["rows"]}
    every = ["whole", "rows", "axes"]
    return list({form: 0 for one in operations for form in forms.get(one.usual_axes, every)})


def _shapes(
    strategy: Strategy, signature: Signature | None, operations: Collection[Operation]
) -> list[str]:
    """To the driver, a result for each element has the shape of a scan."""
    shapes, spans = list(strategy.shapes), {one.span for one in operations}
    if not shapes and (_counts_keys(operations) or (signature and signature.takes("keys"))):
        return ["keyed"]
    if not shapes:
        shapes += ["whole", "rows", "axes"] if signature is None or signature.takes("axes") else []
        shapes += ["ragged"] if signature and signature.takes("offsets") else []
        shapes = shapes or _without_axes(operations)
    needs_scans = "element" in spans or ("prefix" in spans and not strategy.shapes)
    scans = [_SCANS.get(shape, shape) for shape in shapes if needs_scans]
    return scans + (shapes if "row" in spans or not scans else [])


def _describe(driver: Driver, strategy: Strategy) -> abi.Strategy:
    operations, signature = _claimed(driver, strategy)
    for name in strategy.params:
        if signature and not signature.takes(name):
            raise Unfit(f"has {name} in its params, and takes no argument of that name")
    shapes = _shapes(strategy, signature, operations.values())
    for op, operation in operations.items():
        for name in _lacks(signature, operation, "keyed" in shapes):
            raise Unfit(f"needs a parameter {name} for that input of {op}")
    usual_type = "i32" if _counts_keys(operations.values()) else "f32"
    types = list(map(driver.plain_name, strategy.types or [usual_type]))
    params = (f"{name}={','.join(map(str, values))}" for name, values in strategy.params.items())
    hooks = Hooks(driver, Entry(strategy, operations, shapes, signature))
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
        types=_mask(DTYPES if "all" in types else types, list(DTYPES), "type"),
        operations=" ".join(operations).encode(),
        shapes=_mask(shapes, abi.SHAPES, "shape"),
        parameters=" ".join(params).encode(),
        open=abi.OpenHook(hooks.open),
        plan=abi.PlanHook(lambda what, plan: None),
        accept=abi.AcceptHook(hooks.accept),
        prepare=abi.PrepareHook(hooks.prepare),
        run=abi.RunHook(hooks.run),
        library=abi.LibraryHook(hooks.library),
    )


def _descriptors(driver: Driver, path: str, lists_parts: bool) -> list[abi.Strategy]:
    file = Path(path).absolute()
    import_own_modules_from_source(driver)
    with patience(driver):
        sources = Sources() if lists_parts else None
        module = _import(file)
        strategies = _instances_in(module, Strategy)
        declared = _instances_in(module, formula.Operation)
        declared += [operation for one in strategies for operation in one.declared]
        if sources:
            frameworks = {one.framework for one in strategies} | {one.framework for one in declared}
            sources.add_to_build(driver, str(file), frameworks)
        for operation in {id(one): one for one in declared}.values():
            declare(driver, operation, path)
    if not strategies and not declared:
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
