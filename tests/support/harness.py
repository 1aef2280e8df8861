"""Runs the built program as a user would. CTest names it in $REDUCEBENCH."""

import csv
import ctypes
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import skips

PROGRAM = Path(os.environ["REDUCEBENCH"]).resolve()
# A build folder has include/, lib/ and share/ beside the program, a prefix beside bin/.
PREFIX = PROGRAM.parent if (PROGRAM.parent / "share/reducebench").exists() else PROGRAM.parents[1]
DRIVER = PREFIX / "lib/reducebench/driver.so"
ROOT = Path(__file__).resolve().parents[2]
TEST_PLUGINS = ROOT / "tests/plugins"
SKIPPED = 77

# These take every whole-array case, so a test can't pass by having all its cases declined.
NEVER_DECLINE = {"cpu": "cpu-simd", "cuda": "onepass"}
ANY_SHAPE = {"cpu": "cpu-any-shape", "cuda": "any-shape"}


def read_rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, strict=True))


def number(row, column):
    """A result, read back in its own precision."""
    is_float = row["type"].startswith(("f", "bf"))
    if not is_float and row["op"] not in ("mean", "meanvar", "norm", "logsumexp"):
        return int(row[column])
    wide = float(row[column])
    return wide if row["type"] == "f64" or not is_float else ctypes.c_float(wide).value


def answers(rows, **cells):
    """The rows that have these cells and hold a strategy's result."""
    return [
        row
        for row in rows
        if row["status"] not in ("limit", "skipped")
        and all(row[column] == str(cell) for column, cell in cells.items())
    ]


class ProgramTest(unittest.TestCase):
    """Each test runs in an empty folder of its own; a class shares one plug-in cache."""

    backend = "cpu"

    @classmethod
    def setUpClass(cls):
        cache = tempfile.TemporaryDirectory()
        cls.addClassCleanup(cache.cleanup)
        # Spinning OpenMP threads crawl on a machine that has other work.
        cls.environment = {**os.environ, "XDG_CACHE_HOME": cache.name, "OMP_WAIT_POLICY": "passive"}
        if cls.backend == "cuda":  # or each class would take minutes to compile the same instances
            cls.environment["XDG_CACHE_HOME"] = os.environ.get("XDG_CACHE_HOME", "")
        cls.environment["REDUCEBENCH"] = str(PROGRAM)  # resolved, for scripts in other folders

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

    def sweep(self, *arguments, status=0, env=None, battery=False):
        """The rows of a short `run` on this class's back end, with no battery unless asked."""
        brief = ["--suite", "quick", "--rounds", "1", "--modes", "hot", "--backend", self.backend]
        brief += ["--budget", "0.005", *([] if battery else ["--no-verify"])]
        self.reducebench("run", *brief, *arguments, "-o", "sweep.csv", status=status, env=env)
        return read_rows(self.folder / "sweep.csv")

    def verify(self, *arguments, status=0, env=None):
        """What `verify` prints on this class's back end."""
        command = ["verify", "--backend", self.backend, *arguments]
        return self.reducebench(*command, status=status, env=env).stdout

    def assert_answer(self, rows, value, index="", among=NEVER_DECLINE, **cells):
        """Every strategy that took the cases with these cells gave exactly this, and is `ok`."""
        found = answers(rows, **cells)
        self.assertIn(among[self.backend], {row["strategy"] for row in found}, cells)
        for row in found:
            self.assertEqual((row["status"], row["index"]), ("ok", str(index)), row)
            for column in ("value", "expected"):
                got = number(row, column)
                self.assertTrue(got == value or (got != got and value != value), (value, row))

    def assert_refused(self, *arguments, naming, status=2, env=None):
        """The program stops with one line that names the cause."""
        result = self.reducebench(*arguments, status=status, env=env)
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
        self.assertIn(naming, result.stderr)


def main():
    unittest.main(testRunner=skips.Runner)


def main_on_gpu():
    command = [PROGRAM, "list", "--backend", "cuda"]
    probe = subprocess.run(command, capture_output=True, text=True, check=False)
    if probe.returncode == 3:
        has_cuda = "\nCUDA " in subprocess.check_output([PROGRAM, "--version"], text=True)
        lack = skips.NO_GPU if has_cuda else skips.NO_TOOLCHAIN
        skips.announce(lack + probe.stderr.removeprefix("reducebench: "))
        sys.exit(SKIPPED)
    main()
