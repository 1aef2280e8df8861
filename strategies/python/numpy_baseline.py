"""NumPy's own reductions, on the CPU"""

from __future__ import annotations

from contracts import NORMS, OPS
from reducebench.entrant import Case, Function, strategy

SHAPES = "whole,rows,ragged,axes,scan,row-scan,axis-scan,keyed"


@strategy(name="numpy", framework="numpy", ops=OPS, types="all", shapes=SHAPES, planner=True)
def plan(case: Case) -> Function:
    from numpy_by_key import call_by_key
    from numpy_calls import call_for
    from numpy_norms import call_for_norm

    if case.op in NORMS:
        return call_for_norm(case)
    return call_by_key(case) if case.is_keyed else call_for(case)
