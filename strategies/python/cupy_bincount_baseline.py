"""CuPy's bincount, which waits for the GPU"""

from __future__ import annotations

from reducebench.entrant import Case, Function, strategy


@strategy(name="cupy-bincount", framework="cupy", ops="histogram", types="all", planner=True)
def plan(case: Case) -> Function:
    from cupy_by_key import bincount_call

    return bincount_call(case)
