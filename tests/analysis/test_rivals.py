"""One strategy against its rivals: `standing`, `compare --pair`, and leading with a plug-in."""

import re
import shutil
import subprocess

import synthetic
from harness import ROOT, main, read_rows
from made_up_runs import AnalysisTest, row
from report_pages import ReportTest

KI, MI = 2**10, 2**20
# Size: mine, cub, torch, the ceiling.
TIMES = {KI: (2, 4, 8, 1), MI: (10, 10.05, 40, 8), 64 * MI: (200, 400, 100, 90)}


def rows(**cells):
    own = {"plugin": "yes", "scratch_bytes": 2 * MI}
    others = {"mine": own, "cub": {}, "torch": {}, "read-ceiling": {"status": "limit"}}
    return [
        row(name, time, n=n, **extra, **cells)
        for n, times in TIMES.items()
        for (name, extra), time in zip(others.items(), times)
    ]


def cells_of(text):
    return [re.split(" {2,}", line.strip()) for line in text.splitlines() if line[:1] == " "]


class Standing(AnalysisTest):
    def standing(self, made, *options):
        return self.reducebench("standing", self.save("in.csv", made), *options).stdout

    def figure(self, made, name, *options):
        return self.standing(made, "--figure", name, *options).strip()

    def test_says_where_by_how_much_and_to_whom(self):
        printed = self.standing(rows())
        self.assertIn("mine wins 1, ties 1 and loses 1 of 3 cases, at 1.00× the speed", printed)
        expected = [
            ["1 Ki", "2.00 µs", "cub", "4.00 µs", "2.00×", "50.0%", "wins"],
            ["1 Mi", "10.0 µs", "cub", "10.1 µs", "1.01×", "80.0%", "ties"],
            ["64 Mi", "200 µs", "torch", "100 µs", "0.500×", "45.0%", "loses"],
        ]
        self.assertEqual(cells_of(printed)[1:], expected)
        self.assertEqual(cells_of(self.standing(rows(), "--losses"))[1:], expected[2:])
        self.assertTrue(self.reducebench("best", "in.csv").stdout.startswith(printed))

    def test_the_median_stands_beside_the_mean(self):
        printed = self.standing(rows(), "--against", "cub")
        self.assertIn(
            "1.59× the speed of the fastest rival (geometric mean; median 2.00×)", printed
        )

    def test_chained_ranks_where_it_was_measured_and_else_steady(self):
        def made(*modes):
            cub = {"cold": 40, "steady": 20, "chained": 5}
            mine = [row("mine", 10, plugin="yes", mode=mode) for mode in modes]
            return mine + [row("cub", cub[mode], mode=mode) for mode in modes]

        for modes, leader, speed in (
            (("cold", "steady", "chained"), "chained", "0.500×"),
            (("cold", "steady"), "steady", "2.00×"),
            (("cold",), "cold", "4.00×"),
        ):
            self.assertEqual(self.figure(made(*modes), "mean-speed"), speed)
            printed = self.standing(made(*modes))
            self.assertRegex(printed, f"^.*{leader}: mine .* at {speed}")
            best = self.reducebench("best", "in.csv").stdout
            self.assertTrue(best.startswith(printed), best)
            self.assertEqual(re.search(r"data, (\w+)\n +elements", best)[1], leader)
        chosen = self.figure(made("cold", "steady", "chained"), "mean-speed", "--modes=steady")
        self.assertEqual(chosen, "2.00×")

    def test_figures(self):
        expected = {
            ("mean-speed", "--against", "t*"): "2.00×",
            ("least-speed",): "0.500×",
            ("most-cost",): "2.00×",
            ("median-share",): "50.0%",
            ("range-time", "--of", "cub"): "4.00 µs to 400 µs",
            ("least-share", "--up-to", "4MiB"): "50.0%",
            ("most-share", "--above", "4MiB"): "45.0%",
            ("most-scratch",): "2048 KiB",
            ("most-scratch-share", "--above", "2^20"): "0.781%",
            ("cases",): "3",
            ("losses",): "1",
        }
        for arguments, text in expected.items():
            self.assertEqual(self.figure(rows(), *arguments), text, arguments)

    def test_a_figure_owns_up_to_the_cases_that_it_leaves_out(self):
        for status in "skipped", "inaccurate", "timeout":
            made = [*rows(), row("mine", 1, n=5, status=status), row("cub", 9, n=5)]
            figure = self.figure(made, "least-speed", "--allow-inaccurate")
            self.assertEqual(figure, "0.500× (in 3 of 4 cases)")
            self.assertEqual(cells_of(self.standing(made))[1][-1].split(": ")[1], status)
        unrun = [*rows(), row("cub", 9, n=5)]
        self.assertEqual(self.figure(unrun, "least-speed"), "0.500× (in 3 of 4 cases)")

    def test_only_a_rival_that_could_win_counts_unless_allowed(self):
        made = [row("mine", 10, plugin="yes"), row("cub", 20), row("rough", 5, status="inaccurate")]
        made.append(row("racy", 1, battery="failed"))
        self.assertEqual(self.figure(made, "mean-speed"), "2.00×")
        self.assertEqual(self.figure(made, "mean-speed", "--allow-inaccurate"), "0.500×")

    def test_noise_makes_a_tie_unless_strict(self):
        noisy = (0, 50, -50)
        made = [row("mine", 10.3, noisy, plugin="yes"), row("cub", 10, noisy)]
        self.assertEqual(self.figure(made, "losses"), "0")
        self.assertEqual(self.figure(made, "losses", "--strict"), "1")

    def test_the_share_counts_the_bytes_that_each_moved(self):
        made = [row("mine", 20, plugin="yes", bytes=150)]
        made.append(row("read-ceiling", 10, status="limit", bytes=100))
        self.assertEqual(self.figure(made, "mean-share"), "75.0%")

    def test_names_the_winning_settings_and_keeps_text_as_text(self):
        made = [row("mine", t, plugin="yes", params=f"TILE={t}") for t in (9, 4, 7)]
        printed = self.standing([*made, row("a|[b](c)", 8)], "--format", "markdown")
        line = "| `1 Mi` | `TILE=4` | 4.00 µs | `a¦[b](c)` | 8.00 µs | 2.00× | wins |"
        self.assertEqual(printed.splitlines()[1:], ["|---|---|--:|---|--:|--:|---|", line])

    def test_best_shows_the_extremes_of_a_long_list(self):
        made = [row("mine", n, n=n, plugin="yes") for n in range(1, 101)]
        made += [row("cub", 50.7, n=n) for n in range(1, 101)]
        lead = self.reducebench("best", self.save("in.csv", made)).stdout.split("\n\n")[0]
        sizes = [int(line[0]) for line in cells_of(lead)[1:-1]]
        self.assertEqual(sizes, [*range(1, 9), *range(85, 101)])

    def test_mistakes(self):
        self.save("in.csv", rows())
        self.assert_refused("standing", "in.csv", "--of", "x", naming="no row is of 'x'")
        self.assert_refused("standing", "in.csv", "--figure", "mean", naming="such as mean-speed")
        self.assert_refused("standing", "in.csv", "--strategies", "cub", naming="with --of")
        self.assert_refused("standing", "in.csv", "-o", "in.csv", naming="in.csv")
        absent = self.reducebench("standing", "in.csv", "--against", "cub,cupy").stderr
        self.assertIn("no row is of 'cupy'", absent)

    def test_a_real_run_leads_with_its_plug_in(self):
        shutil.copy(ROOT / "strategies/template/cpu.c", self.folder / "mine.c")
        options = ["--backend", "cpu", "--suite", "quick", "--rounds", 1, "--budget", 0.005]
        options += ["--sizes", "100,1000", "--strategies", "cpu-serial", "--modes", "hot"]
        printed = self.reducebench("run", *options, "--plugin", "mine.c", "-o", "out.csv").stdout
        results = read_rows(self.folder / "out.csv")
        (name,) = {each["strategy"] for each in results if each["plugin"] == "yes"}
        self.assertEqual({each["plugin"] for each in results}, {"yes", "no"})
        self.assertTrue(all(each["scratch_bytes"].isdigit() for each in results))
        lines = printed.splitlines()
        self.assertRegex(lines[0], rf": f32 sum, uniform data, hot: {name} .* of 2 cases")
        self.assertEqual(lines[-1], lines[0])
        saved = self.reducebench("standing", "out.csv").stdout
        self.assertTrue(printed.startswith(saved), saved)


