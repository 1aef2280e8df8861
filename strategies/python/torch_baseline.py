"""PyTorch's own reductions, called eagerly"""

from __future__ import annotations

from contracts import NORMS, OPS
from reducebench.entrant import Case, Function, strategy

SHAPES = "whole,rows,ragged,axes,scan,row-scan,axis-scan,keyed"


@strategy(name="torch", framework="torch", ops=OPS, types="all", shapes=SHAPES, planner=True)
def plan(case: Case) -> Function:
    from torch_by_key import eager_call_by_key
    from torch_calls import eager_call_for
    from torch_norms import eager_call_for_norm

    if case.op in NORMS:
        return eager_call_for_norm(case)
    return eager_call_by_key(case) if case.is_keyed else eager_call_for(case)
