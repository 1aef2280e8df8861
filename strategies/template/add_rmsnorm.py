"""An operation of your own, and an entrant for it, to copy and change:

reducebench run --plugin add_rmsnorm.py --shapes 4096x1024
"""

from typing import Any

import numpy as np
import reducebench


@reducebench.operation(
    framework="numpy",
    inputs={"x": "element", "residual": "element", "weight": "column"},
    outputs={"y": "element", "total": "element"},
    attributes={"eps": 1e-5},
)
def add_rmsnorm(x: Any, residual: Any, weight: Any, eps: float) -> tuple[Any, Any]:
    total = x + residual
    return total / np.sqrt((total * total).mean(1, keepdims=True) + eps) * weight, total


@reducebench.strategy(framework="numpy", ops=add_rmsnorm)
def by_einsum(x: Any, residual: Any, weight: Any, eps: float) -> tuple[Any, Any]:
    """Makes no array of the squares"""
    total = x + residual
    rstd = 1 / np.sqrt(np.einsum("ij,ij->i", total, total) / x.shape[1] + eps)
    return total * rstd[:, None] * weight, total
