"""The tests find a Python that can run them, and few lacks may skip one."""

import os
import sys

from harness import ROOT, main
from shell import ShellTest

SUITE = """
import unittest
import harness

{decorator}
class Suite(unittest.TestCase):
    def test_it(self):
        {body}

harness.{main}()
"""


class Skips(ShellTest):
    def suite(self, status, decorator="", body="pass", main="main", **env):
        script = self.folder / "test_mine.py"
        script.write_text(SUITE.format(decorator=decorator, body=body, main=main))
        env["PYTHONPATH"] = ROOT / "tests/support"
        return self.call(sys.executable, script, status=status, env=env)

    def each_way_to_skip(self, reason, status):
        skip = f"self.skipTest({reason!r})"
        yield self.suite(status, decorator=f"@unittest.skip({reason!r})")
        yield self.suite(status, body=skip)
        yield self.suite(status, body=f"with self.subTest(): {skip}")

    def test_a_missing_gpu_or_slurm_is_listed(self):
        for reason in "no GPU: none", "no GPU toolchain: no nvcc", "no Slurm: no sbatch":
            for printed in self.each_way_to_skip(reason, 0):
                self.assertRegex(printed, rf"\nSkipped \w+/test_mine Suite.test_it.*: {reason}\n")

    def test_any_other_lack_fails_and_is_named(self):
        for printed in self.each_way_to_skip("needs gnuplot", 1):
            self.assertIn("can't run the test: needs gnuplot", printed)
            self.assertNotIn("Skipped", printed)

    def test_a_whole_suite_for_the_gpu_is_listed(self):
        printed = self.suite(77, main="main_on_gpu", CUDA_VISIBLE_DEVICES="")
        self.assertRegex(printed, r"\nSkipped \w+/test_mine: no GPU( toolchain)?: \w")


class Interpreter(ShellTest):
    def chosen(self, *options):
        """What the scripts choose, where python3 is this interpreter with these options."""
        shim = self.folder / "python3"
        shim.write_text(f'#!/bin/sh\nexec "$PYTHON" {" ".join(options)} "$@"\n')
        shim.chmod(0o755)
        env = {"PATH": f"{self.folder}:{os.environ['PATH']}", "PYTHON": sys.executable}
        script = 'source "$0"; python_with_numpy || echo none'
        return self.call("bash", "-c", script, ROOT / "scripts/setup.sh", env=env).strip()

    def test_the_users_own_is_taken_if_it_has_numpy(self):
        self.assertEqual(self.chosen(), sys.executable)

    def test_one_without_numpy_gives_way_to_the_one_that_apt_serves(self):
        probe = '"$0" -c "import numpy" 2>/dev/null && echo "$0" || echo none'
        expected = self.call("sh", "-c", probe, "/usr/bin/python3").strip()
        self.assertEqual(self.chosen("-I", "-S"), expected)


if __name__ == "__main__":
    main()
