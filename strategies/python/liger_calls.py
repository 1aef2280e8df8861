"""The functions that Liger's autograd classes call. A backward pass is not in place."""

from __future__ import annotations

from typing import Any

from contracts import decline_where_contracts_differ, reduced_length
from liger_kernel.ops import cross_entropy, group_norm, layer_norm, rms_norm, softmax
from reducebench.entrant import Case, Decline, Function
from torch_norms import Rows, kept_from_forward

_LONGEST_ROW = 65536


def _group_norm(case: Case) -> Function:
    sizes = case.shape[1], case.attributes["groups"]

    def forward(x: Any, weight: Any, bias: Any) -> Any:
        eps = case.attributes["eps"]
        return group_norm.group_norm_forward(x.contiguous(), *sizes, weight, bias, eps)

    saved = kept_from_forward(lambda *inputs: forward(*inputs)[2:4])
    if case.op == "groupnorm":
        return lambda x, weight, bias: forward(x, weight, bias)[0]
    return lambda dy, x, weight, bias: group_norm.group_norm_backward(
        dy.contiguous(), x.contiguous(), weight, bias, *saved(x, weight, bias), *sizes
    )


def _along_rows(case: Case) -> Function:
    rows, eps = Rows(case), case.attributes.get("eps")

    def dense(x: Any) -> Any:
        return rows.of(x).contiguous()

    # "gemma" works in f32 throughout, as our definition does.
    def rms(x: Any, weight: Any) -> Any:
        return rms_norm.rms_norm_forward(dense(x), weight.reshape(-1), eps, 0.0, "gemma", None)

    def layer(x: Any, weight: Any, bias: Any) -> Any:
        return layer_norm.layer_norm_forward(dense(x), weight.reshape(-1), bias.reshape(-1), eps)

    softmax_settings = kept_from_forward(lambda y: softmax._softmax_forward(dense(y))[1:])
    rms_settings = kept_from_forward(lambda x, weight: rms(x, weight)[3:])

    def rms_backward(dy: Any, x: Any, weight: Any, rstd: Any) -> tuple[Any, Any]:
        block, warps, mode = rms_settings(x, weight)
        operands = dense(dy), dense(x), weight.reshape(-1), rstd.reshape(-1)
        dx, dweight = rms_norm.rms_norm_backward(*operands, 0.0, mode, block, warps, False, None)
        return rows.undo(dx), dweight

    def layer_backward(dy: Any, x: Any, weight: Any, bias: Any, mean: Any, rstd: Any) -> Any:
        vectors = (one.reshape(-1) for one in (weight, bias, mean, rstd))
        dx, *sums = layer_norm.layer_norm_backward(dense(dy), dense(x), *vectors)
        return rows.undo(dx), *sums

    calls: dict[str, Function] = {
        "softmax": lambda x: rows.undo(softmax._softmax_forward(dense(x))[0]),
        "softmax-backward": lambda dy, y: rows.undo(
            softmax._softmax_backward(dense(dy), dense(y), *softmax_settings(y))
        ),
        "rmsnorm": lambda x, weight: rows.undo(rms(x, weight)[0]),
        "rmsnorm-backward": rms_backward,
        "layernorm": lambda x, weight, bias: rows.undo(layer(x, weight, bias)[0]),
        "layernorm-backward": layer_backward,
        "cross-entropy": lambda x, target: cross_entropy.cross_entropy_forward(
            dense(x), target.reshape(-1), None, -100, 0.0, 0.0, "none", None, False
        )[0],
    }
    if case.op not in calls:
        raise Decline("it writes the gradient over the logits")
    if "norm" in case.op and reduced_length(case) > _LONGEST_ROW:
        raise Decline(f"its rows have at most {_LONGEST_ROW} elements")
    return calls[case.op]


def call_for(case: Case) -> Function:
    decline_where_contracts_differ(case)
    if 0 in case.shape:
        raise Decline("it takes no empty tensor")
    return _group_norm(case) if case.op.startswith("group") else _along_rows(case)
