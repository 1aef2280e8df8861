"""Runs a command in this interpreter. Workers are forked from it, so each has an interpreter of
its own, and only they import a plug-in or a framework."""

from __future__ import annotations

import io
import signal
import sys
from functools import partial

from .allocator import NativeAllocator
from .driver import MACHINE, Driver
from .loader import load


def main(library: str, arguments: list[str]) -> int:
    """`arguments` start with the path of the program."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # a worker ends without flushing
    sys.meta_path.insert(0, NativeAllocator())
    try:
        driver = Driver(library)
    except OSError as error:
        print(f"reducebench: {sys.executable} can't load the driver: {error}", file=sys.stderr)
        return MACHINE
    return driver.main(arguments, partial(load, driver))
