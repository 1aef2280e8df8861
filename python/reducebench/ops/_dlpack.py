"""Tensors of any framework, and results for it, by the DLPack protocol."""

from __future__ import annotations

import ctypes
import math
import weakref
from typing import Any

from .._worker.dlpack import CAPSULE_NAME, CUDA, ManagedTensor
from . import _kernels
from ._layout import Extents, Form, dense_strides

_MANAGED = 13  # memory that CUDA moves by itself, in DLDeviceType
LEGACY_STREAM = 1

# By DLDataTypeCode and width.
_DTYPES = {
    **{(0, bits): f"int{bits}" for bits in (8, 16, 32, 64)},
    **{(1, bits): f"uint{bits}" for bits in (8, 16, 32, 64)},
    **{(2, bits): f"float{bits}" for bits in (16, 32, 64)},
    (4, 16): "bfloat16",
    (6, 8): "bool",
    (10, 8): "float8_e4m3fn",
    (12, 8): "float8_e5m2",
}
_CODES = {dtype: code for code, dtype in _DTYPES.items()}

_open_capsule = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
_CapsuleMaker = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p)


class Borrowed:
    """A tensor, whose data is ready for the legacy default stream."""

    def __init__(self, owner: Any) -> None:
        if owner.__dlpack_device__()[0] not in (CUDA, _MANAGED):
            raise ValueError(f"the {type(owner).__name__} is not in a CUDA device's memory")
        self.owner = owner
        self._capsule = owner.__dlpack__(stream=LEGACY_STREAM)  # its end returns the tensor
        tensor = ManagedTensor.from_address(_open_capsule(self._capsule, CAPSULE_NAME))
        self.address: int = (tensor.data or 0) + tensor.byte_offset
        self.device: int = tensor.device_id
        self.shape: Extents = tuple(tensor.shape[: tensor.ndim]) if tensor.ndim else ()
        self.strides = dense_strides(self.shape)
        if tensor.strides:
            self.strides = tuple(tensor.strides[: tensor.ndim])
        known = _DTYPES.get((tensor.code, tensor.bits)) if tensor.lanes == 1 else None
        self.dtype = known or f"DLPack's type {tensor.code} of {tensor.lanes} x {tensor.bits} bits"


class Array:
    """A dense result in the GPU's memory, which any framework's `from_dlpack` takes."""

    def __init__(self, library: ctypes.CDLL, device: int, form: Form, dtype: str) -> None:
        shape = form.shape
        self.shape, self.dtype = shape, dtype
        code, bits = _CODES[dtype]
        size = max(math.prod(shape) * bits // 8, 1)
        share = ctypes.c_void_p()
        _kernels.check(library.rb_lib_allocate(device, size, len(shape), ctypes.byref(share)))
        self._library, self._share = library, share
        weakref.finalize(self, library.rb_lib_release, share)
        self._tensor = tensor = ManagedTensor.from_address(share.value or 0)
        tensor.device_type, tensor.code, tensor.bits, tensor.lanes = CUDA, code, bits, 1
        for axis, stride in enumerate(form.strides or dense_strides(shape)):
            tensor.shape[axis], tensor.strides[axis] = shape[axis], stride
        self.address: int = tensor.data

    def __dlpack_device__(self) -> tuple[int, int]:
        return CUDA, self._tensor.device_id

    def __dlpack__(
        self, *, copy: bool | None = None, dl_device: Any = None, **request: object
    ) -> object:
        """The kernel has ended, so no stream needs to wait."""
        if copy or (dl_device is not None and tuple(dl_device) != self.__dlpack_device__()):
            raise BufferError("copy or move the result after from_dlpack has taken it")
        return _CapsuleMaker(("rb_lib_capsule", self._library))(self._share)
