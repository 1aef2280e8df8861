"""Reductions by key in the analysis commands: keys and attributes tell cases apart."""

import json
import re
import subprocess

import synthetic
from harness import ROOT, main, read_rows
from report_pages import ReportTest
from synthetic import row, tensor

N = 2**20
VARIES = {"deterministic": "no", "repeatable": "no"}


def case(keys, attrs="", shape=str(N), **times):
    """A row for each strategy. `atomic` gives other bits each time, and `sort` promises nothing."""
    cells = {"atomic": VARIES, "sort": {"deterministic": "no"}}
    return [
        tensor(name, shape, "0", time, keys=keys, attrs=attrs, plugin="no", **cells.get(name, {}))
        for name, time in times.items()
    ]


# They differ in nothing but keys and attributes, and so does the winner.
ROWS = [
    *case("", onepass=1, atomic=50, sort=60, slow=70),
    *case("uniform-256", onepass=10, atomic=5, sort=40, slow=160),
    *case("uniform-256", "key=i64", onepass=30, atomic=60, sort=15, slow=120),
    *case("zipf-256", onepass=12, atomic=96, sort=48, slow=192),
    *case("zipf-65536", onepass=20, atomic=160, sort=80, slow=80),
    *case("ids-7.npy", "bins=1000 key=i32", onepass=40, atomic=80, sort=80, slow=20),
]


