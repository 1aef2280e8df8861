"""What the library does about the faults of a toolkit. scripts/toolkits runs this with each."""

import os

from harness import PROGRAM, main
from shell import ShellTest, needs_nvcc

NVCC = os.environ.get("CUDACXX", "nvcc")
ARGMAX = """
#include <reducebench/warp/reduce.cuh>
__global__ void find(rb::ArgMax<float>::State *states) {
    states[threadIdx.x] = rb::whole_warp_reduce<rb::ArgMax<float>>(states[threadIdx.x]);
}
"""


@needs_nvcc
class Toolkit(ShellTest):
    def test_only_cuda_12_4_reduces_indices_without_the_warp_instruction(self):
        (self.folder / "argmax.cu").write_text(ARGMAX)
        include = PROGRAM.parent / "include"
        self.call(NVCC, "-std=c++17", "-arch=sm_90", "-I", include, "-ptx", "argmax.cu")
        ptx = (self.folder / "argmax.ptx").read_text()
        self.assertEqual(ptx.count("redux.sync"), 0 if "release 12.4," in ptx else 2)


if __name__ == "__main__":
    main()
