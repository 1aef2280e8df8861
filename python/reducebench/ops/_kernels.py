"""Loads lib/capi, which `reducebench compile` builds for each operation and type."""

from __future__ import annotations

import ctypes
import functools
import itertools
from ctypes import c_char_p, c_double, c_int, c_int32, c_int64, c_size_t, c_uint32, c_void_p

from .. import _program
from ._layout import MAX_RANK

_CAPABILITY_MAJOR, _CAPABILITY_MINOR = 75, 76  # of CUdevice_attribute


class Problem(ctypes.Structure):
    """rb_lib_problem."""

    _fields_ = [
        ("device", c_int32),
        ("rank", c_int32),
        ("axes", c_uint32),
        ("extents", c_int64 * MAX_RANK),
        ("strides", c_int64 * MAX_RANK),
        ("bins", c_int64),
        ("key_bytes", c_int32),
        ("output_strides", c_int64 * MAX_RANK),
        ("groups", c_int64),
        ("ignore_index", c_int64),
        ("eps", c_double),
    ]


@functools.cache
def capability_of(device: int) -> int:
    """Such as 90. The framework that owns the tensor has started the driver."""
    driver = ctypes.CDLL("libcuda.so.1")
    handle, major, minor = c_int(), c_int(), c_int()
    status = (
        driver.cuDeviceGet(ctypes.byref(handle), device)
        or driver.cuDeviceGetAttribute(ctypes.byref(major), _CAPABILITY_MAJOR, handle)
        or driver.cuDeviceGetAttribute(ctypes.byref(minor), _CAPABILITY_MINOR, handle)
    )
    if status != 0:
        raise _program.MachineError(f"can't ask what GPU {device} is: CUDA error {status}")
    return 10 * major.value + minor.value


@functools.cache
def load(op: str, type_name: str, capability: int) -> ctypes.CDLL:
    # Twice, because `all` alone would mean every operator.
    options = [f"--ops={op},{op}", f"--types={type_name}", f"--capability={capability}"]
    _, printed = _program.call(["compile", *options], echo=False)
    library = ctypes.CDLL(printed.rpartition(f"{op} {type_name} ")[2].removesuffix("\n"))
    for name, result, arguments in (
        ("input_count", c_int, []),
        ("operand_type", c_char_p, [c_int]),
        ("call", c_char_p, [c_void_p, c_char_p, c_void_p, c_size_t, c_void_p, c_void_p]),
        ("wait", c_char_p, [c_int]),
        ("allocate", c_char_p, [c_int, c_size_t, c_int, c_void_p]),
        ("find_capture", c_char_p, [c_int, c_void_p, c_void_p]),
        ("watch_graph", c_char_p, [c_int, c_void_p, c_void_p]),
        ("release", None, [c_void_p]),
    ):
        function = getattr(library, f"rb_lib_{name}")
        function.restype, function.argtypes = result, arguments
    return library


def output_types(library: ctypes.CDLL) -> list[str]:
    names = map(library.rb_lib_operand_type, itertools.count(library.rb_lib_input_count()))
    return [name.decode() for name in itertools.takewhile(bool, names)]


def check(failure: bytes | None) -> None:
    if failure:
        raise RuntimeError(f"CUDA: {failure.decode()}")
