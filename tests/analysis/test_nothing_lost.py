"""No analysis command writes over a file that it reads, or lets a partial run look whole."""

import os

from harness import main, read_rows
from made_up_runs import AnalysisTest, row


class NothingLost(AnalysisTest):
    def two_runs(self, **cells):
        rows = [row(name, shard="1 of 1", gb_per_s=400, **cells) for name in ("cub", "x")]
        self.save("old.csv", [each | {"run": "a", "partial": "no"} for each in rows])
        self.save("in.csv", [each | {"run": "b"} for each in rows])

    def test_an_output_is_never_an_input(self):
        self.two_runs()
        before = (self.folder / "in.csv").read_bytes()
        (self.folder / "soft").symlink_to("in.csv")
        os.link(self.folder / "in.csv", self.folder / "hard")
        for command in ("compare old.csv", "history old.csv", "best", "export", "merge"):
            for output in ("./in.csv", "soft", "hard"):
                arguments = [*command.split(), "in.csv", "-o", output]
                self.assert_refused(*arguments, naming="in.csv, which this command reads")
        self.assertEqual((self.folder / "in.csv").read_bytes(), before)

    def test_a_report_is_refused_before_any_of_it_is_written(self):
        self.two_runs()
        out = self.folder / "out"
        out.mkdir()
        for name in ("index.html", "ranking.svg", "ranking.png", "ranking.pdf"):
            for link in (os.link, os.symlink):
                link(self.folder / "in.csv", out / name)
                arguments = ["report", "in.csv", "-o", "out", "--format", "pdf"]
                self.assert_refused(*arguments, naming="which this command reads")
                self.assertEqual(os.listdir(out), [name])
                (out / name).unlink()
        self.reducebench("report", self.save("out/in.csv", [row()]), "-o", "out")

    def test_every_reader_says_that_a_run_is_partial(self):
        self.two_runs(partial="yes")
        for command in (
            "compare --allow-undecided old.csv",
            "history old.csv",
            "best",
            "best --format header",
            "export",
            "export --format bencher",
            "export --format github-action-benchmark",
        ):
            result = self.reducebench(*command.split(), "in.csv")
            self.assertIn("in.csv is partial", result.stderr, command)
            self.assertIn("partial", result.stdout, command)
        self.reducebench("report", "in.csv", "-o", "out")
        self.assertIn("A run is partial", (self.folder / "out/index.html").read_text())
        self.assertEqual(self.reducebench("best", "old.csv").stderr, "")

    def test_a_merge_is_whole_only_if_every_shard_is(self):
        def merged(*arguments):
            self.reducebench("merge", *arguments, "-o", "all.csv")
            return [each["partial"] for each in read_rows(self.folder / "all.csv")]

        first = self.save("1.csv", [row(n=1, shard="1 of 2", partial="no")])
        second = self.save("2.csv", [row(n=2, shard="2 of 2", partial="no")])
        cut = self.save("cut.csv", [row(n=2, shard="2 of 2", partial="yes")])
        self.assertEqual(merged(first, second), ["no", "no"])
        self.assert_refused("merge", first, cut, naming="shard 2 of 2 in cut.csv is partial")
        self.assertEqual(merged(first, cut, "--allow-missing"), ["yes", "yes"])
        self.assertEqual(merged(first, "--allow-missing"), ["yes"])


if __name__ == "__main__":
    main()
