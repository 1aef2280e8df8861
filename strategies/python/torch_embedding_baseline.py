"""PyTorch's gradient of an embedding, as a sum of rows by key"""

from __future__ import annotations

from reducebench.entrant import Case, Function, strategy


@strategy(
    name="torch-embedding",
    framework="torch",
    ops="sum,mean",
    types="all",
    shapes="keyed",
    deterministic=True,
    planner=True,
)
def plan(case: Case) -> Function:
    from torch_by_key import embedding_call

    return embedding_call(case)
