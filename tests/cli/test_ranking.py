"""What `run` prints: the mode that ranks, and shares of the ceiling."""

import re

from harness import ProgramTest, main, read_rows


class Ranking(ProgramTest):
    def rank(self, *arguments):
        brief = ["--backend=cpu", "--suite=quick", "--budget=0.002", "-o", "o.csv"]
        text = self.reducebench("run", *brief, *arguments).stdout
        return text, read_rows(self.folder / "o.csv")

    def test_chained_ranks_and_without_it_steady(self):
        for modes, leader in (
            ([], "chained"),
            (["--modes=steady,chained"], "chained"),
            (["--modes=hot,steady"], "steady"),
            (["--modes=hot,cold"], "hot"),
        ):
            text, rows = self.rank(
                "--sizes=999", "--strategies=cpu-simd,cpu-exact,cpu-serial", *modes
            )
            self.assertIn(f"ranked by {leader} time", text)
            times = {
                row["strategy"]: float(row["time_us"]) for row in rows if row["mode"] == leader
            }
            shown = [times[name] for name in re.findall(r"^  (cpu-\S+)", text, re.MULTILINE)]
            self.assertEqual(shown, sorted(times.values()))

    def test_a_ceiling_has_one_row_and_is_all_of_itself(self):
        axes = ["--sizes=1,999,2^16+1,2^18+3", "--ops=sum,cumsum", "--modes=chained", "--rounds=3"]
        text, rows = self.rank("--strategies=*-ceiling", *axes)
        self.assertEqual([(row["status"], row["params"]) for row in rows], [("limit", "")] * 8)
        trusted = [row for row in rows if row["ceiling_us"]]
        self.assertTrue(trusted)
        self.assertEqual(re.findall(r"(\d+)% .*yardstick", text), ["100"] * len(trusted))


if __name__ == "__main__":
    main()
