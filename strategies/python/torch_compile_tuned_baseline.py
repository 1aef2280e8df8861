"""torch.compile with its autotuning and coordinate descent, for each shape apart"""

from __future__ import annotations

from contracts import NORMS, OPS
from reducebench.entrant import Case, Function, strategy

SHAPES = "whole,rows,axes,scan,row-scan,axis-scan,keyed"


@strategy(
    name="torch-compile-tuned", framework="torch", ops=OPS, types="all", shapes=SHAPES, planner=True
)
def plan(case: Case) -> Function:
    from torch_by_key import compiled_call_by_key
    from torch_calls import compiled_call_for
    from torch_norms import compiled_call_for_norm

    if case.op in NORMS:
        return compiled_call_for_norm(case, tuned=True)
    return (compiled_call_by_key if case.is_keyed else compiled_call_for)(case, tuned=True)
