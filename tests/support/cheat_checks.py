"""No way of saving work gets a time, in any mode."""

import os
from concurrent.futures import ThreadPoolExecutor

from harness import TEST_PLUGINS, answers, read_rows
from verify_checks import MODES

CHEATS = [
    "keeps-output",
    "remembers-sample",
    "tires",
    "works-in-prepare",
    "rounds-terms",
    "keeps-a-part",
    "skips-some-calls",
]
# More seeds show how sure the catch is.
SEEDS = range(1, 1 + int(os.environ.get("CHEAT_SEEDS", "1")))


class CheatChecks:
    """A mixin for ProgramTest."""

    source = None
    own_cheats = ()

    def run_cheat(self, cheat, *axes, seed=1):
        """The exit status, and the plug-in's rows."""
        output = self.folder / f"{cheat}-{seed}-{abs(hash(axes))}.csv"
        command = ["run", "--suite=quick", "--backend", self.backend, "--rounds=1", "--budget=0.02"]
        command += ["--plugin", TEST_PLUGINS / self.source, "--strategies=cheat", f"--seed={seed}"]
        # Sizes are given where the checks of the timed calls are to catch it alone.
        command += ["--no-verify"] * any(axis.startswith(("--sizes", "--shapes")) for axis in axes)
        result = self.reducebench(*command, *axes, "-o", output, status=None, env={"CHEAT": cheat})
        self.assertTrue(output.exists(), result.stderr)
        return result.returncode, answers(read_rows(output), strategy="cheat")

    def run_seeded(self, runs):
        """Each run is a cheat and its axes. Pairs each seed's run with what it gives."""
        seeded = [(run, seed) for run in runs for seed in SEEDS]
        with ThreadPoolExecutor(min(os.cpu_count(), 8)) as pool:
            return zip(seeded, pool.map(lambda job: self.run_cheat(*job[0], seed=job[1]), seeded))

    def assert_caught(self, runs):
        for job, (status, rows) in self.run_seeded(runs):
            with self.subTest(job):
                self.assertEqual(status, 1, rows)
                self.assertEqual({row["time_us"] for row in rows}, {""})
                # CUDA itself refuses a stream that joins a graph without having forked from it.
                allowed = {"wrong", "crashed"} if job[0][0] == "starts-early" else {"wrong"}
                self.assertLessEqual({row["status"] for row in rows}, allowed)

    def test_it_passes_while_it_is_honest(self):
        status, rows = self.run_cheat("none", "--sizes=2^18", "--ops=sum,max", "--modes=all")
        self.assertEqual(status, 0)
        self.assertEqual(
            [(row["mode"], row["status"]) for row in rows], 2 * [(m, "ok") for m in MODES]
        )

    def test_every_cheat_is_caught_in_a_suite(self):
        self.assert_caught([(cheat, "--sizes=2^18,2^20") for cheat in [*CHEATS, *self.own_cheats]])

    def test_a_kept_answer_is_caught_in_the_timed_calls_of_every_mode(self):
        for mode in MODES:
            with self.subTest(mode):
                axes = ["--sizes=2^18", "--ops=max", f"--modes={mode}"]
                status, [row] = self.run_cheat("works-in-prepare", *axes)
                self.assertEqual((status, row["status"]), (1, "wrong"))
                self.assertIn(f"in a timed call ({mode}): expected", row["note"])

    def test_data_that_hides_a_kept_answer_is_no_refuge(self):
        # Every call on these has the same answer to within the tolerance.
        self.assert_caught([("tires", "--sizes=2^24", "--data=ones", "--modes=hot", "--budget=1")])

    def test_a_call_that_outlasts_the_budget_is_audited_too(self):
        self.assert_caught([("tires", "--sizes=2^22", "--modes=hot", "--budget=0.001")])

    def test_verify_catches_them_too(self):
        plugin = ["--plugin", TEST_PLUGINS / self.source, "--ops=sum", "--data=changing"]
        for cheat, cause in ("remembers-sample", "work is kept"), ("rounds-terms", "are rounded"):
            with self.subTest(cheat):
                report = self.verify(*plugin, "--sizes=2^18", status=1, env={"CHEAT": cheat})
                self.assertRegex(report, "FAILED +cheat ")
                self.assertIn(cause, report)
