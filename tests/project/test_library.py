"""The headers of docs/library.md build anywhere that has nvcc, and give right sums on a GPU."""

import re
import subprocess

from harness import PREFIX, ROOT, main
from sharing import large, slow
from shell import ShellTest, needs_nvcc
from skips import NO_GPU, NO_TOOLCHAIN

SOURCES = ROOT / "tests/project/library"
NVCC = ["nvcc", "-std=c++17", "-Werror=all-warnings", "-I", PREFIX / "include"]
PYTORCH = [
    "-D__CUDA_NO_HALF_OPERATORS__",
    "-D__CUDA_NO_HALF_CONVERSIONS__",
    "-D__CUDA_NO_BFLOAT16_CONVERSIONS__",
    "-D__CUDA_NO_HALF2_OPERATORS__",
    "--expt-relaxed-constexpr",
]


@needs_nvcc
@slow
class Programs(ShellTest):
    """scripts/test-gpu runs these too."""

    def build_and_run(self, source, *flags, on_host=None):
        has_gpu = self.reducebench("list", "--backend", "cuda", status=None).returncode == 0
        architecture = "-arch=native" if has_gpu else "-arch=compute_75"
        self.call(*NVCC, architecture, *flags, source, "-o", "program")
        if on_host:
            self.assertEqual(self.call("./program", on_host), "")
        if not has_gpu:
            self.skipTest(NO_GPU + "it builds, but was not run")
        return subprocess.check_output(self.folder / "program", text=True)

    def test_the_example_prints_what_the_page_says(self):
        page = (ROOT / "docs/library.md").read_text(encoding="utf-8")
        source = self.folder / "example.cu"
        blocks = re.findall(r"```cuda\n(.*?)```", page, re.DOTALL)
        source.write_text("".join(blocks), encoding="utf-8")
        self.assertIn(f"It prints `{self.build_and_run(source).strip()}`.", page)

    def test_every_call(self):
        source = ROOT / "tests/gpu/library_calls.cu"
        self.assertEqual(self.build_and_run(source, *PYTORCH, "--use_fast_math"), "")

    def test_any_axes(self):
        source = ROOT / "tests/gpu/library_axes.cu"
        self.assertEqual(self.build_and_run(source, *PYTORCH), "")

    def test_every_scan(self):
        source = ROOT / "tests/gpu/library_scans.cu"
        self.assertEqual(self.build_and_run(source, *PYTORCH), "")

    def test_each_method_by_key(self):
        self.assertEqual(self.build_and_run(ROOT / "tests/gpu/library_keyed.cu", *PYTORCH), "")
        giant = subprocess.check_output([self.folder / "program", "giant"], text=True)
        if "needs more memory" in giant:
            self.skipTest(NO_GPU + "this one has too little memory")

    def test_each_regime_of_the_norms(self):
        source = ROOT / "tests/gpu/library_norms.cu"
        self.assertEqual(self.build_and_run(source, *PYTORCH, on_host="plans"), "")

    def test_any_byte_of_a_bool_but_0_is_true(self):
        self.assertEqual(self.build_and_run(ROOT / "tests/gpu/library_bools.cu"), "")

    @large
    def test_every_kernel_past_two_to_the_32(self):
        passed = self.build_and_run(ROOT / "tests/gpu/library_giants.cu")
        if "needs more memory" in passed:
            self.skipTest(NO_GPU + "this one has too little memory")
        self.assertEqual(len(passed.split()), 9)

    def test_a_launch_lowers_no_limit_of_shared_memory(self):
        self.assertEqual(self.build_and_run(ROOT / "tests/gpu/library_launches.cu"), "")


@needs_nvcc
class OnTheHost(ShellTest):
    def test_no_kernel_for_sm_120_calls_into_the_driver(self):
        """A bulk copy that does so costs gigabytes of the GPU's memory."""
        if "sm_120" not in self.call("nvcc", "--list-gpu-code"):
            self.skipTest(NO_TOOLCHAIN + "needs CUDA 12.8")
        self.call(*NVCC, "-arch=sm_120", "-cubin", SOURCES / "bulk_copies.cu", "-o", "code")
        symbols = self.call("readelf", "--wide", "--symbols", "code")
        self.assertRegex(symbols, r"FUNC .*boxes")
        self.assertEqual(re.findall(r"FUNC .* UND (\S+)", symbols), [])

    def test_each_library_remembers_its_own_architecture(self):
        source = ROOT / "tests/gpu/library_launches.cu"
        self.call(*NVCC, "-arch=compute_75", "-c", source, "-o", "launches.o")
        symbols = self.call("nm", "--demangle", "launches.o")
        kinds = re.findall(r" (\w) .*find_gpu.*::known$", symbols, re.MULTILINE)
        self.assertEqual(set(kinds), {"b"}, "it must be local to the file")

    def test_scans_cover_any_shape_with_little_scratch(self):
        self.call(*NVCC, "-arch=compute_75", SOURCES / "scan_plans.cu", "-o", "program")
        self.assertEqual(self.call("./program"), "")

    def test_some_method_by_key_takes_any_shape(self):
        self.call(*NVCC, "-arch=compute_75", SOURCES / "keyed_plans.cu", "-o", "program")
        self.assertEqual(self.call("./program"), "")

    def test_boxes_fit_any_gpu_with_little_scratch(self):
        self.call(*NVCC, "-arch=compute_75", SOURCES / "box_plans.cu", "-o", "program")
        self.assertEqual(self.call("./program"), "")

    def test_types_and_operators_on_the_host(self):
        self.call(*NVCC, *PYTORCH, "-arch=compute_75", SOURCES / "operators.cu", "-o", "program")
        self.assertEqual(self.call("./program"), "")

    def test_an_unknown_element_type_is_refused(self):
        types = ["float2", "long double", "__int128", "__half2"]
        call = "rb::onepass::sum(nullptr, bytes, (const {} *)0, nullptr, 1);"
        calls = "".join(map(call.format, types))
        text = f"#include <reducebench/onepass.cuh>\nvoid f(size_t bytes) {{ {calls} }}"
        (self.folder / "unknown.cu").write_text(text)
        printed = self.call(*NVCC, "-arch=compute_75", "-ptx", "unknown.cu", status=None)
        self.assertEqual(
            printed.count('failed with "reducebench does not know'), len(types), printed
        )

    def test_pytorchs_flags_compile_and_fast_math_does_not_reach_exact(self):
        flags = [*PYTORCH, "--use_fast_math", "-arch=compute_90", "-ptx"]
        self.call(*NVCC, *flags, SOURCES / "narrow_floats.cu", "-o", "kernels.ptx")
        kernels = (self.folder / "kernels.ptx").read_text().split(".entry ")[1:]
        exact = [code for code in kernels if code.startswith("_ZN2rb5exact")]
        self.assertEqual([re.findall(r".*\.ftz.*", code) for code in exact], [[], [], []])
        self.assertTrue(any(".ftz" in code for code in kernels), "the flag had no effect")

    def test_the_gates_slowed_plug_in_compiles(self):
        self.call(*NVCC, "-arch=compute_75", "-ptx", ROOT / "tests/plugins/slowed.cu")

    def test_what_the_released_manual_shows_compiles(self):
        self.call(*NVCC, "-arch=compute_75", "-ptx", ROOT / "tests/project/frozen/manual.cu")


if __name__ == "__main__":
    main()
