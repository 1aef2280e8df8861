"""Faults that show only where one kind of value meets one path, in `verify` and in `run`."""

import sys

from harness import TEST_PLUGINS, ProgramTest, answers, main, read_rows
from verify_checks import failures, reproduce

PLUGIN = ["--plugin", TEST_PLUGINS / "subtle.py", "--python", sys.executable]
# Words of the likely cause, or None where the evidence shows none.
CAUSES = {
    "compares-as-float": "compared in a narrower type",
    "drops-the-low-byte": "some of their bits",
    "misses-a-seam": "where the input is split",
    "narrow-partials": None,
    "narrow-and-no-tail": "tail is dropped",
    "unsigned-total-wraps": "a total has only 32 bits",
    "signed-total-wraps": "a total has only 32 bits",
    "knows-two-orders": "stride",
    "ignores-a-reversal": "stride",
    "counts-a-broadcast-once": None,
    "grid-is-too-tall": "never written",
    "skips-empty-last-rows": "never written",
    "autotunes-on-its-output": "first call",
    "large-inputs-have-no-tail": "tail is dropped",
    "one-block-a-row": "tail is dropped",
    "skips-nan-in-many-rows": "NaN is dropped",
    "variance-cancels": "sum deviations",
    "variance-of-long-rows-cancels": "sum deviations",
    "keeps-a-plan-by-shape": "state is kept from an earlier one",
}


class Verify(ProgramTest):
    def test_each_fault_is_caught_named_and_reproduced(self):
        for name, cause in CAUSES.items():
            with self.subTest(name):
                env = {"ENTRANTS": name}
                found = failures(self.verify(*PLUGIN, "--suite=quick", status=1, env=env))
                self.assertEqual(len(found), 3 if name == "compares-as-float" else 1)
                self.assertEqual(found[0]["status"], "wrong")
                self.assertIn(cause or "", found[0]["cause"])
                self.assertEqual(bool(cause), bool(found[0]["cause"]), found[0])
                self.assertEqual(reproduce(self, found[0], env)["status"], "wrong")

    def test_a_function_of_rows_declines_nothing(self):
        report = self.verify(*PLUGIN, "--suite=quick", env={"ENTRANTS": "right-on-rows"})
        self.assertRegex(report, r"^passed +right-on-rows +\d{4} cases right \(quick")

    def test_flushing_is_no_fault_where_subnormals_are_declined(self):
        axes = ["--shapes=2^20x2", "--axes=1", "--data=wide"]
        self.assertIn("1 passed", self.verify(*PLUGIN, *axes, env={"ENTRANTS": "flushes"}))


class Run(ProgramTest):
    def run_on(self, name, *axes, status, **env):
        """The entrant's rows, and the battery's report."""
        command = ["run", *PLUGIN, "--strategies", name, "--rounds=1", "--budget=0.001"]
        command += ["--modes=hot", *axes, "-o", "out.csv"]
        result = self.reducebench(*command, status=status, env={"ENTRANTS": name, **env})
        return answers(read_rows(self.folder / "out.csv"), strategy=name), result.stderr

    def calls(self):
        """Since this was last asked."""
        count = (self.folder / "calls.txt").stat().st_size
        (self.folder / "calls.txt").unlink()
        return count

    def test_given_shapes_do_not_leave_the_battery_out(self):
        (self.folder / "cases.csv").write_text("op,type,shape,axes\nsum,f32,9x64,1\n")
        for axes in (
            ["--shapes=9x64", "--axes=1"],
            ["--sizes=640", "--segments=64"],
            ["--cases=cases.csv"],
        ):
            (row,), _ = self.run_on("one-block-a-row", *axes, status=1)
            self.assertEqual((row["status"], row["battery"]), ("ok", "failed"), axes)

    def test_a_kernel_for_one_width_gets_every_value_on_that(self):
        _, report = self.run_on("only-rows-of-768", "--shapes=4x768", "--axes=1", status=1)
        self.assertIn("NaN is dropped", report)

    def test_a_pass_is_remembered_until_the_function_could_differ(self):
        # The plug-in names one of these, and NumPy the others. Their order is no difference, and
        # nor is that of the files, which goes by Python's seed.
        named = [("SCALE", "1"), ("NUMPY_MADVISE_HUGEPAGE", "1"), ("version", "1")]
        self.run_on("right-on-rows", "--shapes=9x64", "--axes=1", status=0, **dict(named))
        self.assertGreater(self.calls(), 2000)
        for seed in range(4):
            env = dict(named[:: -1 if seed % 2 else 1], PYTHONHASHSEED=str(seed))
            (row,), report = self.run_on(
                "right-on-rows", "--shapes=1x99", "--axes=1", status=0, **env
            )
            self.assertLess(self.calls(), 2000)
            self.assertEqual((row["status"], row["battery"]), ("ok", "passed"))
            self.assertIn("in an earlier run", report)
        (row,), _ = self.run_on("right-on-rows", "--shapes=9x64", "--axes=1", status=1, SCALE="2")
        self.assertEqual(row["battery"], "failed")

    def test_the_first_call_is_checked(self):
        (row,), _ = self.run_on("autotunes-on-its-output", "--sizes=99", "--no-verify", status=1)
        self.assertIn("in its first call", row["note"])

    def test_a_narrow_result_hides_nothing_from_the_proof(self):
        for name, *axes in (
            ("narrow-and-no-tail", "--sizes=20011"),
            ("narrow-and-no-tail", "--shapes=9x20011", "--axes=1"),
            ("narrow-partials", "--sizes=20011"),
        ):
            (row,), _ = self.run_on(name, *axes, "--types=f16", "--no-verify", status=1)
            self.assertIn("on data that can't round", row["note"])


if __name__ == "__main__":
    main()
