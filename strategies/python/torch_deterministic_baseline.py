"""PyTorch's reductions by key, in its deterministic mode"""

from __future__ import annotations

from contracts import BY_KEY
from reducebench.entrant import Case, Function, strategy


@strategy(
    name="torch-deterministic",
    framework="torch",
    ops=BY_KEY,
    types="all",
    shapes="keyed",
    deterministic=True,
    planner=True,
)
def plan(case: Case) -> Function:
    from torch_by_key import deterministic_call_by_key

    return deterministic_call_by_key(case)
