"""torch.compile with its autotuning and coordinate descent, for each shape apart"""

from __future__ import annotations

from contracts import OPS
from reducebench.entrant import Case, Function, strategy


@strategy(name="torch-compile-tuned", framework="torch", ops=OPS, types="all", planner=True)
def plan(case: Case) -> Function:
    from torch_calls import compiled_call_for

    return compiled_call_for(case, tuned=True)
