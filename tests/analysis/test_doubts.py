"""A failed battery, or a time far beyond the ceiling, travels with the row into every command."""

import re

import synthetic
from harness import ROOT, ProgramTest, main
from made_up_runs import AnalysisTest, row
from report_pages import ReportTest

KI, MI = 2**10, 2**20
FAILED = {"battery": "failed", "build": "b1"}


def ceiling(time, **cells):
    return row("read-ceiling", time, status="limit", **cells)


class Best(AnalysisTest):
    def best(self, *files, options=(), status=0):
        paths = [self.save(f"{i}.csv", rows) for i, rows in enumerate(files)]
        return self.reducebench("best", *paths, *options, status=status).stdout

    def winners(self, *files, options=()):
        header = self.best(*files, options=["--format", "header", *options])
        return re.findall(r', \d+, "(\w+)"', header)

    def test_a_doubted_row_is_named_but_never_wins(self):
        reasons = {
            "failed the battery": FAILED,
            "far beyond the ceiling": {"ceiling_us": 9},
            "far beyond the": {"bytes": 2**30, "cache_bytes": MI, "peak_gb_per_s": 3000},
        }
        for reason, cells in reasons.items():
            rows = [row("mine", 1, **cells), row()]
            self.assertEqual(self.winners(rows), ["cub"])
            self.assertIn(f"Not ranked: mine ({reason}", self.best(rows))
            self.best(rows[:1], status=1)

    def test_what_is_far_beyond_at_one_size_wins_at_none(self):
        small = [row("mine", 1, n=KI), row("cub", 2, n=KI), ceiling(1, n=KI)]
        self.assertEqual(self.winners([*small, row("mine", 1), row(), ceiling(9)]), ["cub"])

    def test_only_the_yardstick_of_its_own_run_accuses_a_row(self):
        rows = [row("mine", 1, run="a"), row(run="a")]
        self.assertEqual(self.winners([*rows, ceiling(9, run="a")]), ["cub"])
        self.assertEqual(self.winners([*rows, ceiling(9, run="b")]), ["mine"])
        self.assertEqual(self.winners([*rows, ceiling(9, run="a", mode="cold")]), ["mine"])

    def test_a_disturbed_yardstick_accuses_nobody_and_gives_no_share(self):
        for yardstick in (
            ceiling(1310),
            ceiling(20, note="disturbed: its threads waited"),
            ceiling(20, spread=(0, 0, -900)),
        ):
            text = self.best([row("mine", 5), row(), yardstick])
            self.assertRegex(text, r"1 Mi +mine +auto +2.00× +disturbed")
            self.assertNotIn("Not ranked", text)

    def test_a_plug_in_cannot_pass_for_the_built_in_that_excuses_it(self):
        rows = [row("onepass", 1, build="b1"), row(), ceiling(9)]
        self.assertEqual(self.winners(rows), ["cub"])

    def test_a_later_run_of_the_same_build_does_not_clear_a_failure(self):
        first = [row("mine", 5, run="a", type="i32", **FAILED)]
        for battery, build, winner in (
            ("", "b1", "cub"),
            ("passed", "b1", "cub"),
            ("passed", "b2", "mine"),
        ):
            second = [row("mine", 5, run="b", battery=battery, build=build), row(run="b")]
            self.assertEqual(self.winners(first, second, options=["--type", "f32"]), [winner])

    def test_no_winner_without_a_rival(self):
        alone = [row("mine"), ceiling(9), row(status="skipped")]
        self.assertIn("mine was the only one measured", self.best(alone))
        self.assertIn("/* the only one measured */", self.best(alone, options=["--format=header"]))
        text = self.best([*alone, row("mine", 1, n=KI), row("cub", 2, n=KI)])
        self.assertRegex(text, "1 Ki to 1 Mi +mine +auto .* no rival at 1 Mi")

    def test_the_reader_takes_the_new_columns_as_people_save_them(self):
        for word, winner in (("FAILED", "cub"), ("False", "cub"), ("Passed", "x"), ("NA", "x")):
            self.assertEqual(self.winners([row("x", 5, battery=word), row()]), [winner])
        self.assertIn("is partial", self.best([row(partial="TRUE")]))
        for column, text in (("battery", "flunked"), ("partial", "half"), ("ceiling_us", "-1")):
            name = self.save("bad.csv", [row(**{column: text})])
            self.assert_refused("best", name, naming=f"bad.csv:2: {column}")


class Export(AnalysisTest):
    def test_every_format_keeps_the_time_and_marks_it(self):
        self.save("a.csv", [row(run="a", battery="passed"), row(run="b", battery="failed")])
        exported = self.json_from("export", "a.csv")["benchmarks"]
        self.assertEqual({entry["label"] for entry in exported}, {"failed the battery"})
        (entry,) = self.json_from("export", "a.csv", "--format", "github-action-benchmark")
        self.assertEqual((entry["value"], entry["extra"]), (10, "Card A; failed the battery"))
        (entry,) = self.json_from("export", "a.csv", "--format", "bencher").values()
        self.assertEqual((entry["latency"]["value"], entry["doubted"]), (10000, {"value": 1}))


class Report(ReportTest):
    def rows(self, times, **cells):
        return [
            synthetic.row(name, n, time * n / KI, op=op, **(cells if name == "mine" else {}))
            for name, time in times.items()
            for n in (KI, MI)
            for op in ("sum", "min")
        ]

    def test_a_doubted_strategy_is_marked_and_wins_nothing(self):
        for time, cells, reason in ((9, FAILED, "failed the battery"), (1, {}, "far beyond the")):
            times = {"mine": time, "onepass": 10, "cub": 12, "atomic": 9000, "read-ceiling": 9}
            text = self.report(self.rows(times, **cells))
            self.assertIn("use onepass. That gives 1.20×", text)
            self.assertRegex(text, f"Not ranked.*: mine\\..* mine {reason}")
            self.assertIn(f'"{reason}', self.page)  # in the table of results
            self.assertNotIn("mine", self.labels("winners"))
            for figure in ("bandwidth", "latency", "speedup"):
                self.assertEqual([t for t in self.labels(figure) if "mine" in t], ["† mine"])
            self.assertRegex("|".join(self.labels("ranking")), f"cub.*atomic.*mine.[^|]*{reason}")

    def test_a_disturbed_yardstick_is_named(self):
        text = self.report(self.rows({"mine": 9, "cub": 10, "read-ceiling": 1310}))
        self.assertRegex(text, "use mine.* yardstick was disturbed")
        self.assertNotRegex(text, r"\d{3}(\.\d)?%")
        self.assertNotIn("read-ceiling", self.labels("bandwidth"))

    def test_no_winner_without_a_rival(self):
        text = self.report(self.rows({"mine": 10, "read-ceiling": 9}))
        self.assertIn("mine was the only one measured, so there is no winner", text)
        self.assertNotIn("use mine", text)
        self.assertNotIn("winners", self.figures())


class Published(ProgramTest):
    def test_no_published_row_is_doubted_and_no_yardstick_disturbed(self):
        paths = sorted(ROOT.glob("results/*/*.csv"))
        self.assertTrue(paths)
        for path in paths:
            self.assertNotRegex(self.reducebench("best", path).stdout, "Not ranked|disturbed", path)


if __name__ == "__main__":
    main()
