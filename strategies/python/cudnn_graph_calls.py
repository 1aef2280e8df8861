"""Each norm as a cuDNN graph of one node, over channels-last images. A row is one pixel's image."""

from __future__ import annotations

import functools
import math
from typing import Any

import cudnn
import torch
from contracts import decline_where_contracts_differ, reduced_length, result_count
from cudnn_graph_plans import Plans, new_graph
from reducebench.entrant import Case, Decline, Function

Extents = tuple[int, int, int, int]
_WIDE = cudnn.data_type.FLOAT
_TYPES = {"f16": cudnn.data_type.HALF, "bf16": cudnn.data_type.BFLOAT16, "f32": _WIDE}
_SCALAR = (1, 1, 1, 1), _WIDE


def _images(case: Case) -> Extents:
    kept = [axis for axis in range(len(case.shape)) if axis not in case.axes]
    x = torch.empty_strided(case.shape, case.strides, device="meta")
    if not case.op.startswith("batch"):
        if not x.permute(*kept, *case.axes).is_contiguous():
            raise Decline("it takes only contiguous rows")
        return result_count(case), reduced_length(case), 1, 1
    if not x.permute(*case.axes, *kept).is_contiguous():
        raise Decline("its batch norm takes only dense tensors with the channels last")
    first, *others = (case.shape[axis] for axis in case.axes)
    return first, result_count(case), math.prod(others[:1]), math.prod(others[1:])


def _strides(extents: Extents) -> list[int]:
    _, c, h, w = extents
    return [h * w * c, 1, w * c, c]


@functools.lru_cache(maxsize=256)  # a case is planned again for each trial
def _planned(op: str, type_name: str, images: Extents) -> tuple[Plans, list[Any]]:
    """With the graph's inputs and then its outputs."""
    graph, is_batch = new_graph(), op.startswith("batch")
    per_channel = 1, images[1], 1, 1
    element = images, _TYPES[type_name]
    weight = per_channel, _WIDE if is_batch else _TYPES[type_name]
    statistic = per_channel if is_batch else (images[0], 1, 1, 1), _WIDE
    settings: dict[str, Any] = {}

    if op.endswith("backward"):
        inputs = {"grad": element, "input": element, "scale": weight, "mean": statistic}
        inputs["inv_variance"] = statistic
        outputs = [element, weight, weight]
    else:
        inputs = {"input": element, "scale": weight, "bias": weight, "epsilon": _SCALAR}
        if is_batch:  # the package can't leave out the running statistics
            inputs |= {"momentum": _SCALAR, "in_running_mean": weight, "in_running_var": weight}
            outputs = [element, *[statistic] * 4]
        else:  # which need not write the statistics
            outputs = [element]
            settings["norm_forward_phase"] = cudnn.norm_forward_phase.INFERENCE
    if op == "rmsnorm":
        del inputs["bias"]
    elif op == "rmsnorm-backward":
        del inputs["mean"], outputs[2]
        settings["has_dbias"] = False

    given = {
        name: graph.tensor(
            name=name,
            dim=list(extents),
            stride=_strides(extents),
            data_type=data_type,
            is_pass_by_value=name in ("epsilon", "momentum"),
        )
        for name, (extents, data_type) in inputs.items()
    }
    results = getattr(graph, op.replace("-", "_"))(**given, **settings)[: len(outputs)]
    for result, (extents, data_type) in zip(results, outputs):
        result.set_output(True).set_data_type(data_type)
        result.set_dim(list(extents)).set_stride(_strides(extents))
    return Plans(graph), [*given.values(), *results]


def call_for(case: Case) -> Function:
    decline_where_contracts_differ(case)
    if 0 in case.shape:
        raise Decline("it takes no empty tensor")
    if case.offset * case.result_dtype.itemsize % 16:
        raise Decline("its operands must be aligned to 16 bytes")
    images = _images(case)
    plans, tensors = _planned(case.op, case.type, images)
    workspace = plans.new_workspace()
    eps, momentum = torch.tensor([case.attributes["eps"], 0.1], dtype=torch.float32)  # on the host
    running = [torch.zeros(images[1], dtype=torch.float32, device="cuda") for _ in range(2)]

    def run(inputs: list[Any], outputs_like: list[Any], *updated: Any) -> list[Any]:
        outputs = [torch.empty_like(one) for one in outputs_like]
        # Addresses, since the graph has other shapes for the same memory.
        addresses = (one.data_ptr() for one in (*inputs, *updated, *outputs, *updated))
        plans.run(dict(zip(tensors, addresses)), workspace)
        return outputs

    calls: dict[str, Function] = {
        "rmsnorm": lambda x, weight: run([x, weight, eps], [x]),
        "layernorm": lambda x, weight, bias: run([x, weight, bias, eps], [x]),
        "batchnorm": lambda x, weight, bias: run(
            [x, weight, bias, eps, momentum], [x, weight, weight], *running
        ),
        "rmsnorm-backward": lambda dy, x, weight, rstd: run([dy, x, weight, rstd], [x, weight]),
    }
    return calls.get(
        case.op,
        lambda dy, x, weight, mean, rstd: run([dy, x, weight, mean, rstd], [x, weight, weight]),
    )
