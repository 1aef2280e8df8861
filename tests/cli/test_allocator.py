"""A worker imports PyTorch with the allocator whose graphs can be replayed."""

import sys

from harness import ProgramTest, main

STAND_IN = """
import os, pathlib
names = "PYTORCH_ALLOC_CONF", "PYTORCH_CUDA_ALLOC_CONF"
pathlib.Path("seen").write_text(" ".join(map(os.getenv, names)))
"""
PLUGIN = """
import os
os.environ["PYTORCH_ALLOC_CONF"] = "backend: cudaMallocAsync"
import reducebench, torch

@reducebench.strategy(name="mine", framework="numpy", ops=["sum"], types=["f32"])
def mine(x):
    return x.sum()
"""


class Allocator(ProgramTest):
    def test_only_the_backend_is_replaced_whoever_chose_it(self):
        (self.folder / "torch.py").write_text(STAND_IN)
        (self.folder / "mine.py").write_text(PLUGIN)
        env = {"PYTORCH_CUDA_ALLOC_CONF": "max_split_size_mb:64,backend:cudaMallocAsync"}
        options = ["--backend=cpu", "--plugin=mine.py", "--python", sys.executable]
        self.reducebench("list", *options, env=env)
        seen = (self.folder / "seen").read_text()
        self.assertEqual(seen, "backend: native max_split_size_mb:64,backend:native")


if __name__ == "__main__":
    main()
