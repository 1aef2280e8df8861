"""What differs between PyTorch, CuPy and NumPy."""

from __future__ import annotations

import ctypes
import importlib
import importlib.util
import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from .._dtypes import DTYPES, FROM_ML_DTYPES, TYPES
from ..entrant import Case, Decline
from .dlpack import DeviceBytes

Extents = tuple[int, ...]


def _type_of(dtype: object) -> str:
    name = str(dtype).removeprefix("torch.")
    if name not in TYPES:
        raise TypeError(f"the result is {name}, which is no type of the driver's")
    return TYPES[name]


def _reach(shape: Extents, strides: Extents) -> tuple[int, int]:
    """How far the array reaches below its first element, and its whole span, in elements.

    The span is at least 1, so that an empty array has an address.
    """
    steps = [] if 0 in shape else [(n - 1) * stride for n, stride in zip(shape, strides)]
    return -sum(step for step in steps if step < 0), 1 + sum(map(abs, steps))


def _refuse(result: object, due: str) -> TypeError:
    """Any other object could put off its work until it is read, after the clock has stopped."""
    return TypeError(f"the result is a {type(result).__name__}, and must be a {due} or a number")


def _allow_allocation_in_capture() -> None:
    """A framework's allocator calls cudaMalloc when its pool runs out, and keeps the memory."""
    relaxed = ctypes.c_int(2)
    status = ctypes.CDLL("libcuda.so.1").cuThreadExchangeStreamCaptureMode(ctypes.byref(relaxed))
    if status != 0:
        raise RuntimeError(f"cuThreadExchangeStreamCaptureMode failed with error {status}")


class Framework(ABC):
    @abstractmethod
    def dtype(self, type_name: str) -> Any:
        """Declines a type that the framework lacks."""

    @abstractmethod
    def wrap(
        self, address: int, type_name: str, shape: Extents, strides: Extents, offset: int = 0
    ) -> Any:
        """An array over the driver's memory, which starts `offset` elements into an allocation."""

    @abstractmethod
    def locate(self, result: Any) -> tuple[Any, int, object]:
        """A result as an array, its address, and a key that changes if `describe` would."""

    @abstractmethod
    def describe(self, array: Any) -> tuple[str, Sequence[int]]:
        """Its type, and its strides in elements."""

    @abstractmethod
    def release_memory(self) -> None: ...

    def require(self, case: Case) -> None:
        """Declines a case that no function in this framework could get right."""
        self.dtype(case.type)

    def capturing(self) -> AbstractContextManager[object]:
        """Goes round a call that the driver is capturing into a graph."""
        return nullcontext()

    def is_out_of_memory(self, error: BaseException) -> bool:
        return isinstance(error, MemoryError)


