"""Each framework's tensors, allocator and current stream.

PyTorch and CuPy are asked directly, which takes a fraction of the time of DLPack's export. Their
allocators know about streams, so results and scratch come from them.
"""

from __future__ import annotations

import ctypes
import functools
import sys
from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import Any

from . import _dlpack, _graphs, _guards, _kernels
from ._layout import Extents, Form, NeedsDenseCopy

# The dtype, shape, strides and device, as the framework gives them.
View = tuple[Hashable, Extents, Extents, int]


class Framework(ABC):
    strides_are_bytes = False
    is_pytorch = False

    @abstractmethod
    def open(self, op: str, x: Any) -> tuple[Any, int, View]:
        """The tensor as the other methods take it, its address, and its view."""

    @abstractmethod
    def dtype(self, name: str) -> Any: ...

    def result_dtype(self, op: str, name: str) -> Any:
        """For a kernel that writes this type."""
        return self.dtype(name)

    @abstractmethod
    def empty(self, x: Any, form: Form, dtype: Any, library: ctypes.CDLL) -> tuple[Any, int]:
        """A new tensor on the device of `x`, and its address."""

    @abstractmethod
    def stream(self, device: int) -> int: ...

    def dense(self, x: Any, need: NeedsDenseCopy) -> Any:
        """The copy of `x` that is needed, if the framework has a way to make it."""
        raise need

    def finish(
        self, op: str, x: Any, results: list[Any], in_use: Any, library: ctypes.CDLL
    ) -> list[Any]:
        """The results for the caller, once the kernel is launched."""
        return results


class PyTorch(Framework):
    """It has almost no kernels for unsigned types of over 8 bits, so no result newly gets one."""

    is_pytorch = True

    def __init__(self, torch: Any) -> None:
        self._torch = torch
        self._guards = _guards.Guards(torch)

    def open(self, op: str, x: Any) -> tuple[Any, int, View]:
        self._guards.check(op, x)
        shape, strides = x.shape, x.stride()
        _guards.check_storage(x, shape, strides)
        if x.is_neg():  # such as z.conj().imag, whose memory has the other sign
            return self.open(op, x.resolve_neg())
        return x, x.data_ptr(), (x.dtype, shape, strides, x.get_device())

    def dtype(self, name: str) -> Any:
        return getattr(self._torch, name)

    def result_dtype(self, op: str, name: str) -> Any:
        adds = op in ("sum", "asum", "sumsq", "prod", "dot", "cumsum", "sum_by_key")
        return self.dtype("int64" if adds and name == "uint64" else name)

    def empty(self, x: Any, form: Form, dtype: Any, library: ctypes.CDLL) -> tuple[Any, int]:
        shape, strides = form
        if strides:
            made = x.new_empty_strided(shape, strides, dtype=dtype)
        else:
            made = x.new_empty(shape, dtype=dtype)
        return made, made.data_ptr()

    def stream(self, device: int) -> int:
        # Triton and torch.compile ask in this way, which makes no Stream object.
        stream: int = self._torch._C._cuda_getCurrentRawStream(device)
        return stream

    def dense(self, x: Any, need: NeedsDenseCopy) -> Any:
        if need.strides:
            return x.new_empty_strided(x.shape, need.strides).copy_(x)
        return x.contiguous()

    def finish(
        self, op: str, x: Any, results: list[Any], in_use: Any, library: ctypes.CDLL
    ) -> list[Any]:
        if op == "absmax" and results[0].dtype != x.dtype and x.element_size() > 1:
            return [results[0].long()]
        return results


class CuPy(Framework):
    strides_are_bytes = True

    def __init__(self, cupy: Any) -> None:
        self._cupy = cupy

    def open(self, op: str, x: Any) -> tuple[Any, int, View]:
        memory = x.data
        return x, memory.ptr, (x.dtype, x.shape, x.strides, memory.device_id)

    def dtype(self, name: str) -> Any:
        return self._cupy.dtype(name)

    def empty(self, x: Any, form: Form, dtype: Any, library: ctypes.CDLL) -> tuple[Any, int]:
        with x.device:
            made = self._array(form, dtype)
        return made, made.data.ptr

    def _array(self, form: Form, dtype: Any) -> Any:
        made = self._cupy.ndarray(form.shape, dtype)
        if not form.strides:
            return made
        strides = tuple(stride * made.itemsize for stride in form.strides)
        return self._cupy.ndarray(form.shape, dtype, memptr=made.data, strides=strides)

    def stream(self, device: int) -> int:
        stream: int = self._cupy.cuda.get_current_stream(device).ptr
        return stream

    def dense(self, x: Any, need: NeedsDenseCopy) -> Any:
        with x.device:
            if not need.strides:
                return self._cupy.ascontiguousarray(x)
            made = self._array(Form(x.shape, need.strides), x.dtype)
            self._cupy.copyto(made, x)
            return made

    def finish(
        self, op: str, x: Any, results: list[Any], in_use: Any, library: ctypes.CDLL
    ) -> list[Any]:
        # CuPy's pool would hand this memory out again while a graph still uses it.
        _graphs.release_ended()
        device = x.data.device_id
        stream = self._cupy.cuda.get_current_stream(device)
        if stream.ptr and stream.is_capturing():
            _graphs.keep((results, in_use), library, device, stream.ptr)
        return results


class AnyDLPack(Framework):
    """DLPack names no current stream, so a call uses the default one, and waits for it."""

    def open(self, op: str, x: Any) -> tuple[Any, int, View]:
        tensor = _dlpack.Borrowed(x)
        return tensor, tensor.address, (tensor.dtype, tensor.shape, tensor.strides, tensor.device)

    def dtype(self, name: str) -> Any:
        return name

    def empty(self, x: Any, form: Form, dtype: Any, library: ctypes.CDLL) -> tuple[Any, int]:
        made = _dlpack.Array(library, x.device, form, dtype)
        return made, made.address

    def stream(self, device: int) -> int:
        return _dlpack.LEGACY_STREAM

    def finish(
        self, op: str, x: Any, results: list[Any], in_use: Any, library: ctypes.CDLL
    ) -> list[Any]:
        _kernels.check(library.rb_lib_wait(x.device))
        if not hasattr(x.owner, "__array_namespace__"):
            return results
        return [x.owner.__array_namespace__().from_dlpack(result) for result in results]


@functools.cache
def of(kind: type) -> Framework:
    torch, cupy, jax = map(sys.modules.get, ("torch", "cupy", "jax"))
    if torch and issubclass(kind, torch.Tensor):
        _guards.check_class(torch, kind)
        return PyTorch(torch)
    if cupy and issubclass(kind, cupy.ndarray):
        return CuPy(cupy)
    if jax and issubclass(kind, jax.core.Tracer):
        raise TypeError("a JAX tracer has no data: call reducebench.ops outside jax.jit")
    if hasattr(kind, "__dlpack__") and hasattr(kind, "__dlpack_device__"):
        return _ANY_DLPACK
    raise TypeError(f"a {kind.__name__} is not a tensor: it has no __dlpack__")


_ANY_DLPACK = AnyDLPack()
