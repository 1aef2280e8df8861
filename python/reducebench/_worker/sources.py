"""What a plug-in's `build` is made of besides its own file: modules, files and packages."""

from __future__ import annotations

import contextlib
import dis
import hashlib
import importlib.util
import marshal
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

from .driver import Driver

_STANDARD = os.path.join(os.path.dirname(os.__file__), "")
_OURS = os.path.join(Path(__file__).parents[1], "")
_KERNEL_SUFFIXES = (".c", ".cc", ".cpp", ".h", ".hpp", ".cu", ".cuh", ".ptx", ".cubin", ".so")
# What a framework compiles with, and imports only then.
_COMPILERS = {"torch": ["triton"]}


def _is_installed(file: str) -> bool:
    return "/site-packages/" in file or "/dist-packages/" in file


def _is_standard(file: str) -> bool:
    return file.startswith((_STANDARD, "<frozen")) and not _is_installed(file)


def _is_own(file: str) -> bool:
    return not (_is_installed(file) or _is_standard(file) or file.startswith(_OURS))


def import_own_modules_from_source(driver: Driver) -> None:
    """Cached bytecode goes by a file's size and second, so it can be stale."""

    class Loader(SourceFileLoader):
        def get_code(self, fullname: str) -> CodeType:
            text = self.get_data(self.path)
            driver.require_unchanged()  # a function may import it long after the worker began
            return compile(text, self.path, "exec", dont_inherit=True)

    class Finder:
        @staticmethod
        def find_spec(
            name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
        ) -> ModuleSpec | None:
            spec = PathFinder.find_spec(name, path, target)
            if spec and type(spec.loader) is SourceFileLoader and _is_own(spec.loader.path):
                spec.loader = Loader(name, spec.loader.path)
            return spec

    sys.meta_path.insert(sys.meta_path.index(PathFinder), Finder)


def _functions(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _functions(constant)


def _imports(code: CodeType) -> Iterator[tuple[str, int]]:
    """Each name that may be a module, with the number of dots before it."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for level, members, step in zip(steps, steps[1:], steps[2:]):
        if step.opname == "IMPORT_NAME":
            for member in members.argval or [""]:
                yield f"{step.argval}.{member}".strip("."), level.argval


def _files_of(name: str, folders: list[str] | None) -> Iterator[str]:
    """Of a module and the packages above it, without importing any."""
    for part in name.split("."):
        try:
            spec = (
                PathFinder.find_spec(part, folders) if folders else importlib.util.find_spec(part)
            )
        except (ImportError, ValueError):
            return
        if spec and spec.has_location and spec.origin:
            yield spec.origin
        folders = list(spec and spec.submodule_search_locations or ())
        if not folders:
            return


def _releases(packages: set[str]) -> Iterator[str]:
    """An installer's record has a hash of each file, so it tells apart two builds of a version."""
    import importlib.metadata

    starts = tuple(package + end for package in packages for end in "/.")
    for release in importlib.metadata.distributions():
        record = (release.read_text("RECORD") or "").splitlines()
        lines = sorted(line for line in record if line.startswith(starts) and ".pyc," not in line)
        if lines or packages.intersection((release.read_text("top_level.txt") or "").split()):
            yield f"{release.version} {hashlib.sha256(''.join(lines).encode()).hexdigest()}"


class Sources:
    """Made just before the plug-in is imported, to see what that reads."""

    def __init__(self) -> None:
        self._modules_before = set(sys.modules)
        self._files: set[str] = set()
        self._packages: set[str] = set()
        self._data: set[str] = set()
        self._handed_over: list[bytes] = []
        self._is_listening = True
        sys.addaudithook(self._listen)

    def _listen(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self._is_listening or event not in ("open", "marshal.loads"):
            return
        frame: FrameType | None = sys._getframe(1)
        if event == "marshal.loads":
            if frame and frame.f_globals.get("__name__") == "reducebench._handover":
                self._handed_over.append(bytes(arguments[0]))
            return
        while frame and frame.f_code.co_filename.startswith(_STANDARD):
            if _is_installed(frame.f_code.co_filename):
                return
            frame = frame.f_back
        path, _, flags = arguments
        is_read = flags & os.O_ACCMODE == os.O_RDONLY and not isinstance(path, int)
        if is_read and frame and _is_own(frame.f_code.co_filename):
            self._data.add(os.path.abspath(os.fsdecode(path)))

    def _add(self, file: str) -> None:
        if file in self._files or _is_standard(file) or file.startswith(_OURS):
            return
        self._files.add(file)
        if _is_installed(file):
            self._packages.add(file.rpartition("-packages/")[2].split("/")[0].split(".")[0])
        elif file.endswith(".py"):
            with contextlib.suppress(OSError, SyntaxError, ValueError):  # its import will say so
                self._follow(compile(Path(file).read_bytes(), file, "exec", dont_inherit=True))

    def _follow(self, module: CodeType) -> None:
        """Adds what the code may import or compile once it is called."""
        folder = os.path.dirname(os.path.abspath(module.co_filename))
        for code in _functions(module):
            for name, dots in _imports(code):
                start = [os.path.normpath(folder + "/.." * (dots - 1))] if dots else None
                for file in _files_of(name, start):
                    self._add(file)
            if {"import_module", "__import__"}.intersection(code.co_names):
                for neighbour in Path(folder).glob("*.py"):
                    self._add(str(neighbour))
            for text in code.co_consts:
                if isinstance(text, str) and text.endswith(_KERNEL_SUFFIXES):
                    for file in filter(os.path.isfile, (text, os.path.join(folder, text))):
                        self._add(os.path.abspath(file))

    def add_to_build(self, driver: Driver, plugin: str, frameworks: Iterable[str]) -> None:
        self._is_listening = False
        for name in set(sys.modules) - self._modules_before:
            module = sys.modules[name]
            # Not getattr, which makes a lazy module load.
            is_module = isinstance(module, ModuleType)
            members = object.__getattribute__(module, "__dict__") if is_module else {}
            if isinstance(members.get("__file__"), str):
                self._add(members["__file__"])
        for code in self._handed_over:
            self._follow(marshal.loads(code))
        for framework in frameworks:
            for package in (framework, *_COMPILERS.get(framework, ())):
                for file in _files_of(package, None):
                    self._add(file)
        for file in self._files - {plugin}:
            driver.add_to_build(file, is_file=True)
        texts = [sys.version.split()[0], *set(_releases(self._packages))]
        # These may change during the run, as a plug-in may keep notes in one.
        for file in filter(os.path.isfile, self._data - self._files):
            if not file.startswith(("/proc/", "/sys/")):
                with contextlib.suppress(OSError):
                    texts.append(hashlib.sha256(Path(file).read_bytes()).hexdigest())
        for text in texts:
            driver.add_to_build(text, is_file=False)
