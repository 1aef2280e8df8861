"""Steps and drift, named by commit."""

import random

from harness import main
from made_up_runs import AnalysisTest, row


class History(AnalysisTest):
    def runs(self, times):
        return [
            self.save(
                f"{i}.csv",
                [row(time=time, commit=f"c{i}", timestamp=f"2026-01-{i + 1:02}T00:00:00Z")],
            )
            for i, time in enumerate(times)
        ]

    def changes(self, *arguments):
        found = self.json_from("history", "--format", "json", *arguments)["cases"][0]["changes"]
        return [(c["kind"], c["to"]["commit"], round(c["ratio"], 2), c["confirmed"]) for c in found]

    def test_steps_are_found_in_any_order_of_files(self):
        files = self.runs([10] * 5 + [11] * 4 + [9.9] * 3)
        expected = [("step", "c5", 1.1, True), ("step", "c9", 0.9, True)]
        self.assertEqual(self.changes(*sorted(files)), expected)
        text = self.reducebench("history", *files).stdout
        self.assertIn("+10.0%  10.0 µs to 11.0 µs, at c5 (run 6), after c4", text)

    def test_drift(self):
        files = self.runs([10 * 1.003**i for i in range(21)])
        self.assertEqual(self.changes(*files), [("drift", "c20", 1.06, True)])

    def test_one_odd_run_counts_only_at_the_end(self):
        self.assertEqual(self.changes(*self.runs([10, 10, 12, 10, 10])), [])
        self.assertEqual(self.changes(*self.runs([10, 10, 12])), [("step", "c2", 1.2, False)])

    def test_a_few_noisy_runs_show_no_steps(self):
        generator = random.Random(1)
        rows = [
            row(n=n, spread=[generator.gauss(0, 80) for _ in range(5)], run=run)
            for run in range(3)
            for n in range(1000)
        ]
        cases = self.json_from("history", "--format", "json", self.save("a.csv", rows))["cases"]
        self.assertEqual((len(cases), sum(len(case["changes"]) for case in cases)), (1000, 0))

    def test_refusals(self):
        self.assert_refused("history", *self.runs([10]), naming="two runs")
        self.save("a.csv", [row(timestamp="01/02/2026"), row(timestamp="02/01/2026")])
        self.assert_refused("history", "a.csv", naming="01/02/2026")
        self.assertEqual(self.changes("a.csv", "--keep-order"), [])


if __name__ == "__main__":
    main()
