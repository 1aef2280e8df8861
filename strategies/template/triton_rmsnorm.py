"""An RMS norm in Triton, to copy and change:

reducebench run --plugin triton_rmsnorm.py --ops rmsnorm --types bf16 --shapes 32768x4096
"""

import reducebench
import torch
import triton
import triton.language as tl


@triton.jit
def normalize_rows(
    x: tl.tensor,
    weight: tl.tensor,
    y: tl.tensor,
    length: tl.tensor,
    eps: tl.tensor,
    BLOCK: tl.constexpr,
) -> None:
    row = tl.program_id(0).to(tl.int64) * length
    squares = tl.zeros([BLOCK], tl.float32)
    for start in range(0, length, BLOCK):
        columns = start + tl.arange(0, BLOCK)
        values = tl.load(x + row + columns, mask=columns < length, other=0).to(tl.float32)
        squares += values * values
    rstd = tl.rsqrt(tl.sum(squares) / length + eps)
    for start in range(0, length, BLOCK):
        columns = start + tl.arange(0, BLOCK)
        values = tl.load(x + row + columns, mask=columns < length).to(tl.float32)
        weights = tl.load(weight + columns, mask=columns < length).to(tl.float32)
        tl.store(y + row + columns, values * rstd * weights, mask=columns < length)


@reducebench.strategy(
    framework="torch", ops="rmsnorm", types=["f32", "bf16"], params={"BLOCK": [1024, 4096]}
)
def triton_rmsnorm(x: torch.Tensor, weight: torch.Tensor, eps: float, BLOCK: int) -> torch.Tensor:
    """One program for each row, which it reads twice"""
    rows, length = x.shape
    y = torch.empty_like(x)
    normalize_rows[(rows,)](x, weight, y, length, eps, BLOCK)
    return y
