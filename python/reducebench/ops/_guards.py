"""Refuses a call that would not give PyTorch's answer.

A kernel reads a tensor's memory behind the back of PyTorch's dispatcher, so nothing that works
through the dispatcher sees it: autograd, tracers, transforms and most subclasses.
"""

from __future__ import annotations

import functools
import sys
from typing import Any

from ._layout import Extents

_WITHOUT_GRADIENT = ("argmin", "argmax", "any", "all", "count", "count_by_key")


def check_class(torch: Any, kind: Any) -> None:
    """A subclass that handles calls itself may keep its values anywhere, or have none."""
    as_usual = torch.Tensor.__torch_function__.__func__, torch._C._disabled_torch_function_impl
    function = getattr(kind.__torch_function__, "__func__", kind.__torch_function__)
    if function not in as_usual or kind.__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
        raise TypeError(
            f"{kind.__name__} is a subclass that handles PyTorch's calls itself, so its memory "
            "may not hold its values: pass a plain tensor"
        )


class Guards:
    def __init__(self, torch: Any) -> None:
        self._torch = torch
        self._core = torch._C
        self._before_dispatch = torch._C.DispatchKey.PreDispatch
        self._forward = sys.modules["torch.autograd.forward_ad"]

    def check(self, op: str, x: Any) -> None:
        self._check_mode(op)
        if op not in _WITHOUT_GRADIENT:
            self._check_gradient(op, x)
        if x.is_nested or x.layout is not self._torch.strided:
            layout = "nested" if x.is_nested else x.layout
            raise ValueError(f"the tensor's layout is {layout}, and must be torch.strided")
        if not x.is_cuda:
            raise ValueError(f"the tensor is on {x.device}, and must be on a CUDA device")

    def _check_mode(self, op: str) -> None:
        core = self._core
        if core._is_tracing():
            under = "torch.jit.trace"
        elif core._are_functorch_transforms_active():
            under = "a transform of torch.func, such as vmap or grad"
        elif core._len_torch_dispatch_stack() or core._dispatch_tls_is_dispatch_key_included(
            self._before_dispatch
        ):
            under = "make_fx, torch.export or another dispatch mode"
        else:
            return
        raise RuntimeError(
            f"reducebench.ops.{op} can't run under {under}, which would not see its kernel: "
            "call it from a torch.library.custom_op"
        )

    def _check_gradient(self, op: str, x: Any) -> None:
        if x.requires_grad and self._torch.is_grad_enabled():
            raise RuntimeError(
                f"reducebench.ops.{op} has no gradient, and the tensor requires one: "
                "if none is wanted, pass x.detach() or call it under torch.no_grad()"
            )
        forward = self._forward
        if forward._current_level >= 0 and forward.unpack_dual(x).tangent is not None:
            raise RuntimeError(
                f"reducebench.ops.{op} has no gradient, and the tensor has a forward-mode "
                "tangent: if none is wanted, pass x.detach()"
            )


@functools.lru_cache(maxsize=4096)
def _last_element(shape: Extents, strides: Extents) -> int:
    return sum((extent - 1) * stride for extent, stride in zip(shape, strides))


def check_storage(x: Any, shape: Extents, strides: Extents) -> None:
    """FSDP, for one, frees the storage under its views."""
    try:
        storage = x.untyped_storage()
        size = storage.nbytes() if storage.data_ptr() else 0
    except RuntimeError:  # it only stands for values, as an all-zero gradient may
        size = 0
    end = (x.storage_offset() + _last_element(shape, strides) + 1) * x.element_size()
    if end > size and 0 not in shape:
        raise ValueError("the tensor has no memory of its own, or that has been freed or shrunk")
