"""`explain` finds the known cause of each rung of the ladder, and of each planted flaw."""

import csv

from harness import ROOT, TEST_PLUGINS, ProgramTest, main_on_gpu, read_rows
from sharing import alone

KNOWN = read_rows(ROOT / "tests/support/known-causes.csv")


@alone
class OnGpu(ProgramTest):
    backend = "cuda"

    def test_each_known_cause_is_found_and_only_where_it_is(self):
        chosen = ["--plugin", TEST_PLUGINS / "flawed.cu", "--strategies=ladder-*,atomic,onepass"]
        result = self.reducebench("explain", *chosen, "--format=csv")
        self.assertNotRegex(result.stderr, "No (launches|counters)")
        rows = csv.DictReader(result.stdout.splitlines(), strict=True)
        found = {(row["strategy"], row["name"]) for row in rows if row["kind"] == "cause"}
        for known in KNOWN:
            with self.subTest(known["strategy"]):
                self.assertIn((known["strategy"], known["cause"]), found)
                self.assertNotIn((known["absent_from"], known["cause"]), found)

    def test_without_ncu_the_trace_still_gives_causes(self):
        output = self.reducebench("explain", "--strategies=ladder-sequential", "--ncu=./no").stdout
        self.assertIn("No counters: can't start ./no", output)
        self.assertIn("sequential<<<65536, 256>>>", output)
        self.assertIn("1. Idle threads", output)


if __name__ == "__main__":
    main_on_gpu()
