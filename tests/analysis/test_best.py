"""Naming the best strategy for each size."""

import re
import subprocess

import synthetic
from harness import ProgramTest, main
from synthetic import row

KI, MI = 2**10, 2**20
CROSSING = [row("small", KI, 1), row("large", KI, 2), row("small", MI, 20), row("large", MI, 10)]


class Best(ProgramTest):
    def best(self, rows, *options, status=0):
        path = synthetic.write(self.folder / "in.csv", rows)
        return self.reducebench("best", path, *options, status=status).stdout

    def ranges(self, rows, *options):
        """The lines of the only table, by column."""
        _, header, *lines = (
            re.split(" {2,}", line) for line in self.best(rows, *options).split("\n")
        )
        return [dict(zip(header, [*line, ""])) for line in lines[:-1]]

    def picks(self, rows, *options):
        return [(line["elements"], line["best"]) for line in self.ranges(rows, *options)]

    def test_the_winner_is_held_against_cub_and_the_ceiling(self):
        times = {"onepass": (2, 10), "cub": (3, 11), "read-ceiling": (1, 9)}
        rows = [row(name, n, time) for name in times for n, time in zip((KI, MI), times[name])]
        (line,) = self.ranges(rows)
        self.assertEqual(
            list(line.values())[1:],
            ["1 Ki to 1 Mi", "onepass", "auto", "1.10× to 1.50×", "90.0%", "–", ""],
        )

    def test_a_crossover_is_interpolated_on_log_scales(self):
        self.assertEqual(self.picks(CROSSING), [("1 Ki", "small"), ("1 Mi", "large")])
        self.assertEqual(self.ranges(CROSSING)[1]["takes over"], "from about 32 Ki")
        lopsided = [row("small", KI, 1), row("large", KI, 16), *CROSSING[2:]]
        self.assertEqual(self.ranges(lopsided)[1]["takes over"], "from about 256 Ki")
        lopsided[1] = row("large", KI, 1.14)
        self.assertEqual(self.ranges(lopsided)[1]["takes over"], "from about 3 Ki")
        lopsided[1] = row("large", KI, 1.11)
        self.assertEqual(self.ranges(lopsided)[1]["takes over"], "from about 2.5 Ki")

    def test_no_strategy_is_trusted_past_its_last_good_size(self):
        rows = [*CROSSING[:2], row("small", MI, 5, status="inaccurate"), CROSSING[3]]
        self.assertEqual(self.ranges(rows)[1]["takes over"], "above 1 Ki")
        rows = [CROSSING[0], row("large", KI, 1, status="skipped"), *CROSSING[2:]]
        self.assertEqual(self.ranges(rows)[1]["takes over"], "from 1 Mi")

    def test_a_size_at_which_the_winner_was_not_tried_is_no_crossover(self):
        rows = [row("a", KI, 1), row("b", KI, 2), row("b", 32 * KI, 3), row("a", MI, 4)]
        self.assertEqual(self.picks(rows), [("1 Ki to 1 Mi", "a")])

    def test_thousands_of_sizes_with_gaps(self):
        sizes = range(1, 12001)
        rows = [row("b", n, 2) for n in sizes]
        rows += [row("a", n, 1 if n <= 9000 else 3) for n in sizes if n % 2 == 0]
        self.assertEqual(self.picks(rows)[1:], [("2 to 9000", "a"), ("9001 to 12000", "b")])

    def test_ties(self):
        def rivals(time, rounds=None, *options):
            rows = [row("a", KI, 100), row("b", KI, time, rounds)]
            return self.ranges(rows, *options)[0]["tied with"]

        self.assertEqual(rivals(100.9), "b")
        self.assertEqual(rivals(102), "")
        self.assertEqual(rivals(102, [97, 102, 106]), "b")
        self.assertEqual(rivals(150, [110, 150, 900]), "")
        self.assertEqual(rivals(102, None, "--threshold", "3"), "b")

    def test_trading_places_within_a_tie_is_no_crossover(self):
        rows = [row("a", KI, 100), row("b", KI, 100.5), row("a", MI, 201), row("b", MI, 200.5)]
        (line,) = self.ranges(rows)
        self.assertEqual((line["best"], line["tied with"]), ("a", "b"))

    def test_launch_shapes(self):
        own = row("a", KI, 100, block="auto")
        tuned = [own, row("a", KI, 90, block="256", items="4")]
        self.assertEqual(self.ranges(tuned)[0]["launch"], "block 256, items 4")
        self.assertEqual(self.ranges(tuned, "--own-launch")[0]["launch"], "auto")
        self.assertEqual(self.ranges([own, row("a", KI, 99.5, block="64")])[0]["launch"], "auto")

    def test_constraints(self):
        rows = [
            row("racy", KI, 1, deterministic="no", ulp_error=90, rel_error=1e-5),
            row("liar", KI, 2, repeatable="no", ulp_error=9, rel_error=1e-6),
            row("unknown", KI, 3, deterministic="", ulp_error="", rel_error=""),
            row("tree", KI, 4, ulp_error=1, rel_error=1e-7),
            row("exact", KI, 5),
        ]
        expected = {
            (): "racy",
            ("--deterministic",): "tree",
            ("--max-error", "1e-6"): "liar",
            ("--max-ulp", "8"): "tree",
            ("--max-ulp", "0"): "exact",
        }
        for options, winner in expected.items():
            self.assertEqual(self.picks(rows, *options), [("1 Ki", winner)], options)

    def test_what_was_wrong_at_one_size_wins_at_none(self):
        rows = [*CROSSING[:2], row("small", MI, 1, status="wrong"), CROSSING[3]]
        self.assertEqual(self.picks(rows), [("1 Ki to 1 Mi", "large")])

    def test_nothing_is_written_if_nothing_qualifies(self):
        (self.folder / "best.h").write_text("kept")
        rows = [row("a", KI, 1, ulp_error=1), row("read-ceiling", KI, 1)]
        self.best(rows, "--max-ulp", "0", "--format", "header", "-o", "best.h", status=1)
        self.assertEqual((self.folder / "best.h").read_text(), "kept")

    def test_bad_requests(self):
        synthetic.write(self.folder / "in.csv", [row("a", KI, 1), row("a", KI, 1, data="wide")])
        self.assert_refused("best", "in.csv", "--format", "header", naming="--data")
        self.assert_refused("best", "in.csv", "--type", "i8", naming="none of the 2 rows")
        self.assert_refused("best", "in.csv", "--max-error", "-1", naming="--max-error")
        self.assert_refused("best", "in.csv", "-o", "in.csv", naming="in.csv")
        self.assert_refused("best", naming="results file")

    def test_the_header_compiles_as_c_and_cpp_and_looks_up(self):
        hostile = 'µ"*/ ??/ \\1 %s\n#error'
        rows = [*CROSSING, row("large", 4 * MI, 1, status="skipped")]
        rows.append(row(hostile, KI, 1, type="i8", block="128", grid="7", items="2"))
        self.best(rows, "--format", "header", "-o", "best.h")
        (self.folder / "use.c").write_text(r"""
            #include "best.h"
            #include "best.h"
            #include <stdio.h>
            static void show(const char *type, int64_t n) {
                const reducebench_choice *it = reducebench_choose(type, "sum", "", "steady", n);
                if (it) printf("%s %d %d %d;", it->strategy, it->block, it->grid, it->items);
                else printf("none;");
            }
            int main(void) {
                show("f32", 0); show("f32", 32767); show("f32", 32768); show("f32", 1048576);
                show("f32", 1048577); show("f64", 1); show("i8", INT64_MAX);
                return 0;
            }
        """)
        for compiler in (["cc", "-std=c99"], ["c++", "-x", "c++", "-std=c++11"]):
            strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
            subprocess.run([*compiler, *strict, "use.c", "-o", "use"], cwd=self.folder, check=True)
            self.assertEqual(
                subprocess.check_output([self.folder / "use"]).decode().split(";")[:-1],
                ["small 0 0 0"] * 2 + ["large 0 0 0"] * 2 + ["none"] * 2 + [f"{hostile} 128 7 2"],
            )


if __name__ == "__main__":
    main()
