"""Shapes, axes and parameters in every analysis command."""

import csv
import re
import subprocess

import synthetic
from arrays import np, save
from harness import ROOT, main, read_rows
from made_up_runs import AnalysisTest
from report_pages import ReportTest
from synthetic import row, tensor

MI = 2**20
# Three inputs of one size, each with its own winner and its own ceiling.
TIMES = {
    ("1024x1024", "0"): {"a": 10, "cub": 20, "read-ceiling": 5},
    ("1024x1024", "1"): {"a": 40, "cub": 10, "read-ceiling": 8},
    ("16x256x256", "0 2"): {"a": 30, "cub": 90, "read-ceiling": 6},
}


def tensors(slowed=None, **cells):
    return [
        tensor(name, *place, time * (1.5 if (name, *place) == slowed else 1), **cells)
        for place, times in TIMES.items()
        for name, time in times.items()
    ]


def variants(n=MI, **times):
    return [row("a", n, time, params=f"TILE={name[1:]} UNROLL=4") for name, time in times.items()]


class Commands(AnalysisTest):
    def best(self, rows, *options):
        printed = self.reducebench("best", self.save("in.csv", rows), *options).stdout
        return [re.split(" {2,}", line.strip()) for line in printed.splitlines() if line[:1] == " "]

    def test_the_gate_tells_shapes_of_one_size_apart(self):
        cases = self.compare(tensors(), tensors(("a", "1024x1024", "1")), status=1)["cases"]
        self.assertEqual([case["verdict"] for case in cases], ["slower"] + ["same"] * 5)
        self.assertEqual((cases[0]["shape"], cases[0]["axes"]), ("1024x1024", "1"))

    def test_strides_make_another_case(self):
        def views(*times):
            strides = ("", "1 1024", "'-1024 -1")
            return [tensor("a", "1024x1024", "0", t, strides=s) for s, t in zip(strides, times)]

        cases = self.compare(views(5, 7, 9), views(5, 9, 7), status=1)["cases"]
        verdicts = {case.get("strides"): case["verdict"] for case in cases}
        self.assertEqual(verdicts, {None: "same", "1 1024": "slower", "-1024 -1": "faster"})
        self.assertIn("/axes:0/strides:1x1024/", cases[0]["key"])
        named = {line[1] for line in self.best(views(5, 7, 9))[1:]}
        self.assertEqual(named, {"0", "0, strides 1 1024", "0, strides -1024 -1"})

    def test_one_axis_with_a_stride_is_not_a_whole_array(self):
        rows = [tensor("a", "1024", "0", 5), tensor("a", "1024", "0", 9, strides="2.0")]
        cases = self.compare(rows, rows)["cases"]
        self.assertEqual({case.get("strides") for case in cases}, {None, "2"})

    def test_strides_must_fit_the_shape(self):
        for strides in ("1", "1 2 3", "1 x", "1 2-3"):
            file = self.save("in.csv", [tensor("a", "8x8", "0", 5, strides=strides)])
            self.assert_refused("best", file, naming="strides")

    def test_a_baseline_without_strides_still_serves_for_a_fortran_file(self):
        name = save(self, np.ones((4, 5), "f4", order="F"))
        (new,) = self.sweep("--strategies=cpu-any-shape", "--input", name, "--axes=0")
        self.assertEqual(new["strides"], "1 4")
        for file, columns in ("old.csv", set(new) - {"strides"}), ("c.csv", set(new)):
            with open(self.folder / file, "w", newline="") as stream:
                writer = csv.DictWriter(stream, sorted(columns), extrasaction="ignore")
                writer.writeheader()
                writer.writerow({**new, "strides": "", "run": "earlier"})
        said = self.reducebench("compare", "old.csv", "sweep.csv", "--all", "--allow-undecided")
        self.assertIn("strides=1x4", said.stdout)
        self.reducebench("history", "old.csv", "sweep.csv")
        self.assert_refused("compare", "c.csv", "sweep.csv", naming="no case in common")

    def test_the_gate_tells_parameters_apart(self):
        cases = self.compare(variants(t64=5, t128=9), variants(t64=9, t128=5), status=1)["cases"]
        verdicts = {case["params"]: case["verdict"] for case in cases}
        self.assertEqual(verdicts, {"TILE=64 UNROLL=4": "slower", "TILE=128 UNROLL=4": "faster"})

    def test_each_shape_is_normalized_by_its_own_ceiling(self):
        new = [
            tensor(name, *place, time * factor)
            for factor, (place, times) in enumerate(TIMES.items(), 1)
            for name, time in times.items()
        ]
        cases = self.compare(tensors(), new, "--normalize")["cases"]
        self.assertEqual([round(case["ratio"], 3) for case in cases], [1] * 6)

    def test_a_released_file_pairs_with_a_new_run(self):
        old = read_rows(ROOT / "tests/project/frozen/schema-1.csv")
        self.assertNotIn("shape", old[0])
        for name, shape in {"sizes": lambda _: "", "one axis": lambda each: each["n"]}.items():
            new = [{**each, "shape": shape(each) * (not each["segment"])} for each in old]
            new = [{**each, "axes": "0" * bool(each["shape"]), "params": ""} for each in new]
            with self.subTest(name):
                verdicts = self.compare(old, new)["summary"]["verdicts"]
                self.assertEqual((verdicts["new"], verdicts["missing"]), (0, 0))
                exports = [self.json_from("export", path) for path in ("base.csv", "new.csv")]
                self.assertEqual(*exports)

    def test_names_in_exports(self):
        rows = [row("a", MI, 1), *variants(t64=1), *tensors()[::3]]
        exported = self.json_from("export", self.save("in.csv", rows), "--format", "bencher")
        ends = [
            "",
            "params:TILE=64 UNROLL=4/",
            "shape:1024x1024/axes:0/",
            "shape:1024x1024/axes:1/",
            "shape:16x256x256/axes:0+2/",
        ]
        names = [f"cuda/a/f32/sum/uniform/n:1048576/{end}steady" for end in ends]
        self.assertCountEqual(exported, names)

    def test_history_follows_each_shape(self):
        slowed = ("a", "16x256x256", "0 2")
        files = [
            self.save(f"{day}.csv", tensors(slowed if day > 3 else None, run=day, commit=f"c{day}"))
            for day in range(8)
        ]
        printed = self.reducebench("history", *files).stdout
        self.assertIn("1 of 9 cases changed over 8 runs", printed)
        self.assertRegex(printed, r"a f32 sum uniform shape=16x256x256 axes=0\+2 steady.*\n.*at c4")

    def test_merge_keeps_shapes_of_one_size_and_misses_a_shard(self):
        rows = [{**each, "shard": "1 of 2"} for each in tensors()]
        first = self.save("1.csv", rows[:6])
        second = self.save("2.csv", [{**each, "shard": "2 of 2"} for each in rows[6:]])
        self.reducebench("merge", first, second, "-o", "all.csv")
        merged = [(each["shape"], each["axes"]) for each in read_rows(self.folder / "all.csv")]
        self.assertCountEqual(merged, [*TIMES] * 3)
        # The first shard has two inputs, so the second can't have been dealt none.
        empty = self.save("none.csv", [])
        self.assertIn("missing: shard 2", self.reducebench("merge", first, empty, status=2).stderr)

    def test_best_has_a_line_for_each_tensor(self):
        expected = [
            ["shape", "axes", "best", "launch", "against cub", "ceiling", "tied with"],
            ["16x256x256", "0 2", "a", "auto", "3.00×", "20.0%"],
            ["1024x1024", "0", "a", "auto", "2.00×", "50.0%"],
            ["1024x1024", "1", "cub", "auto", "1.00×", "80.0%"],
        ]
        self.assertEqual(self.best(tensors()), expected)

    def test_filters_take_shapes_and_axes_as_run_does(self):
        rows = [*tensors(), row("a", MI, 1), row("a", 2 * MI, 1, segment="4")]
        expected = {
            ("--shape", "2^10x1Ki"): ["1024x1024 0", "1024x1024 1"],
            ("--axes", "-1"): ["1 Mi", "1024x1024 1"],
            ("--axes", "2+0"): ["16x256x256 0 2"],
            ("--shape", "1024x1024", "--axes", "0"): ["1024x1024 0"],
            ("--shape", "1Mi"): ["1 Mi"],
            ("--shape", ""): ["1 Mi", "2 Mi"],
        }
        for options, kept in expected.items():
            lines = [line for line in self.best(rows, *options) if line[0][0].isdigit()]
            found = [" ".join(line[: 1 + ("x" in line[0])]) for line in lines]
            self.assertEqual(found, kept, options)
        self.assert_refused("best", "in.csv", "--shape", "4x", naming="--shapes: '4x' is not a")
        self.assert_refused("best", "in.csv", "--axes", "x", naming="--axes: 'x' is not a")

    def test_a_real_run_of_shapes_is_exported_and_ranked(self):
        options = ["--shapes", "64x64,16x256", "--axes", "0,1", "--ops", "sum,cumsum"]
        self.sweep(*options, "--strategies", "cpu-any-shape,read-ceiling,copy-ceiling")
        exported = self.json_from("export", "sweep.csv", "--format", "bencher")
        self.assertEqual(len({name.split("/shape:")[1] for name in exported}), 4)
        lines = self.reducebench("best", "sweep.csv").stdout
        self.assertEqual(len(re.findall(r"\dx\d+ +[01] +cpu-any-shape", lines)), 8)

    def test_best_names_the_winning_parameters(self):
        rows = [row("cub", MI, 8), *variants(t64=6, t128=4, t256=5)]
        self.assertEqual(self.best(rows)[1][1:4], ["a", "TILE=128 UNROLL=4", "2.00×"])
        rows.append(row("a", MI, 2, params="TILE=64 UNROLL=4", block="512"))
        self.assertEqual(self.best(rows)[1][2], "block 512, TILE=64 UNROLL=4")
        self.assertEqual(self.best(rows, "--own-launch")[1][2], "TILE=128 UNROLL=4")
        self.assertEqual(self.best([*rows, row("a", MI, 7)], "--own-launch")[1][2], "auto")

    def test_parameters_can_take_over_from_each_other(self):
        rows = [*variants(2**10, t64=1, t128=2), *variants(MI, t64=20, t128=10)]
        rows += [row("cub", n, 50) for n in (2**10, MI)]
        lines = [(line[2], line[5]) for line in self.best(rows)[1:]]
        expected = [("TILE=64 UNROLL=4", "–"), ("TILE=128 UNROLL=4", "from about 32 Ki")]
        self.assertEqual(lines, expected)

    def test_types_keep_the_order_of_their_table(self):
        table = (ROOT / "bench/include/reducebench/types.h").read_text().split("RB_OP_TABLE")[0]
        types = [*re.findall(r"X\(_, RB_\w+, +(\w+),", table), "another"]
        self.assertIn("f32", types)
        rows = [row("a", 8, 1) | {"type": name} for name in sorted(types)]
        printed = self.reducebench("best", self.save("in.csv", rows)).stdout
        self.assertEqual(re.findall(r": (\w+) sum", printed), types)

    def test_a_value_past_63_bits_keeps_every_digit(self):
        value = str(2**64 - 1)
        rows = [row("a", 8, 1, value=value, expected=value, shard="1 of 1")]
        self.reducebench("merge", self.save("in.csv", rows), "-o", "out.csv")
        self.assertEqual(read_rows(self.folder / "out.csv")[0]["value"], value)

    def test_the_header_looks_up_tensors_and_parameters(self):
        view = tensor("b", "1024x1024", "0", 3, strides="1 1024")
        rows = self.save("in.csv", [*tensors(), view, *variants(t64=6, t128=4)])
        self.reducebench("best", rows, "--format", "header", "-o", "best.h")
        (self.folder / "use.c").write_text(r"""
            #include "best.h"
            #include <stdio.h>
            static void show(const reducebench_choice *it) {
                printf("%s %s;", it ? it->strategy : "none", it ? it->params : "");
            }
            int main(void) {
                show(reducebench_choose("f32", "sum", "", "steady", 1048576));
                show(reducebench_choose_tensor("f32", "sum", "1048576", "0", "steady"));
                show(reducebench_choose_tensor("f32", "sum", "1024x1024", "0", "steady"));
                show(reducebench_choose_tensor("f32", "sum", "1024x1024", "1", "steady"));
                show(reducebench_choose_tensor("f32", "sum", "1024x1024", "0 1", "steady"));
                show(reducebench_choose_view("f32", "sum", "1024x1024", "0", "1 1024", "steady"));
                return 0;
            }
        """)
        subprocess.run(["cc", "-std=c99", "use.c", "-o", "use"], cwd=self.folder, check=True)
        printed = subprocess.check_output([self.folder / "use"], text=True)
        self.assertEqual(printed, "a TILE=128 UNROLL=4;" * 2 + "a ;cub ;none ;b ;")


