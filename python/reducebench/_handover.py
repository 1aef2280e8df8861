"""Hands functions to the program's workers, as a plug-in file.

The caller may have opened the GPU, so it can't be forked, and a notebook has no file to import.
The functions therefore travel pickled, with all that they refer to.
"""

from __future__ import annotations

import contextlib
import hashlib
import importlib
import importlib.machinery
import importlib.util
import inspect
import io
import linecache
import marshal
import os
import pickle
import re
import site
import sys
import sysconfig
from collections.abc import Callable, Sequence
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .entrant import Strategy
from .formula import Operation

_INSTALLED = tuple(
    os.path.join(folder, "")
    for folder in (
        *site.getsitepackages(),
        site.getusersitepackages(),
        sysconfig.get_path("stdlib"),
    )
)


def write_plugin(strategies: Sequence[Strategy | Operation], folder: Path) -> Path:
    import cloudpickle

    sources: dict[str, list[str]] = {}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, thing: Any) -> Any:
            if isinstance(thing, CodeType):
                sources[thing.co_filename] = linecache.getlines(thing.co_filename)
                return marshal.loads, (marshal.dumps(thing),)  # cloudpickle drops the file's name
            return _recipe(thing) or super().reducer_override(thing)

    pickled = io.BytesIO()
    with contextlib.ExitStack() as undo:
        # Importing a test's or a script's own module again would run it again.
        for module in _own_modules(strategies):
            if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                undo.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            Pickler(pickled).dump(list(strategies))
        except (TypeError, ValueError, pickle.PicklingError) as error:
            names = ", ".join(strategy.name for strategy in strategies)
            raise TypeError(
                f"can't send {names} to a worker process: {error}. Make that object inside the "
                "function, or put the function in a file and pass plugin=FILE"
            ) from error

    search_path = [os.path.abspath(entry) for entry in sys.path]
    frameworks = sorted({strategy.framework for strategy in strategies})
    plugin = folder / "functions.py"
    plugin.with_suffix(".pickle").write_bytes(
        pickle.dumps((search_path, frameworks, sources, pickled.getvalue()))
    )
    # The digest reaches the `build` column, which is a hash of this file.
    plugin.write_text(
        f"# {hashlib.sha256(pickled.getbuffer()).hexdigest()}\n"
        f"from {__name__} import read_plugin\n"
        "strategies = read_plugin(__file__)\n"
    )
    return plugin


def read_plugin(plugin: str) -> Any:
    packed = Path(plugin).with_suffix(".pickle").read_bytes()
    search_path, frameworks, sources, pickled = pickle.loads(packed)
    sys.path[:0] = search_path
    # Triton compiles from a kernel's text. An entry without a time is never looked for on disk.
    for file, lines in sources.items():
        if lines:
            linecache.cache[file] = (sum(map(len, lines)), None, lines, file)
    for framework in frameworks:  # an extension links to its libraries
        importlib.import_module(framework)
    return pickle.loads(pickled)


def _own_modules(strategies: Sequence[Strategy | Operation]) -> list[ModuleType]:
    declared = [operation for one in strategies for operation in getattr(one, "declared", ())]
    modules = (inspect.getmodule(one.function) for one in (*strategies, *declared))
    files = {module: getattr(module, "__file__", None) for module in modules if module}
    return [module for module, file in files.items() if file and not file.startswith(_INSTALLED)]


def _recipe(thing: Any) -> tuple[Callable[..., Any], tuple[Any, ...]] | None:
    """How to make again what holds compiled code, and so can't be pickled."""
    jit = sys.modules.get("triton.runtime.jit")
    if jit and isinstance(thing, getattr(jit, "JITCallable", jit.JITFunction)):
        return _triton_kernel, _triton_parts(thing)
    if isinstance(thing, FunctionType):
        if thing.__globals__.get("__name__") == "torch._dynamo.eval_frame":
            context: Any = inspect.getclosurevars(thing).nonlocals.get("self")
            if type(context).__name__ == "OptimizeContext":
                return _torch_compiled, _torch_compile_parts(thing, context)
    elif isinstance(thing, ModuleType):
        if isinstance(vars(thing).get("__loader__"), importlib.machinery.ExtensionFileLoader):
            return _extension, (thing.__name__, thing.__file__)
        if type(thing) is not ModuleType and sys.modules.get(thing.__name__) is thing:
            return importlib.import_module, (thing.__name__,)  # such as torch._dynamo.config
    return None


def _triton_parts(kernel: Any) -> tuple[Any, ...]:
    options = {
        name: getattr(kernel, "_repr" if name == "repr" else name)
        for name in list(inspect.signature(type(kernel)).parameters)[1:]
    }
    # Triton reads the annotations too, whose `tl` the function's code never mentions.
    scope = kernel.fn.__globals__
    words = sorted(set(re.findall(r"\w+", kernel.src)))
    modules = {word: scope[word] for word in words if inspect.ismodule(scope.get(word))}
    return type(kernel), kernel.fn, modules, options


def _triton_kernel(
    kind: type, function: FunctionType, modules: dict[str, ModuleType], options: dict[str, Any]
) -> Any:
    function.__globals__.update(modules)
    return kind(function, **options)


def _torch_compile_parts(compiled: Any, context: Any) -> tuple[Any, ...]:
    backend = context.callback
    while hasattr(backend, "_torchdynamo_orig_backend"):
        backend = backend._torchdynamo_orig_backend
    options = {"backend": backend, "nopython": context.fullgraph, "dynamic": context._dynamic}
    return compiled._torchdynamo_orig_callable, options


def _torch_compiled(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    return importlib.import_module("torch._dynamo").optimize(**options)(function)


def _extension(name: str, file: str) -> ModuleType:
    """torch.utils.cpp_extension loads its modules from folders that no import looks in."""
    with contextlib.suppress(ImportError):
        return importlib.import_module(name)
    loader = importlib.machinery.ExtensionFileLoader(name, file)
    module = importlib.util.module_from_spec(
        importlib.machinery.ModuleSpec(name, loader, origin=file)
    )
    loader.exec_module(module)
    return module
