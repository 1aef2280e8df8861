"""No pass for a run that did not earn it: in compare, history and the ready-made CI jobs."""

import re
import subprocess
import textwrap
from xml.etree import ElementTree

from harness import PROGRAM, ROOT, main
from made_up_runs import AnalysisTest, row

NOISY = (0, 20, -20, 30, -30)
QUIET_SUITE = [row(n=n) for n in range(40)]


class Gate(AnalysisTest):
    def case(self, base, new, status, *options):
        sides = [[*QUIET_SUITE, *(row("x", **cells) for cells in side)] for side in (base, new)]
        cases = self.compare(*sides, *options, status=status)["cases"]
        return next(case for case in cases if case["strategy"] == "x")

    def test_a_fault_that_the_baseline_had_not_fails(self):
        passed, failed = {"battery": "passed"}, {"battery": "failed"}
        wrong = {"status": "wrong"}
        for base, new, verdict, status in (
            ([passed], [failed], "broken", 1),
            ([{}], [failed], "broken", 1),
            ([], [failed], "broken", 1),
            ([wrong], [failed], "broken", 1),
            ([wrong], [wrong | failed], "broken", 1),
            ([passed], [passed | {"run": "a"}, failed | {"run": "b"}, {"run": "c"}], "broken", 1),
            ([failed], [failed], "still-broken", 0),
            ([failed], [{}], "still-broken", 0),
            ([failed], [failed | {"time": 11}], "slower", 1),
            ([failed], [passed], "fixed", 0),
            ([{}], [{"time": 1, "ceiling_us": 9}], "broken", 1),
            ([{}], [{"run": "a"}, {"run": "b"}, {"time": 1, "ceiling_us": 9}], "broken", 1),
            ([{}], [{"status": "limit"}], "broken", 1),
            ([{"status": "limit"}], [{"status": "crashed"}], "broken", 1),
            ([{"status": "limit"}], [{}], "new", 0),
        ):
            with self.subTest(base=base, new=new):
                case = self.case(base, new, status, "--allow-missing")
                self.assertEqual(case["verdict"], verdict)
        self.assertIn("now failed the battery", self.case([passed], [failed], 1)["note"])

    def test_builds_are_shown_and_never_pooled(self):
        old, new = row(build="b1", compile_flags="-O3"), row(build="b2", compile_flags="-G")
        text = self.reducebench("compare", *self.pair([old], [new])).stdout
        self.assertIn("build changed from b1 to b2\nThe compile_flags changed from -O3 to -G", text)
        self.assert_refused("compare", *self.pair([old, new], [new]), naming="two builds")

    def test_a_gross_slowdown_fails_however_noisy(self):
        wild = {"spread": (0, 600, -400, 900, -450)}
        case = self.case([wild], [wild | {"time": 50}], 1)
        self.assertEqual(case["verdict"], "slower")
        self.assertGreater(case["high"] / case["low"], 4)

    def test_the_new_runs_own_spread_hides_no_slowdown(self):
        for factors, outcome in (
            ((2, 2, 2, 8, 8), "FAIL"),
            ((1, 1.2, 1.2, 1.2, 1.2), "FAIL"),
            ((1, 1, 1.05, 1.05, 1.05), "FAIL"),
            ((0.5, 1.1, 1.1, 3, 9), "FAIL"),
            ((1, 1.2, 1.2), "FAIL"),
            ((1, 1, 1, 8, 8), "UNDECIDED"),
            ((1, 1, 1, 1, 8), "PASS"),
            ((1, 1, 1, 1, 1.2), "PASS"),
            ((1, 1, 1, 1, 0.5), "PASS"),
            ((1, 1, 8), "PASS"),
        ):
            spread = [1000 * (factor - 1) for factor in factors]
            for slowed in 1, 20:  # alone, or with the neighbours that it takes its noise from
                with self.subTest(factors=factors, slowed=slowed):
                    new = [row(n=n, spread=spread) for n in range(slowed)] + QUIET_SUITE[slowed:]
                    found = self.compare(QUIET_SUITE, new, status=int(outcome != "PASS"))
                    self.assertEqual(found["summary"]["outcome"], outcome)

    def test_nor_does_the_baselines_hide_a_gross_one(self):
        base = [*QUIET_SUITE, row("x", spread=(0, 0, 0, 7000, 7000))]
        found = self.compare(base, [*QUIET_SUITE, row("x", 20)], status=1)
        self.assertIn("looks much slower", found["summary"]["undecided"])

    def test_chained_times_count_only_without_steady_or_when_named(self):
        base, slow = row(mode="chained"), row(mode="chained", time=11)
        self.assertEqual(len(self.compare([row(), base], [row(), slow])["cases"]), 1)
        self.compare([row(), base], [row(), slow], "--modes=steady,chained", status=1)
        self.compare([base], [slow], status=1)
        self.compare([row(), base], [row(), row(mode="chained", status="wrong")], status=1)

    def test_the_interval_and_the_verdict_agree(self):
        verdicts = set()
        for spread in (NOISY, (0, 300, -300, 500, -400), (0, 20), (0,)):
            for time in (10.4, 10.7, 11, 12, 20, 30):
                sides = [[*QUIET_SUITE, row("x", t, spread)] for t in (10, time)]
                for case in self.compare(*sides, status=None)["cases"]:
                    verdicts.add((case["verdict"], "widened" in case["note"]))
                    self.assertTrue(case["fails"] or case["low"] <= 1.02, case)
        self.assertLessEqual({("slower", False), ("inconclusive", True)}, verdicts)

    def test_a_thin_run_is_undecided_in_every_format(self):
        partial = [row(partial="yes")]
        for base, new, reason in (
            ([row()], partial, "partial"),
            (partial, [row()], "partial"),
            ([*QUIET_SUITE, row("x")], [*QUIET_SUITE, row("x", 11, [0])], "too few rounds"),
            ([row(spread=NOISY)], [row(time=10.3, spread=NOISY)], "too noisy"),
        ):
            summary = self.compare(base, new, status=1)["summary"]
            self.assertEqual((summary["passed"], summary["outcome"]), (False, "UNDECIDED"))
            self.assertIn(reason, summary["undecided"])
            command = ["compare", "base.csv", "new.csv", "--format"]
            for form in ("text", "markdown"):
                text = self.reducebench(*command, form, "--allow-undecided").stdout
                self.assertRegex(text, f"(?s)UNDECIDED.*{reason}")
                self.assertNotIn("PASS", text)
            suite = ElementTree.fromstring(self.reducebench(*command, "junit", status=1).stdout)[0]
            self.assertEqual(suite.get("failures"), "1")
            self.assertIn(reason, suite.find("testcase/failure").get("message"))

    def test_noise_with_nothing_slower_is_no_pass_but_no_failure(self):
        summary = self.compare([row(spread=NOISY)], [row(spread=NOISY)])["summary"]
        self.assertEqual((summary["passed"], summary["outcome"]), (False, "UNDECIDED"))

    def test_a_few_open_cases_still_pass_and_are_counted(self):
        long_call = row("y", spread=[0], note="one sample: a call outlasts --budget")
        rows = [*QUIET_SUITE, row("x", spread=NOISY), long_call]
        text = self.reducebench("compare", *self.pair(rows, rows)).stdout
        self.assertIn("PASS: 1 inconclusive, 41 same", text)


