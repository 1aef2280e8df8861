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


class Operation(NamedTuple):
    inputs: dict[str, str]
    """The name and the span of each, in the order of a call's. `keys` is there only by key."""
    attributes: tuple[str, ...]
    span: str
    """It has a result for each of these."""


class Driver:
    def __init__(self, path: str) -> None:
        self._library = ctypes.CDLL(path)
        names = self._names("rb_hosted_operation_name")
        self.operations = {name: self._operation(number) for number, name in enumerate(names)}

    def _names(self, function: str, *arguments: int) -> tuple[str, ...]:
        name_of = self._library[function]
        name_of.restype = ctypes.c_char_p
        names = (name_of(*arguments, number) for number in itertools.count())
        return tuple(name.decode() for name in itertools.takewhile(bool, names))

    def _operation(self, number: int) -> Operation:
        inputs = enumerate(self._names("rb_hosted_input_name", number))
        return Operation(
            {name: abi.SPANS[self._library.rb_hosted_input_span(number, k)] for k, name in inputs},
            self._names("rb_hosted_attribute_name", number),
            abi.SPANS[self._library.rb_hosted_output_span(number)],
        )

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
