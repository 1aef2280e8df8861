"""CuPy's own reductions"""

from __future__ import annotations

from reducebench.entrant import EVERY_OP, Case, Function, strategy

OPS = (*EVERY_OP, "histogram")
SHAPES = "whole,rows,axes,scan,row-scan,axis-scan,keyed"


@strategy(name="cupy", framework="cupy", ops=OPS, types="all", shapes=SHAPES, planner=True)
def plan(case: Case) -> Function:
    from cupy_by_key import call_by_key
    from cupy_calls import call_for

    return call_by_key(case) if case.is_keyed else call_for(case)