class History(AnalysisTest):
    def runs(self, *states):
        """A file for each state of the case x, which None leaves out."""
        files = []
        for i, state in enumerate(states):
            when = {"commit": f"c{i}", "timestamp": f"2026-01-{i + 1:02}T00:00:00Z"}
            rows = [row(**when)] + ([] if state is None else [row("x", **when, **state)])
            files.append(self.save(f"{i}.csv", rows))
        return files

    def findings(self, files):
        found = self.json_from("history", "--format", "json", *files)["findings"]
        return [(f["what"], f["at"]["commit"], f["until"] and f["until"]["commit"]) for f in found]

    def test_a_case_that_breaks_turns_into_a_yardstick_or_vanishes(self):
        for state, what in (
            ({"status": "wrong"}, "wrong"),
            ({"status": "limit", "time": 1}, "limit"),
            ({"status": "skipped"}, "skipped"),
            ({"status": "inaccurate"}, "inaccurate"),
            ({"battery": "failed"}, "failed the battery"),
            ({"time": 1, "ceiling_us": 9}, "far beyond the ceiling"),
            (None, "missing"),
        ):
            with self.subTest(what):
                files = self.runs({}, state, state)
                self.assertEqual(self.findings(files), [(what, "c1", None)])
                text = self.reducebench("history", "--strict", *files, status=1).stdout
                self.assertRegex(text, f"^FINDINGS: 1 still.*\n.* x f32 .*{what} at c1, after c0")
                files = self.runs({}, state, {"battery": "passed"})
                self.assertEqual(self.findings(files), [(what, "c1", "c2")])
                self.reducebench("history", "--strict", *files)

    def test_skipping_the_battery_mends_nothing(self):
        files = self.runs({"build": "a"}, {"build": "b", "battery": "failed"}, {"build": "b"})
        self.assertEqual(self.findings(files), [("failed the battery", "c1", None)])

    def test_shards_and_other_devices_make_nothing_vanish(self):
        rows = [
            row(n=shard, run=f"{day}-{shard}", timestamp=f"2026-01-0{day}T0{shard}:00:00Z")
            for day in (1, 2)
            for shard in (1, 2)
        ]
        rows.append(row(n=1, device="Card B", timestamp="2026-01-03T00:00:00Z"))
        self.assertEqual(self.findings([self.save("all.csv", rows)]), [])

    def test_a_step_names_the_new_build(self):
        old, new = {"build": "b1"}, {"build": "b2", "compile_flags": "-G", "time": 20}
        text = self.reducebench("history", *self.runs(old, old, new, new)).stdout
        self.assertIn("the build changed to b2; the compile_flags changed to -G", text)


