"""torch.compile in its default mode, for each shape apart"""

from __future__ import annotations

from contracts import OPS
from reducebench.entrant import Case, Function, strategy


@strategy(name="torch-compile", framework="torch", ops=OPS, types="all", planner=True)
def plan(case: Case) -> Function:
    from torch_calls import compiled_call_for

    return compiled_call_for(case)
