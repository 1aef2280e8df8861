"""Liger's Triton kernels for softmax, the norms and cross-entropy"""

from __future__ import annotations

from reducebench.entrant import Case, Function, strategy

LAYERS = ("softmax", "rmsnorm", "layernorm", "groupnorm", "cross-entropy")


@strategy(
    name="liger",
    framework="torch",
    ops=(*LAYERS, *(f"{name}-backward" for name in LAYERS), "cross-entropy-fused"),
    types="f16,bf16,f32",
    shapes="whole,rows,axes",
    planner=True,
)
def plan(case: Case) -> Function:
    from liger_calls import call_for

    return call_for(case)