class CiJobs(AnalysisTest):
    """Each job's own shell lines, with a `run` that copies a file and ends as it is told."""

    def prepare(self, run_status, time):
        (self.folder / "build").mkdir(exist_ok=True)
        program = self.folder / "build/reducebench"
        run = f"cp measured.csv new.csv; exit {run_status}"
        program.write_text(f'#!/bin/sh\nif [ "$1" = run ]; then {run}; fi\nexec "{PROGRAM}" "$@"\n')
        program.chmod(0o755)
        self.save("base.csv", [row()])
        self.save("measured.csv", [row(time=time)])
        (self.folder / "report").unlink(missing_ok=True)

    def fails(self, script):
        env = {**self.environment, "BASELINE": "base.csv", "GITHUB_STEP_SUMMARY": "report"}
        command = ["bash", "-e", "-c", textwrap.dedent(script)]
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, check=False)
        return done.returncode != 0

    def test_a_job_fails_when_run_or_compare_does_and_still_reports(self):
        github = (ROOT / "scripts/ci/github-actions.yml").read_text()
        _, measure, compare = re.findall(r"run: \|\n((?: {10}.*\n)+)", github)
        self.assertRegex(github, r"name: Compare.*\n(.*#.*\n)? +if: \$\{\{ !cancelled\(\)")
        gitlab = (ROOT / "scripts/ci/gitlab-ci.yml").read_text()
        lines = gitlab[gitlab.index("    - |") : gitlab.index("  artifacts:")]
        lines = re.sub(r"(?m)^    - \|?", "", lines).replace("gate.xml", "report")
        for status, time, fails in ((0, 10, False), (1, 10, True), (3, 10, True), (0, 11, True)):
            for steps in ([measure, compare], [lines]):
                self.prepare(status, time)
                outcomes = [self.fails(step) for step in steps]
                self.assertEqual(any(outcomes), fails, (status, time, steps))
                self.assertIn("reducebench", (self.folder / "report").read_text())


if __name__ == "__main__":
    main()
