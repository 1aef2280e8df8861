"""PyTorch's and CuPy's baselines, on the shapes that have calls of their own."""

import importlib.util
import sys

import skips
from baseline_checks import BY_KEY, BaselineChecks
from harness import ProgramTest, main_on_gpu
from sharing import slow

EVERY_OP = "sum asum sumsq min max mean meanvar norm logsumexp absmax minmax dot any all count"


@slow
class GpuChecks(BaselineChecks):
    backend = "cuda"

    def setUp(self):
        if not importlib.util.find_spec(self.framework):
            self.skipTest(f"{skips.NO_TOOLCHAIN}{sys.executable} has no {self.framework}")
        super().setUp()


class WithPyTorch(GpuChecks, ProgramTest):
    framework = "torch"
    types = "f32 bf16 u8"
    by_key = {
        "torch": BY_KEY,
        "torch-deterministic": BY_KEY,
        "torch-scatter-add": "sum mean count",
        "torch-embedding": "sum mean",
        "torch-bincount": "sum mean histogram",
    }
    cases = (
        ("64x32x32x32", "0 2 3", EVERY_OP),
        ("256x256x6x6", "0 2 3", "sum count meanvar"),
        ("32768x64", "0", f"{EVERY_OP} cumsum"),
        ("300x999", "1", "sum mean logsumexp argmin argmax"),
        ("300x99", "1", "sum"),
        ("3x70001", "1", "cumsum"),
    )

    def test_the_compilers_masks_and_atomics_are_right(self):
        axes = ["--keys=uniform-3,zipf-999", "--sizes=50003", "--modes=chained"]
        rows = self.sweep("--strategies=torch-compile-tuned", "--python", sys.executable, *axes)
        self.assertEqual([row["status"] for row in rows], ["ok", "ok"])

    def test_the_tuned_compiler_is_right_and_no_hang(self):
        axes = ["--shapes=300x999", "--axes=0", "--modes=chained", "--timeout=2"]
        env = {"TORCHINDUCTOR_CACHE_DIR": str(self.folder)}
        python = ["--python", sys.executable]
        (row,) = self.sweep("--strategies=torch-compile-tuned", *python, *axes, env=env)
        self.assertEqual(row["status"], "ok")
        tuned = [path.read_text() for path in self.folder.rglob("*.best_config")]
        self.assertIn('"found_by_coordesc": true', "".join(tuned))


class WithCuPy(GpuChecks, ProgramTest):
    framework = "cupy"
    by_key = {"cupy": BY_KEY, "cupy-bincount": "histogram"}
    cases = (
        ("100003", "0", "dot meanvar logsumexp cumsum"),
        ("20011x5", "0", f"{EVERY_OP} argmax"),
        ("31x3x33x35", "0 2 3", "sum meanvar dot"),
        ("2x1048577", "1", "cumsum argmin"),
        ("70001x3", "0", "argmax"),
        ("300x99", "1", "meanvar"),
    )


if __name__ == "__main__":
    main_on_gpu()
