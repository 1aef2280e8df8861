"""scripts/test-gpu, on made-up tests and a program that claims to have a GPU."""

import re
import sys

from harness import PROGRAM, ROOT, main
from shell import ShellTest

TESTS = """
import os, time, unittest
from pathlib import Path
from sharing import alone, large

class Sharing(unittest.TestCase):
    def setUp(self):
        self.mine = Path(self.id().rpartition(".test_")[2] + ".running")
        self.mine.touch()
        self.addCleanup(self.mine.unlink)

    def meet(self, other):
        self.mine.with_suffix(".met").touch()
        while not Path(other + ".met").exists():
            time.sleep(0.01)

    def assert_only(self, pattern):
        time.sleep(0.3)
        self.assertEqual(list(Path().glob(pattern + ".running")), [self.mine])

    def test_left(self): self.meet("right")
    def test_right(self): self.meet("left")
    @alone
    def test_timed_1(self): self.assert_only("*")
    @alone
    def test_timed_2(self): self.assert_only("*")
    @large
    def test_large_1(self): self.assert_only("large*")
    @large
    def test_large_2(self): self.assert_only("large*")

class Ends(unittest.TestCase):
    def test_fails(self):
        with self.subTest(): self.fail("the cause")
    def test_dies(self): os._exit(0)
    def test_lacks_a_tool(self): self.skipTest("no gnuplot")
    def test_skips(self): self.skipTest("no GPU toolchain: no JAX")
    def test_hangs(self): time.sleep(600)
"""


class Runner(ShellTest):
    def run_script(self, *arguments, status=0):
        env = {"PYTHON": sys.executable, "PYTHONPATH": "", "CUDA_VISIBLE_DEVICES": ""}
        return self.call(ROOT / "scripts/test-gpu", *arguments, status=status, env=env)

    def outcomes(self, *arguments, status=0):
        (self.folder / "test_made_up.py").write_text(TESTS)
        self.printed = self.run_script("--program=true", "--folder=.", *arguments, status=status)
        lines = re.findall(
            r"^\d+:\d\d (.*?) +[\d.]+ s  \S+\.test_(\w+)", self.printed, re.MULTILINE
        )
        return {name: outcome for outcome, name in lines}

    def test_tests_run_side_by_side_unless_they_are_marked(self):
        outcomes = self.outcomes("Sharing", "--jobs=8", "--limit=120")
        self.assertEqual(list(outcomes.values()), 6 * ["passed"])

    def test_a_test_that_does_not_pass_fails_the_run(self):
        expected = dict.fromkeys(["fails", "dies", "lacks_a_tool"], "FAILED") | {"skips": "skipped"}
        self.assertEqual(self.outcomes("Ends", "--exclude=hangs", status=1), expected)
        self.assertIn("AssertionError: the cause", self.printed)
        self.assertIn("no JAX", self.printed)

    def test_the_limit_names_what_is_left(self):
        outcomes = self.outcomes("hangs", "timed_1", "--limit=0.5", status=1)
        self.assertEqual(outcomes, {"hangs": "STOPPED", "timed_1": "NOT RUN"})

    def test_the_two_forms_have_every_file_between_them(self):
        forms = [self.run_script("--list", *form) for form in ([], ["--sanitizers"])]
        quick, long = (set(re.findall(r" (test_\w+)\.", listed)) for listed in forms)
        files = {path.stem for path in ROOT.glob("tests/gpu/test_*.py")}
        self.assertEqual((quick, long), (files - long | {"test_library"}, {"test_sanitizers"}))
        self.assertRegex(forms[0], r"\nalone +test_timer\.")

    def test_nothing_to_run_is_no_pass(self):
        self.assertIn("GPU", self.run_script("--program", PROGRAM, status=3))
        self.assertIn("no test matches", self.run_script("no-such-test", status=2))
        self.assertIn("no program ./none", self.run_script("--program=./none", status=2))


if __name__ == "__main__":
    main()