class NumPy(Framework):
    def __init__(self) -> None:
        self._numpy = importlib.import_module("numpy")
        self._numpy.seterr(all="ignore")  # the battery overflows on purpose

    def dtype(self, type_name: str) -> Any:
        if type_name not in FROM_ML_DTYPES:
            return self._numpy.dtype(DTYPES[type_name])
        if not importlib.util.find_spec("ml_dtypes"):
            raise Decline(f"{type_name} needs the package ml_dtypes")
        return self._numpy.dtype(getattr(importlib.import_module("ml_dtypes"), DTYPES[type_name]))

    def wrap(
        self, address: int, type_name: str, shape: Extents, strides: Extents, offset: int = 0
    ) -> Any:
        dtype = self.dtype(type_name)
        steps = tuple(stride * dtype.itemsize for stride in strides)
        below, span = (count * dtype.itemsize for count in _reach(shape, strides))
        return self._over(address - below, span, below, shape, dtype, steps)

    def _over(
        self, address: int, size: int, first: int, shape: Extents, dtype: Any, steps: Extents
    ) -> Any:
        # NumPy's own import of DLPack would be read-only.
        memory = (ctypes.c_char * size).from_address(address)
        return self._numpy.ndarray(shape, dtype, memory, first, steps)

    def _number(self, result: Any, due: str) -> Any:
        if type(result) not in (int, float, bool) and not isinstance(result, self._numpy.generic):
            raise _refuse(result, due)
        return self._numpy.array(result)

    def locate(self, result: Any) -> tuple[Any, int, object]:
        if type(result) is not self._numpy.ndarray:
            result = self._number(result, "numpy.ndarray")
        return result, result.ctypes.data, (result.dtype, result.shape, result.strides)

    def describe(self, array: Any) -> tuple[str, Sequence[int]]:
        if any(step % array.itemsize for step in array.strides):
            raise TypeError("the result's strides are not whole elements")
        return _type_of(array.dtype), [step // array.itemsize for step in array.strides]

    def release_memory(self) -> None:
        """It keeps none."""


class CuPy(NumPy):
    def __init__(self, stream: int) -> None:
        super().__init__()
        self._cupy = importlib.import_module("cupy")
        self._device = self._cupy.cuda.runtime.getDevice()
        with warnings.catch_warnings():  # its successor is only in CuPy 14
            warnings.simplefilter("ignore", DeprecationWarning)
            self._stream = self._cupy.cuda.ExternalStream(stream, self._device)
        self._stream.use()
        _allow_allocation_in_capture()

    def dtype(self, type_name: str) -> Any:
        has_bf16 = int(self._cupy.__version__.partition(".")[0]) >= 14
        if type_name.startswith("f8") or (type_name == "bf16" and not has_bf16):
            raise Decline(f"this CuPy has no {type_name}")
        return super().dtype(type_name)

    def require(self, case: Case) -> None:
        super().require(case)
        if case.type in ("f32", "bf16") and "subnormal" in case.holds:
            raise Decline("CuPy compiles every kernel with -ftz=true, which flushes subnormals")

    def _over(
        self, address: int, size: int, first: int, shape: Extents, dtype: Any, steps: Extents
    ) -> Any:
        memory = self._cupy.from_dlpack(DeviceBytes(address, size, self._device))
        return self._cupy.ndarray(shape, dtype, memory.data + first, steps)

    def locate(self, result: Any) -> tuple[Any, int, object]:
        if type(result) is not self._cupy.ndarray:
            number = self._number(result, "cupy.ndarray")
            result = self._cupy.full((), number[()], number.dtype)
        return result, result.data.ptr, (result.dtype, result.shape, result.strides)

    def release_memory(self) -> None:
        self._cupy.get_default_memory_pool().free_all_blocks()


class PyTorch(Framework):
    def __init__(self, stream: int) -> None:
        self._torch = importlib.import_module("torch")
        self._device = self._torch.cuda.current_device()
        self._torch.cuda.set_stream(self._torch.cuda.ExternalStream(stream, self._device))
        self._graph_pool = self._torch.cuda.MemPool()
        _allow_allocation_in_capture()

    def dtype(self, type_name: str) -> Any:
        if not hasattr(self._torch, DTYPES[type_name]):
            raise Decline(f"this PyTorch has no {type_name}")
        return getattr(self._torch, DTYPES[type_name])

    def wrap(
        self, address: int, type_name: str, shape: Extents, strides: Extents, offset: int = 0
    ) -> Any:
        # The offset is the tensor's own, as in a slice, since torch.compile tells alignment by it.
        dtype = self.dtype(type_name)
        size = (offset + _reach(shape, strides)[1]) * dtype.itemsize
        memory = DeviceBytes(address - offset * dtype.itemsize, size, self._device)
        flat = self._torch.from_dlpack(memory.__dlpack__()).view(dtype)
        return flat.as_strided(shape, strides, offset).detach()

    def locate(self, result: Any) -> tuple[Any, int, object]:
        torch = self._torch
        if type(result) is not torch.Tensor:
            dtypes = {int: torch.int64, float: torch.float64, bool: torch.bool}
            if type(result) not in dtypes:
                raise _refuse(result, "torch.Tensor")
            result = torch.full((), result, dtype=dtypes[type(result)], device=self._device)
        kind = result.dtype, result.shape, result.stride(), result.is_cuda
        return result, result.data_ptr(), kind

    def describe(self, array: Any) -> tuple[str, Sequence[int]]:
        if array.get_device() != self._device:
            raise TypeError(f"the result is on {array.device}, and must be on the input's device")
        return _type_of(array.dtype), array.stride()

    def capturing(self) -> AbstractContextManager[object]:
        """As in torch.cuda.graph, this keeps the allocator from polling events in the capture."""
        context: AbstractContextManager[object] = self._torch.cuda.use_mem_pool(self._graph_pool)
        return context

    def release_memory(self) -> None:
        self._graph_pool = self._torch.cuda.MemPool()
        self._torch.cuda.empty_cache()

    def is_out_of_memory(self, error: BaseException) -> bool:
        return isinstance(error, (MemoryError, self._torch.cuda.OutOfMemoryError))


def open_framework(name: str, stream: int) -> Framework:
    """On a GPU, this puts the framework on the driver's stream."""
    if name == "numpy":
        return NumPy()
    return PyTorch(stream) if name == "torch" else CuPy(stream)
