"""The timed calls are held to the tolerance, and to what the same strategy does untimed."""

import numpy as np
from harness import TEST_PLUGINS, ProgramTest, answers, main


class TimedErrors(ProgramTest):
    def rows(self, strategies, *axes, status=0):
        plugin = ["--plugin", TEST_PLUGINS / "timed_errors.c", "--define", f"CHOSEN={strategies}"]
        rows = self.sweep(*plugin, "--no-verify", "--strategies=launch-floor", *axes, status=status)
        return answers(rows)

    def assert_wrong(self, strategy, *axes, naming):
        (row,) = self.rows(strategy, *axes, status=1)
        self.assertEqual((row["status"], row["time_us"]), ("wrong", ""))
        self.assertRegex(row["note"], naming)

    def test_the_tolerance_is_the_same_and_the_row_has_their_error(self):
        within, past = self.rows("drifts", "--sizes=2^16", status=1)
        self.assertEqual((within["status"], within["value"]), ("ok", within["expected"]))
        self.assertAlmostEqual(float(within["rel_error"]) * 2**24, 200, delta=3)
        self.assertEqual(past["status"], "wrong")

    def test_an_estimate_or_a_kept_answer_is_wrong(self):
        naming = r"^in a timed call \(hot\): far worse than its untimed calls: expected"
        self.assert_wrong("estimates", "--ops=logsumexp", "--sizes=2^19", naming=naming)
        self.assert_wrong("stale", "--sizes=2^20", naming=naming)

    def test_right_answers_from_kept_work_are_wrong(self):
        naming = "times as fast on data that it has seen: keeps work"
        for data in "uniform", "ones":
            axes = ["--ops=logsumexp", "--sizes=2^17", "--data", data]
            self.assert_wrong("remembers", *axes, naming=naming)

    def test_long_chains_in_any_order_are_only_inaccurate(self):
        axes = ["--ops=sum,meanvar,logsumexp", "--sizes=2^17", "--data=uniform,ones"]
        rows = self.rows("chains,atomics", *axes)
        self.assertEqual({row["status"] for row in rows}, {"ok", "inaccurate"})
        self.assertEqual({row["status"] for row in rows if "LANES=256" in row["params"]}, {"ok"})

    def test_a_chain_that_is_exact_only_by_luck_is_not_accused(self):
        # The total just reaches where one accumulator stops growing, and every edit adds to it.
        np.save(self.folder / "halves.npy", np.full(2**24, 0.5, "f4"))
        (row,) = answers(self.sweep("--strategies=cpu-serial", "--input=halves.npy"))
        self.assertEqual(row["status"], "inaccurate")
        self.assertIn("in a timed call", row["note"])

    def test_a_method_that_the_edits_themselves_harm_is_not_accused(self):
        np.save(self.folder / "tenths.npy", np.full(2**18, 0.1, "f4"))
        (row,) = self.rows("binned", "--input=tenths.npy", "--budget=0.1")
        self.assertEqual(row["status"], "inaccurate")


if __name__ == "__main__":
    main()
