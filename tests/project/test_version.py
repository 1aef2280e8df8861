"""--version and `list` tell the truth about the build."""

import re
import shutil
import subprocess

from harness import DRIVER, PROGRAM, ProgramTest, main


class Version(ProgramTest):
    def setUp(self):
        super().setUp()
        self.text = self.reducebench("--version").stdout

    def test_names_the_release_and_the_commit(self):
        self.assertRegex(self.text, r"\Areducebench \d+\.\d+\.\d+\ncommit \S+\n")

    def test_names_a_library_only_if_the_build_uses_it(self):
        has_analysis = self.reducebench("merge", "--help", status=None).returncode == 0
        has_cuda = "\nCUDA " in self.text
        for name, used in ("jansson", has_analysis), ("cuBLAS", has_cuda):
            self.assertEqual(bool(re.search(rf"\n{name} \d+\.\d+\.\d+\n", self.text)), used, name)

    def test_names_the_cub_that_was_compiled_in(self):
        if "\nCUDA " in self.text and "\n  cub " not in self.reducebench("list").stdout:
            self.skipTest("REDUCEBENCH_ONLY left CUB out")
        # CUB's symbols lie in a namespace that carries its version.
        found = re.findall(rb"(?:CUB|_V)_(\d{6})_(?:SM_|\d+_)", DRIVER.read_bytes())
        numbers = map(int, set(found))
        compiled = [f"{n // 100000}.{n // 100 % 1000}.{n % 100}" for n in numbers]
        self.assertEqual(re.findall(r"CUB and Thrust (\S+)", self.text), compiled)


class Parts(ProgramTest):
    def test_only_the_driver_holds_the_strategies_and_cudas_runtime(self):
        has_cuda = "\nCUDA " in self.reducebench("--version").stdout
        for mark in b"rb_builtin_cpu_", *([b"cudaErrorInvalidValue"] if has_cuda else []):
            self.assertTrue(mark in DRIVER.read_bytes(), mark)
            self.assertFalse(mark in PROGRAM.read_bytes(), mark)

    def test_the_driver_exports_only_its_entry_points(self):
        listed = subprocess.check_output(["nm", "-Dj", "--defined-only", DRIVER], text=True).split()
        self.assertEqual({name[:10] for name in listed if name[0] != "_"}, {"rb_hosted_"})

    def test_a_program_without_its_driver_says_so(self):
        (self.folder / "bin").mkdir()
        alone = shutil.copy(PROGRAM, self.folder / "bin")
        result = subprocess.run([alone, "list"], capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 3)
        self.assertIn(f"{self.folder}/lib/reducebench/driver.so", result.stderr)


class List(ProgramTest):
    def test_names_each_strategy_once(self):
        for backend in self.reducebench("list").stdout.split("Strategies for ")[1:]:
            names = re.findall(r"^  ([a-z]\S*)", backend.split("Devices:")[0], re.MULTILINE)
            self.assertEqual(sorted(names), sorted(set(names)))
        self.assertIn("cpu-simd", names)


if __name__ == "__main__":
    main()
