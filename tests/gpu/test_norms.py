"""Softmax, the norms and cross-entropy in our kernels and in the frameworks'."""

import importlib.util
import sys

import skips
from harness import ROOT, ProgramTest, main_on_gpu
from norm_checks import OPS, SHAPES, NormChecks
from sharing import slow

PYTHON = ["--python", sys.executable]


class OnGpu(NormChecks, ProgramTest):
    backend = "cuda"
    strategy = "block-norms"

    def test_the_textbook_softmaxes_are_right(self):
        axes = ["--strategies=block-softmax,online-softmax", "--types=bf16,f32", "--ops=softmax"]
        self.assertIn("2 passed and 0 failed", self.verify(*axes, "--suite=quick"))


@slow
class OnePass(ProgramTest):
    backend = "cuda"

    def test_it_is_right_on_every_kind_of_value(self):
        report = self.verify("--strategies=onepass", f"--ops={OPS}", *SHAPES)
        self.assertIn("1 passed and 0 failed", report)


@slow
class WithPyTorch(ProgramTest):
    backend = "cuda"

    def setUp(self):
        if not importlib.util.find_spec("torch"):
            self.skipTest(f"{skips.NO_TOOLCHAIN}{sys.executable} has no torch")
        super().setUp()

    def test_it_agrees_with_the_reference_in_f64(self):
        report = self.verify("--strategies=torch", *PYTHON, f"--ops={OPS}", "--types=f64", *SHAPES)
        self.assertIn("and 0 failed", report)

    def test_it_is_not_accused_on_the_timed_data_in_bf16(self):
        # Its batch norm rounds its gradients' partial sums to bf16: see docs/norms.md.
        ops = OPS.replace(",batchnorm-backward", "")
        axes = [f"--ops={ops}", "--types=bf16", "--shapes=8x64x33", "--order=C,channels-last"]
        rows = self.sweep("--strategies=torch", *PYTHON, *axes, "--modes=chained")
        self.assertEqual([row["status"] for row in rows], ["ok"] * 28)

    def test_the_triton_template_is_right(self):
        plugin = ROOT / "strategies/template/triton_rmsnorm.py"
        report = self.verify("--plugin", plugin, *PYTHON, "--shapes=7x33,3x20011")
        self.assertIn("2 passed and 0 failed", report)


if __name__ == "__main__":
    main_on_gpu()
