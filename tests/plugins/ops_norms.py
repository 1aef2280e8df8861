"""Softmax, the norms and cross-entropy of reducebench.ops, for the driver to check and time."""

import math

import reducebench
from reducebench import ops
from reducebench.entrant import Decline

LAYERS = "softmax log-softmax cross-entropy rmsnorm layernorm groupnorm batchnorm".split()


@reducebench.strategy(
    name="ops",
    framework="torch",
    ops=[*LAYERS, *(f"{name}-backward" for name in LAYERS), "cross-entropy-fused"],
    types=["f32", "f64", "f16", "bf16"],
    deterministic=True,
    planner=True,
)
def norms(case):
    axes, groups = case.axes, case.attributes.get("groups")
    if case.op.startswith("batchnorm"):
        if [axis for axis in range(len(case.shape)) if axis not in axes] != [1]:
            raise Decline("it keeps axis 1")
        if math.prod(case.shape[axis] for axis in axes) == 1:
            raise Decline("it needs more than one value for each channel")
    f = getattr(ops, case.op.replace("-", "_"))
    forward = {"eps": case.attributes.get("eps"), "statistics": True}
    return {
        "softmax": lambda x: f(x, axes),
        "softmax-backward": lambda dy, y: f(dy, y, axes),
        "cross-entropy": lambda x, target: f(x, target, axes, statistics=True),
        "cross-entropy-fused": lambda x, target: f(x, target, axes),
        "cross-entropy-backward": lambda dy, x, target, lse: f(dy, x, target, lse, axes),
        "rmsnorm": lambda x, weight: f(x, weight, axis=axes, **forward),
        "rmsnorm-backward": lambda dy, x, weight, rstd: f(dy, x, weight, rstd, axes),
        "layernorm": lambda x, weight, bias: f(x, weight, bias, axis=axes, **forward),
        "layernorm-backward": lambda dy, x, weight, mean, rstd: f(dy, x, weight, mean, rstd, axes),
        "groupnorm": lambda x, weight, bias: f(x, groups, weight, bias, **forward),
        "groupnorm-backward": lambda dy, x, weight, mean, rstd: f(
            dy, x, groups, weight, mean, rstd
        ),
        "batchnorm": lambda x, weight, bias: f(x, weight, bias, **forward),
        "batchnorm-backward": lambda dy, x, weight, mean, rstd: f(dy, x, weight, mean, rstd),
    }[case.op.removeprefix("log-")]
