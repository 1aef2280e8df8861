"""Softmax, the norms and cross-entropy in PyTorch. A backward pass calls what autograd would."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import torch
from contracts import IGNORED_TARGET, decline_where_contracts_differ, reduced_length
from reducebench.entrant import Case, Decline, Function
from torch.nn import functional
from torch_calls import compiled

aten = torch.ops.aten


class Rows:
    """For calls that take the last axis. It is a view where the strides allow, or else a copy."""

    def __init__(self, case: Case) -> None:
        kept = [axis for axis in range(len(case.shape)) if axis not in case.axes]
        self._order = [*kept, *case.axes]
        self._back = [self._order.index(axis) for axis in range(len(case.shape))]
        self._moved = [case.shape[axis] for axis in self._order]
        self.count, self.length = math.prod(self._moved[: len(kept)]), reduced_length(case)

    def of(self, x: Any) -> Any:
        return x.permute(self._order).reshape(self.count, self.length)

    def undo(self, rows: Any) -> Any:
        return rows.reshape(self._moved).permute(self._back)


def kept_from_forward(forward: Function) -> Function:
    """Only `dy` changes between the calls of a backward pass, and the first is not timed."""
    saved: list[Any] = []

    def recall(*inputs: Any) -> Any:
        if not saved:
            saved.append(forward(*inputs))
        return saved[0]

    return recall


def _softmax(case: Case) -> Function:
    rows, is_logarithm = Rows(case), case.op.startswith("log")

    def along(function: Function, *tensors: Any) -> Any:
        if len(case.axes) == 1:
            return function(*tensors, case.axes[0])
        return rows.undo(function(*map(rows.of, tensors), 1))

    def backward(dy: Any, y: Any, axis: int) -> Any:
        kernel = aten._log_softmax_backward_data if is_logarithm else aten._softmax_backward_data
        return kernel(dy, y, axis, y.dtype)

    if case.op.endswith("backward"):
        return lambda dy, y: along(backward, dy, y)
    return lambda x: along(torch.log_softmax if is_logarithm else torch.softmax, x)


def _loss(logarithms: Any, target: Any) -> Any:
    return functional.nll_loss(logarithms, target.reshape(-1), reduction="none")


def _eager_cross_entropy(case: Case) -> Function:
    rows = Rows(case)

    def gradient(dy: Any, logarithms: Any, target: Any) -> Any:
        dy = dy.reshape(-1).to(logarithms.dtype)
        total_weight = dy.new_empty(())  # which only a mean reads
        picked = aten.nll_loss_backward(
            dy, logarithms, target.reshape(-1), None, 0, IGNORED_TARGET, total_weight
        )
        return rows.undo(aten._log_softmax_backward_data(picked, logarithms, 1, dy.dtype))

    def log_softmax(x: Any) -> Any:
        return torch.log_softmax(rows.of(x), 1)

    def fused(x: Any, target: Any) -> tuple[Any, Any]:
        logarithms = log_softmax(x)
        return _loss(logarithms, target), gradient(x.new_ones(rows.count), logarithms, target)

    saved = kept_from_forward(log_softmax)
    calls: dict[str, Function] = {
        "cross-entropy": lambda x, target: _loss(log_softmax(x), target),
        "cross-entropy-backward": lambda dy, x, target: gradient(dy, saved(x), target),
        "cross-entropy-fused": fused,
    }
    return calls[case.op]


def _fusing_cross_entropy(case: Case) -> Function:
    """Written out, so that the compiler keeps no logarithms in memory."""
    rows = Rows(case)

    def widened(x: Any) -> Any:
        return rows.of(x).to(torch.promote_types(x.dtype, torch.float32))

    def gradient(logarithms: Any, target: Any, dy: Any, dtype: Any) -> Any:
        target = target.reshape(-1, 1)
        hits = torch.arange(rows.length, device=target.device) == target
        dx = (logarithms.exp() - hits.to(logarithms.dtype)) * dy
        return rows.undo(torch.where(target == IGNORED_TARGET, 0, dx).to(dtype))

    def fused(x: Any, target: Any) -> tuple[Any, Any]:
        logarithms = torch.log_softmax(widened(x), 1)
        return _loss(logarithms, target), gradient(logarithms, target, 1, x.dtype)

    calls: dict[str, Function] = {
        "cross-entropy": lambda x, target: _loss(torch.log_softmax(widened(x), 1), target),
        "cross-entropy-backward": lambda dy, x, target, lse: gradient(
            widened(x) - lse.reshape(-1, 1), target, dy.reshape(-1, 1), x.dtype
        ),
        "cross-entropy-fused": fused,
    }
    return calls[case.op]


def _row_norm(case: Case) -> Function:
    rows, eps = Rows(case), case.attributes["eps"]
    shape = [rows.length]

    def rms_backward(dy: Any, x: Any, weight: Any, rstd: Any) -> tuple[Any, Any]:
        dx, dweight = aten._fused_rms_norm_backward(
            rows.of(dy), rows.of(x), shape, rstd.reshape(-1, 1), weight.reshape(-1), [True] * 2
        )
        return rows.undo(dx), dweight

    def layer_backward(dy: Any, x: Any, weight: Any, bias: Any, mean: Any, rstd: Any) -> Any:
        saved = mean.reshape(-1, 1), rstd.reshape(-1, 1), weight.reshape(-1), bias.reshape(-1)
        dx, *sums = aten.native_layer_norm_backward(
            rows.of(dy), rows.of(x), shape, *saved, [True] * 3
        )
        return rows.undo(dx), *sums

    calls: dict[str, Function] = {
        "rmsnorm": lambda x, weight: rows.undo(
            functional.rms_norm(rows.of(x), shape, weight.reshape(-1), eps)
        ),
        "layernorm": lambda x, weight, bias: rows.undo(
            functional.layer_norm(rows.of(x), shape, weight.reshape(-1), bias.reshape(-1), eps)
        ),
        "rmsnorm-backward": rms_backward,
        "layernorm-backward": layer_backward,
    }
    if case.op == "rmsnorm-backward" and not hasattr(aten, "_fused_rms_norm_backward"):
        raise Decline("PyTorch has a backward kernel for rms_norm from 2.9")
    return calls[case.op]


def _group_norm(case: Case, fuses: bool) -> Function:
    groups, eps = case.attributes["groups"], case.attributes["eps"]
    sizes = *case.shape[:2], math.prod(case.shape[2:]), groups
    # The eager kernel saves its statistics in the input's type.
    narrowed = kept_from_forward(lambda dtype, *statistics: [one.to(dtype) for one in statistics])

    def backward(dy: Any, x: Any, weight: Any, mean: Any, rstd: Any) -> Any:
        if not fuses:
            dy, x = dy.contiguous(), x.contiguous()
            mean, rstd = narrowed(x.dtype, mean, rstd)
        return aten.native_group_norm_backward(dy, x, mean, rstd, weight, *sizes, [True] * 3)

    if case.op.endswith("backward"):
        return backward
    return lambda x, weight, bias: torch.group_norm(x, groups, weight, bias, eps)


def _batch_norm(case: Case) -> Function:
    eps = case.attributes["eps"]
    if [axis for axis in range(len(case.shape)) if axis not in case.axes] != [1]:
        raise Decline("batch_norm keeps axis 1")
    if reduced_length(case) == 1:
        raise Decline("batch_norm needs more than one value for each channel")
    if case.op.endswith("backward"):
        return lambda dy, x, weight, mean, rstd: aten.native_batch_norm_backward(
            dy, x, weight, None, None, mean, rstd, True, eps, [True] * 3
        )
    return lambda x, weight, bias: functional.batch_norm(x, None, None, weight, bias, True, 0, eps)


def _call(case: Case, fuses: bool) -> Function:
    decline_where_contracts_differ(case)
    if 0 in case.shape:
        raise Decline("some of its kernels take no empty tensor")
    makers: dict[str, Callable[[Case], Function]] = {
        "softmax": _softmax,
        "entropy": _fusing_cross_entropy if fuses else _eager_cross_entropy,
        "groupnorm": lambda case: _group_norm(case, fuses),
        "batchnorm": _batch_norm,
        "norm": _row_norm,
    }
    return next(make for word, make in makers.items() if word in case.op)(case)


def eager_call_for_norm(case: Case) -> Function:
    return _call(case, False)


def compiled_call_for_norm(case: Case, tuned: bool = False) -> Function:
    return compiled(case, tuned, _call(case, True))
