"""`pip install` gives the command and the module to someone with no jansson or gnuplot."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT, main, read_rows
from shell import BRIEF, BUILD, ShellTest, needs_namespaces, without

# An empty value hides the system's jansson. The rest only saves time.
DEFINITIONS = "-DJANSSON_LIBRARY= -DREDUCEBENCH_CUDA=OFF -DCMAKE_C_FLAGS_RELEASE="
DEFINITIONS += " -DREDUCEBENCH_ONLY=serial|ceiling|floor"
PLUGIN = """
import reducebench

@reducebench.strategy(name="mine", framework="numpy")
def mine(x, axes):
    return x.sum(axes)
"""


@needs_namespaces
class Wheel(ShellTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.venv = Path(folder.name, "a venv")
        cls.program = cls.venv / "bin/reducebench"
        del cls.environment["PYTHONPATH"]
        subprocess.run([sys.executable, "-m", "venv", cls.venv], check=True)
        install = ["-m", "pip", "install", "--quiet", "--no-compile", ROOT, "numpy", "pytest"]
        subprocess.run(
            [cls.venv / "bin/python", *install],
            env={**os.environ, "CMAKE_ARGS": DEFINITIONS},
            check=True,
        )

    def alone(self, *command, **expected):
        return self.call(*without(ROOT, BUILD), *command, **expected)

    def test_is_for_every_python_and_needs_no_jansson(self):
        (packages,) = self.venv.glob("lib/python*/site-packages")
        (description,) = packages.glob("reducebench-*.dist-info/WHEEL")
        self.assertIn("Tag: py3-none-linux_", description.read_text())
        self.assertTrue((packages / "reducebench/py.typed").is_file())
        loaded = self.call("ldd", packages / "reducebench/bin/reducebench")
        self.assertNotRegex(loaded, "libjansson")

    def test_the_command_does_the_main_job_without_being_activated(self):
        (self.folder / "mine.py").write_text(PLUGIN)
        axes = ["--sizes", 1000, "--strategies", "mine,cpu-serial"]
        self.alone(self.program, "run", *BRIEF, *axes, "--plugin", "mine.py", "-o", "run.csv")
        statuses = {row["strategy"]: row["status"] for row in read_rows(self.folder / "run.csv")}
        self.assertEqual((statuses["mine"], statuses["cpu-serial"]), ("ok", "ok"))
        self.assertIn("/mine/", self.alone(self.program, "export", "run.csv", "--format=bencher"))

        report = ["env", "PATH=/nowhere", self.program, "report", "run.csv", "-o", "report"]
        self.assertIn("install gnuplot", self.alone(*report, status=3))
        self.assertIn("mine", (self.folder / "report/index.html").read_text())

    def test_run_and_verify_take_functions(self):
        tests = self.folder / "test_module.py"
        tests.write_text((ROOT / "tests/project/module_checks.py").read_text())
        # In this mode, no other process could import the tests.
        self.alone(self.venv / "bin/python", "-m", "pytest", "--import-mode=importlib", tests)


if __name__ == "__main__":
    main()
