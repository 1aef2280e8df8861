"""The driver as a shared library: see bench/cli/hosted.c."""

from __future__ import annotations

import ctypes
import itertools
import os
from collections.abc import Sequence
from typing import Callable, NamedTuple, NoReturn

from . import abi

USAGE, MACHINE = 2, 3
_Loader = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p, ctypes.c_bool)


class Operand(NamedTuple):
    span: str
    is_optional: bool


class Operation(NamedTuple):
    inputs: dict[str, Operand]
    """In the order of a call's, as the outputs are. `keys` is there only by key."""
    outputs: dict[str, Operand]
    attributes: tuple[str, ...]
    usual_axes: str | None
    """Only a formula has them."""

    @property
    def span(self) -> str:
        """The widest that it has results for."""
        spans = {output.span for output in self.outputs.values()}
        return next(span for span in ("prefix", "element", "row") if span in spans | {"row"})


def _operands(words: str) -> dict[str, Operand]:
    parts = (word.split(":") for word in words.split())
    return {name: Operand(abi.SPANS[int(span)], optional == "1") for name, span, optional in parts}


class Driver:
    def __init__(self, path: str) -> None:
        self._library = ctypes.CDLL(path)

    def operations(self) -> dict[str, Operation]:
        """With those that have been declared so far."""
        self._library.rb_hosted_operation.restype = ctypes.c_char_p
        found = {}
        for text in itertools.takewhile(
            bool, map(self._library.rb_hosted_operation, itertools.count())
        ):
            name, axes, inputs, outputs, attributes = text.decode().split(";")
            usual_axes = abi.USUAL_AXES[int(axes)] if int(axes) >= 0 else None
            found[name] = Operation(
                _operands(inputs), _operands(outputs), tuple(attributes.split()), usual_axes
            )
        return found

    def declare(self, declaration: abi.Declaration, formula: object) -> None:
        self._library.rb_hosted_declare(ctypes.byref(declaration), formula)

    def main(self, arguments: Sequence[str], load: Callable[[str, bool], int]) -> int:
        """Runs a command. `load` gives the address of a file's descriptors, up to a NULL."""
        argv = (ctypes.c_char_p * (len(arguments) + 1))(*map(os.fsencode, arguments))
        loader = _Loader(lambda path, lists_parts: load(os.fsdecode(path), lists_parts))
        return int(self._library.rb_hosted_main(len(arguments), argv, loader))

    def plain_name(self, name: str) -> str:
        """Of a type or an operator, as the options take them: `torch.float32` is `f32`."""
        self._library.rb_hosted_plain_name.restype = ctypes.c_char_p
        return str(self._library.rb_hosted_plain_name(name.encode()).decode(errors="replace"))

    def allow(self, timeouts: int) -> None:
        """Restarts the clock that finds hangs, with this many more timeouts to run."""
        self._library.rb_hosted_allow(timeouts)

    def add_to_build(self, text: str, *, is_file: bool) -> None:
        self._library.rb_hosted_add_to_build(os.fsencode(text), is_file)

    def require_unchanged(self) -> None:
        """Ends the command if a file of the plug-in's build has changed."""
        self._library.rb_hosted_require_unchanged()

    def fail(self, status: int, message: str) -> NoReturn:
        """Ends the whole command, for a cause that is no finding."""
        self._library.rb_hosted_fail(status, message.encode(errors="replace"))
        raise AssertionError("the driver returned from a failure")
