"""The headers of docs/library.md build anywhere that has nvcc, and give right sums on a GPU."""

import re
import subprocess

from harness import PROGRAM, ROOT, ProgramTest, main
from shell import needs_nvcc
from skips import NO_GPU


@needs_nvcc
class Library(ProgramTest):
    def build_and_run(self, source):
        has_gpu = self.reducebench("list", "--backend", "cuda", status=None).returncode == 0
        architecture = "-arch=native" if has_gpu else "-arch=sm_75"
        include = PROGRAM.parent / "include"
        command = ["nvcc", "-std=c++17", architecture, "-I", include, source, "-o", "program"]
        subprocess.run(command, cwd=self.folder, check=True)
        if not has_gpu:
            self.skipTest(NO_GPU + "it builds, but was not run")
        return subprocess.check_output(self.folder / "program", text=True)

    def test_the_example_prints_what_the_page_says(self):
        page = (ROOT / "docs/library.md").read_text(encoding="utf-8")
        source = self.folder / "example.cu"
        source.write_text(re.search(r"```cuda\n(.*?)```", page, re.DOTALL)[1], encoding="utf-8")
        self.assertIn(f"It prints `{self.build_and_run(source).strip()}`.", page)

    def test_two_streams_and_shared_scratch(self):
        self.assertEqual(self.build_and_run(ROOT / "tests/gpu/library_calls.cu"), "")


if __name__ == "__main__":
    main()
