"""cuDNN's graph API for layer, RMS and channels-last batch norm"""

from __future__ import annotations

from importlib.util import find_spec

from reducebench.entrant import Case, Decline, Function, strategy

LAYERS = ("rmsnorm", "layernorm", "batchnorm")


@strategy(
    name="cudnn-graph",
    framework="torch",
    ops=(*LAYERS, *(f"{name}-backward" for name in LAYERS)),
    types="f16,bf16,f32",
    shapes="whole,rows,axes",
    planner=True,
)
def plan(case: Case) -> Function:
    if not find_spec("cudnn"):
        raise Decline("it needs the Python package nvidia-cudnn-frontend")
    from cudnn_graph_calls import call_for

    return call_for(case)
