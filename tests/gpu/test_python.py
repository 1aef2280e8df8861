"""Python functions as strategies, with PyTorch, Triton and CuPy."""

import importlib.util
import sys

import skips
from harness import ROOT, TEST_PLUGINS, ProgramTest, answers, main_on_gpu
from python_checks import GRAPH_MODES, PythonChecks
from sharing import alone, slow

PYTHON = ["--python", sys.executable]
TEMPLATE = ROOT / "strategies/template/triton_sum.py"


class GpuChecks(PythonChecks):
    backend = "cuda"
    own_cheats = ("uses-a-side-stream",)

    def setUp(self):
        if not importlib.util.find_spec(self.framework):
            self.skipTest(f"{skips.NO_TOOLCHAIN}{sys.executable} has no {self.framework}")
        super().setUp()

    def test_a_function_that_waits_skips_only_the_graph_modes(self):
        rows, errors = self.enter("waits", "--sizes=1000,2000", "--modes=all")
        self.assertEqual(len(rows), 12)
        for row in rows:
            skips = row["mode"] in GRAPH_MODES
            self.assertEqual(row["status"], "skipped" if skips else "ok", row)
            self.assertIn("no graph can capture it" if skips else "", row["note"])
            self.assertEqual(row["time_us"] == "", skips)
        self.assertNotIn("Traceback", errors)

    @alone
    def test_cold_hides_the_launch_and_host_shows_it(self):
        rows, _ = self.enter("honest", "--sizes=1000", "--modes=cold,host")
        cold, host = (float(row["time_us"]) for row in rows)
        self.assertLess(cold + 5, host)

    @slow
    def test_the_plainest_function_passes_the_battery(self):
        env = {"FRAMEWORK": self.framework, "ENTRANTS": "honest"}
        plugin = ["--plugin", TEST_PLUGINS / "entrants.py", *PYTHON]
        self.assertIn("1 passed", self.verify(*plugin, "--suite=quick", "--ops=sum", env=env))

    def test_the_baseline_is_right_in_every_operator(self):
        axes = ["--shapes=7x5x3", "--axes=1,0+2", "--types=f32,i8", "--data=proof,signed"]
        report = self.verify("--strategies", self.framework, *PYTHON, *axes)
        self.assertRegex(report, r"(passed|partial) .* \d\d+ cases right")


class WithCuPy(GpuChecks, ProgramTest):
    framework = "cupy"

    @alone
    def test_a_kernel_takes_as_long_as_it_does_from_c(self):
        plugins = ["--plugin", TEST_PLUGINS / "twin.cu", "--plugin", TEST_PLUGINS / "twin.py"]
        axes = ["--shapes=8192x8192,4096x768,200x4096", "--axes=1", "--modes=cold,steady"]
        rows = self.sweep(*plugins, *PYTHON, *axes, "--strategies=twin-*", "--budget=0.2")
        pairs = list(zip(answers(rows, strategy="twin-cuda"), answers(rows, strategy="twin-cupy")))
        self.assertEqual(len(pairs), 6)
        for from_c, from_python in pairs:
            due = float(from_c["time_us"])
            delta = 0.5 if from_c["mode"] == "cold" else 0.02 * due
            self.assertAlmostEqual(float(from_python["time_us"]), due, delta=delta, msg=from_c)


class WithPyTorch(GpuChecks, ProgramTest):
    framework = "torch"

    def test_a_side_stream_that_is_joined_is_honest(self):
        rows, _ = self.enter("joins-a-side-stream", "--sizes=2^18", "--modes=all")
        self.assert_statuses(rows, "ok")

    def test_every_mode_runs_under_the_asynchronous_allocator(self):
        env = {"PYTORCH_CUDA_ALLOC_CONF": "backend:cudaMallocAsync"}
        axes = ["--shapes=4096x768", "--axes=0", "--modes=all"]
        rows = self.sweep("--strategies=torch", *PYTHON, *axes, env=env)
        self.assertEqual([row["status"] for row in rows if row["strategy"] == "torch"], ["ok"] * 6)

    @alone
    def test_torch_compile_is_no_hang(self):
        axes = ["--shapes=300x999", "--axes=0", "--modes=all", "--timeout=0.5"]
        env = {"TORCHINDUCTOR_CACHE_DIR": str(self.folder)}
        rows = self.sweep("--strategies=torch-compile", *PYTHON, *axes, env=env)
        self.assert_statuses(rows, "ok")

    @slow
    def test_the_triton_template_passes_the_battery(self):
        report = self.verify("--plugin", TEMPLATE, *PYTHON, "--suite=quick", "--param=BLOCK=1024")
        self.assertRegex(report, r"passed +triton-sum")

    def test_a_missing_mask_is_caught_with_its_smallest_shape(self):
        text = TEMPLATE.read_text().replace(", mask=columns < length, other=0", "")
        (self.folder / "unmasked.py").write_text(text)
        axes = ["--shapes=37x1500", "--axes=1", "--types=f32", "--param=BLOCK=1024"]
        report = self.verify("--plugin=unmasked.py", *PYTHON, *axes, status=1)
        self.assertIn("--shapes 1x1 ", report)

    @alone  # on a shared GPU, so large an input seems too slow to try
    def test_a_32_bit_start_of_a_row_is_caught(self):
        (self.folder / "narrow.py").write_text(TEMPLATE.read_text().replace(".to(tl.int64)", ""))
        axes = ["--types=f32", "--param=BLOCK=4096", "--data=sparse"]
        self.assertIn("32 bits", self.verify("--plugin=narrow.py", *PYTHON, *axes, status=1))

    def test_an_autotuner_that_adds_to_the_output_is_caught(self):
        tuner = "@triton.autotune([triton.Config({}, num_warps=w) for w in (2, 4)], ['length'])"
        text = TEMPLATE.read_text().replace("@triton.jit", f"{tuner}\n@triton.jit")
        text = text.replace("tl.store", "tl.atomic_add").replace("torch.empty", "torch.zeros")
        (self.folder / "tuned.py").write_text(text)
        axes = ["--shapes=37x1500", "--axes=1", "--types=f32", "--param=BLOCK=1024"]
        self.assertIn("first call", self.verify("--plugin=tuned.py", *PYTHON, *axes, status=1))


if __name__ == "__main__":
    main_on_gpu()
