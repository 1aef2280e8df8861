"""`run` and `verify` take a notebook's PyTorch and Triton code, after it has used the GPU."""

import importlib.util
import linecache
import sys
import unittest

from harness import PREFIX, main_on_gpu
from sharing import slow
from skips import NO_TOOLCHAIN

sys.path.insert(0, str(PREFIX / "share/reducebench/python"))
import reducebench  # noqa: E402

CELL = """
import torch, triton, triton.language as tl

one = torch.ones((), device="cuda")

@triton.jit
def total(values):
    return tl.sum(values)

@triton.autotune([triton.Config({}, num_warps=4)], key=["n"])
@triton.jit
def row_sums(x, out, n, BLOCK: tl.constexpr, MASKS: tl.constexpr):
    columns = tl.arange(0, BLOCK)
    row = x + tl.program_id(0) * n + columns
    values = tl.load(row, columns < n, 0) if MASKS else tl.load(row)
    tl.store(out + tl.program_id(0), total(values))

def with_triton(masks):
    def rows(x, axes):
        n = x.shape[-1]
        out = x.new_empty(x.shape[:-1])
        row_sums[(out.numel(),)](x, out, n, 128, masks)
        return out * one
    return rows

@torch.compile(backend="eager", dynamic=False)
def compiled(x, axes):
    return x.sum(axes)
"""
ROWS = {"framework": "torch", "shapes": (5, 100), "axes": 1, "offsets": 0, "data": "uniform"}


@unittest.skipUnless(importlib.util.find_spec("triton"), NO_TOOLCHAIN + "needs PyTorch and Triton")
@slow
class Notebook(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        linecache.cache["<cell>"] = (len(CELL), None, CELL.splitlines(True), "<cell>")
        cls.names = {"__name__": "__main__"}
        exec(compile(CELL, "<cell>", "exec"), cls.names)

    def test_run(self):
        functions = self.names["with_triton"](True), self.names["compiled"]
        functions[0](self.names["one"].new_ones(5, 100), (1,))  # so the kernel holds compiled code
        brief = {"strategies": "rows,compiled", "modes": "hot", "rounds": 1, "budget": 0.01}
        rows = reducebench.run(*functions, **ROWS, **brief)
        statuses = {row["strategy"]: row["status"] for row in rows}
        self.assertEqual((statuses["rows"], statuses["compiled"]), ("ok", "ok"))

    def test_verify_catches_a_missing_mask_on_one_row(self):
        with self.assertRaisesRegex(reducebench.VerificationError, "rows on f32 sum of 1x"):
            reducebench.verify(self.names["with_triton"](False), **ROWS)


if __name__ == "__main__":
    main_on_gpu()