class Gate(AnalysisTest):
    def test_a_run_of_plug_ins_alone_is_not_asked_for_built_in_strategies(self):
        own = [each for each in rows() if each["strategy"] in ("mine", "read-ceiling")]
        printed = self.reducebench("compare", *self.pair(rows(), own)).stdout
        self.assertIn("not asked for 6 built-in cases", printed)
        for new, missing in (own[1:], 1), ([*own, row("cub", 4, n=KI)], 5):
            verdicts = self.compare(rows(), new, status=1)["summary"]["verdicts"]
            self.assertEqual(verdicts["missing"], missing)


class Pair(AnalysisTest):
    def verdicts(self, *arguments, status):
        found = self.json_from("compare", *arguments, "--format", "json", status=status)["cases"]
        return {case["n"]: (case["verdict"], round(case["ratio"] or 0, 2)) for case in found}

    def test_within_one_file_and_across_two(self):
        self.save("in.csv", rows())
        expected = {KI: ("faster", 0.5), MI: ("same", 1), 64 * MI: ("faster", 0.5)}
        self.assertEqual(self.verdicts("--pair", "cub=mine", "in.csv", status=0), expected)
        self.assertEqual(self.verdicts("--pair=torch=mine", "in.csv", status=1)[64 * MI][1], 2)
        self.save("new.csv", [row("mine", 40, n=KI), row("cub", 1, n=KI)])
        across = self.verdicts("--pair", "cub=mine", "in.csv", "new.csv", "--sizes", KI, status=1)
        self.assertEqual(across, {KI: ("slower", 10)})

    def test_each_side_has_its_own_settings(self):
        made = [row("mine", time, params=f"TILE={time}") for time in (9, 5)]
        made += [row("mine", 1, params="TILE=5", block="64"), row("cub", 10, block="")]
        pair = ["--pair", "cub=mine", self.save("in.csv", made)]
        for options, ratio in {(): 0.5, ("--param", "TILE=9"): 0.9, ("--blocks", 64): 0.1}.items():
            self.assertEqual(self.verdicts(*pair, *options, status=0), {MI: ("faster", ratio)})
        self.save("in.csv", [*made, row("mine", params="TILE=3", status="wrong")])
        self.assertEqual(self.verdicts(*pair, status=1), {MI: ("broken", 0)})

    def test_mistakes(self):
        self.save("in.csv", rows())
        self.assert_refused("compare", "in.csv", naming="or one with --pair")
        self.assert_refused("compare", "in.csv", "--pair", "cub", naming="not two strategies")
        self.assert_refused("compare", "in.csv", "--pair", "cub=x", naming="no results of 'x'")


