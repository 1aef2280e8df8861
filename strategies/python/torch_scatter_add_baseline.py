"""PyTorch's scatter_add_, by key"""

from __future__ import annotations

from reducebench.entrant import Case, Function, strategy


@strategy(
    name="torch-scatter-add",
    framework="torch",
    ops="sum,mean,count",
    types="all",
    shapes="keyed",
    planner=True,
)
def plan(case: Case) -> Function:
    from torch_by_key import eager_call_by_key

    return eager_call_by_key(case, by_element=True)
