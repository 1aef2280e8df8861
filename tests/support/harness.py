"""Runs the built program as a user would. CTest names it in $REDUCEBENCH."""

import csv
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = Path(os.environ["REDUCEBENCH"]).resolve()
ROOT = Path(__file__).resolve().parents[2]
SKIPPED = 77


def read_rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, strict=True))


class ProgramTest(unittest.TestCase):
    """Each test runs in an empty folder of its own; a class shares one plug-in cache."""

    backend = "cpu"

    @classmethod
    def setUpClass(cls):
        cache = tempfile.TemporaryDirectory()
        cls.addClassCleanup(cache.cleanup)
        # Spinning OpenMP threads crawl on a machine that has other work.
        cls.environment = {**os.environ, "XDG_CACHE_HOME": cache.name, "OMP_WAIT_POLICY": "passive"}

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def reducebench(self, *arguments, status=0, env=None):
        """Runs the program, and asserts its exit status unless that is None."""
        result = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            env={**self.environment, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=900,
            check=False,
        )
        output = result.stdout + result.stderr
        if status is not None:
            self.assertEqual(result.returncode, status, output)
        # A sanitizer exits with 1, which is also the status of a finding.
        self.assertNotRegex(result.stderr, "Sanitizer|runtime error:")
        return result

    def sweep(self, *arguments, status=0):
        """The rows of a short `run` on this class's back end."""
        brief = ["--suite", "quick", "--rounds", "1", "--modes", "hot", "--backend", self.backend]
        self.reducebench("run", *brief, *arguments, "-o", "sweep.csv", status=status)
        return read_rows(self.folder / "sweep.csv")

    def assert_refused(self, *arguments, naming, status=2, env=None):
        """The program stops with one line that names the cause."""
        result = self.reducebench(*arguments, status=status, env=env)
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
        self.assertIn(naming, result.stderr)


def main():
    unittest.main()


def main_on_gpu():
    probe = subprocess.run([PROGRAM, "list", "--backend", "cuda"], capture_output=True, check=False)
    if probe.returncode == 3:
        print(probe.stderr.decode(), end="")
        sys.exit(SKIPPED)
    unittest.main()
