"""<reducebench/strategy.h>, for ctypes. The driver and this package are installed together."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char_p,
    c_int,
    c_int32,
    c_int64,
    c_size_t,
    c_uint32,
    c_void_p,
)

VERSION = 2
CUDA, CPU = range(2)
DETERMINISTIC, EXACT, INTERPRETED = 1 << 0, 1 << 1, 1 << 11
CALLS_IN_ACCEPT, EQUAL_ROWS, NO_NEGATIVE_STRIDES = 1 << 12, 1 << 13, 1 << 14
SHAPES = ("whole", "rows", "ragged", "scan", "row-scan", "ragged-scan", "axes", "axis-scan")
HOLDS = ("negative", "nan", "infinity", "subnormal", "empty-row", "huge-or-tiny", "only-tiny")
MAX_RANK = 8


class Tensor(Structure):
    _fields_ = [
        ("size", c_uint32),
        ("rank", c_int32),
        ("axes", c_uint32),
        ("scans", c_uint32),
        ("extents", c_int64 * MAX_RANK),
        ("strides", c_int64 * MAX_RANK),
    ]


class View(Structure):
    _fields_ = [
        ("data", c_void_p),
        ("type", c_int),
        ("rank", c_int32),
        ("extents", c_int64 * MAX_RANK),
        ("strides", c_int64 * MAX_RANK),
    ]


class Case(Structure):
    _fields_ = [
        ("type", c_int),
        ("op", c_int),
        ("shape", c_int),
        ("holds", c_uint32),
        ("n", c_int64),
        ("outputs", c_int64),
        ("row_length", c_int64),
        ("offset", c_int64),
        ("launch", c_int32 * 3),
        ("processors", c_int32),
        ("compute_capability", c_int32),
        ("size", c_uint32),
        ("tensor", c_void_p),
        ("rows", c_int64),
        ("parameters", c_char_p),
        ("context", c_void_p),
        ("given", POINTER(Tensor)),
        ("operation", c_char_p),
        ("output_types", c_int * 2),
    ]


class Call(Structure):
    _fields_ = [
        ("what", POINTER(Case)),
        ("plan", c_void_p),
        ("input", c_size_t),
        ("row_offsets", c_size_t),
        ("output", c_size_t),
        ("index", c_size_t),
        ("scratch", c_size_t),
        ("stream", c_size_t),
        ("size", c_uint32),
        ("input_count", c_int32),
        ("output_count", c_int32),
        ("inputs", POINTER(c_size_t)),
        ("outputs", POINTER(c_size_t)),
        ("returned", POINTER(View)),
        ("is_captured", c_int32),
    ]


class Environment(Structure):
    _fields_ = [
        ("size", c_uint32),
        ("processors", c_int32),
        ("compute_capability", c_int32),
        ("stream", c_size_t),
        ("parameters", c_char_p),
    ]


# Each returns the address of a sentence, or None.
PlanHook = CFUNCTYPE(c_void_p, c_void_p, c_void_p)
CallHook = CFUNCTYPE(c_void_p, c_void_p)
LibraryHook = CFUNCTYPE(c_void_p)
OpenHook = CFUNCTYPE(c_void_p, POINTER(Environment), c_void_p)


class Strategy(Structure):
    _fields_ = [
        ("abi_version", c_uint32),
        ("size", c_uint32),
        ("name", c_char_p),
        ("summary", c_char_p),
        ("backend", c_int),
        ("flags", c_uint32),
        ("types", c_uint32),
        ("ops", c_uint32),
        ("shapes", c_uint32),
        ("plan", PlanHook),
        ("prepare", CallHook),
        ("run", CallHook),
        ("library", LibraryHook),
        ("parameters", c_char_p),
        ("open", OpenHook),
        ("close", c_void_p),
        ("accept", CallHook),
        ("operations", c_char_p),
    ]
