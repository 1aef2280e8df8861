"""Builds a cuDNN graph's plans, and runs the fastest."""

from __future__ import annotations

import functools
from typing import Any

import cudnn
import torch
from reducebench.entrant import Decline

_MOST_PLANS = 8  # as each may need compiling
_TRIAL_CALLS = 10
_HEAD_START_CYCLES = 4_000_000
# NotImplementedError, a RuntimeError, and ImportError come from engines that are written in Python.
_REFUSALS = (cudnn.cudnnGraphNotSupportedError, RuntimeError, ImportError)

_handle = functools.cache(cudnn.create_handle)


def new_graph() -> Any:
    wide = cudnn.data_type.FLOAT
    return cudnn.pygraph(intermediate_data_type=wide, compute_data_type=wide, handle=_handle())


def _build(graph: Any) -> list[int]:
    """The indices of the plans that could be built."""
    built, reason = [], "it has no plan"
    try:
        graph.validate()
        graph.build_operation_graph()
        graph.create_execution_plans([cudnn.heur_mode.A, cudnn.heur_mode.FALLBACK])
        graph.check_support()
    except _REFUSALS as error:
        reason = str(error)
    else:
        for index in range(graph.get_execution_plan_count()):
            try:
                graph.build_plan_at_index(index)
                built.append(index)
            except _REFUSALS as error:
                reason = str(error)
            if len(built) == _MOST_PLANS:
                break
    if not built:
        raise Decline(f"cuDNN refuses it: {' '.join(reason.split())}")
    return built


class Plans:
    """The first call, which is not timed, chooses among them."""

    def __init__(self, graph: Any) -> None:
        self._graph = graph
        self._indices = _build(graph)

    def new_workspace(self) -> Any:
        size = max(map(self._graph.get_workspace_size_plan_at_index, self._indices))
        return torch.empty(max(size, 1), dtype=torch.uint8, device="cuda")

    def _execute(self, index: int, operands: dict[Any, Any], workspace: Any) -> None:
        self._graph.execute_plan_at_index(operands, workspace, index, handle=_handle())

    def _time(self, index: int, operands: dict[Any, Any], workspace: Any) -> float:
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        self._execute(index, operands, workspace)
        torch.cuda._sleep(_HEAD_START_CYCLES)  # or a short kernel's time would be the host's
        start.record()
        for _ in range(_TRIAL_CALLS):
            self._execute(index, operands, workspace)
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end))

    def run(self, operands: dict[Any, Any], workspace: Any) -> None:
        cudnn.set_stream(handle=_handle(), stream=torch.cuda.current_stream().cuda_stream)
        if len(self._indices) > 1:
            self._indices = [min(self._indices, key=lambda k: self._time(k, operands, workspace))]
        self._execute(self._indices[0], operands, workspace)