class Report(ReportTest):
    def test_a_file_of_tensors_has_a_line_for_each(self):
        flat = [tensor(name, str(MI), "0", 10) for name in ("cub", "read-ceiling")]
        text = self.report([*tensors(), *flat, *tensors(mode="cold")])
        expected = [
            "For 4 tensors in steady mode: a is fastest on 2, cub on 1, only one strategy was",
            "53.2% of the measured ceiling as a geometric mean, from 20.0% to 100.0%",
            "1048576, axis 0 cub was the only one measured – 100.0%",
            "16x256x256, axes 0 2 a 3.00× cub 20.0%",
            "1024x1024, axis 0 a 2.00× cub 50.0% 1024x1024, axis 1 cub 4.00× a 80.0%",
        ]
        self.assertRegex(text, ".*".join(map(re.escape, expected)))
        self.assertEqual(self.figures(), ["tensors", "tensors-cold"])
        labels = " | ".join(self.labels("tensors"))
        self.assertIn("16x256x256, axes 0 2 | a, 30.0 µs, 3.00×", labels)
        self.assertIn("Share of the ceiling (%)", labels)
        self.assertNotIn("inaccurate result", labels)

    def test_the_figure_says_what_its_rings_mean(self):
        self.report([*tensors(), tensor("b", "1024x1024", "0", 30, status="inaccurate")])
        self.assertIn("inaccurate result", self.labels("tensors"))

    def test_a_long_list_gets_its_spread_its_worst_and_a_map(self):
        rows = []
        for i in range(70):
            # 35 have 4 outputs of 256 or more elements, and 35 have it the other way round.
            place = f"4x{256 + i // 2}", str(i % 2)
            times = {"onepass": 100 + i, "torch": 330 if i % 2 else 50, "read-ceiling": 50}
            rows += [tensor(name, *place, time, plugin="no") for name, time in times.items()]
        self.report([*rows, tensor("mine", "4x256", "0", 500, plugin="yes")])
        self.assertEqual(self.figures(), ["tensors", "tensor-spread", "tensor-winners"])
        self.assertIn("The worst 40 of 70 tensors for mine", self.labels("tensors"))
        self.assertIn("median 37.2, worst 29.6", self.labels("tensor-spread"))
        tiles = [label for label in self.labels("tensor-winners") if re.match(r"\d+ ·", label)]
        self.assertEqual(tiles, ["35 · 2.65×", "35 · 2.47×"])

    def test_where_ceilings_were_disturbed_tensors_show_bandwidth(self):
        rows = tensors()
        rows[2]["note"] = "disturbed: a strategy was far quicker, so there is no ceiling"
        self.assertIn("axis 0 a 2.00× cub yardstick disturbed", self.report(rows))
        self.assertIn("Bandwidth (GB/s)", self.labels("tensors"))

    def test_tensors_stay_out_of_the_curves_over_n(self):
        flat = list(synthetic.sweep(["onepass", "cub"], [2**10, MI], op=["sum", "min"]))
        self.report(flat)
        before = {name: (self.folder / f"out/{name}.svg").read_text() for name in self.figures()}
        self.assertRegex(self.report(flat, tensors()), "use onepass.* For 3 tensors")
        self.assertEqual(self.figures(), ["tensors", *before])
        for name, picture in before.items():
            self.assertEqual((self.folder / f"out/{name}.svg").read_text(), picture, name)

    def test_scans_of_rows_are_drawn_apart_from_sums_of_rows(self):
        pair = ["onepass", "cub"]
        axes = {"op": ["sum", "cumsum"], "segment": ["4", "512"], "mode": ["steady"]}
        self.report(synthetic.sweep(pair, [MI], **axes))
        self.assertNotIn("scans", self.figures())
        self.assertIn("f32 sum,", " ".join(self.labels("rows")))
        self.assertIn("f32 cumsum,", " ".join(self.labels("row-scans")))

    def test_parameters_get_a_heat_map_and_the_best_stand_for_the_strategy(self):
        rough = row("a", MI, 1, params="TILE=8 UNROLL=4", status="inaccurate")
        text = self.report([row("cub", MI, 8), rough, *variants(t64=5, t128=4)])
        self.assertIn("a (TILE=128 UNROLL=4) 2.00×", text)
        self.assertIn("a (TILE=128 UNROLL=4)", self.labels("ranking"))
        lines = [label for label in self.labels("params") if "TILE" in label]
        self.assertEqual(lines, [f"TILE={tile} UNROLL=4" for tile in (8, 64, 128)])
        # UNROLL has one value, and the inaccurate variant has no point.
        self.assertEqual([name for name in self.figures() if "time" in name], ["param-time"])
        self.assertLessEqual({"64", "128", "4.00 µs at 128"}, set(self.labels("param-time")))
        self.assertNotIn("8", self.labels("param-time"))

    def test_without_its_row_the_ceiling_comes_from_the_column(self):
        rows = [row(name, MI, time, ceiling_us=6) for name, time in (("a", 8), ("cub", 12))]
        self.assertIn("75.0% of the measured ceiling", self.report(rows))
        self.assertIn(f"[{MI},{4 * MI},12,6,", self.page)


if __name__ == "__main__":
    main()
