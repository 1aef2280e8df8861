"""The gate's verdicts, exit statuses and formats."""

import subprocess
from xml.etree import ElementTree

from harness import ROOT, main
from made_up_runs import AnalysisTest, row


class Verdicts(AnalysisTest):
    def check(self, base, new, verdict, status, *options):
        """`base` and `new` hold cells of the one case that differs; None leaves it out."""
        with self.subTest(base=base, new=new, options=options):
            sides = [[row()] + ([] if c is None else [row("x", **c)]) for c in (base, new)]
            cases = self.compare(*sides, *options, status=status)["cases"]
            case = next(case for case in cases if case["strategy"] == "x")
            self.assertEqual(case["verdict"], verdict)
            return case

    def test_times(self):
        self.assertAlmostEqual(self.check({}, {"time": 10.3}, "slower", 1)["ratio"], 1.03)
        self.check({}, {"time": 10.1}, "same", 0)
        self.check({}, {"time": 5}, "faster", 0, "--strict")
        self.check({}, {"time": 10.3}, "same", 0, "--threshold", "5%")
        self.check({"spread": (0, 1, -1, 2, 90)}, {"time": 10.3}, "slower", 1)
        self.check({"spread": [0] * 5}, {"spread": [0] * 5, "time": 10.01}, "same", 0)

    def test_noise_is_inconclusive_and_says_what_would_settle_it(self):
        noisy = {"spread": (0, 20, -20, 30, -30)}
        self.assertEqual(self.check(noisy, noisy, "inconclusive", 0)["rounds_needed"], 20)
        self.check(noisy, noisy, "inconclusive", 1, "--strict")

    def test_one_round_shows_only_a_large_slowdown(self):
        self.check({}, {"spread": [0], "time": 10.6}, "inconclusive", 1)
        self.check({}, {"spread": [0], "time": 13}, "slower", 1)
        lone = self.compare([row(spread=[0])], [row(spread=[0], time=11)], status=1)["cases"][0]
        self.assertEqual((lone["verdict"], lone["low"]), ("inconclusive", None))
        self.compare([row(spread=[0])], [row(spread=[0], time=20)], status=1)

    def test_statuses(self):
        for finding in ("wrong", "crashed", "timeout"):
            self.check({}, {"status": finding}, "broken", 1)
        self.check(None, {"status": "wrong"}, "broken", 1)
        self.check({"status": "wrong"}, {"status": "wrong"}, "still-broken", 0)
        self.check({"status": "wrong"}, {}, "fixed", 0)
        self.check({}, {"status": "inaccurate"}, "inaccurate", 1)
        self.check({"status": "inaccurate"}, {"status": "inaccurate"}, "same", 0)
        self.check(None, {}, "new", 0)
        for new, verdict in ((None, "missing"), ({"status": "skipped"}, "skipped")):
            self.check({}, new, verdict, 1)
            self.check({}, new, verdict, 0, "--allow-missing")

    def test_only_a_promise_to_repeat_can_be_broken(self):
        self.check({}, {"repeatable": "no"}, "non-repeatable", 1)
        lost = {"repeatable": "no", "deterministic": "no"}
        self.check({"deterministic": "yes"}, lost, "non-repeatable", 1)
        self.check({"deterministic": "no"}, lost, "same", 0)

    def test_yardsticks_are_never_judged_but_can_normalize(self):
        def run(machine, code=1):
            return [row(time=10 * machine * code), row("read-ceiling", 8 * machine, status="limit")]

        self.assertEqual(len(self.compare(run(1), run(1.1), status=1)["cases"]), 1)
        self.compare(run(1), run(1.1), "--normalize", "--strict")
        slowed = self.compare(run(1), run(0.9, 1.05), "--normalize", status=1)
        self.assertAlmostEqual(slowed["cases"][0]["ratio"], 1.05)
        self.assert_refused("compare", *self.pair([row()], [row()]), "--normalize", naming="ceil")
        self.assert_refused("compare", *self.pair(run(1)[1:], run(1)[1:]), naming="in common")

    def test_runs_of_one_commit_pool_their_rounds(self):
        base = [row(run="a"), row(run="b"), row(run="a")]
        self.assertEqual(self.compare(base, [row()])["cases"][0]["base"]["rounds"], 10)
        files = self.pair([row(commit="a"), row(commit="b")], [row()])
        self.assert_refused("compare", *files, naming="two commits")

    def test_refusals(self):
        for new in ([row(n=5)], [], [row(status="skipped")]):
            files = self.pair([row()], new)
            self.assert_refused("compare", *files, "--allow-missing", naming="no case in common")
        files = self.pair([row()], [row(device="Card B")])
        self.assert_refused("compare", *files, naming="Card B")
        self.reducebench("compare", *files, "--allow-other-device")
        self.assert_refused("compare", *files, "--threshold", "0.02", naming="percent")
        self.assert_refused("compare", *files, "-o", "base.csv", naming="would replace")


class Formats(AnalysisTest):
    def output(self, base, new, form):
        return self.reducebench("compare", *self.pair(base, new), "--format", form, status=1).stdout

    def test_text_has_setup_changes_on_top_and_the_worst_first(self):
        times = {"a": 5, "b": 11, "c": 12, "d": 10}
        base = [row(name, driver="580") for name in times]
        new = [row(name, time, driver="590") for name, time in times.items()]
        lines = self.output(base, new, "text").splitlines()
        self.assertEqual(lines[0], "The driver changed from 580 to 590")
        self.assertEqual(lines[1], "FAIL: 2 slower, 1 faster, 1 same (threshold 2%)")
        self.assertEqual([line.split(" f32")[0][-1] for line in lines[4:]], list("cba"))

    def test_markdown_fits_a_comment(self):
        sides = [[row(n=n, time=time) for n in range(500)] for time in (10, 11)]
        text = self.output(*sides, "markdown")
        self.assertLess(len(text), 5000)
        self.assertIn("475 more", text)

    def test_text_stays_text(self):
        name = 'a|`b`\n<c d="&">\x1b[2J'
        sides = [row(name), row()], [row(name, status="wrong", note=name), row()]
        self.assertNotIn("\x1b", self.output(*sides, "text"))
        line = self.output(*sides, "markdown").splitlines()[-1]
        self.assertEqual((line.count("|"), line.count("`")), (8, 4))
        suite = ElementTree.fromstring(self.output(*sides, "junit")).find("testsuite")
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("2", "1"))
        self.assertIn('<c d="&">', suite.find("testcase/failure").text)


class Rates(AnalysisTest):
    def test_the_script_counts_every_ordered_pair(self):
        for name, time in (("a", 10), ("b", 10), ("c", 11)):
            self.save(f"{name}.csv", [row(time=time)])
        command = [ROOT / "scripts/gate-rates", self.folder]
        text = subprocess.check_output(command, env=self.environment, text=True)
        self.assertIn("failed pairs: 2 of 6 (33.33%)\ninconclusive cases: 0 of 6 (0.00%)", text)


if __name__ == "__main__":
    main()