class Page(ReportTest):
    def test_opens_with_the_plug_in_and_gives_each_a_colour(self):
        made = [synthetic.row("cub", n, time) for n, time in ((KI, 4), (MI, 10))]
        for i in range(8):
            made += [synthetic.row(f"p{i}", n, t + i, plugin="yes") for n, t in ((KI, 2), (MI, 20))]
        text = self.report(made)
        self.assertRegex(text, r"p0 wins 1 and loses 1 .* 1 Mi 20.0 µs cub 10.0 µs 0.500× loses")
        self.assertLess(text.index("p0 wins"), text.index("For f32 sum"))
        drawing = (self.folder / "out/latency.svg").read_text()
        bold = "".join(re.findall(r'stroke-width="2.60"[^>]*>(.*?)</g>', drawing, re.DOTALL))
        self.assertEqual(len(set(re.findall(r"<path stroke='(rgb[^']*)", bold))), 8)


class Tables(AnalysisTest):
    def fill(self, text, status=0):
        (self.folder / "docs").mkdir(exist_ok=True)
        (self.folder / "docs/page.md").write_text(text)
        (self.folder / "README.md").touch()
        result = subprocess.run(
            [ROOT / "scripts/tables", self.folder],
            env=self.environment,
            capture_output=True,
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return (self.folder / "docs/page.md").read_text()

    def test_the_goals_come_from_the_files_and_a_fault_changes_no_page(self):
        (self.folder / "results/h100").mkdir(parents=True)
        made = [each | {"strategy": each["strategy"].replace("mine", "onepass")} for each in rows()]
        self.save("results/h100/tensor.csv", made)
        page = "before\n<!-- table: goals -->\nstale\n<!-- end -->\nafter\n"
        figures = re.findall(r"\| – \| ([^|]+) \|$", self.fill(page), re.MULTILINE)
        expected = ["1.00×", "1.01×", "0.500×", "45.0%", *"––––", "2048 KiB", "0.781%"]
        self.assertEqual(figures, expected)
        unended = page.replace("<!-- end -->", "")
        self.assertEqual(self.fill(unended, status=2), unended)
        self.save("results/h100/ragged.csv", "not results")
        self.assertEqual(self.fill(page, status=2), page)


if __name__ == "__main__":
    main()
