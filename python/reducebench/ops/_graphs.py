"""Keeps the memory that a captured call uses for as long as the CUDA graph can be launched."""

from __future__ import annotations

import ctypes
import threading
from typing import Any

from . import _kernels

# By the number of a capture: a flag that is set when its graph has ended, and the arrays.
_kept: dict[int, tuple[ctypes.c_int, list[Any]]] = {}
_lock = threading.Lock()
_hold = ctypes.PYFUNCTYPE(None, ctypes.py_object)(("Py_IncRef", ctypes.pythonapi))
_let_go = ctypes.PYFUNCTYPE(None, ctypes.py_object)(("Py_DecRef", ctypes.pythonapi))


def keep(arrays: Any, library: ctypes.CDLL, device: int, stream: int) -> None:
    """`stream` is being captured."""
    capture = ctypes.c_uint64()
    _kernels.check(library.rb_lib_find_capture(device, stream, ctypes.byref(capture)))
    with _lock:
        if capture.value not in _kept:
            has_ended = ctypes.c_int()
            _hold(has_ended)  # a graph may outlast this module
            _kernels.check(library.rb_lib_watch_graph(device, stream, ctypes.byref(has_ended)))
            _kept[capture.value] = has_ended, []
        _kept[capture.value][1].append(arrays)


def release_ended() -> None:
    """CUDA reports a graph's end on a thread that may not free its memory, so a later call does."""
    if _kept:
        with _lock:
            for capture in [capture for capture, (has_ended, _) in _kept.items() if has_ended]:
                _let_go(_kept.pop(capture)[0])