class Commands(ReportTest):
    def output(self, command, *options, rows=ROWS, status=0):
        path = synthetic.write(self.folder / "in.csv", rows)
        return self.reducebench(command, path, *options, status=status).stdout

    def figure(self, name, *options):
        return self.output("standing", "--of", "onepass", "--figure", name, *options).strip()

    def kept(self, *options):
        """The times of onepass, which name the cases."""
        lines = self.output("standing", "--of", "onepass", *options).splitlines()[2:]
        return sorted(float(re.search(r"([\d.]+) µs", line)[1]) for line in lines)

    def test_best_has_a_line_for_each(self):
        lines = [re.split(" {2,}", line)[2:4] for line in self.output("best").splitlines()]
        self.assertEqual(
            lines[-5:],
            [
                ["uniform-256", "atomic"],
                ["zipf-256", "onepass"],
                ["zipf-65536", "onepass"],
                ["ids-7.npy, bins=1000 key=i32", "slow"],
                ["uniform-256, key=i64", "sort"],
            ],
        )

    def test_the_header_looks_up_keys_and_attributes(self):
        rows = [*ROWS, *case("zipf-256", shape="1024x1024", onepass=9, sort=3)]
        self.output("best", "--format", "header", "-o", "best.h", rows=rows)
        (self.folder / "use.c").write_text(r"""
            #include "best.h"
            #include <stdio.h>
            static void show(const char *shape, const char *keys, const char *attrs) {
                const reducebench_choice *it =
                    reducebench_choose_case("f32", "sum", shape, "0", "", keys, attrs, "steady");
                puts(it ? it->strategy : "none");
            }
            int main(void) {
                show("1048576", "uniform-256", ""); show("1048576", "uniform-256", "key=i64");
                show("1024x1024", "zipf-256", ""); show("1048576", "hot-256", "");
                show("1024x1024", "", "");
                puts(reducebench_choose("f32", "sum", "", "steady", 1048576)->strategy);
            }
        """)
        subprocess.run(
            ["cc", "-Wall", "-Werror", "use.c", "-o", "use"], cwd=self.folder, check=True
        )
        self.assertEqual(
            subprocess.check_output([self.folder / "use"], text=True).split(),
            ["atomic", "sort", "sort", "none", "none", "onepass"],
        )

    def test_standing_against_named_rivals_and_those_that_repeat_their_bits(self):
        two = ["--keys", "uniform-256,zipf-256", "--attr", "key=i32"]
        self.assertEqual(self.figure("range-speed", *two), "0.500× to 4.00×")
        self.assertEqual(self.figure("mean-speed", *two, "--against", "ato*"), "2.00×")
        self.assertEqual(self.figure("mean-speed", *two, "--repeatable"), "4.00×")
        self.assertEqual(self.figure("mean-speed", *two, "--deterministic"), "16.0×")
        self.assertIn("fails 6 of 6", self.output("standing", "--of", "atomic", "--repeatable"))

    def test_skew_is_the_time_over_that_of_uniform_keys_for_as_many_bins(self):
        self.assertEqual(self.figure("most-skew"), "1.20× (in 1 of 6 cases)")

    def test_filters(self):
        for options, times in {
            ("--keys", ""): [1],
            ("--keys", "Zipf"): [12, 20],
            ("--keys", "zipf-2^16,data/ids-7.npy"): [20, 40],
            ("--keys", "zipf-2^4..2^12:4"): [12],
            ("--max-bins", "1000"): [10, 12, 30, 40],
            ("--max-bins", "999"): [10, 12, 30],
            ("--attr", "key=int64"): [1, 30],
            ("--attr", "key=i32", "--attr", "bins=2^8,1e3"): [1, 10, 12, 40],
        }.items():
            with self.subTest(options):
                self.assertEqual(self.kept(*options), times)
        self.assert_refused("best", "in.csv", "--keys", "hot", naming="uniform-256, zipf-256")
        self.assert_refused("best", "in.csv", "--max-bins", "4KiB", naming="not a count")
        self.assert_refused("best", "in.csv", "--attr", "key", naming="NAME=LIST")

    def test_a_file_of_cases_keeps_just_its_own(self):
        for operands, times in {
            ",": [1],
            "uniform-2^8,key=i32 bins=256": [10],
            "uniform-256,key=int64": [30],
            "ids-7.npy,bins=1e3": [40],
        }.items():
            with self.subTest(operands):
                text = f"op,type,shape,axes,keys,attrs\nsum,f32,2^20,0,{operands}\n"
                (self.folder / "cases.csv").write_text(text)
                self.assertEqual(self.kept("--cases", "cases.csv"), times)

    def slowed(self, factor, **cells):
        """ROWS with zipf-256 slower, and yardsticks that are so too."""
        rows = []
        for old in ROWS:
            own = {name: old[name] for name in ("keys", "attrs", "shape", "axes")}
            scale = factor if old["keys"] == "zipf-256" else 1
            name = "read-ceiling" if old["strategy"] == "slow" else old["strategy"]
            time = 1 if old["strategy"] == "slow" else float(old["time_us"])
            rows.append(row(name, N, time * scale, **own, **cells))
        return rows

    def test_compare_judges_each_against_its_own_baseline_and_yardstick(self):
        new = synthetic.write(self.folder / "new.csv", self.slowed(1.5))
        text = self.output("compare", new, "--format", "json", rows=self.slowed(1), status=1)
        failed = [one for one in json.loads(text)["cases"] if one["fails"]]
        self.assertEqual([one["keys"] for one in failed], ["zipf-256"] * 3)
        self.output("compare", new, "--normalize", rows=self.slowed(1))

    def test_history_follows_each(self):
        rows = []
        for day in range(1, 9):
            when = {"timestamp": f"2026-01-0{day}T00:00:00Z", "run": f"r{day}", "commit": f"c{day}"}
            rows += self.slowed(1 if day < 5 else 1.5, **when)
        text = self.output("history", rows=rows)
        self.assertEqual(set(re.findall(r"keys=(\S+)", text)), {"zipf-256"})

    def test_exported_names_differ_and_old_ones_stay(self):
        names = [
            one["name"]
            for one in json.loads(self.output("export", "--format", "github-action-benchmark"))
        ]
        start = f"cuda/onepass/f32/sum/uniform/n:{N}"
        self.assertEqual(len(set(names)), len(ROWS))
        self.assertIn(f"{start}/steady", names)
        self.assertIn(f"{start}/keys:uniform-256/attrs:key=i64/steady", names)

    def test_files_without_the_columns_match_cases_without_keys(self):
        old = read_rows(synthetic.write(self.folder / "old.csv", ROWS[:4] + ROWS[:4]))
        columns = [name for name in old[0] if name not in ("keys", "attrs", "run", "command")]
        old[-1].update(time_us="70.01", round_us="70 70.01 70.02")  # a repeat of unknown run
        lines = [columns, *([one[name] for name in columns] for one in old)]
        (self.folder / "old.csv").write_text("".join(",".join(line) + "\n" for line in lines))
        new = synthetic.write(self.folder / "new.csv", ROWS)
        text = self.reducebench("compare", "old.csv", new, "--format", "json").stdout
        matched = [one for one in json.loads(text)["cases"] if one["base"]]
        self.assertEqual(
            [(one["verdict"], "keys" in one) for one in matched], [("same", False)] * 4
        )

    def test_merge_knows_that_a_shard_of_two_kinds_of_keys_has_two_inputs(self):
        """So a file without rows can't be a shard that was dealt none."""
        rows = [{**one, "label": "1 of 2"} for one in ROWS[4:5] + ROWS[12:13]]
        path = synthetic.write(self.folder / "1.csv", rows)
        path.write_text(path.read_text().replace(",label,", ",shard,"))
        synthetic.write(self.folder / "2.csv", [])
        result = self.reducebench("merge", "1.csv", "2.csv", "-o", "all.csv", status=2)
        self.assertIn("2.csv has no rows", result.stderr)

    def test_the_ranking_of_a_run_has_a_match_for_each(self):
        plugin = self.folder / "mine.c"
        plugin.write_text((ROOT / "tests/plugins/by_key.c").read_text())
        arguments = ["--keys", "uniform-16,zipf-16", "--attr", "key=i32,i64", "--plugin", plugin]
        brief = ["--backend", "cpu", "--sizes", "4096", "--rounds", "1", "--modes", "hot"]
        text = self.reducebench(
            "run", *brief, "--budget", "0.005", "--no-verify", *arguments
        ).stdout
        self.assertIn(" of 4 cases", text)
        self.assertRegex(text, r"\n  4 Ki, keys zipf-16, key=i64 .* cpu-keyed ")

    def test_the_report_lists_each_and_draws_them_by_bins(self):
        text = self.report(ROWS[4:])
        self.assertEqual(self.figures(), ["keyed-winners", "keyed-bins", "keyed"])
        self.assertIn("For 5 keyed cases in steady mode: onepass is fastest on 2,", text)
        self.assertIn("1 Mi, keys uniform-256, key=i64 sort does not promise the same bits", text)
        labels = self.labels("keyed-winners")
        for label in ["256", "1000", "64 Ki", "uniform", "zipf", "ids-7.npy", "Without onepass"]:
            self.assertIn(label, labels)
        self.assertIn("Of those that promise the same bits every run", labels)
        self.assertIn("1 · 2.00×", labels)
        for figure in self.figures():
            marked = [name for name in self.labels(figure) if name.endswith("(bits may vary)")]
            self.assertCountEqual(marked, ["atomic (bits may vary)", "sort (bits may vary)"])
        self.assertEqual(
            [name for name in self.labels("keyed-bins") if name.endswith(" keys")],
            ["uniform keys", "zipf keys"],
        )

    def test_other_figures_leave_keyed_cases_out(self):
        sizes = list(synthetic.sweep(synthetic.FEW, mode=["steady"], op=["sum", "max"]))
        tensors = [tensor(name, "64x64", "0", 3) for name in ("onepass", "cub")]
        self.report(sizes + tensors)
        before = {name: self.labels(name) for name in self.figures()}
        self.report(sizes + tensors + ROWS[4:])
        self.assertEqual({name: self.labels(name) for name in before}, before)


if __name__ == "__main__":
    main()
