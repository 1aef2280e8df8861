"""The report's files, and what its page says."""

import re
import subprocess

import synthetic
from harness import ROOT, main
from report_pages import ReportTest
from synthetic import row, sweep

SIZES = [2**10, 2**20, 2**26]
PAIR = ["onepass", "cub", "read-ceiling"]


class Report(ReportTest):
    def test_the_answer_comes_first(self):
        times = {"onepass": (2, 1000), "cub": (8, 1000 * 1.21), "read-ceiling": (1, 990)}
        rows = [row(name, n, time) for name in times for n, time in zip((1024, 2**29), times[name])]
        text = self.report(rows)
        self.assertEqual(self.result.stdout, "out/index.html\n")
        expected = [
            "use onepass. That gives 2.20× the speed of the fastest other strategy",
            "(geometric mean; median 2.60×)",
            "At 512 Mi elements onepass takes 1.00 ms and moves 2147 GB/s, 99.0% of",
            "Driver 580.1 Toolkit CUDA 13.0",
            "1 Ki to 512 Mi onepass 1.21× to 4.00× 99.0%",
            "Nothing gave a wrong answer",
            "reducebench run --suite default -o results.csv",
        ]
        self.assertRegex(text, ".*".join(map(re.escape, expected)))
        self.assertEqual(self.figures(), ["bandwidth", "latency", "speedup", "ranking"])

    def test_a_lead_is_drawn_beside_every_version_of_the_baseline(self):
        times = {"a": 5, "cub@3.5.0": 6, "cub-other": 7, "cub": 10}
        self.report([synthetic.row(name, n, times[name]) for name in times for n in (1000, 4000)])
        panels = {name: self.labels("bandwidth").count(name) for name in times}
        self.assertEqual(panels, {"a": 2, "cub@3.5.0": 2, "cub-other": 1, "cub": 2})

    def test_chained_mode_leads_where_it_was_measured(self):
        modes = ["steady", "hot", "chained", "cold"]
        rows = [row(name, n, 30, mode=mode) for name in PAIR for n in SIZES[:2] for mode in modes]
        self.assertIn("chained: what one call adds", self.report(rows))
        shown = [label for label in self.labels("modes") if label in modes]
        self.assertEqual(shown, ["chained", "steady", "cold", "hot"])
        self.assertLessEqual({"speedup-steady", "speedup-cold"}, set(self.figures()))
        self.assertIn("chained mode", " ".join(self.labels("bandwidth")))
        self.assertIn(
            "in steady mode, use", self.report([r for r in rows if r["mode"] != "chained"])
        )

    def test_the_headline_is_in_chained_mode_against_the_fastest_rival_of_all(self):
        times = {
            "onepass": (1000, 1000, 1000),
            "cub": (9000, 9000, 9000),
            "torch-compile-tuned": (1100, 1200, 4800),
        }
        for cells in ({}, {}, {}), [{"shape": f"{n // 8}x8", "axes": "0"} for n in SIZES]:
            rows = [
                row(
                    name,
                    n,
                    time * (1 if mode == "chained" or name != "cub" else 0.1),
                    mode=mode,
                    **own,
                )
                for name in times
                for n, time, own in zip(SIZES, times[name], cells)
                for mode in ("cold", "steady", "chained")
            ]
            self.assertRegex(
                self.report(rows),
                r"in chained mode(, use onepass|: onepass is fastest on 3)\. That gives 1\.85× the "
                r"speed of the fastest other strategy \(geometric mean; median 1\.20×\)",
            )

    def test_a_pick_has_one_line_with_its_ties(self):
        rows = [row("onepass", n, 200) for n in SIZES]
        rows += [row("cub", n, 100 * time) for n, time in zip(SIZES, (4, 2.01, 3))]
        expected = "1 Ki to 64 Mi onepass tied with cub at 1 Mi 1.00× to 2.00×"
        self.assertIn(expected, self.report(rows))

    def test_findings_and_varying_bits_are_part_of_the_answer(self):
        rows = [row("racy", 8, 1, deterministic="no"), row("cub", 8, 2), row("broken", 8, 0.5)]
        rows.append(row("broken", 64, 1, status="wrong", note="dropped the tail"))
        answer, problems = self.report(rows).split("What went wrong")[1:]
        self.assertIn("use racy", answer)
        self.assertIn("1 case gave a wrong answer", answer)
        self.assertIn("does not promise the same bits", answer)
        self.assertRegex(problems, "broken wrong 1 case .* dropped the tail")

    def test_suites_of_one_build_make_one_report_with_every_figure(self):
        rows = sweep(synthetic.ROWS, [2**26], segment=["4", "512", "ragged-8", "ragged-256"])
        text = self.report(
            sweep(sizes=SIZES, block=["auto", "64", "256"]),
            sweep(PAIR, SIZES, type=["i8", "f32"], op=["sum", "min"]),
            sweep(PAIR, SIZES, data=["wide"]),
            rows,
            sweep(["onepass", "cub", "copy-ceiling"], SIZES, op=["cumsum"]),
        )
        expected = """bandwidth latency speedup speedup-cold modes ranking bandwidth-all winners
            error-time error-size data blocks ladder rows rows-ragged scans"""
        self.assertEqual(self.figures(), expected.split())
        self.assertNotIn("What changed", text)
        marks = {
            "onepass",
            "cub",
            "atomic",
            "warp-shuffle",
            "read-ceiling",
            "peak on paper",
            "L2 size: 50 MiB",
            "1 Ki",
            "1 Mi",
        }
        self.assertLessEqual(marks, set(self.labels("bandwidth")))
        self.assertLessEqual(len(set(self.labels("bandwidth")) & set(synthetic.WHOLE)), 10)
        self.assertLessEqual(set(synthetic.WHOLE), {*self.labels("bandwidth-all"), "launch-floor"})
        self.assertLessEqual({"atomic", "warp-shuffle", "thrust"}, set(self.labels("speedup")))
        self.assertIn("launch-floor", self.labels("latency"))
        self.assertIn("exact *", self.labels("error-time"))
        self.assertNotIn("cub", self.labels("blocks"))

    def test_one_lucky_input_does_not_reach_the_pareto_front(self):
        rows = [row("cub", 8, 1, ulp_error=3), row("cub", 64, 2), row("cub", 16, 1, ulp_error=9)]
        self.report([*rows, row("exact", 8, 2), row("exact", 64, 3)])
        expected = {"cub *", "2.00 µs, 3 ULP", "exact *", "3.00 µs, 0 ULP"}
        self.assertLessEqual(expected, set(self.labels("error-time")))

    def test_maps_leave_out_sizes_that_one_sweep_alone_has(self):
        matrix = sweep(PAIR, SIZES, op=synthetic.OPS, block=["auto", "64"], mode=["steady"])
        self.report(matrix, sweep(PAIR, [2**15], mode=["steady"]))
        for figure in ("winners", "blocks"):
            self.assertIn("1 Mi", self.labels(figure))
            self.assertNotIn("32 Ki", self.labels(figure))

    def test_each_sweep_of_the_map_of_winners_has_its_own_sizes_and_whole_names(self):
        sums = sweep(PAIR, SIZES, op=["sum", "min"], mode=["steady"])
        cells = {"op": "cumsum", "data": "activations-of-the-last-layer.npy", "segment": "65537"}
        scans = [row(name, n, 9, **cells) for name in PAIR[:2] for n in (3000, 5000)]
        self.report(sums, scans)
        labels = self.labels("winners")
        self.assertLessEqual({"1 Ki", "64 Mi", "3000", "5000"}, set(labels))
        self.assertEqual(sum(label.endswith("×") for label in labels), 2 * 3 + 2)
        self.assertIn("cumsum, activations-of-the-last-layer.npy data, rows of 65537", labels)

    def test_runs_are_ordered_by_time_however_it_is_spelled(self):
        spellings = {
            "2026-01-01T09:00:00.000Z": "2026-01-01 10:00:00+00:00",
            "2026-01-01T14:30:00+05:30": "2026-01-01T10:00:00Z",
            "2026-01-01T10:00:00Z": "2026-01-01T10:00:00.500Z",
        }
        for earlier, later in spellings.items():
            with self.subTest(later):
                old = [row("cub", 1024, 2, commit="old", timestamp=earlier)]
                new = [row("cub", 1024, 3, commit="new", timestamp=later)]
                text = self.report(new, old)
                self.assertIn("cub takes 3.00 µs", text)
                self.assertIn("From old (1.csv) to new (0.csv), the gate fails", text)

    def test_commits_get_verdicts_and_change_points(self):
        def run(day):
            cells = {"commit": f"c{day}", "run": day, "timestamp": f"2026-01-0{day}T00:00:00Z"}
            slowdown = {"onepass": 1.2 if day >= 4 else 1, "cub": 1.1 if day == 6 else 1}
            return sweep(PAIR, SIZES, day, slowdown, cells, mode=["steady"])

        text = self.report(*map(run, (6, 1, 2, 3, 4, 5)))
        self.assertIn("From c5 (5.csv) to c6 (0.csv), the gate fails: 3 slower, 3 same.", text)
        self.assertRegex(text, r"onepass f32 sum uniform n=1Mi steady step from c3 to c4 \+(19|20)")
        self.assertLessEqual({"commits", "history"}, set(self.figures()))

    def test_cards_stand_side_by_side(self):
        text = self.report(*(sweep(PAIR, SIZES, cells={"device": name}) for name in ("B", "A")))
        self.assertLessEqual({"devices", "bandwidth", "device2-bandwidth"}, set(self.figures()))
        self.assertLessEqual({"A", "B"}, set(self.labels("devices")))
        self.assertRegex(text, "What to use: B For .* What to use: A For")
        self.assertNotIn("the gate", text)

    def test_text_stays_text_in_gnuplot(self):
        names = ["`touch ran`", '"; !touch ran', "a_b^{c}@d&e", "]]>&#0;<b>", "\\n\\ 'q' %s", "µ×é"]
        cells = {"device": "`touch ran`", "data": "\x01\t\n\ufffe", "op": '";system("touch ran")'}
        rows = [row(name, n, n + i, **cells) for i, name in enumerate(names) for n in (8, 64)]
        path = synthetic.write(self.folder / "<touch ran; '`$(touch ran)`\".csv", rows)
        self.reducebench("report", path.name, "-o", "|touch ran")
        (self.folder / "|touch ran").rename(self.folder / "out")
        self.assertIn(path.name, self.page_text())
        self.assertEqual(list(self.folder.rglob("ran")), [])
        for figure in self.figures():
            self.assertLessEqual(set(names), set(self.labels(figure)), figure)

    def test_extreme_numbers(self):
        rows = [row("a", 0, 1e-8), row("a", 2**60 + 1, 1e14, ulp_error="inf"), row("cub", 0, 1e14)]
        rows += [row("cub", 2**60 + 1, 1e-8, ulp_error=1e300), row("b", 1, 1, gb_per_s=-1)]
        rows += [row("a", 2, 1e14, ulp_error=1e18), row("cub", 2, 1e-8), row("cub", 3, 1e14)]
        self.assertNotRegex(self.report(rows), r"\b(nan|inf)")
        self.assertLessEqual({"bandwidth", "latency", "error-size"}, set(self.figures()))
        for figure in self.figures():
            self.assertNotRegex(" ".join(self.labels(figure)), r"\b(nan|inf)")

    def test_pdf(self):
        self.report(sweep(PAIR, SIZES, mode=["hot"]), options=["--format", "pdf"])
        self.assertIn("bandwidth", self.figures(("svg", "png", "pdf")))
        self.assertEqual((self.folder / "out/bandwidth.pdf").read_bytes()[:5], b"%PDF-")
        self.assertEqual((self.folder / "out/bandwidth.png").read_bytes()[:4], b"\x89PNG")

    def test_without_gnuplot_the_page_still_has_the_answer(self):
        text = self.report(sweep(PAIR, SIZES), status=3, env={"PATH": str(self.folder)})
        self.assertIn("install gnuplot", self.result.stderr)
        self.assertRegex(text, "install gnuplot.* use onepass")
        self.assertEqual(self.figures(), [])

    def test_a_failing_gnuplot_leaves_no_scraps(self):
        (self.folder / "gnuplot").write_text("#!/bin/sh\n: >figure.$4\nexit 1\n")
        (self.folder / "gnuplot").chmod(0o755)
        self.report(sweep(PAIR, SIZES), status=3, env={"PATH": str(self.folder)})
        self.assertIn("gnuplot ended with status 1", self.result.stderr)
        self.assertEqual(self.figures(), [])

    def test_one_row(self):
        self.assertIn("cub was the only one measured", self.report([row("cub", 1000, 2)]))
        self.assertEqual(self.figures(), [])

    def test_every_row_skipped(self):
        text = self.report([row("cub", n, 1, status="skipped", note="no memory") for n in SIZES])
        self.assertRegex(text, "no strategy gave a usable result.* 3 cases skipped .* no memory")
        self.assertEqual(self.figures(), [])

    def test_bad_requests_write_nothing(self):
        (self.folder / "empty.csv").touch()
        synthetic.write(self.folder / "header.csv", [])
        synthetic.write(self.folder / "in.csv", [row("cub", 1, 1)])
        self.assert_refused(
            "report", "empty.csv", "-o", "out", naming="empty.csv: the file is empty"
        )
        self.assert_refused("report", "header.csv", "-o", "out", naming="no rows")
        self.assert_refused("report", "in.csv", "-o", "out", "--op", "x", naming="none of the")
        self.assert_refused("report", "in.csv", "-o", "out", "--format", "gif", naming="gif")
        self.assert_refused("report", "in.csv", naming="-o")
        self.assert_refused("report", "in.csv", "-o", "empty.csv", naming="empty.csv")
        self.assertFalse((self.folder / "out").exists())

    def test_scripts_plots_draws_a_real_run(self):
        self.sweep("--sizes", "1Ki,64Ki", "--strategies", "cpu-serial,cpu-simd,read-ceiling")
        (self.folder / "results/cpu").mkdir(parents=True)
        (self.folder / "sweep.csv").rename(self.folder / "results/cpu/sweep.csv")
        command = [ROOT / "scripts/plots", "results", "plots"]
        drawn = subprocess.check_output(
            command, cwd=self.folder, env=self.environment, text=True
        ).split()
        self.assertEqual(drawn[:2], ["plots/cpu/bandwidth.png", "plots/cpu/speedup.png"])
        self.assertTrue(all((self.folder / path).stat().st_size > 0 for path in drawn))


if __name__ == "__main__":
    main()
