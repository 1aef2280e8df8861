"""Loads kernels.cu, which the program compiles into its cache for each type and operator."""

from __future__ import annotations

import ctypes
import functools
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_uint, c_void_p

from .. import _program
from ._layout import MAX_RANK

_CAPABILITY_MAJOR, _CAPABILITY_MINOR = 75, 76  # of CUdevice_attribute


class Plan(ctypes.Structure):
    """As in kernels.cu."""

    _fields_ = [
        ("rank", c_int),
        ("axes", c_uint),
        ("extents", c_int64 * MAX_RANK),
        ("strides", c_int64 * MAX_RANK),
        ("results", c_int64),
        ("scratch_bytes", c_size_t),
        ("device", c_int),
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
        ("output_type", c_char_p, [c_int]),
        ("call", c_char_p, [*[c_void_p] * 6, c_size_t, c_void_p]),
        ("wait", c_char_p, [c_int]),
        ("allocate", c_char_p, [c_int, c_size_t, c_int, c_void_p]),
        ("find_capture", c_char_p, [c_int, c_void_p, c_void_p]),
        ("watch_graph", c_char_p, [c_int, c_void_p, c_void_p]),
        ("release", None, [c_void_p]),
    ):
        function = getattr(library, f"rb_ops_{name}")
        function.restype, function.argtypes = result, arguments
    return library


def output_types(library: ctypes.CDLL) -> list[str]:
    return [name.decode() for name in map(library.rb_ops_output_type, (0, 1)) if name]


def check(failure: bytes | None) -> None:
    if failure:
        raise RuntimeError(f"CUDA: {failure.decode()}")
