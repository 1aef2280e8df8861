"""A strategy's hooks. No exception may leave one, as ctypes would drop it and report success."""

from __future__ import annotations

import ctypes
import gc
import importlib
import sys

from ..entrant import Decline
from . import abi
from .driver import Driver
from .errors import fail_if_package_is_missing, last_line, print_traceback
from .frameworks import Framework, open_framework
from .patience import patience
from .trial import Entry, Trial

# The frameworks have no answer for these on an empty row, and raise.
_WITHOUT_IDENTITY = ("min", "max", "argmin", "argmax", "absmax", "minmax")
# After a case this large, the framework's allocator gives its memory back.
_LARGE = 1 << 24


class Hooks:
    _framework: Framework
    _trial: Trial

    def __init__(self, driver: Driver, entry: Entry) -> None:
        self._driver = driver
        self._entry, self._strategy = entry, entry.strategy
        self._sentences: dict[str, ctypes.Array[ctypes.c_char]] = {}
        self._failure: int | None = None
        self._last_n = 0

    def _sentence(self, text: str) -> int:
        buffer = ctypes.create_string_buffer(text.encode(errors="replace"))
        return ctypes.addressof(self._sentences.setdefault(text, buffer))

    def _crash(self, error: BaseException) -> int:
        fail_if_package_is_missing(self._driver, error, f"'{self._strategy.name}'")
        if last_line(error) not in self._sentences:  # a variant may fail alike in every case
            print_traceback(error)
        return self._sentence(last_line(error))

    def open(self, environment: int, context: int) -> None:
        try:
            with patience(self._driver):
                stream = abi.Environment.from_address(environment).stream
                self._framework = open_framework(self._strategy.framework, stream)
            gc.freeze()  # or a collection would walk the whole framework in the middle of a sample
        except BaseException as error:
            self._failure = self._crash(error)

    def accept(self, address: int) -> int | None:
        """Makes the first call, in which the function compiles what it needs."""
        if self._failure:
            return None
        try:
            with patience(self._driver):
                self._start(abi.Call.from_address(address))
        except Decline as reason:
            return self._sentence(str(reason) or "declined")
        except BaseException as error:
            if self._framework.is_out_of_memory(error):
                return self._sentence(f"out of memory: {last_line(error)}")
            self._failure = self._crash(error)
        return None

    def _start(self, call: abi.Call) -> None:
        vars(self).pop("_trial", None)
        n = call.what[0].n
        if self._last_n > _LARGE and n != self._last_n:
            self._framework.release_memory()
        self._last_n = n
        self._trial = Trial(self._framework, self._entry, call)
        try:
            self._trial.run()
        except (ValueError, IndexError, RuntimeError) as error:
            case = self._trial.case
            if case.op in _WITHOUT_IDENTITY and "empty-row" in case.holds and not case.is_keyed:
                raise Decline(f"has no {case.op} of nothing: {last_line(error)}") from error
            raise

    def prepare(self, address: int) -> int | None:
        return self._failure

    def run(self, address: int) -> int | None:
        is_captured = self._trial.call.is_captured
        try:
            if is_captured:
                with self._framework.capturing():
                    self._trial.run()
            else:
                self._trial.run()
        except BaseException as error:
            return self._sentence(last_line(error)) if is_captured else self._crash(error)
        return None

    def library(self) -> int:
        names = [self._strategy.framework]
        if self._strategy.framework == "torch" and "triton" in sys.modules:
            names.append("triton")
        if "cuda.compute" in sys.modules:
            names.insert(0, "cuda.cccl")
        versions = [getattr(sys.modules.get(name), "__version__", "") for name in names]
        if "liger_kernel" in sys.modules:  # which has no attribute for it
            names.insert(0, "liger-kernel")
            versions.insert(0, importlib.import_module("importlib.metadata").version(names[0]))
        if cudnn := sys.modules.get("cudnn"):
            names[:0] = "cuDNN", "nvidia-cudnn-frontend"
            versions[:0] = cudnn.backend_version_string(), cudnn.__version__
        return self._sentence(", ".join(map(" ".join, zip(names, versions))))
