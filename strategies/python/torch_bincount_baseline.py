"""PyTorch's bincount, which waits for the GPU"""

from __future__ import annotations

from reducebench.entrant import Case, Function, strategy


@strategy(
    name="torch-bincount",
    framework="torch",
    ops="sum,mean,histogram",
    types="all",
    shapes="keyed",
    planner=True,
)
def plan(case: Case) -> Function:
    from torch_by_key import bincount_call

    return bincount_call(case)
